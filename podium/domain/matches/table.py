"""A whole match in memory, from a seed alone: for simulations and tests."""

import copy
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import msgspec
from msgspec.structs import replace

from podium.domain.ledger.canonical import digest
from podium.domain.ledger.entry import ENGINE, Stamp
from podium.domain.matches import commands as c
from podium.domain.matches import pickling, referee
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.choices import choices
from podium.domain.matches.export import CollectionExport, MatchExport, export_match
from podium.domain.matches.game import Bot, Edition, Entrant, ExplainedAction
from podium.domain.matches.match import unopened
from podium.domain.matches.seats import InviteSeat, MySeat, Seat
from podium.domain.mismatches import explain
from podium.domain.records import JsonObject
from podium.domain.refusals import Malformed

CREATOR = "creator"

# A library holds a game's documents, by kind and then by id.
Library = Mapping[str, Mapping[str, JsonObject]]
# Who moves for a person: the level of one of the game's bots, a bot, or either for each seat.
StandIn = str | Bot | Mapping[int, str | Bot]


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
    """`CREATOR` makes the match, which starts as soon as its seats are full.

    Each `MySeat` after the first is taken by another person.
    """

    steps: list[referee.Step]

    def __init__(
        self,
        box: Box,
        seats: Sequence[Seat],
        seed: int | str,
        *,
        clock: c.Clock | None = None,
        entrants: Sequence[Entrant] | None = None,
    ) -> None:
        self._lay(box, seed, "2026-01-01T00:00:00.000Z")
        self._entrants = entrants or [Entrant()] * len(seats)
        mine = [number for number, seat in enumerate(seats) if seat == MySeat()]
        guests = {number: f"player-{number}" for number in mine[1:]}
        seats = [InviteSeat(guests[n]) if n in guests else seat for n, seat in enumerate(seats)]
        match_seed = hashlib.sha256(f"match {seed}".encode()).digest()
        edition = box.edition
        create = c.Create(
            edition.id, edition.rules, box.options, box.digests, tuple(seats), False, clock
        )
        self._take(
            referee.open_match(
                self._salts[32:], edition, box.content, match_seed, CREATOR, create, self._stamp()
            )
        )
        for number, guest in guests.items():
            self.submit(guest, c.Join(number))

    @classmethod
    def resumed(cls, export: MatchExport, steps: Sequence[referee.Step]) -> Self:
        """A table after these first steps of an export's match, which has started by then."""
        table, match = cls.__new__(cls), steps[-1].match
        terms = match.created
        box = Box(match.edition, terms.options, terms.content, export.content, match.lineup.content)
        table._lay(box, match.head.hash, match.head.at)
        table._source = replace(export, entries=(), proof=None)
        table.steps, table.match = list(steps), match
        return table

    def submit(self, actor: str, command: c.Command) -> referee.Step:
        step = referee.execute(self.match, actor, command, self._stamp())
        self._take(step)
        return step

    def act(self, seat: int, action: Any, entropy: str | None = None) -> referee.Step:
        """The action is one of the game's structs, or its JSON as the API takes it."""
        if not isinstance(action, self.box.edition.schemas.action):
            action = self._as_struct(action)
        return self.submit(self.match.players[seat] or ENGINE, c.Act(seat, action, entropy=entropy))

    def resign(self, seat: int) -> referee.Step:
        return self.submit(self.match.players[seat] or ENGINE, c.Resign(seat))

    def choices(self, seat: int) -> Sequence[ExplainedAction]:
        """The seat's legal actions and what they mean. There are none unless it is to act."""
        if seat not in self.match.decisions:
            return ()
        # Asking must not use up the bots' luck, or it would change how the match goes.
        return choices(self.box.edition, self.match.turn(seat, SeededChance(b"")))

    def play_one(self, stand_in: StandIn = "random") -> referee.Step:
        """The first seat to act moves by its own bot, or by `stand_in` if it is a person's."""
        referee.require_not_over(self.match)
        seat = next(iter(self.match.decisions))
        chosen = self.match.bot_level(seat) or (
            stand_in.get(seat, "random") if isinstance(stand_in, Mapping) else stand_in
        )
        bot = self.box.edition.bots[chosen] if isinstance(chosen, str) else chosen
        return self.act(seat, bot(self.match.turn(seat, self.luck)))

    def play_out(self, stand_in: StandIn = "random") -> c.Result:
        while not self.match.over:
            self.play_one(stand_in)
        assert self.match.result is not None
        return self.match.result

    def export(self, collections: Mapping[str, CollectionExport] | None = None) -> MatchExport:
        entries = (step.sealed for step in self.steps)
        made = export_match(self.match, entries, self.box.documents, collections)
        if self._source is None:
            return made
        # The start still rests on what the source enclosed, such as the players' collections.
        newer = max(made.format, self._source.format)
        return replace(self._source, format=newer, match=made.match, entries=made.entries)

    def copy(self) -> Self:
        """A table that plays on by itself. States never change, so the two share their past."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self), steps=list(self.steps), luck=copy.deepcopy(self.luck))
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        """Only entries and documents are kept, so a game's states need not be picklable."""
        box, match = self.box, self.match
        return vars(self) | {
            "box": (pickling.name_of(box.edition), box.documents),
            "match": (match.id, match.created, match.seed),
            "steps": [(step.sealed, step.words_drawn) for step in self.steps],
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        (name, documents), (match_id, terms, seed) = state["box"], state["match"]
        edition = pickling.edition_named(name)
        library = {kind: {documents[d]["id"]: documents[d]} for kind, d in terms.content.items()}
        self.box = pack_box(edition, library, terms.options)
        opening = unopened(match_id, edition, terms, self.box.content, seed)
        self.steps = pickling.replayed(opening, state["steps"])
        self.match = self.steps[-1].match

    def _lay(self, box: Box, seed: int | str, now: str) -> None:
        self.box = box
        self.now = now
        self.luck = SeededChance(hashlib.sha256(f"luck {seed}".encode()).digest())
        self.steps = []
        self._salts = hashlib.sha256(f"salts {seed}".encode()).hexdigest()
        self._source: MatchExport | None = None

    def _as_struct(self, action: object) -> Any:
        edition = self.box.edition
        try:
            return msgspec.convert(msgspec.to_builtins(action), edition.schemas.action)
        except (TypeError, msgspec.ValidationError) as error:
            why = explain(error, edition.schemas.action)
            raise Malformed(f"{action!r:.80} is not an action of {edition.name}: {why}") from error

    def _take(self, step: referee.Step) -> None:
        self.steps.append(step)
        self.match = step.match
        if self.match.ready_to_start:
            self.submit(ENGINE, referee.start_command(self.match, self._entrants))

    def _stamp(self) -> Stamp:
        return Stamp(self.now, f"{self._salts[:24]}{len(self.steps):08x}")
