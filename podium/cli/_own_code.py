"""Finds the user's own bot or game from a MODULE:NAME on the command line."""

import pkgutil
import sys
from pathlib import Path

import click

from podium.domain.matches.game import Bot


def importable(name: str) -> str:
    """This puts the module's folder on the path. `bots/mine.py:choose` becomes `mine:choose`."""
    module, colon, attribute = name.rpartition(":")
    if not colon:
        raise click.UsageError(
            f"{name!r} is not MODULE:NAME, as in mymodule:choose or pig:EDITION."
        )
    if module.endswith(".py"):
        sys.path.insert(0, str(Path(module).absolute().parent))
        return f"{Path(module).stem}:{attribute}"
    sys.path.insert(0, str(Path.cwd()))
    return name


def own_bot(name: str) -> Bot:
    try:
        bot: Bot = pkgutil.resolve_name(importable(name))
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise click.UsageError(f"Cannot load {name}. {type(error).__name__}: {error}") from error
    if not callable(bot):
        raise click.UsageError(f"{name} is not a function, which takes a Turn and gives an action.")
    return bot
