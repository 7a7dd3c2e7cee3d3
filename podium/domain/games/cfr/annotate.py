"""Works out what historical drivers read on a track: notations, steering wheels, c and value."""

from collections.abc import Mapping
from typing import Literal

from msgspec.structs import replace

from podium.domain.games.cfr.foresight import excess_beyond, is_safe, open_routes
from podium.domain.games.cfr.track import Space, Track, prepare_track
from podium.domain.games.cfr.track_document import (
    MAX_LAPS,
    MPH_PER_SPACE,
    CfrNotation,
    CfrTarget,
    CfrTrack,
    CfrWheel,
    Symbol,
)

# Notations are printed for the standard ruleset.
LINE_BONUS = 20
FLAT_OUT = 220
USUAL_DECELERATION = 40
SLOW_CORNER = 120
USUAL_TOP_SPEED = 160
# For few cars is the top speed less the acceleration lower than this.
LOW_RUN_UP = 80
# A formula's fit counts this much for each deceleration. Few undamaged cars have only 20.
_WEIGHTS = {20: 1, 40: 8, 60: 4, 80: 1}
# These symbols pay for each excess of speed in a corner.
_SYMBOLS: Mapping[int, tuple[Symbol | None, ...]] = {
    0: (None,),
    20: ("1w", "red", "chance"),
    40: ("2w", "1w+red", "1w+chance"),
    60: ("2w+red", "2w+chance"),
}
# "!" is printed only where 20 mph more can still be paid in wear.
_MOST_EXCESS_TO_HURRY = 20

# A reading is a speed or a formula, with the limiter that caps it.
Reading = tuple[str, int | None]


def annotate(bare: CfrTrack) -> CfrTrack:
    """The track with every field for historical drivers worked out afresh."""
    plain = tuple(replace(space, notation=None) for space in bare.spaces)
    track = prepare_track(replace(bare, spaces=plain, notations=(), wheels=(), start_c=()))
    names: dict[tuple[CfrTarget, ...], str] = {}
    spaces = tuple(
        replace(s, notation=names.setdefault(_targets(track.spaces[s.id]), f"n{len(names) + 1}"))
        for s in plain
    )
    slow = _slow_corners(track)
    wheels = tuple(
        CfrWheel(front=front, c=_by_laps(sum(other > front for other in slow), len(slow)))
        for front in sorted({entry.front for entry in track.entries})
    )
    return replace(
        bare,
        spaces=spaces,
        notations=tuple(_notation(name, targets) for targets, name in names.items()),
        wheels=wheels,
        start_c=_by_laps(len(slow), len(slow)),
        value=_value(len(slow)),
    )


def _notation(name: str, targets: tuple[CfrTarget, ...]) -> CfrNotation:
    """A limiter that several speeds all have is printed once, for the whole notation."""
    limit = targets[0].limit
    if len(targets) == 1 or any(target.limit != limit for target in targets):
        return CfrNotation(id=name, targets=targets)
    return CfrNotation(id=name, targets=tuple(replace(t, limit=None) for t in targets), limit=limit)


def _slow_corners(track: Track) -> list[int]:
    """A slow corner has no space faster than `SLOW_CORNER`. The result is where each begins."""
    fast = {space.corner for space in track.spaces.values() if space.speed > SLOW_CORNER}
    return [entry.front for entry in track.entries if entry.corner not in fast]


def _by_laps(this_lap: int, each_lap: int) -> tuple[int, ...]:
    return tuple(this_lap + later * each_lap for later in range(MAX_LAPS))


def _value(slow_corners: int) -> Literal["zero", "half", "laps"]:
    return "laps" if slow_corners >= 9 else "half" if slow_corners >= 7 else "zero"


