"""A driver's choices: which are open, and what each one leads to."""

from collections.abc import Sequence
from functools import cache, reduce

from podium.domain.games.formula_elf import events as e
from podium.domain.games.formula_elf import rounds, routes
from podium.domain.games.formula_elf.actions import (
    ElfAction,
    ElfGear,
    ElfMove,
    ElfReroll,
    ElfRoll,
    ElfVroom,
)
from podium.domain.games.formula_elf.dice import (
    BOOST_FACE,
    DICE_COUNTS,
    FREE_REROLLS,
    Dice,
    selections,
    without,
)
from podium.domain.games.formula_elf.race import Race, evolve
from podium.domain.matches.chance import Chance, roll_die
from podium.domain.refusals import IllegalAction

_WHAT_IS_DUE = {
    "gear": ("E15", "Choose your gear first, with `elf.gear`."),
    "dice": ("E5", "Roll your dice now, with `elf.roll`."),
    "rolling": ("E6", "You have rolled: now `elf.reroll` or `elf.move`."),
    "vroom": ("E10", "Your Boost is full: take another turn or not, with `elf.vroom`."),
    "over": ("E11", "The race is over."),
}


def legal_actions(race: Race, seat: int) -> Sequence[ElfAction]:
    """The first is the default action, so this order is part of the rules."""
    kart = race.karts[seat]
    if race.phase == "gear":
        return [ElfGear(gear) for gear in DICE_COUNTS if gear not in kart.gears_used]
    if race.phase == "dice":
        return [ElfRoll(dice) for dice in DICE_COUNTS if kart.gear in (None, dice)]
    if race.phase == "vroom":
        return [ElfVroom(take=False), ElfVroom(take=True)]
    found = routes.outcomes(race.track, kart.space, race.traffic(seat), race.pace)
    rerolls = _rerolls(race.dice) if _may_reroll(race, seat) else ()
    return [*(ElfMove(route.path) for route in found), *rerolls]


def decide(race: Race, seat: int, action: ElfAction, chance: Chance) -> list[e.ElfEvent]:
    match action:
        case ElfRoll() if race.phase == "dice":
            return _roll(race, seat, action.dice, chance)
        case ElfReroll() if race.phase == "rolling":
            return _reroll(race, seat, action.faces, chance)
        case ElfMove() if race.phase == "rolling":
            return _move(race, seat, action.path)
        case ElfVroom() if race.phase == "vroom":
            return _vroom(race, seat, action.take)
        case ElfGear() if race.phase == "gear":
            return _choose_gear(race, seat, action.gear)
    raise IllegalAction(*_WHAT_IS_DUE[race.phase])


@cache
def _rerolls(dice: Dice) -> tuple[ElfReroll, ...]:
    return tuple(map(ElfReroll, selections(dice)))


def _may_reroll(race: Race, seat: int) -> bool:
    return race.rerolls_left > 0 or (race.level == "advanced" and race.karts[seat].boost > 0)


def _choose_gear(race: Race, seat: int, gear: int) -> list[e.ElfEvent]:
    hand = [card for card in DICE_COUNTS if card not in race.karts[seat].gears_used]
    if gear not in hand:
        raise IllegalAction("E15", f"Choose a gear that is in your hand: {_listed(hand)}.")
    chosen = e.ElfGearChosen(seat, gear)
    return [chosen, *rounds.reveal_gears(evolve(race, chosen))]


def _roll(race: Race, seat: int, count: int, chance: Chance) -> list[e.ElfEvent]:
    kart = race.karts[seat]
    if kart.gear not in (None, count):
        raise IllegalAction("E15", f"Roll as many dice as your gear, which is {kart.gear}.")
    if count not in DICE_COUNTS:
        raise IllegalAction("E5", "Roll 1 to 6 dice.")
    rolled = e.ElfDiceRolled(seat, _throw(count, chance), (), FREE_REROLLS)
    return [rolled, *_earn_boost(rolled, kart.boost, race.track.vroom)]


def _reroll(race: Race, seat: int, faces: Dice, chance: Chance) -> list[e.ElfEvent]:
    if not _may_reroll(race, seat):
        if race.level == "advanced":
            raise IllegalAction("E17", "Another re-roll costs one Boost and you have none: move.")
        raise IllegalAction("E6", "You have used both re-rolls: move.")
    if not faces:
        raise IllegalAction("E6", "Name at least one die to re-roll, or move.")
    try:
        kept = without(race.dice, faces)
    except ValueError:
        shown = _listed(race.dice) or "none"
        raise IllegalAction("E6", f"Re-roll only dice that you have: {shown}.") from None
    boost = race.karts[seat].boost
    payment = []
    if not race.rerolls_left:
        boost -= 1
        payment.append(e.ElfBoostChanged(seat, boost))
    rolled = e.ElfDiceRolled(seat, _throw(len(faces), chance), kept, max(race.rerolls_left - 1, 0))
    return [*payment, rolled, *_earn_boost(rolled, boost, race.track.vroom)]


def _throw(count: int, chance: Chance) -> Dice:
    return tuple([roll_die(chance) for _ in range(count)])


def _earn_boost(rolled: e.ElfDiceRolled, boost: int, vroom: int) -> list[e.ElfEvent]:
    """Exactly one die that shows a 1 leaves, even when Boost is already full (E5)."""
    if BOOST_FACE not in rolled.faces + rolled.kept:
        return []
    removed = e.ElfDieRemoved(rolled.seat)
    return [removed, e.ElfBoostChanged(rolled.seat, boost + 1)] if boost < vroom else [removed]


def _move(race: Race, seat: int, path: Sequence[str]) -> list[e.ElfEvent]:
    track, kart = race.track, race.karts[seat]
    route = routes.follow(track, kart.space, race.traffic(seat), race.pace, path)

    def lap_at(driver: int, space: str) -> int:
        before = race.karts[driver]
        return before.lap + track.crosses_line(before.space, space)

    events: list[e.ElfEvent] = [
        e.ElfBumped(bump.seat, bump.to, lap_at(bump.seat, bump.to), by=seat) for bump in route.bumps
    ]
    events.append(e.ElfMoved(seat, route.path, route.spun, lap_at(seat, route.end)))
    if route.spun and kart.boost:
        events.append(e.ElfBoostChanged(seat, 0))
    elif kart.boost == track.vroom:
        return [*events, e.ElfVroomOffered(seat)]
    return [*events, *rounds.pass_turn(reduce(evolve, events, race), seat)]


def _vroom(race: Race, seat: int, take: bool) -> list[e.ElfEvent]:
    answered = e.ElfVroomAnswered(seat, take)
    if take:
        return [answered, e.ElfBoostChanged(seat, 0), e.ElfTurnStarted(seat)]
    return [answered, *rounds.pass_turn(race, seat)]


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers))
