"""The casual driver: four dice, re-roll the duplicates, go as far as is safe."""

from podium.domain.games.formula_elf.actions import ElfAction, ElfGear, ElfReroll, ElfRoll, ElfVroom
from podium.domain.games.formula_elf.dice import duplicates
from podium.domain.games.formula_elf.options import ElfFacts, ElfOptions
from podium.domain.games.formula_elf.view import ElfView
from podium.domain.matches.game import Turn

ElfTurn = Turn[ElfOptions, ElfFacts, ElfView, ElfAction]

USUAL_DICE = 4
GEARS_NEAREST_FIRST = (4, 5, 3, 6, 2, 1)


def casual_bot(turn: ElfTurn) -> ElfAction:
    view = turn.view
    kart = view.karts[turn.seat]
    if view.phase == "gear":
        return ElfGear(next(gear for gear in GEARS_NEAREST_FIRST if gear not in kart.gears_used))
    if view.phase == "dice":
        return ElfRoll(kart.gear or USUAL_DICE)
    if view.phase == "vroom":
        return ElfVroom(take=True)
    spare = duplicates(view.dice)
    if spare and (view.rerolls_left or (view.level == "advanced" and kart.boost)):
        return ElfReroll(spare)
    # The first legal action is the furthest move that does not spin out, if there is one.
    return turn.legal_actions()[0]
