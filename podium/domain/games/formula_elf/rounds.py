"""From one turn to the next: the grid, the rounds, the finish and resigning."""

from podium.domain.games.formula_elf import events as e
from podium.domain.games.formula_elf.race import Race, evolve
from podium.domain.matches.chance import Chance, shuffled

FACE_UP_LIMIT = 4


def start(race: Race, chance: Chance) -> list[e.ElfEvent]:
    """The karts take the grid, and the first round opens (E3)."""
    seats = range(len(race.karts))
    if race.grid == "random":
        order = tuple(shuffled(seats, chance))
    else:
        order = race.age_order if race.grid == "youngest_first" else tuple(seats)
    lined_up = e.ElfLinedUp(order)
    return [lined_up, *_open_round(evolve(race, lined_up))]


def reveal_gears(race: Race) -> list[e.ElfEvent]:
    """Once every kart has chosen, the gears are shown and the leader drives (E15)."""
    if any(race.karts[seat].gear is None for seat in race.racing()):
        return []
    leader = next(seat for seat in race.order if race.karts[seat].place is None)
    return [e.ElfGearsRevealed(tuple(kart.gear for kart in race.karts)), e.ElfTurnStarted(leader)]


def pass_turn(race: Race, seat: int) -> list[e.ElfEvent]:
    """A seat's turn is followed by the next kart's, or by the end of the round."""
    for waiting in race.order[race.order.index(seat) + 1 :]:
        if race.karts[waiting].place is None:
            return [e.ElfTurnStarted(waiting)]
    return _close_round(race)


def withdraw(race: Race, seat: int) -> list[e.ElfEvent]:
    """A kart that resigns takes the lowest free place, unless it already has one (E12)."""
    if race.karts[seat].place is not None:
        return []
    placed = e.ElfPlaced(seat, race.free_places()[-1], resigned=True)
    race = evolve(race, placed)
    if len(left := race.racing()) == 1:
        return [placed, *_place(race, left)]
    if race.phase == "gear":
        return [placed, *reveal_gears(race)]
    return [placed, *pass_turn(race, seat)] if seat == race.active else [placed]


def _open_round(race: Race) -> list[e.ElfEvent]:
    """The order is fixed now, whatever happens during the round (E4)."""
    order = tuple(race.leader_first())
    opened = e.ElfRoundStarted(race.round + 1, order)
    return [opened] if race.level == "advanced" else [opened, e.ElfTurnStarted(order[0])]


def _close_round(race: Race) -> list[e.ElfEvent]:
    """Karts that have finished get places (E11), and full sets of used gears go back (E16)."""
    karts = race.leader_first()
    finished = [seat for seat in karts if race.karts[seat].lap >= race.laps]
    if len(karts) - len(finished) <= 1:
        return _place(race, karts)
    events = _place(race, finished) if finished else []
    for placed in events:
        race = evolve(race, placed)
    for seat in race.racing():
        if len(race.karts[seat].gears_used) == FACE_UP_LIMIT:
            events.append(e.ElfGearsReturned(seat))
    return [*events, *_open_round(race)]


def _place(race: Race, seats: list[int]) -> list[e.ElfEvent]:
    places = zip(seats, race.free_places(), strict=False)
    return [e.ElfPlaced(seat, place, resigned=False) for seat, place in places]
