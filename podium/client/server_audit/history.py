"""What the log has proved so far, which is all that the next audit needs to be told."""

from typing import Literal

import msgspec

from podium.domain.audit.report import AuditedTerms
from podium.domain.log.leaves import Leaf
from podium.domain.log.tree import Frontier
from podium.domain.matches.commands import Result
from podium.domain.matches.conduct import Conduct
from podium.domain.matches.export import GrantedCard
from podium.domain.records import Record
from podium.domain.rulings.rulings import MatchVoided, Ruling
from podium.domain.signing.keys import Keyring


class Logged(Record, frozen=True):
    index: int
    leaf: Leaf


class ProvedMatch(Record, frozen=True):
    """A match that was played again from its export. `index` is that of its `ended` leaf."""

    index: int
    game: str
    rated: bool
    players: tuple[str | None, ...]
    result: Result
    finished_at: str
    hash: str
    seq: int
    terms: AuditedTerms
    absent: tuple[int, ...]
    conduct: tuple[Conduct, ...] = ()


class ProvedCollection(msgspec.Struct):
    """`grants` are its leaves in order; `cards` are the cards that they granted."""

    grants: list[Logged] = []
    cards: tuple[GrantedCard, ...] = ()

    def has(self, seq: int, entry_hash: str) -> bool:
        return 0 < seq <= len(self.grants) and self.grants[seq - 1].leaf.hash == entry_hash


class ProvedRuling(Record, frozen=True):
    """It follows each leaf of the first log whose index is below `log_size`, and no other."""

    seq: int
    hash: str
    at: str
    log_size: int
    ruling: Ruling


class Records(Record, frozen=True):
    """The second log. The first had `log_size` leaves before this checkpoint was asked for."""

    checkpoint: str | None = None
    frontier: Frontier = Frontier()
    log_size: int = 0


class History(msgspec.Struct, kw_only=True):
    """Matches and collections are by id."""

    format: Literal["podium-audit/1"] = "podium-audit/1"
    key: str
    checkpoint: str | None = None
    frontier: Frontier = Frontier()
    running: dict[str, Logged] = {}
    finished: dict[str, ProvedMatch] = {}
    collections: dict[str, ProvedCollection] = {}
    # The leaves that the second log has for each championship.
    championships: dict[str, list[Leaf]] = {}
    records: Records = Records()
    rulings: list[ProvedRuling] = []
    keyrings: dict[str, Keyring] = {}

    @property
    def size(self) -> int:
        return self.frontier.size

    @property
    def of_a_released_server(self) -> bool:
        """The first release has no second log, and none of the figures that came with it."""
        return self.records.checkpoint is None

    def in_order(self) -> list[tuple[str, ProvedMatch]]:
        """The finished matches, in the order that they ended."""
        return sorted(self.finished.items(), key=lambda pair: pair[1].index)

    def latest_match(self) -> str | None:
        """The match whose start or ending was logged last."""
        logged: dict[str, Logged | ProvedMatch] = {**self.running, **self.finished}
        return max(logged, key=lambda match_id: logged[match_id].index, default=None)

    def voided(self) -> set[str]:
        return {each.ruling.match for each in self.rulings if isinstance(each.ruling, MatchVoided)}

    def players(self) -> list[str]:
        seated = {player for match in self.finished.values() for player in match.players if player}
        return sorted(seated | self.collections.keys())