def _targets(space: Space) -> tuple[CfrTarget, ...]:
    """A symbol is listed only where it buys more speed than a cheaper one."""
    way_out = _speed_of_way_out(space)
    targets: list[CfrTarget] = []
    cheaper = None
    for excess, symbols in _SYMBOLS.items():
        if way_out >= space.speed > 0 and way_out < FLAT_OUT:
            reading, hurry = _reading_in_corner(space, way_out, excess), False
        else:
            reading, hurry = _reading(space, excess), _can_hurry(space, excess)
        if excess and _is_a_run_up(space, excess, reading[0]):
            reading = "T-A", int(reading[0])
        if reading != cheaper:
            speed, limit = cheaper = reading
            targets += (CfrTarget(symbol=s, speed=speed, limit=limit, hurry=hurry) for s in symbols)
    return tuple(targets)


def _speed_of_way_out(space: Space) -> int:
    """The fastest that the rest of a space's corner can be taken for nothing."""
    speeds = {space: FLAT_OUT}
    best = 0
    while speeds:
        here, speed = speeds.popitem()
        for onward in here.next:
            if onward.corner is None or onward.corner != space.corner or onward.row < here.row:
                best = max(best, speed)
            else:
                speeds[onward] = max(speeds.get(onward, 0), min(speed, onward.speed))
        speeds = dict(sorted(speeds.items(), key=lambda item: -item[0].row))
    return best


def _fastest(space: Space, deceleration: int, excess: int, covered: int = 0) -> int:
    speed = MPH_PER_SPACE
    while speed < FLAT_OUT and is_safe(
        space, False, covered, speed + MPH_PER_SPACE, deceleration, excess, LINE_BONUS
    ):
        speed += MPH_PER_SPACE
    return speed


def _reading(space: Space, excess: int) -> Reading:
    """We pick the closest of the formulas `n`, `n+D` and `n+D+D` that is too fast for no car."""
    safe = {deceleration: _fastest(space, deceleration, excess) for deceleration in _WEIGHTS}
    limit = max(safe.values())

    def base(terms: int) -> int:
        bound = [speed - terms * d for d, speed in safe.items() if speed < limit or d == 20]
        return min(bound)

    def fit(terms: int) -> int:
        return sum(weight * min(base(terms) + terms * d, limit) for d, weight in _WEIGHTS.items())

    terms = max((terms for terms in range(3) if base(terms) >= 0), key=fit)
    capped = base(terms) + terms * max(_WEIGHTS) > limit
    return f"{base(terms)}{'+D' * terms}", limit if capped else None


def _reading_in_corner(space: Space, way_out: int, excess: int) -> Reading:
    """A car that has paid for its speed may keep it through the corner (C7). Where it can, a symbol
    pays for a faster exit.
    """
    limit = _fastest(space, USUAL_DECELERATION, 0, covered=FLAT_OUT)
    if limit > way_out:
        return f"max({min(way_out + excess, limit)},S)", limit
    limit = _fastest(space, USUAL_DECELERATION, excess, covered=FLAT_OUT)
    return (f"max({way_out},S)", limit) if limit > way_out else (str(limit), None)


def _is_a_run_up(space: Space, excess: int, speed: str) -> bool:
    """Whether a paid speed takes a car through a slow corner and onto a long straight.

    There `T-A` is enough: it gives top speed next turn, so more wear would gain only one space.
    """
    if not speed.isdigit() or int(speed) <= LOW_RUN_UP:
        return False
    return _fastest(space, USUAL_DECELERATION, 0) <= LOW_RUN_UP and any(
        0 < excess_beyond(route, None, 0) <= excess
        and is_safe(route.end, route.on_line, 0, USUAL_TOP_SPEED, USUAL_DECELERATION, 0, LINE_BONUS)
        for route in open_routes(space, False, int(speed), LINE_BONUS)
    )


def _can_hurry(space: Space, excess: int) -> bool:
    return excess <= _MOST_EXCESS_TO_HURRY and all(
        _fastest(space, deceleration, excess + MPH_PER_SPACE)
        > _fastest(space, deceleration, excess)
        for deceleration in (40, 60)
    )
