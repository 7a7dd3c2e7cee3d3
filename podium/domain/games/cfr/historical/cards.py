"""Driver and strategy cards in the form that the rules use (H1, H3, H4)."""

from collections.abc import Mapping
from dataclasses import dataclass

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
from podium.domain.games.cfr.track_document import Symbol
from podium.domain.ledger.content import ContentKind
from podium.domain.refusals import BadContent

CONDITION_NAMES = ("W", "c", "laps", "third")
BID_NAMES = ("die", "laps", "value", "W")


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


@dataclass(frozen=True, slots=True, eq=False)
class Cards:
    drivers: Mapping[str, Driver]
    # Strategies are in the order of their cards' ids, and then in the order printed on a card.
    strategies: Mapping[str, Strategy]
    card_count: int


def prepare_cards(document: CfrDrivers) -> Cards:
    cards = by_id(document.strategy_cards, "strategy cards")
    strategies = by_id(
        (_strategy(s, card) for card in sorted(cards) for s in cards[card].strategies), "strategies"
    )
    drivers = by_id(document.drivers, "drivers")
    prepared = {name: _driver(card, strategies) for name, card in drivers.items()}
    return Cards(prepared, strategies, len(cards))


def _driver(card: CfrDriverCard, strategies: Mapping[str, Strategy]) -> Driver:
    for wanted in card.strategies:
        if wanted not in strategies:
            raise BadContent(f"Driver {card.id!r} prefers {wanted!r}, which is not a strategy.")
    place, bid = f"the bid of driver {card.id!r}", card.bid
    if (bid.formula is None) == (bid.by_die is None):
        raise BadContent(f"In {place}, give either `formula` or `by_die`.")
    formulas = bid.by_die or (bid.formula or "",) * 6
    return Driver(card, tuple(parse(formula, BID_NAMES, place) for formula in formulas))


def _strategy(strategy: CfrStrategy, card: str) -> Strategy:
    last = len(strategy.phases)
    phases = tuple(
        _phase(phase, number == last, f"phase {number} of strategy {strategy.id!r}")
        for number, phase in enumerate(strategy.phases, 1)
    )
    return Strategy(strategy.id, strategy.name, card, phases)


def _phase(phase: CfrPhase, last: bool, place: str) -> Phase:
    if (phase.until is None) != last:
        raise BadContent(f"In {place}: every phase has `until`, except the last.")
    tactics = tuple(_tactic(tactic, place) for tactic in phase.tactics)
    totals = sorted(total for tactic in tactics for total in tactic.rolls)
    if totals != list(range(2, 13)) or not all(tactic.rolls for tactic in tactics):
        raise BadContent(f"In {place}, the tactics' `rolls` must cover 2 to 12 once each.")
    until = parse(phase.until, CONDITION_NAMES, place) if phase.until else None
    return Phase(phase.name, tactics, phase.instructions, until)


def _tactic(tactic: CfrTactic, place: str) -> Tactic:
    symbols: list[tuple[Symbol, Expression | None]] = []
    for item in tactic.symbols:
        if isinstance(item, CfrBracket):
            condition = parse(item.when, CONDITION_NAMES, place)
            symbols.extend((symbol, condition) for symbol in item.symbols)
        else:
            symbols.append((item, None))
    return Tactic(range(tactic.rolls[0], tactic.rolls[1] + 1), tuple(symbols), tactic.hurry)


DRIVERS = ContentKind("drivers", CfrDrivers, prepare_cards)
