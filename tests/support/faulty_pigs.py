"""Pig, with the mistakes that authors make. Each name in capitals is an edition."""

import random
from dataclasses import replace

from tests.support import pig


def pig_with(**methods):
    return replace(pig.EDITION, game=type("FaultyPig", (pig.Pig,), methods)())


def _roll_by(face):
    def decide(self, state, seat, action, chance):
        events = pig.Pig.decide(self, state, seat, action, chance)
        return [pig.PigRolled(seat, face(chance))] if action == pig.PigRoll() else events

    return decide


def _unwritten(self, *arguments):
    raise NotImplementedError


def _hide_faces(self, event, seat):
    return None if isinstance(event, pig.PigRolled) and event.seat != seat else event


FACES = {"i", "ii", "iii", "iiii", "iiiii", "iiiiii"}

RANDOM = pig_with(decide=_roll_by(lambda chance: random.randint(1, 6)))
SET_ORDER = pig_with(decide=_roll_by(lambda chance: len(list(FACES)[chance.below(6)])))
UNFINISHED = pig_with(withdraw=_unwritten, default_action=lambda *_: pig.PigBank())
STAYS = pig_with(withdraw=lambda *_: [])
OFFERS_TOO_MUCH = pig_with(
    legal_actions=lambda *_: [pig.PigRoll(), pig.PigBank()],
    decide=lambda self, *arguments: pig.Pig().decide(*arguments),
    default_action=lambda *_: pig.PigRoll(),
)
LEAKS = pig_with(redact=_hide_faces)
WRONG_VIEW = pig_with(view=lambda self, state, seat: state.scores)
ONE_PLACING = pig_with(standings=lambda self, state: pig.Pig().standings(state)[:1])
WRONG_EVENTS = replace(
    pig.EDITION, schemas=replace(pig.EDITION.schemas, event=pig.PigRolled | pig.PigLeft)
)
MUTE = replace(pig.EDITION, describe=lambda event, setup, names: event.face and "A roll.")
BAD_BOT = replace(pig.EDITION, bots={"casual": lambda turn: pig.PigBank()})
BAD_ID = replace(pig.EDITION, id="Big Pig")
