"""The one interface that every game implements, and how a game registers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Generic, Literal, Protocol, TypeVar

from podium.domain.ledger.content import ContentKind
from podium.domain.matches.chance import Chance
from podium.domain.matches.seats import Seat
from podium.domain.records import Record
from podium.domain.shapes import GameAction, GameEffects

Options = TypeVar("Options")
Facts = TypeVar("Facts")
State = TypeVar("State")
Action = TypeVar("Action")
Event = TypeVar("Event")
View = TypeVar("View")
View_co = TypeVar("View_co", covariant=True)

HISTORICAL = "historical"


class Placing(Record, frozen=True):
    """Where a seat finished. Seats that tie share a place."""

    seat: int
    place: int
    score: int


Podium = tuple[Placing, ...]


class NoFacts(Record, frozen=True):
    """For a game that needs nothing from outside at its start."""


class GrantRef(Record, frozen=True):
    """The entry of a player's stream that granted some cards."""

    stream: str
    seq: int
    hash: str


class Grant(Record, frozen=True):
    set: str
    cards: tuple[str, ...]
    entry: GrantRef


class Pool(Record, frozen=True):
    """The collected cards that a seat brings to a match, and the grants behind them."""

    collected: tuple[str, ...]
    grants: tuple[GrantRef, ...]


class Entrant(Record, frozen=True):
    """What the service knows of whoever has a seat. Only what `facts` returns is stored.

    The service gives `birth_date` as 1 January of the year, so that no game can leak the day.
    """

    birth_date: date | None = None
    grants: tuple[Grant, ...] = ()


@dataclass(frozen=True, slots=True)
class Lineup(Generic[Options]):
    """What is fixed when a match is created. `content` maps a kind's name to its prepared form."""

    options: Options
    content: Mapping[str, Any]
    seats: tuple[Seat, ...]


@dataclass(frozen=True, slots=True)
class Setup(Lineup[Options], Generic[Options, Facts]):
    """What is fixed when a match starts. All of it is public."""

    facts: Facts


class Game(Protocol[Options, Facts, State, Action, Event, View_co]):
    """A game is pure functions over frozen structs. Its match is over when nobody is to act."""

    def initial(self, setup: Setup[Options, Facts]) -> State:
        """This gives the state before any event. It refuses facts that cannot be true."""

    def start(self, state: State, chance: Chance) -> Sequence[Event]: ...

    def decide(self, state: State, seat: int, action: Action, chance: Chance) -> Sequence[Event]:
        """This is called only for a seat that is to act. It may raise `IllegalAction`."""

    def withdraw(self, state: State, seat: int, chance: Chance) -> Sequence[Event]:
        """The seat resigns, at any moment of play. One that has finished keeps its place."""

    def evolve(self, state: State, event: Event) -> State: ...

    def to_act(self, state: State) -> Sequence[int]: ...

    def legal_actions(self, state: State, seat: int) -> Sequence[Action]:
        """This is called only for a seat that is to act, and must give at least one action."""

    def default_action(self, state: State, seat: int) -> Action:
        """A seat whose clock runs out does this. Audits work it out again, so it is a rule."""

    def standings(self, state: State) -> Podium:
        """This ranks every seat, by place and then by seat, as things stand at any moment."""

    def view(self, state: State, seat: int | None) -> View_co: ...

    def redact(self, event: Event, seat: int | None) -> Event | None: ...


@dataclass(frozen=True, slots=True)
class Turn(Generic[Options, Facts, View, Action]):
    """A bot is given this and nothing else. `luck` is the bot's own, never the match's."""

    setup: Setup[Options, Facts]
    seat: int
    view: View
    legal_actions: Callable[[], Sequence[Action]]
    luck: Chance


Bot = Callable[[Turn[Any, Any, Any, Any]], Any]


def random_bot(turn: Turn[Any, Any, Any, Action]) -> Action:
    actions = turn.legal_actions()
    return actions[turn.luck.below(len(actions))]


Risk = Literal["none", "cost", "danger"]


class ExplainedAction(Record, frozen=True):
    """A legal action, which can be posted as it is, and what it means.

    `label` names it and `note` tells its consequences, in plain words. `risk` is `cost` if it
    spends something, and `danger` if it spins, crashes or loses, or may. `effects` has the figures,
    and is null in a game that gives none.
    """

    action: GameAction
    label: str
    note: str = ""
    risk: Risk = "none"
    effects: GameEffects = None


class Persona(Record, frozen=True):
    """Who a historical seat turned out to be."""

    id: str
    name: str


@dataclass(frozen=True, kw_only=True)
class Schemas:
    """A game's structs. `action` and `event` are unions of `Tagged` structs."""

    options: type[Record]
    action: Any
    event: Any
    view: type[Record]
    facts: type[Record] = NoFacts
    effects: type[Record] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Edition:
    """One rules version of one game, and all that the machinery needs to host it."""

    id: str
    name: str
    summary: str
    rules: int
    min_seats: int
    max_seats: int
    game: Game[Any, Any, Any, Any, Any, Any]
    schemas: Schemas
    # The key is a level. A game with historical seats adds their bot under HISTORICAL.
    bots: Mapping[str, Bot] = field(default_factory=lambda: {"random": random_bot})
    # This tells an event as a sentence, given the seats' names. It gives None for a dull one.
    describe: Callable[[Any, Setup[Any, Any], Sequence[str]], str | None]
    content: Sequence[ContentKind[Any]] = ()
    # This gives, for each kind of content, the id of the document that the options ask for.
    content_ids: Callable[[Any], Mapping[str, str]] = lambda options: {}
    # This gives the options that a rated match really uses.
    rated_options: Callable[[Any], Any] = lambda options: options
    # This raises a refusal if these seats cannot play with these options and this content.
    check_lineup: Callable[[Lineup[Any]], None] = lambda lineup: None
    facts: Callable[[Lineup[Any], Sequence[Entrant]], Any] = lambda lineup, entrants: NoFacts()
    # This gives each seat's pool in a game of collected cards, whose content kind is `cards`.
    pools: Callable[[Any], Sequence[Pool]] = lambda facts: ()
    persona: Callable[[Any, int], Persona | None] = lambda state, seat: None
    # This explains each of a turn's legal actions, in order. Without it they get plain labels.
    explain: Callable[[Turn[Any, Any, Any, Any]], Sequence[ExplainedAction]] | None = None
