"""The strong driver: plays each turn to leave the fewest expected rounds to the finish."""

from podium.domain.games.formula_elf.actions import (
    ElfAction,
    ElfGear,
    ElfMove,
    ElfReroll,
    ElfRoll,
    ElfVroom,
)
from podium.domain.games.formula_elf.casual_bot import ElfTurn
from podium.domain.games.formula_elf.chart import USUAL_MOVE, chart_of
from podium.domain.games.formula_elf.dice import DICE_COUNTS, FREE_REROLLS, Pace, without
from podium.domain.games.formula_elf.odds import Expectimax, Hand
from podium.domain.games.formula_elf.rounds import FACE_UP_LIMIT
from podium.domain.games.formula_elf.routes import Route, outcomes
from podium.domain.games.formula_elf.track import TRACK, Track

# The search looks this many paid re-rolls ahead, which fixes its budget.
PAID_REROLLS = 1
# This is in rounds. A rival over the line can be passed in this round or never.
COST_OF_A_PLACE = 3.0


def strong_bot(turn: ElfTurn) -> ElfAction:
    driver, phase = _Driver(turn), turn.view.phase
    if phase == "gear":
        return ElfGear(driver.gear())
    if phase == "dice":
        return ElfRoll(driver.kart.gear or min(DICE_COUNTS, key=driver.cost_of_dice))
    if phase == "vroom":
        return ElfVroom(take=True)
    return driver.reroll_or_move()


class _Driver:
    """This holds what the bot works out for one decision."""

    def __init__(self, turn: ElfTurn) -> None:
        view = self.view = turn.view
        self.kart = view.karts[turn.seat]
        assert self.kart.space is not None
        self.space = self.kart.space
        self.track: Track = turn.setup.content[TRACK.name]
        self.introductory = view.level == "introductory"
        self.chart = chart_of(self.track, self.introductory)
        rivals = [kart for kart in view.karts if kart is not self.kart and kart.space]
        # Gears are chosen before anyone moves, so the karts ahead will be gone by then.
        staying = [k for k in rivals if view.phase != "gear" or k.progress < self.kart.progress]
        self.traffic = {kart.space: kart.seat for kart in staying if kart.space}
        self.finishers = [kart.progress for kart in rivals if kart.lap >= view.laps]
        self.paid = PAID_REROLLS if view.level == "advanced" else 0
        self.routes: dict[Pace, list[Route]] = {}
        self.search = Expectimax(self.cost_of_move, self.introductory, view.vroom, self.paid)

    def gear(self) -> int:
        """The bot weighs a gear's worth now against being without it until the cards come back."""
        hand = [gear for gear in DICE_COUNTS if gear not in self.kart.gears_used]
        rounds = self.chart.rounds_left(self.view.laps - self.kart.lap, self.space, 0)
        later = min(FACE_UP_LIMIT - len(self.kart.gears_used), max(round(rounds), 1)) - 1

        def cost(gear: int) -> float:
            regrets = sorted(self.chart.regret[other] for other in hand if other != gear)
            return self.cost_of_dice(gear) + sum(regrets[:later])

        return min(hand, key=cost)

    def cost_of_dice(self, size: int) -> float:
        return self.search.cost_of_throw((), size, FREE_REROLLS + self.paid, self.kart.boost)

    def reroll_or_move(self) -> ElfAction:
        dice, boost = self.view.dice, self.kart.boost
        hand = Hand(len(dice), tuple(sorted(set(dice))))
        _, kept = self.search.best(hand, self.view.rerolls_left + self.paid, boost)
        if kept is not None:
            return ElfReroll(without(dice, kept))
        routes = self.routes_at(hand.pace(self.introductory))
        return ElfMove(min(routes, key=lambda route: self.cost_of_route(route, boost)).path)

    def routes_at(self, pace: Pace) -> list[Route]:
        if pace not in self.routes:
            self.routes[pace] = outcomes(self.track, self.space, self.traffic, pace)
        return self.routes[pace]

    def cost_of_move(self, pace: Pace, boost: int) -> float:
        return min(self.cost_of_route(route, boost) for route in self.routes_at(pace))

    def cost_of_route(self, route: Route, boost: int) -> float:
        boost = 0 if route.spun else boost
        lap = self.kart.lap + self.track.crosses_line(self.space, route.end)
        cost = self.chart.rounds_left(self.view.laps - lap, route.end, boost)
        if not self.finishers:
            return cost
        extra_turn = USUAL_MOVE * self.chart.space_length if boost == self.view.vroom else 0
        reach = self.track.progress(route.end, lap) + extra_turn
        return cost + COST_OF_A_PLACE * sum(rival > reach for rival in self.finishers)
