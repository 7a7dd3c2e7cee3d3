"""Finds the export that a FILE_OR_URL argument means."""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from podium.client.bulk import Lines, exports_in
from podium.client.files import parse_json, read_json
from podium.domain.audit.files import read_outline
from podium.domain.championships.state import championship_stream
from podium.domain.ledger.entry import match_stream, player_stream
from podium.domain.refusals import Malformed

MAX_EXPORT_BYTES = 64 * 1024 * 1024

_URL = re.compile(r"https?://", re.IGNORECASE)
_ROUTE = re.compile(
    r"(?P<resource>[^?#]*/v1/(?:matches/(?P<match>[\w-]+)|players/(?P<player>[\w-]+)/collection"
    r"|championships/(?P<championship>[\w-]+)))"
    r"(?:/export|/audit)?/?(?:[?#].*)?"
)
_WEB_PAGE = re.compile(r"([^?#]*?)/?#/(match|replay|audit|collection|championship)/([\w-]+).*")
_RESOURCES = {"collection": "players/{}/collection", "championship": "championships/{}"}
_SERVER = re.compile(r"https?://[^/?#]+(?:/|/v1/?)?", re.IGNORECASE)
_STREAMS: dict[str, Callable[[str], str]] = {
    "match": match_stream,
    "player": player_stream,
    "championship": championship_stream,
}


def read_exports(source: str) -> Iterator[Any]:
    """Each export of a bulk export, from a file or from `-` for standard input."""
    if _URL.match(source):
        raise Malformed(
            "Save the bulk export first, or pipe it in: curl URL | podium verify --each -"
        )
    try:
        with open(0 if source == "-" else source, "rb", closefd=source != "-") as file:
            yield from exports_in(file, MAX_EXPORT_BYTES)
    except OSError as error:
        raise Malformed(f"Cannot read {source}: {error.strerror}.") from error


def read_export(source: str) -> Any:
    """The source is a file, `-` for standard input, or the URL of an export or of its subject."""
    return Lines(MAX_EXPORT_BYTES).export_in(_read_document(source))


def _read_document(source: str) -> Any:
    if source == "-":
        return parse_json(sys.stdin.buffer.read(MAX_EXPORT_BYTES + 1), MAX_EXPORT_BYTES)
    if not _URL.match(source):
        return read_json(Path(source), MAX_EXPORT_BYTES)
    if _SERVER.fullmatch(source):
        raise Malformed(
            "That URL is a whole server's. Give a match's, which ends in /v1/matches/ID,"
            " or audit them all with `podium verify --all`."
        )
    if page := _WEB_PAGE.fullmatch(source):
        server, kind, its_id = page.groups()
        source = f"{server}/v1/{_RESOURCES.get(kind, 'matches/{}').format(its_id)}"
    route = _ROUTE.fullmatch(source)
    if route is None:
        return _download_json(source)
    query = "?matches=false" if route["championship"] and "matches=false" in source else ""
    document = _download_json(f"{route['resource']}/export{query}")
    asked = next(stream(route[name]) for name, stream in _STREAMS.items() if route[name])
    if (sent := read_outline(document).stream).lower() != asked.lower():
        raise Malformed(f"The server sent the export of {sent}, not that of {asked}.")
    return document


def _download_json(url: str) -> Any:
    # Loading an HTTP client takes longer than checking most files.
    from podium.client.fetching import download

    return parse_json(download(url, MAX_EXPORT_BYTES), MAX_EXPORT_BYTES)
