"""The games and the seed content that this installation has."""

import inspect
import json
import os
import pkgutil
import re
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.metadata import entry_points
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, get_args, get_origin

import msgspec

from podium.domain.ledger.content import ContentKind
from podium.domain.matches.commands import MatchEvent
from podium.domain.matches.game import Edition
from podium.domain.matches.table import Box, Library, pack_box
from podium.domain.records import JsonObject, Tagged
from podium.domain.refusals import BadContent, Refusal
from podium.domain.registry import BUILT_IN, Registry

ENTRY_POINTS = "podium.games"

_GAME_ID = re.compile(r"[a-z][a-z0-9_-]{0,63}")
_NAME_IN_MODULE = re.compile(r"[^\W\d][\w.]*:\w[\w.]*")


class BadGame(Refusal):
    """The operator has installed a game that cannot be hosted."""

    def __init__(self, detail: str) -> None:
        super().__init__("bad_game", detail)


@cache
def installed_games() -> Registry:
    """The built-in games, those that packages declare, and those that PODIUM_GAMES lists."""
    declared = [
        load_game(
            f"{point.module}:{point.attr}", f"The package {point.dist and point.dist.name} declares"
        )
        for point in entry_points(group=ENTRY_POINTS)
    ]
    names = [name.strip() for name in os.environ.get("PODIUM_GAMES", "").split(",")]
    listed = [load_game(name, "PODIUM_GAMES lists") for name in names if name]
    return checked_registry([*BUILT_IN, *dict.fromkeys([*declared, *listed])])


def games_with(games: Iterable[Edition]) -> Registry:
    """The installed games, and a caller's own."""
    return Registry([*installed_games().editions.values(), *games])


def checked_registry(editions: Sequence[Edition]) -> Registry:
    """This raises `BadGame` unless the games can be served side by side."""
    seen = set()
    for edition in editions:
        if not _GAME_ID.fullmatch(edition.id):
            raise BadGame(
                f"The game id {edition.id!a:.80} must be a lower-case letter and then up to 63"
                " more, or digits, - or _."
            )
        if (edition.id, edition.rules) in seen:
            raise BadGame(
                f"Two games have the id {edition.id!r} and the rules version {edition.rules}."
                " Give a new game its own `id`, or a new version a higher `rules`."
            )
        seen.add((edition.id, edition.rules))
    _check_struct_names(editions)
    _check_tags(editions)
    return Registry(editions)


def load_game(name: str, who_asks: str) -> Edition:
    """`name` is `module:name`. `who_asks` begins the sentence that says what is wrong with it."""
    listed = f"{who_asks} {name!a:.200}"
    if not _NAME_IN_MODULE.fullmatch(name):
        raise BadGame(f"{listed}. Write module:name, as in pig:EDITION, with commas between games.")
    try:
        edition = pkgutil.resolve_name(name)
    except ModuleNotFoundError as error:
        hint = "Install it, or put its folder on PYTHONPATH."
        raise BadGame(f"{listed}, but Python finds no module {error.name!a}. {hint}") from error
    except Exception as error:
        cause = f"{type(error).__name__}: {error!s:.300}"
        raise BadGame(f"{listed}, which cannot be loaded. {cause}") from error
    if not isinstance(edition, Edition):
        raise BadGame(f"{listed}, whose type is {type(edition).__name__}, not Edition.")
    seed_library(edition)
    return edition


def public_shapes(edition: Edition) -> list[Any]:
    """The types of a game that the API shows."""
    schemas = edition.schemas
    shapes = [schemas.options, schemas.action, schemas.event, schemas.view]
    return [*shapes, schemas.effects] if schemas.effects else shapes


def structs_in(shapes: Iterable[Any]) -> list[Any]:
    """Every struct that a value of these types can hold."""
    found: dict[Any, None] = {}
    waiting = list(shapes)
    while waiting:
        shape = waiting.pop(0)
        if not isinstance(get_origin(shape) or shape, msgspec.StructMeta):
            waiting += get_args(shape)
        elif shape not in found:
            found[shape] = None
            waiting += [field.type for field in msgspec.structs.fields(shape)]
    return list(found)


def home_of(struct: type) -> str:
    return f"the module {struct.__module__}"


def name_clash(name: str, first: str, second: str) -> BadGame:
    return BadGame(
        f"Both {first} and {second} have a type named {name}. Struct names become the API's type"
        " names, so rename the game's: begin each with the name of the game."
    )


def _check_struct_names(editions: Sequence[Edition]) -> None:
    named: dict[str, type] = {}
    for struct in structs_in([MatchEvent, *(s for e in editions for s in public_shapes(e))]):
        struct = get_origin(struct) or struct
        if (first := named.setdefault(struct.__name__, struct)) is not struct:
            raise name_clash(struct.__name__, home_of(first), home_of(struct))


def _check_tags(editions: Sequence[Edition]) -> None:
    """A `type` has one meaning over all games. Only a game's later rules may change it."""
    owners = {("event", _tag(event)): ("every match", event) for event in get_args(MatchEvent)}
    for edition in editions:
        for part in ("action", "event"):
            union = getattr(edition.schemas, part)
            for struct in get_args(union) or [union]:
                if not (isinstance(struct, type) and issubclass(struct, Tagged)):
                    raise BadGame(f"Each {part} of {edition.id} must be `Tagged`: {struct} is not.")
                owner, first = owners.setdefault((part, _tag(struct)), (edition.id, struct))
                if owner != edition.id and first is not struct:
                    raise BadGame(
                        f"Both {owner} and {edition.id} have an {part} of the type"
                        f" {_tag(struct)!r}. Begin each tag with the game's id and a dot."
                    )


def _tag(struct: type[Tagged]) -> object:
    return struct.__struct_config__.tag


@cache
def seed_library(edition: Edition) -> Library:
    """The documents in `seeds/<game>/<kind>/*.json`: Podium's, or else beside the game's class."""
    folder = files("podium") / "seeds" / edition.id
    if outside := bool(edition.content) and not folder.is_dir():
        folder = Path(inspect.getfile(type(edition.game))).parent / "seeds" / edition.id
    library: dict[str, dict[str, JsonObject]] = {}
    for kind in edition.content:
        shelf = folder / kind.name
        paths = sorted(shelf.iterdir(), key=lambda path: path.name) if shelf.is_dir() else []
        documents = [
            _checked_seed(path, kind) if outside else msgspec.json.decode(path.read_bytes())
            for path in paths
            if path.name.lower().endswith(".json")
        ]
        library[kind.name] = {document["id"]: document for document in documents}
    return library


def _checked_seed(path: Traversable, kind: ContentKind[Any]) -> JsonObject:
    try:
        document: JsonObject = json.loads(path.read_bytes())
        kind.load(document)
    except (OSError, ValueError, RecursionError, BadContent) as error:
        raise BadGame(f"The seed {path} cannot be used: {error}") from error
    if not isinstance(document.get("id"), str):
        raise BadGame(f"The seed {path} needs an `id`.")
    return document


def seeded_box(edition: Edition, options: JsonObject | None = None) -> Box:
    """A game with these options and its seed content, ready for a `Table`."""
    return pack_box(edition, seed_library(edition), options)
