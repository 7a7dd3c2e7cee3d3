"""Public: all that a game is written with, and a `Table` to play it on with no server."""

from podium.domain.ledger.content import ContentKind
from podium.domain.matches.chance import Chance, roll_die, shuffled
from podium.domain.matches.choices import choices
from podium.domain.matches.commands import Result
from podium.domain.matches.game import (
    Edition,
    ExplainedAction,
    Game,
    Lineup,
    NoFacts,
    Placing,
    Schemas,
    Setup,
    Turn,
    random_bot,
)
from podium.domain.matches.seats import BotSeat, HistoricalSeat, Id, MySeat
from podium.domain.matches.table import Box, Table, pack_box
from podium.domain.records import Record, Tagged
from podium.domain.refusals import BadContent, IllegalAction, Malformed, Refusal

__all__ = [
    "BadContent",
    "BotSeat",
    "Box",
    "Chance",
    "ContentKind",
    "Edition",
    "ExplainedAction",
    "Game",
    "HistoricalSeat",
    "Id",
    "IllegalAction",
    "Lineup",
    "Malformed",
    "MySeat",
    "NoFacts",
    "Placing",
    "Record",
    "Refusal",
    "Result",
    "Schemas",
    "Setup",
    "Table",
    "Tagged",
    "Turn",
    "choices",
    "pack_box",
    "random_bot",
    "roll_die",
    "shuffled",
]
