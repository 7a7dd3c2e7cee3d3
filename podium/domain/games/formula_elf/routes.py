"""Where a move can go: routes (E8), bumping (E9) and spinning out (E13, E14)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from podium.domain.games.formula_elf.dice import Pace
from podium.domain.games.formula_elf.track import Track
from podium.domain.refusals import IllegalAction

# Traffic maps each space that another kart is on to that kart's seat.
Traffic = Mapping[str, int]


class Bump(NamedTuple):
    seat: int
    start: str
    to: str


class Route(NamedTuple):
    """The spaces really entered, the pushes on the way, and where they leave the other karts."""

    path: tuple[str, ...]
    end: str
    traffic: Traffic
    bumps: tuple[Bump, ...] = ()
    spun: bool = False


def outcomes(track: Track, start: str, traffic: Traffic, pace: Pace) -> list[Route]:
    """Each outcome gets one route. Those that do not spin out come first, furthest first."""
    clear = _clear_spaces(track, start, traffic, pace.spaces)
    driving = [Route((), start, traffic)]
    spun: dict[object, Route] = {}
    for step in range(pace.spaces):
        # Routes that meet have the same future, so only the first is followed.
        onward: dict[object, Route] = {}
        for route in driving:
            for to in track.next[route.end] if clear else _forced_steps(track, route):
                if not clear or (to in clear[step] and to not in onward):
                    longer = _enter(track, route, to, pace)
                    (spun if longer.spun else onward).setdefault(_outcome(longer), longer)
        driving = list(onward.values())
    found = [*driving, *spun.values()]
    return sorted(found, key=lambda route: (route.spun, -track.gain(start, route.end)))


def follow(track: Track, start: str, traffic: Traffic, pace: Pace, path: Sequence[str]) -> Route:
    """The route that a driver asks for, given in full or only as far as its spin-out."""
    if len(path) > pace.spaces:
        raise _wrong_length(pace, path)
    route = driven = Route((), start, traffic)
    for to in path:
        if to not in track.next[route.end]:
            ahead = " or ".join(track.next[route.end])
            raise IllegalAction("E8", f"From {route.end} a kart goes to {ahead}, not to {to!r}.")
        if to in route.traffic:
            _check_bump(track, start, traffic, pace, route, to)
        route = _enter(track, route, to, pace)
        if not driven.spun:
            driven = route
    if len(path) < pace.spaces:
        if not driven.spun or driven is not route:
            raise _wrong_length(pace, path)
        clear = _clear_spaces(track, start, traffic, pace.spaces)
        if clear and route.end not in clear[len(path) - 1]:
            raise IllegalAction(
                "E13", f"Karts block the full move beyond {route.end}: take a route that is clear."
            )
    return driven


def spins_out(track: Track, space: str, step: int, pace: Pace) -> bool:
    """Steps count from 0, so the extra space of perfect control is step `speed`, and is safe."""
    return step < pace.speed and track.sharp.get(space, pace.speed) < pace.speed


def _clear_spaces(track: Track, start: str, traffic: Traffic, spaces: int) -> list[set[str]]:
    """Each step gets the spaces that lie on a whole route which meets no kart, if there is one."""
    reached = [{start}]
    for _ in range(spaces):
        reached.append({to for at in reached[-1] for to in track.next[at] if to not in traffic})
    if not reached[-1]:
        return []
    for step in range(spaces - 1, 0, -1):
        beyond = reached[step + 1]
        reached[step] = {at for at in reached[step] if not beyond.isdisjoint(track.next[at])}
    return reached[1:]


def _forced_steps(track: Track, route: Route) -> Sequence[str]:
    """With no clear route, a kart still takes a free space wherever there is one."""
    ahead = track.next[route.end]
    return [to for to in ahead if to not in route.traffic] or ahead


def _enter(track: Track, route: Route, to: str, pace: Pace) -> Route:
    traffic, bumps = route.traffic, route.bumps
    if to in traffic:
        pushed = dict(traffic)
        for bump in _push(track, traffic, to):
            pushed[bump.to] = pushed.pop(bump.start)
            bumps += (bump,)
        traffic = pushed
    spun = spins_out(track, to, len(route.path), pace)
    return Route((*route.path, to), to, traffic, bumps, spun)


def _push(track: Track, traffic: Traffic, space: str) -> list[Bump]:
    """Pushes empty a space. The furthest kart goes first, so that no two ever share one."""
    ahead = track.next[space]
    to = next((free for free in ahead if free not in traffic), ahead[0])
    further = _push(track, traffic, to) if to in traffic else []
    return [*further, Bump(traffic[space], space, to)]


def _outcome(route: Route) -> object:
    return (route.end, frozenset(route.traffic.items())) if route.bumps else route.end


def _check_bump(
    track: Track, start: str, traffic: Traffic, pace: Pace, route: Route, to: str
) -> None:
    if not route.bumps and _clear_spaces(track, start, traffic, pace.spaces):
        raise IllegalAction("E8", f"There is a kart on {to}: take a route that is clear.")
    if to not in (steps := _forced_steps(track, route)):
        raise IllegalAction("E9", f"You cannot bump the kart on {to} while {steps[0]} is free.")


def _wrong_length(pace: Pace, path: Sequence[str]) -> IllegalAction:
    return IllegalAction(
        "E8", f"Take the whole move: your dice give a `path` of {pace.spaces}, not {len(path)}."
    )
