"""The games that Podium hosts. A new game, or a new rules version of one, is one line here."""

import json
from collections.abc import Iterable

from podium.domain.games.cfr.edition import EDITION as CFR
from podium.domain.games.cfr.edition import FIRST_EDITION as FIRST_CFR
from podium.domain.games.florence.edition import EDITION as FLORENCE
from podium.domain.games.formula_elf.edition import EDITION as FORMULA_ELF
from podium.domain.matches.game import Edition

BUILT_IN: tuple[Edition, ...] = (
    FORMULA_ELF,
    FLORENCE,
    FIRST_CFR,
    CFR,
)


class Registry:
    def __init__(self, editions: Iterable[Edition] = BUILT_IN) -> None:
        self.editions = {(edition.id, edition.rules): edition for edition in editions}
        # New matches use a game's newest rules; older ones stay for the matches that pin them.
        self.newest: dict[str, Edition] = {}
        for edition in self.editions.values():
            if edition.rules >= self.newest.get(edition.id, edition).rules:
                self.newest[edition.id] = edition

    def find(self, game: str, rules: int) -> Edition | None:
        return self.editions.get((game, rules))

    def how_to_get(self, game: str, rules: int) -> str:
        """What to tell someone who needs rules that `find` does not have."""
        name = json.dumps(game[:80])
        lacking = f"This build does not know version {rules!s:.20} of the rules of {name}"
        if any(edition.id == game for edition in BUILT_IN):
            return f"{lacking}: try a newer Podium."
        return (
            f"{lacking}. Install the package that has them, or name their module, as in"
            " PODIUM_GAMES=module:EDITION. The server's operator can tell you which it is."
        )
