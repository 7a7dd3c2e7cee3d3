"""The `--option NAME=VALUE` of the commands that play a game."""

from collections.abc import Sequence
from typing import Any

import click
import msgspec

from podium.domain.records import JsonObject


def _options(
    context: click.Context, parameter: click.Parameter, pairs: Sequence[str]
) -> JsonObject:
    return dict(map(_option, pairs))


def _option(pair: str) -> tuple[str, Any]:
    name, equals, value = pair.partition("=")
    if not equals:
        raise click.BadParameter(f"{pair!r} is not NAME=VALUE.")
    try:
        return name, msgspec.json.decode(value, type=int | bool)
    except msgspec.DecodeError:
        return name, value


game_option = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_options,
    help="A game option.",
)
