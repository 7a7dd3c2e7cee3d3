"""Steering wheels, and the thirds of a race (H9, C11)."""

from podium.domain.games.cfr.events import CfrWheelPassed
from podium.domain.games.cfr.flow import Flow
from podium.domain.games.cfr.race import Race
from podium.domain.games.cfr.view import CfrCar


def third_of_race(race: Race, progress: int) -> int:
    """The third, 1 to 3, that holds the next corner; the last if no corner is left."""
    track = race.track
    if not track.entries:
        return 3
    lap, front = divmod(progress, track.length)
    corner = next((entry for entry in track.entries if entry.front > front), None)
    if corner is None:
        lap, corner = lap + 1, track.entries[0]
    rows_before = max(0, lap * track.rows + corner.row)
    return min(3, 1 + 3 * rows_before // (race.laps * track.rows))


def pass_wheels(flow: Flow, car: CfrCar, from_progress: int) -> None:
    """A move advances a driver by one phase at most, because a new phase begins only next turn and
    must last for a corner.
    """
    race, driver, document = flow.race, car.historical, flow.race.track.document
    assert driver is not None
    passed = [
        (at, lap, wheel)
        for lap in range(from_progress // document.length, car.lap + 1)
        for wheel in document.wheels
        if from_progress < (at := lap * document.length + wheel.front) <= car.progress
    ]
    phase = driver.phase
    for at, lap, wheel in sorted(passed, key=lambda found: found[0]):
        c = wheel.c[race.laps - 1 - lap] if lap >= 0 else driver.c
        third, until = third_of_race(race, at), race.phase_of(driver).until
        if until and until({"W": car.wear, "c": c, "laps": race.laps, "third": third}):
            phase = driver.phase + 1
        flow.emit(CfrWheelPassed(car.seat, wheel.front, c, third, phase))
