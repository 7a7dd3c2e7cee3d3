"""The events of one command, gathered while the race moves on under them."""

from podium.domain.games.cfr.events import Dice, Event
from podium.domain.games.cfr.evolution import evolve
from podium.domain.games.cfr.race import Race
from podium.domain.matches.chance import Chance, roll_die


class Flow:
    __slots__ = ("chance", "events", "race")

    def __init__(self, race: Race, chance: Chance) -> None:
        self.race = race
        self.chance = chance
        self.events: list[Event] = []

    def emit(self, event: Event) -> None:
        self.events.append(event)
        self.race = evolve(self.race, event)

    def two_dice(self) -> Dice:
        return roll_die(self.chance), roll_die(self.chance)
