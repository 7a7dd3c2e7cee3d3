"""Prices quoted in advance: for tests, braking and corners, in this turn and those that follow."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from msgspec.structs import replace

from podium.domain.games.cfr import limits, prices, routes
from podium.domain.games.cfr.effects import (
    CfrBill,
    CfrEscape,
    CfrLandmark,
    CfrOutlook,
    CfrRollOdds,
    CfrTooFast,
)
from podium.domain.games.cfr.paying import outcome_of
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.routes import Route
from podium.domain.games.cfr.ruleset import CfrRollRules
from podium.domain.games.cfr.track_document import MPH_PER_SPACE
from podium.domain.games.cfr.view import NOTHING, CfrCar, Reason

CRASH = CfrBill(crashes=True, odds=0.0)
_TOTALS = [first + second for first, second in product(range(1, 7), repeat=2)]


@lru_cache(maxsize=1024)
def roll_odds(rolls: CfrRollRules, reason: Reason, added: int = 0) -> CfrRollOdds:
    ways = Counter(outcome_of(rolls, reason, total + added) for total in _TOTALS)
    chances = {outcome: round(count / len(_TOTALS), 4) for outcome, count in ways.items()}
    return CfrRollOdds(reason, chances.pop("passed", 0.0), tuple(chances.items()))


def bill_of(wear: int, rolls: Sequence[CfrRollOdds], spins: bool = False) -> CfrBill:
    odds = round(prod((roll.passes for roll in rolls), start=1.0), 4)
    return CfrBill(wear, tuple(rolls), spins, odds=odds)


def _harm(bill: CfrBill) -> tuple[bool, bool, float, int]:
    return bill.crashes, bill.spins, -bill.odds, bill.wear


class Deed(NamedTuple):
    """Beside its corners, a choice pays for `rolls`, and for slowing `beyond` what is free."""

    rolls: tuple[CfrRollOdds, ...] = ()
    beyond: int = 0


class Quoter:
    """Quotes for one car at one moment."""

    def __init__(self, race: Race, car: CfrCar) -> None:
        self._race, self._rules, self._car = race, race.rules, car
        self._road = routes.road_for(race, car)._replace(taken=())
        self._names = {c.id: c.name or c.id for c in race.track.document.corners}
        corner_speeds = (space.speed for space in race.track.spaces.values() if space.corner)
        self._always_safe = max(MPH_PER_SPACE, min(corner_speeds, default=10**6))
        self._open: dict[int, list[Route]] = {}

    def bill(self, deed: Deed, overs: routes.Overs = (), finishes: bool = False) -> CfrBill:
        rules, car = self._rules, self._car
        braking = prices.affordable(prices.braking_costs(rules, car, deed.beyond), car.wear)
        # A car that cannot pay for its braking loses all the wear that it has.
        charges = [braking or (replace(NOTHING, wear=car.wear),)]
        charges += [prices.corner_costs(rules, car, corner, over) for corner, over in overs]
        reasons: list[Reason] = ["braking"]
        reasons += ["corner" for _ in overs]
        # Each amount of wear keeps only its safest rolls, so many corners stay cheap to price.
        ways = {0: bill_of(0, deed.rolls, self._skids(deed) and not finishes)}
        for reason, costs in zip(reasons, charges, strict=True):
            roll = roll_odds(rules.rolls, reason)
            longer = [
                bill_of(way.wear + cost.wear, way.rolls + (roll,) * cost.roll, way.spins)
                for way in ways.values()
                for cost in prices.affordable(costs, car.wear - way.wear)
            ]
            ways = {way.wear: way for way in sorted(longer, key=_harm, reverse=True)}
        return min(ways.values(), key=_harm, default=CRASH)

    def open_routes(self, speed: int) -> list[Route]:
        """Where this turn's move can end if no other car is in the way."""
        if speed not in self._open:
            self._open[speed] = routes.free_routes(self._race, self._car, self._road, speed)
        return self._open[speed]

    def after_plot(self, deed: Deed, speed: int) -> CfrOutlook:
        late = (
            (0, slower, deed._replace(beyond=limits.slowing_beyond(self._car, speed, slower)))
            for slower in range(speed - MPH_PER_SPACE, 0, -MPH_PER_SPACE)
        )
        return self._outlook(deed, self.open_routes(speed), late)

    def after_move(self, deed: Deed, route: Route) -> CfrOutlook:
        return self._outlook(deed, [route], iter(()))

    def landmark(self) -> CfrLandmark:
        here, steps = self._race.space_of(self._car), 0
        reached = {(here, self._car.lap)}
        while True:
            steps += 1
            reached = {(to, lap + (to.front < at.front)) for at, lap in reached for to in at.next}
            if any(lap >= self._race.laps for _, lap in reached):
                return CfrLandmark(None, "The flag", steps, ())
            if corners := {space.corner for space, _ in reached if space.corner}:
                corner, spaces = min(corners), self._race.track.spaces.values()
                speeds = sorted({space.speed for space in spaces if space.corner == corner})
                return CfrLandmark(corner, self._names[corner], steps, tuple(speeds))

    def _skids(self, deed: Deed) -> bool:
        rules, car = self._rules, self._car
        if car.skidding:
            return True
        return deed.beyond > 0 and (
            prices.braking_price(rules, deed.beyond).spin
            or not prices.affordable(prices.braking_costs(rules, car, deed.beyond), car.wear)
        )

    def _outlook(
        self, deed: Deed, ends: list[Route], late: Iterator[tuple[int, int, Deed]]
    ) -> CfrOutlook:
        cost, corners = self._run_down(deed, ends)
        escape = None
        if corners and (cost.crashes or cost.odds < self.bill(deed).odds):
            escapes = [
                CfrEscape(turn, speed, self._run_down(braked, self.open_routes(speed))[0])
                for turn, speed, braked in late
            ]
            escapes += self._hard_plots(deed, ends)
            best = min(escapes, key=lambda escape: _harm(escape.cost), default=None)
            escape = best if best and _harm(best.cost) < _harm(cost) else None
        return CfrOutlook(cost, corners, escape)

    def _hard_plots(self, deed: Deed, ends: list[Route]) -> Iterator[CfrEscape]:
        """Braking is priced turn by turn, so these are quoted only if this turn has none."""
        if deed.beyond or self._car.braking_paid != NOTHING:
            return
        free = self._slowest_after(ends[0].speed)
        for price in self._rules.braking:
            if price.by < free and not self._skids(braked := deed._replace(beyond=price.by)):
                speed = free - price.by
                yield CfrEscape(1, speed, self._run_down(braked, ends, speed)[0])

    def _slowest_after(self, speed: int) -> int:
        return limits.free_minimum(replace(self._car, last_speed=speed))

    def _run_down(
        self, deed: Deed, ends: list[Route], next_speed: int | None = None
    ) -> tuple[CfrBill, tuple[CfrTooFast, ...]]:
        """The car slows from the end of this move until no corner is too slow, or it is home."""
        laps, skids = self._race.laps, self._skids(deed)
        speed = next_speed or self._slowest_after(ends[0].speed)
        # A path has this many steps by the end of each turn, which dates its corners.
        lengths = [max(len(route.path) for route in ends)]
        while not skids and speed > self._always_safe and any(end.lap < laps for end in ends):
            ends = [end._replace(speed=speed) for end in ends]
            ends = routes.extend(self._road, ends, speed // MPH_PER_SPACE)
            lengths.append(lengths[-1] + speed // MPH_PER_SPACE)
            speed = self._slowest_after(speed)
        distinct = {(end.overs, end.lap >= laps): end for end in ends}
        cost, best = min(
            ((self.bill(deed, *key), end) for key, end in distinct.items()),
            key=lambda quote: (_harm(quote[0]), quote[1].strain),
        )
        return cost, tuple(self._too_fast(best, lengths))

    def _too_fast(self, route: Route, lengths: Sequence[int]) -> Iterator[CfrTooFast]:
        corners = [self._race.track.spaces[step].corner for step in route.path]
        for corner, over in route.overs:
            turn = sum(length <= corners.index(corner) for length in lengths)
            yield CfrTooFast(corner, self._names[corner], over, turn)
