"""A race's events as sentences."""

from collections.abc import Callable, Sequence
from typing import Any

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrOptions
from podium.domain.games.cfr.historical.reasons import explain_pace, shortfall
from podium.domain.matches.choices import counted
from podium.domain.matches.game import NoFacts, Setup

_ROLLS = {
    "start_speed": "a start test",
    "acceleration": "an acceleration test",
    "top_speed": "a top speed test",
    "braking": "a brake test",
    "corner": "a chance",
    "pass": "a forced pass",
}
_PURPOSES = {**_ROLLS, "braking": "braking", "corner": "the corner"}
_OUTCOMES = {
    "passed": "makes it",
    "failed": "fails",
    "stalled": "stalls",
    "spun": "loses grip",
    "crashed": "loses the car",
    "contact": "touches the other car",
}
_ENDINGS = {
    "flag": "takes the chequered flag",
    "corner": "crashes out",
    "engine": "retires with a broken engine",
    "brakes": "retires with no brakes",
    "resigned": "retires from the race",
    "turn_limit": "is flagged off, out of time",
}


def describe(event: e.Event, setup: Setup[CfrOptions, NoFacts], names: Sequence[str]) -> str | None:
    if isinstance(event, e.CfrTurnBegan):
        return f"Turn {event.turn}."
    if isinstance(event, e.CfrGridFormed):
        return (
            f"The grid: {', '.join(names[seat] for seat in event.seats)}." if event.seats else None
        )
    if isinstance(event, e.CfrPlotsRevealed):
        return f"Plots: {', '.join(f'{names[p.seat]} {p.speed} mph' for p in event.plots)}."
    if isinstance(event, e.CfrPaced) and event.intent:
        return explain_pace(event, event.intent, setup, names[event.seat])
    if isinstance(event, e.CfrBiddingOpened | e.CfrOrderFixed | e.CfrAsked):
        return None
    tell = _DEEDS.get(type(event))
    deed = tell(event) if tell else None
    return f"{names[event.seat]} {deed}." if deed else None


def _chips(event: e.CfrPaid | e.CfrBidPaid) -> str:
    spent = {"wear": event.wear, "green": event.green, "red": event.red}
    return " and ".join(f"{count} {kind}" for kind, count in spent.items() if count)


def _bid(event: e.CfrBidPaid) -> str:
    points = f"{event.half_points // 2}{'.5' * (event.half_points % 2)}"
    return f"bids {points} for pole" + (f", paying {chips}" if (chips := _chips(event)) else "")


def _paid(event: e.CfrPaid) -> str | None:
    chips = _chips(event)
    return f"spends {chips} on {_PURPOSES[event.reason]}" if chips else None


def _rolled(event: e.CfrRolled) -> str:
    counts_as = f" ({event.total} in all)" if event.total != sum(event.dice) else ""
    dice = f"{event.dice[0]} and {event.dice[1]}{counts_as}"
    return f"rolls {dice} on {_ROLLS[event.reason]}, and {_OUTCOMES[event.outcome]}"


def _route(event: e.CfrRouteChosen) -> str:
    if not event.path:
        return "stops behind another car"
    slip = f", with a slip of {event.slip}" if event.slip else ""
    return f"sets out to drive {counted(len(event.path), 'space')} at {event.speed} mph{slip}"


def _paced(event: e.CfrPaced) -> str:
    reading = f"phase {event.phase}, tactic {event.tactic}, {event.symbol or 'plain speed'}"
    return f"aims for {event.target} mph ({reading}{', hurried' * event.hurried}){shortfall(event)}"


def _built(event: e.CfrCarBuilt) -> str:
    return (
        f"has acceleration {event.acceleration}, deceleration {event.deceleration}, "
        f"top speed {event.top_speed}, start speed {event.start_speed} and {event.wear} wear"
    )


_DEEDS: dict[type[e.Event], Callable[[Any], str | None]] = {
    e.CfrDriverSeated: lambda event: f"takes the {event.historical.strategy} strategy",
    e.CfrCarBuilt: _built,
    e.CfrBidPaid: _bid,
    e.CfrTieRolled: lambda event: f"rolls {sum(event.dice)} to break a tie",
    e.CfrRedBroken: lambda event: f"breaks a red chip into {event.green} green",
    e.CfrPaid: _paid,
    e.CfrRolled: _rolled,
    e.CfrHeldBack: lambda event: f"is held to {event.speed} mph",
    e.CfrDamaged: lambda event: f"is damaged: {event.part.replace('_', ' ')} is {event.value}",
    e.CfrWorn: lambda event: f"loses {event.wear} wear",
    e.CfrRouteChosen: _route,
    e.CfrBlocked: lambda event: "blocks",
    e.CfrStoppedBehind: lambda event: f"has to brake to {event.speed} mph",
    e.CfrSpun: lambda event: "spins",
    e.CfrLeftTrack: lambda event: _ENDINGS[event.cause],
    e.CfrRaceStopped: lambda event: "is the only one left, and the race is stopped",
    e.CfrPaced: _paced,
}
