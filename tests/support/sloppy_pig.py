"""Pig, with values that do not fit their types. Nothing checks a struct as it is made."""

from dataclasses import replace

from podium.domain.matches.game import HISTORICAL, Persona
from podium.games import Placing
from tests.support import pig


class SloppyPig(pig.Pig):
    def standings(self, state):
        placings = super().standings(state)
        return tuple(Placing(each.seat, each.place, score=each.place == 1) for each in placings)


EDITION = replace(
    pig.EDITION,
    game=SloppyPig(),
    bots={**pig.EDITION.bots, HISTORICAL: pig.casual_bot},
    persona=lambda state, seat: Persona(f"no.id.{seat}", "Pig"),
)
