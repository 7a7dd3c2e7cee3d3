"""Plays a game roughly, from seeds, and makes every check on the way."""

import random
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from msgspec import inspect

from podium.domain.audit import verify_export
from podium.domain.ledger.entry import ENGINE
from podium.domain.ledger.instants import later
from podium.domain.matches import commands as c
from podium.domain.matches import referee
from podium.domain.matches.game import HISTORICAL, Edition
from podium.domain.matches.match import apply, entry_decoder, unopened
from podium.domain.matches.seats import OpenSeat
from podium.domain.matches.table import Table
from podium.domain.records import JsonObject
from podium.domain.refusals import Malformed
from podium.domain.registry import BUILT_IN, Registry
from podium.system.game_checks import positions
from podium.system.game_checks.elsewhere import replay_elsewhere
from podium.system.game_checks.faults import Broken, FailedChecks, Faults
from podium.system.installed import checked_registry, seed_library, seeded_box

SEEDS = range(20)

_AT_EVERY_ENTRY: Mapping[str, Callable[[Table], object]] = {
    "legal actions": positions.legal_actions,
    "default action": positions.default_action,
    "standings": positions.standings,
    "resigning": positions.resigning,
    "views": positions.views,
    "words": positions.sentences,
}
_USUAL_SEATS = 4
_RESIGNS, _RUNS_OUT_OF_TIME = 0.004, 0.05
# These checks are dear, so after a match's opening they are made at only some entries.
_OPENING, _SECRETS_EVERY, _EXPLANATIONS_EVERY = 3, 3, 25


@dataclass
class Tried:
    """How much a game that passed was played. `secrets` counts the hidden differences tested."""

    matches: int = 0
    entries: int = 0
    secrets: int = 0


def check_game(
    edition: Edition,
    seeds: Iterable[int] = SEEDS,
    options: JsonObject | None = None,
    *,
    other_process: bool = True,
) -> Tried:
    """This plays a match for each seed, and raises `FailedChecks` if any check fails.

    Options that `options` leaves out are varied. With `other_process`, a second Python audits the
    matches too, which shows a dependence on the order of a set.
    """
    seeds, faults, tried = list(seeds), Faults(), Tried()
    if not seeds:
        raise ValueError("Give at least one seed.")
    if options:
        # A mistake in these is the caller's, and no fault of the game.
        seeded_box(edition, options)
    others = [each for each in BUILT_IN if each is not edition]
    faults.holds("edition", 0, lambda: checked_registry([*others, edition]))
    exports = {}
    for seed in seeds:
        trial = _Trial(edition, seed, options or {}, faults, tried)
        if trial.set_up() and trial.play_roughly():
            exports[seed] = trial.table.export()
    if other_process and not faults.found:
        replay_elsewhere(edition, exports, faults)
    for level in sorted(edition.bots.keys() - {HISTORICAL}):
        trial = _Trial(edition, seeds[0], options or {}, faults, tried)
        if not faults.found and trial.set_up():
            trial.play_by(level)
    if faults.found:
        raise FailedChecks(list(faults.found.values())) from faults.first_error
    return tried


