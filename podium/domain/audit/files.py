"""The outline of an export. A file without it is unreadable; any mistake within it is a fault."""

from typing import Any, get_args

import msgspec

from podium.domain.audit.findings import Fault, shown
from podium.domain.audit.report import Unreadable
from podium.domain.championships.export import ChampionshipFormat
from podium.domain.championships.state import championship_stream
from podium.domain.ledger.entry import match_stream, player_stream
from podium.domain.matches.export import CollectionFormat, MatchFormat
from podium.domain.matches.seats import Id
from podium.domain.records import JsonObject


class MatchFile(msgspec.Struct):
    format: MatchFormat
    match: JsonObject
    seed: str
    content: JsonObject
    entries: list[Any]
    collections: JsonObject = {}
    proof: Any = None
    revocations: JsonObject = {}
    keys: list[Any] = []

    def __post_init__(self) -> None:
        _check_id(self.match, "match")

    @property
    def stream(self) -> str:
        return match_stream(self.match["id"])


class CollectionFile(msgspec.Struct):
    format: CollectionFormat
    player: Id
    cards: list[Any]
    content: JsonObject
    entries: list[Any]
    proof: Any = None

    @property
    def stream(self) -> str:
        return player_stream(self.player)


class ChampionshipFile(msgspec.Struct):
    format: ChampionshipFormat
    championship: JsonObject
    entries: list[Any]
    matches: JsonObject

    def __post_init__(self) -> None:
        _check_id(self.championship, "championship")

    @property
    def stream(self) -> str:
        return championship_stream(self.championship["id"])


def _check_id(summary: JsonObject, name: str) -> None:
    try:
        msgspec.convert(summary.get("id"), Id)
    except msgspec.ValidationError:
        raise ValueError(f"`{name}.id` is not an id") from None


ExportFile = MatchFile | CollectionFile | ChampionshipFile

_FORMATS: dict[str, type[ExportFile]] = {
    **dict.fromkeys(get_args(MatchFormat), MatchFile),
    **dict.fromkeys(get_args(CollectionFormat), CollectionFile),
    **dict.fromkeys(get_args(ChampionshipFormat), ChampionshipFile),
}


def read_outline(document: Any) -> ExportFile:
    name = document.get("format") if isinstance(document, dict) else None
    if not isinstance(name, str):
        raise Unreadable("This is not an export of Podium: it names no `format`.")
    if name not in _FORMATS:
        raise Unreadable(f"This build reads {', '.join(_FORMATS)}, not {shown(name)}.")
    try:
        return msgspec.convert(document, _FORMATS[name])
    except msgspec.ValidationError as error:
        raise Unreadable(f"This is not a whole {name} file: {error}.") from error


def check_no_other_fields(document: JsonObject, file: ExportFile) -> None:
    """A field that nothing checks would look proved in a file that passes."""
    if unknown := document.keys() - set(file.__struct_fields__):
        raise Fault("format", None, f"The format has no field {shown(min(unknown))}.")
    if file.format == "podium-match/1" and (newer := document.keys() & {"revocations", "keys"}):
        raise Fault("format", None, f"The format has no field {shown(min(newer))}.")
