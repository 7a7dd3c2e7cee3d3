"""A whole match in memory, from a seed alone: for simulations and tests."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from podium.domain.ledger.canonical import digest
from podium.domain.ledger.entry import ENGINE, Stamp
from podium.domain.matches import commands as c
from podium.domain.matches import referee
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.choices import choices
from podium.domain.matches.export import CollectionExport, MatchExport, export_match
from podium.domain.matches.game import Edition, Entrant, ExplainedAction
from podium.domain.matches.seats import Seat
from podium.domain.records import JsonObject
from podium.domain.refusals import Malformed

CREATOR = "creator"

# A library holds a game's documents, by kind and then by id.
Library = Mapping[str, Mapping[str, JsonObject]]


@dataclass(frozen=True)
class Box:
    """A game with its options chosen and its content prepared, for any number of matches."""

    edition: Edition
    options: JsonObject
    digests: dict[str, str]
    documents: Mapping[str, JsonObject]
    content: Mapping[str, Any]


def pack_box(edition: Edition, library: Library, options: JsonObject | None = None) -> Box:
    settled = referee.settle_options(edition, options or {}, rated=False)
    chosen = {}
    for kind, wanted in edition.content_ids(settled).items():
        known = library.get(kind, {})
        if wanted not in known:
            raise unknown_content(kind, wanted, sorted(known))
        chosen[kind] = known[wanted]
    digests = {kind: digest(document) for kind, document in chosen.items()}
    return Box(
        edition,
        referee.plain(settled),
        digests,
        {digests[kind]: document for kind, document in chosen.items()},
        {
            kind.name: kind.load(chosen[kind.name])
            for kind in edition.content
            if kind.name in chosen
        },
    )


def unknown_content(kind: str, wanted: str, known: Sequence[str]) -> Malformed:
    detail = f"There is no {kind} {wanted!r:.80}. Choose from: {', '.join(known)}."
    return Malformed(detail, code="unknown_content")


class Table:
    """`CREATOR` makes the match, which starts as soon as its seats are full."""

    def __init__(
        self,
        box: Box,
        seats: Sequence[Seat],
        seed: int | str,
        *,
        clock: c.Clock | None = None,
        entrants: Sequence[Entrant] | None = None,
    ) -> None:
        self.box = box
        self.now = "2026-01-01T00:00:00.000Z"
        self._entrants = entrants or [Entrant()] * len(seats)
        self._salts = hashlib.sha256(f"salts {seed}".encode()).hexdigest()
        self.luck = SeededChance(hashlib.sha256(f"luck {seed}".encode()).digest())
        match_seed = hashlib.sha256(f"match {seed}".encode()).digest()
        edition = box.edition
        create = c.Create(
            edition.id, edition.rules, box.options, box.digests, tuple(seats), False, clock
        )
        self.steps: list[referee.Step] = []
        self._take(
            referee.open_match(
                self._salts[32:], edition, box.content, match_seed, CREATOR, create, self._stamp()
            )
        )

    def submit(self, actor: str, command: c.Command) -> referee.Step:
        step = referee.execute(self.match, actor, command, self._stamp())
        self._take(step)
        return step

    def act(self, seat: int, action: Any, entropy: str | None = None) -> referee.Step:
        return self.submit(self.match.players[seat] or ENGINE, c.Act(seat, action, entropy=entropy))

    def choices(self, seat: int) -> Sequence[ExplainedAction]:
        """The seat's legal actions and what they mean. There are none unless it is to act."""
        if seat not in self.match.decisions:
            return ()
        # Asking must not use up the bots' luck, or it would change how the match goes.
        return choices(self.box.edition, self.match.turn(seat, SeededChance(b"")))

    def play_one(self, stand_in: str = "random") -> referee.Step:
        """The first seat to act moves by its own bot, or by `stand_in` if it is a person's."""
        seat = next(iter(self.match.decisions))
        bot = self.box.edition.bots[self.match.bot_level(seat) or stand_in]
        return self.act(seat, bot(self.match.turn(seat, self.luck)))

    def play_out(self, stand_in: str = "random") -> c.Result:
        while not self.match.over:
            self.play_one(stand_in)
        assert self.match.result is not None
        return self.match.result

    def export(self, collections: Mapping[str, CollectionExport] | None = None) -> MatchExport:
        entries = (step.sealed for step in self.steps)
        return export_match(self.match, entries, self.box.documents, collections)

    def _take(self, step: referee.Step) -> None:
        self.steps.append(step)
        self.match = step.match
        if self.match.ready_to_start:
            self.submit(ENGINE, referee.start_command(self.match, self._entrants))

    def _stamp(self) -> Stamp:
        return Stamp(self.now, f"{self._salts[:24]}{len(self.steps):08x}")
