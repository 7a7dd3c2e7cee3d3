"""Driver and strategy cards in the form that the rules use (H1, H3, H4)."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from msgspec.structs import asdict

from podium.domain.games.cfr.expressions import Expression, parse
from podium.domain.games.cfr.historical.card_document import (
    CfrBracket,
    CfrDriverCard,
    CfrDrivers,
    CfrInstructions,
    CfrPhase,
    CfrStrategy,
    CfrTactic,
)
from podium.domain.games.cfr.naming import by_id
from podium.domain.games.cfr.ruleset import MOST_POINTS
from podium.domain.games.cfr.track_document import MPH_PER_SPACE, Symbol
from podium.domain.ledger.content import ContentKind
from podium.domain.refusals import BadContent

CONDITION_NAMES = ("W", "c", "laps", "third")
BID_NAMES = ("die", "laps", "value", "W")
MOST_BONUS = 20


@dataclass(frozen=True, slots=True)
class Spending:
    """What a symbol plans for a corner. With `red`, a red chip passes the chance."""

    wear: int
    chance: bool = False
    red: bool = False


SPENDING: Mapping[Symbol | None, Spending] = {
    None: Spending(0),
    "1w": Spending(1),
    "2w": Spending(2),
    "chance": Spending(0, chance=True),
    "1w+chance": Spending(1, chance=True),
    "2w+chance": Spending(2, chance=True),
    "red": Spending(0, chance=True, red=True),
    "1w+red": Spending(1, chance=True, red=True),
    "2w+red": Spending(2, chance=True, red=True),
}


@dataclass(frozen=True, slots=True)
class Tactic:
    rolls: range
    # The symbols are in order. One that stands in a bracket has the bracket's condition.
    symbols: tuple[tuple[Symbol, Expression | None], ...]
    hurry: bool


@dataclass(frozen=True, slots=True)
class Phase:
    name: str
    tactics: tuple[Tactic, ...]
    instructions: CfrInstructions
    # This is the line of the instructions that "D" consults.
    slowing: tuple[str, ...]
    until: Expression | None


@dataclass(frozen=True, slots=True)
class Strategy:
    id: str
    name: str
    card: str
    phases: tuple[Phase, ...]


@dataclass(frozen=True, slots=True)
class Driver:
    card: CfrDriverCard
    bid_by_die: tuple[Expression, ...]
    bonus_half_points: int


@dataclass(frozen=True, slots=True, eq=False)
class Cards:
    drivers: Mapping[str, Driver]
    # Strategies are in the order of their cards' ids, and then in the order printed on a card.
    strategies: Mapping[str, Strategy]
    card_count: int


def prepare_cards(document: CfrDrivers, printed: bool) -> Cards:
    """`printed` admits what printed cards use. Rules 1 take none of it."""
    cards = by_id(document.strategy_cards, "strategy cards")
    strategies = by_id(
        (_strategy(s, card, printed) for card in sorted(cards) for s in cards[card].strategies),
        "strategies",
    )
    drivers = by_id(document.drivers, "drivers")
    prepared = {name: _driver(card, strategies, printed) for name, card in drivers.items()}
    return Cards(prepared, strategies, len(cards))


def _driver(card: CfrDriverCard, strategies: Mapping[str, Strategy], printed: bool) -> Driver:
    for wanted in card.strategies:
        if wanted not in strategies:
            raise BadContent(f"Driver {card.id!r} prefers {wanted!r}, which is not a strategy.")
    for attribute, given in asdict(card.build).items():
        if given > MOST_POINTS and (given % MPH_PER_SPACE or not printed):
            in_mph = ", or mph in steps of 20" * printed
            raise BadContent(f"Driver {card.id!r} needs -1 to 2 points of `{attribute}`{in_mph}.")
    place, bid = f"the bid of driver {card.id!r}", card.bid
    if (bid.formula is None) == (bid.by_die is None):
        raise BadContent(f"In {place}, give either `formula` or `by_die`.")
    formulas = bid.by_die or (bid.formula or "",) * 6
    by_die = tuple(parse(formula, BID_NAMES, place, printed) for formula in formulas)
    return Driver(card, by_die, _half_points(bid.bonus, place, printed))


def _half_points(bonus: float | str, place: str, printed: bool) -> int:
    if isinstance(bonus, str) and not printed:
        raise BadContent(f"In {place}, `bonus` must be a whole number.")
    points = parse(str(bonus), (), place, printed)({})
    if not 0 <= points <= MOST_BONUS:
        raise BadContent(f"In {place}, `bonus` must be from 0 to {MOST_BONUS}.")
    return int(2 * points)


def _strategy(strategy: CfrStrategy, card: str, printed: bool) -> Strategy:
    last = len(strategy.phases)
    phases = tuple(
        _phase(phase, number == last, f"phase {number} of strategy {strategy.id!r}", printed)
        for number, phase in enumerate(strategy.phases, 1)
    )
    return Strategy(strategy.id, strategy.name, card, phases)


def _phase(phase: CfrPhase, last: bool, place: str, printed: bool) -> Phase:
    if (phase.until is None) != last:
        raise BadContent(f"In {place}: every phase has `until`, except the last.")
    tactics = tuple(_tactic(tactic, place, printed) for tactic in phase.tactics)
    totals = sorted(total for tactic in tactics for total in tactic.rolls)
    if totals != list(range(2, 13)) or not all(tactic.rolls for tactic in tactics):
        raise BadContent(f"In {place}, the tactics' `rolls` must cover 2 to 12 once each.")
    until = parse(phase.until, CONDITION_NAMES, place, printed) if phase.until else None
    braking, slowing = phase.instructions.braking, phase.instructions.slowing
    if printed:
        return Phase(phase.name, tactics, phase.instructions, slowing or braking, until)
    if "red" in braking or len(braking) > 3:
        raise BadContent(f"In {place}, `braking` takes three entries at most, and no red chip.")
    return Phase(phase.name, tactics, phase.instructions, slowing, until)


def _tactic(tactic: CfrTactic, place: str, printed: bool) -> Tactic:
    symbols: list[tuple[Symbol, Expression | None]] = []
    for item in tactic.symbols:
        if isinstance(item, CfrBracket):
            condition = parse(item.when, CONDITION_NAMES, place, printed)
            symbols.extend((symbol, condition) for symbol in item.symbols)
        else:
            symbols.append((item, None))
    return Tactic(range(tactic.rolls[0], tactic.rolls[1] + 1), tuple(symbols), tactic.hurry)


DRIVERS = ContentKind("drivers", CfrDrivers, partial(prepare_cards, printed=True))
FIRST_DRIVERS = ContentKind("drivers", CfrDrivers, partial(prepare_cards, printed=False))
