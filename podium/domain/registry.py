"""The games that Podium hosts. A new game, or a new rules version of one, is one line here."""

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
