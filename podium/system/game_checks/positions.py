"""What must hold at any moment of a match. Each function raises if it does not."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

import msgspec

from podium.domain.matches import commands as c
from podium.domain.matches.chance import SeededChance
from podium.domain.matches.game import Podium
from podium.domain.matches.match import Match, visible_events
from podium.domain.matches.narration import sentence
from podium.domain.matches.table import Table
from podium.system.game_checks.faults import Broken

_RIVAL_ACTIONS = 4


def legal_actions(table: Table) -> None:
    match = table.match
    for seat in match.decisions:
        actions = match.edition.game.legal_actions(match.state, seat)
        if not actions:
            raise Broken(f"Seat {seat} is to act, and has no legal action.")
        for action in _sent(list(actions), _list_of(match.edition.schemas.action)):
            _accepts(match, seat, action)


def default_action(table: Table) -> None:
    match = table.match
    for seat in match.decisions:
        action = match.edition.game.default_action(match.state, seat)
        _accepts(match, seat, _sent(action, match.edition.schemas.action))


def resigning(table: Table) -> None:
    _check_resigned_stay_out(table.match)
    for seat in range(len(table.match.players)):
        if not table.match.over and seat not in table.match.resigned:
            with _doing(f"Seat {seat} resigns."):
                _check_resigned_stay_out(after := table.copy().resign(seat).match)
                _check_standings(after)


def standings(table: Table) -> None:
    _check_standings(table.match)


def views(table: Table) -> None:
    match, events = table.match, table.steps[-1].entry.events
    edition = match.edition
    for seat in _audiences(match):
        with _doing(f"It is shown to {_who(seat)}."):
            _sent(edition.game.view(match.state, seat), edition.schemas.view)
            shape = _list_of(c.MatchEvent | edition.schemas.event)
            _sent(visible_events(edition, events, seat), shape)


def sentences(table: Table) -> None:
    match, events = table.match, table.steps[-1].entry.events
    names = [f"Seat {seat}" for seat in range(len(match.players))]
    redacted = (visible_events(match.edition, events, seat) for seat in _audiences(match))
    for seen in (events, *redacted):
        for event in seen:
            if not isinstance(told := sentence(match, event, names, str), str | None):
                raise Broken(f"`describe` gives {told!r:.80}, which is neither text nor None.")


def explanations(table: Table) -> None:
    match = table.match
    for seat in match.decisions:
        explained = [choice.action for choice in table.choices(seat)]
        if explained != list(match.edition.game.legal_actions(match.state, seat)):
            raise Broken("`explain` does not give the legal actions, in their order.")


def secrets(table: Table) -> int:
    """Two futures whose events look the same to a seat must look the same to it in every way.

    This counts the futures that differed only in secret.
    """
    match, hidden = table.match, 0
    game, state = match.edition.game, match.state
    if isinstance(table.steps[-1].entry.command, c.Start):
        assert match.setup is not None
        opening = game.initial(match.setup)
        deals = [game.start(opening, SeededChance(bytes([n]))) for n in range(2 * _RIVAL_ACTIONS)]
        hidden += _compare(match, opening, deals, actor=None)
    for actor in match.decisions:
        actions = list(game.legal_actions(state, actor))[-_RIVAL_ACTIONS:] * 2
        futures = [
            game.decide(state, actor, action, SeededChance(bytes([n])))
            for n, action in enumerate(actions)
        ]
        hidden += _compare(match, state, futures, actor)
    return hidden


def _compare(match: Match, state: Any, futures: Sequence[Sequence[Any]], actor: int | None) -> int:
    game, hidden = match.edition.game, 0
    afters = [reduce(game.evolve, events, state) for events in futures]
    for seat in _audiences(match):
        first_with: dict[bytes, tuple[Sequence[Any], object]] = {}
        for events, after in zip(futures, afters, strict=True):
            # A seat knows its own choice, and a match that is over has no secrets.
            if (seat is not None and seat == actor) or not (to_act := list(game.to_act(after))):
                continue
            told = msgspec.json.encode(visible_events(match.edition, events, seat))
            actions = game.legal_actions(after, seat) if seat is not None and seat in to_act else ()
            shown = (game.view(after, seat), to_act, list(actions))
            first_events, first_shown = first_with.setdefault(told, (events, shown))
            if shown != first_shown:
                raise Broken(
                    f"`redact` gives {_who(seat)} the same for {first_events!r:.200} as for"
                    f" {events!r:.200}, but `view`, `to_act` or `legal_actions` tells them apart."
                )
            hidden += events != first_events
    return hidden


def _accepts(match: Match, seat: int, action: Any) -> None:
    with _doing(f"Seat {seat} takes", action):
        match.edition.game.decide(match.state, seat, action, SeededChance(b"any"))


def _check_resigned_stay_out(match: Match) -> None:
    if back := match.resigned & match.decisions.keys():
        raise Broken(f"Seat {min(back)} has resigned, and `to_act` lists it.")


def _check_standings(match: Match) -> None:
    podium = _sent(tuple(match.edition.game.standings(match.state)), Podium)
    order = [(placing.place, placing.seat) for placing in podium]
    if sorted(seat for _, seat in order) != list(range(len(match.players))):
        raise Broken(f"`standings` does not have each seat once: {podium!r:.300}")
    if order != sorted(order) or order[0][0] != 1:
        raise Broken(f"`standings` is not by place, from 1, and then by seat: {podium!r:.300}")


def _sent(value: Any, shape: Any) -> Any:
    """The value as it arrives after a trip through JSON, which must not change it."""
    arrived = msgspec.json.decode(msgspec.json.encode(value), type=shape)
    if arrived != value:
        raise Broken(f"{value!r:.200} comes back from JSON as {arrived!r:.200}.")
    return arrived


def _list_of(shape: Any) -> Any:
    generic: Any = list
    return generic[shape]


def _audiences(match: Match) -> list[int | None]:
    return [None, *range(len(match.players))]


def _who(seat: int | None) -> str:
    return "a spectator" if seat is None else f"seat {seat}"


@contextmanager
def _doing(deed: str, action: object = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        error.add_note(deed if action is None else f"{deed} {action!r:.200}.")
        raise
