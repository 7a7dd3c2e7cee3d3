"""Setting up the cars (C2)."""

from msgspec.structs import astuple

from podium.domain.games.cfr import events as e
from podium.domain.games.cfr.actions import CfrSetup
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.historical.card_document import CfrBuild, CfrCardBuild, CfrCheats
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.ruleset import FEWEST_POINTS, MOST_POINTS
from podium.domain.refusals import IllegalAction

ALL_ZEROS = CfrSetup(0, 0, 0, 0, 0, 0)
NO_CHEATS = CfrCheats()


def _so_far(race: Race, seat: int) -> tuple[int | None, ...]:
    return astuple(race.secrets[seat] or CfrSetup())


def _least_spent(points: tuple[int | None, ...]) -> int:
    return sum(FEWEST_POINTS if spent is None else spent for spent in points)


def legal_setups(race: Race, seat: int) -> list[CfrSetup]:
    """A choice for the first open attribute is legal if the car can stay within the points."""
    points = _so_far(race, seat)
    attribute = CfrSetup.__struct_fields__[points.index(None)]
    most = min(MOST_POINTS, race.rules.build.points - _least_spent(points) + FEWEST_POINTS)
    return [CfrSetup(**{attribute: spent}) for spent in range(FEWEST_POINTS, most + 1)]


def choose_setup(flow: Flow, seat: int, setup: CfrSetup) -> None:
    before, budget = _so_far(flow.race, seat), flow.race.rules.build.points
    given = astuple(setup)
    points = tuple(old if new is None else new for old, new in zip(before, given, strict=True))
    if points.count(None) == before.count(None):
        attribute = CfrSetup.__struct_fields__[before.index(None)]
        raise IllegalAction("C2", f"Set an attribute that is still open, such as `{attribute}`.")
    if any(spent is not None and not FEWEST_POINTS <= spent <= MOST_POINTS for spent in given):
        raise IllegalAction("C2", f"An attribute takes {FEWEST_POINTS} to {MOST_POINTS} points.")
    if _least_spent(points) > budget:
        raise IllegalAction("C2", f"A whole set-up spends at most {budget} build points.")
    flow.emit(e.CfrChosen(seat, CfrSetup(*points)))


def reveal_setups(flow: Flow) -> None:
    for car in flow.race.people():
        secret = flow.race.secrets[car.seat]
        assert secret is not None
        build_car(flow, car.seat, CfrCardBuild(*astuple(secret)))
    flow.emit(e.CfrBiddingOpened())


def build_car(flow: Flow, seat: int, build: CfrCardBuild, cheats: CfrCheats = NO_CHEATS) -> None:
    table, laps = flow.race.rules.build, flow.race.laps

    def bought(values: tuple[int, ...], given: int) -> int:
        return values[given - FEWEST_POINTS] if given <= MOST_POINTS else given

    def points(values: tuple[int, ...], given: int) -> int:
        """A speed in mph is shown as the most points that buy no more than it."""
        within = [spent for spent, mph in enumerate(values, FEWEST_POINTS) if mph <= given]
        return given if given <= MOST_POINTS else max(within, default=FEWEST_POINTS)

    in_points = CfrBuild(
        points(table.acceleration, build.acceleration),
        points(table.deceleration, build.deceleration),
        points(table.top_speed, build.top_speed),
        points(table.start_speed, build.start_speed),
        build.wear,
        build.skill,
    )
    flow.emit(
        e.CfrCarBuilt(
            seat,
            in_points,
            acceleration=bought(table.acceleration, build.acceleration),
            deceleration=bought(table.deceleration, build.deceleration),
            top_speed=bought(table.top_speed, build.top_speed),
            start_speed=bought(table.start_speed, build.start_speed),
            wear=(bought(table.wear_per_lap, build.wear) + cheats.wear_per_lap) * laps,
            green=(bought(table.green_per_lap, build.skill) + cheats.green_per_lap) * laps,
            red=bought(table.red, build.skill) + cheats.red,
        )
    )
