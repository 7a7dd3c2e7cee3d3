"""A table's match as plain values. An edition holds lambdas, so it is pickled by its name."""

import pickle
import pkgutil
import sys
from collections.abc import Sequence
from functools import cache

from podium.domain.ledger.entry import Sealed
from podium.domain.matches.game import Edition
from podium.domain.matches.match import Match, apply, entry_decoder
from podium.domain.matches.referee import Step


@cache
def name_of(edition: Edition) -> str:
    """The `module:name` by which another process finds the edition."""
    home = type(edition.game).__module__
    # The modules nearest to the game's class come first, and the program's own script last.
    package = home.rpartition(".")[0] or home
    nearest = sorted(sys.modules, key=lambda name: (not name.startswith(package), "main__" in name))
    for module in nearest:
        for name, value in list(getattr(sys.modules[module], "__dict__", {}).items()):
            if value is edition and name.isidentifier():
                return f"{module}:{name}"
    raise pickle.PicklingError(
        f"To pickle {edition.name}, name its Edition at a module's top level."
    )


def edition_named(name: str) -> Edition:
    edition: Edition = pkgutil.resolve_name(name)
    return edition


def replayed(match: Match, entries: Sequence[tuple[Sealed, int]]) -> list[Step]:
    """Each entry comes with its count of words drawn. `match` is the match before them."""
    steps, decode = [], entry_decoder(match.edition).decode
    for sealed, words_drawn in entries:
        entry = decode(sealed.body)
        match = apply(match, entry, sealed.hash)
        steps.append(Step(entry, sealed, match, words_drawn))
    return steps