class _Trial:
    """One match. A failure names the entry that was being made, or would have come next."""

    def __init__(
        self, edition: Edition, seed: int, options: JsonObject, faults: Faults, tried: Tried
    ) -> None:
        self._edition = edition
        self._seed = faults.seed = seed
        self._options = options
        self._faults = faults
        self._tried = tried
        self._luck = random.Random(seed)

    def set_up(self) -> bool:
        if not self._faults.holds("edition", 1, self._lay_table):
            return False
        live = self.table.match
        content = self.table.box.content
        self._replayed = unopened(live.id, live.edition, live.created, content, live.seed)
        self._holds("replay", self._replay)
        joins = [c.Join(seat, entropy=f"seat {seat}") for seat in range(len(live.players))]
        return all(self._submit("edition", f"player-{join.seat}", join) for join in joins)

    def play_roughly(self) -> bool:
        """Seats act in any order, and now and then resign or let their clock run out."""
        start = self.table.match.head.seq
        while True:
            self._check_position(self.table.match.head.seq - start)
            if self.table.match.over:
                break
            if not self._move():
                return False
        self._tried.matches += 1
        self._tried.entries += len(self.table.steps)
        return self._holds("ending", self._check_ending) and self._holds("audit", self._audit)

    def play_by(self, level: str) -> None:
        def play() -> None:
            try:
                self.table.play_one(level)
            except Exception as error:
                error.add_note(f"The {level} bot moves.")
                raise
            self._check_ending()

        while not self.table.match.over and self._holds("bots", play):
            pass

    def _lay_table(self) -> None:
        edition, luck = self._edition, self._luck
        # One seed in ten may fill a large table, which is slow to play.
        most = edition.max_seats if self._seed % 10 == 9 else min(edition.max_seats, _USUAL_SEATS)
        size = luck.randint(edition.min_seats, max(edition.min_seats, most))
        try:
            self.table = self._table(_some_options(edition, luck) | self._options, size)
        except Malformed:
            # A game may refuse some mixtures of options and seats.
            self.table = self._table(self._options, edition.min_seats)

    def _table(self, options: JsonObject, size: int) -> Table:
        box = seeded_box(self._edition, options)
        return Table(box, [OpenSeat()] * size, self._seed, clock=c.Clock(1))

    def _check_position(self, moves: int) -> None:
        for check, function in _AT_EVERY_ENTRY.items():
            self._holds(check, partial(function, self.table))
        if moves < _OPENING or moves % _SECRETS_EVERY == 0:
            self._holds("secrets", self._check_secrets)
        if moves < _OPENING or moves % _EXPLANATIONS_EVERY == 0:
            self._holds("words", partial(positions.explanations, self.table))

    def _move(self) -> bool:
        match, luck, failed = self.table.match, self._luck, self._faults.found.keys()
        seat, fate = luck.choice(list(match.decisions)), luck.random()
        present = [n for n in range(len(match.players)) if n not in match.resigned]
        if fate < _RESIGNS and present and "resigning" not in failed:
            quitter = luck.choice(present)
            return self._submit("resigning", f"player-{quitter}", c.Resign(quitter))
        if fate < _RUNS_OUT_OF_TIME and not failed & {"default action", "resigning"}:
            self.table.now = later(self.table.now, 1)
            return self._submit("default action", ENGINE, c.Timeout(seat))
        if "legal actions" in failed:
            return False
        action = luck.choice(match.edition.game.legal_actions(match.state, seat))
        return self._submit("legal actions", f"player-{seat}", c.Act(seat, action))

    def _submit(self, check: str, actor: str, command: c.Command) -> bool:
        twin, entry = self.table.copy(), len(self.table.steps) + 1

        def again() -> None:
            twin.submit(actor, command)
            for ours, theirs in zip(
                self.table.steps[entry - 1 :], twin.steps[entry - 1 :], strict=False
            ):
                if ours.sealed != theirs.sealed:
                    raise Broken(
                        f"The events are {ours.entry.events!r:.200}, and the next time"
                        f" {theirs.entry.events!r:.200}. Draw only from `chance`, and change no"
                        " state in place.",
                        ours.entry.seq,
                    )

        return (
            self._holds(check, lambda: self.table.submit(actor, command))
            and self._faults.holds("determinism", entry, again)
            and self._faults.holds("replay", entry, self._replay)
        )

    def _replay(self) -> None:
        decode = entry_decoder(self._edition).decode
        for step in self.table.steps[self._replayed.head.seq :]:
            self._replayed = apply(self._replayed, decode(step.sealed.body), step.sealed.hash)
            if self._replayed != step.match:
                reason = "Its stored events lead to a state that does not equal the one in play."
                raise Broken(reason, step.entry.seq)

    def _check_secrets(self) -> None:
        self._tried.secrets += positions.secrets(self.table)

    def _check_ending(self) -> None:
        if (result := self.table.match.result) and result.reason == "limit":
            limit = referee.MAX_ENTRIES
            raise Broken(f"The match is stopped at the limit of {limit:,} entries.", limit)

    def _audit(self) -> None:
        if failure := verify_export(self.table.export(), Registry([self._edition])).failure:
            raise Broken(failure.reason, failure.seq)

    def _holds(self, check: str, attempt: Callable[[], object]) -> bool:
        return self._faults.holds(check, len(self.table.steps) + 1, attempt)


def _some_options(edition: Edition, luck: random.Random) -> JsonObject:
    """Any of an option's few named values, and any seeded document of the kind that it names."""
    shape, options = inspect.type_info(edition.schemas.options), {}
    assert isinstance(shape, inspect.StructType)
    for field in shape.fields:
        kind = field.type.type if isinstance(field.type, inspect.Metadata) else field.type
        values: Iterable[object] = sorted(seed_library(edition).get(field.name, ()))
        if isinstance(kind, inspect.LiteralType):
            values = kind.values
        elif isinstance(kind, inspect.BoolType):
            values = (False, True)
        if values:
            options[field.encode_name] = luck.choice(list(values))
    return options
