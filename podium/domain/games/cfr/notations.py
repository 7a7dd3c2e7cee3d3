"""The speeds printed beside the track for historical drivers (H5, H6)."""

from collections.abc import Mapping
from dataclasses import dataclass

from podium.domain.games.cfr.expressions import Expression, Values, parse
from podium.domain.games.cfr.track_document import MPH_PER_SPACE, CfrNotation, Symbol
from podium.domain.refusals import BadContent

# The letters stand for deceleration, acceleration, top speed and last turn's speed.
SPEED_NAMES = ("D", "A", "T", "S")
FASTEST_TARGET = 400


@dataclass(frozen=True, slots=True)
class Target:
    formula: Expression
    limit: int
    hurry: bool

    def speed(self, values: Values) -> int:
        speed = min(int(self.formula(values)), self.limit)
        return max(MPH_PER_SPACE, speed - speed % MPH_PER_SPACE)


@dataclass(frozen=True, slots=True)
class Notation:
    id: str
    # The key None holds the target of a driver who spends nothing.
    targets: Mapping[Symbol | None, Target]


def prepare_notation(notation: CfrNotation) -> Notation:
    place = f"notation {notation.id!r}"
    targets: dict[Symbol | None, Target] = {}
    for target in notation.targets:
        if target.symbol in targets:
            raise BadContent(f"In {place}, there are two {target.symbol or 'plain'} speeds.")
        limit = min(target.limit or FASTEST_TARGET, notation.limit or FASTEST_TARGET)
        formula = parse(target.speed, SPEED_NAMES, place)
        targets[target.symbol] = Target(formula, limit, target.hurry)
    if None not in targets:
        raise BadContent(f"In {place}, one speed must have no `symbol`.")
    return Notation(notation.id, targets)
