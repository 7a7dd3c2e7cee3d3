"""Reads what `/v1/export/matches` sends, a line at a time, and gives each match's whole export."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from itertools import count
from typing import Any

import msgspec

from podium.client.files import parse_json
from podium.domain.records import JsonObject
from podium.domain.refusals import Malformed

LINE_FORMAT = "podium-match-line/1"


class _Holder(msgspec.Struct):
    """An export, as far as its documents. Judging the rest is the verifier's job."""

    content: dict[str, Any] = {}
    collections: dict[str, "_Holder"] = {}


class _Line(msgspec.Struct):
    position: int
    export: JsonObject


class Lines:
    """Takes the parsed lines of a bulk export in order, and puts back the repeated documents."""

    def __init__(self, max_bytes: int) -> None:
        self._documents: dict[str, Any] = {}
        self._room = max_bytes
        self.position: int | None = None

    def export_in(self, document: Any) -> Any:
        """A document that is no `podium-match-line/1` is returned as it is."""
        if not isinstance(document, dict) or document.get("format") != LINE_FORMAT:
            return document
        try:
            line = msgspec.convert(document, _Line)
            msgspec.convert(line.export, _Holder)
        except msgspec.ValidationError as error:
            raise Malformed(f"This is not a whole {LINE_FORMAT}: {error!s:.200}.") from error
        for holder in (line.export, *line.export.get("collections", {}).values()):
            for digest, body in holder.get("content", {}).items():
                holder["content"][digest] = self._whole(digest, body)
        self.position = line.position
        return line.export

    def _whole(self, digest: str, body: Any) -> Any:
        if body == {}:
            if digest not in self._documents:
                raise Malformed(
                    "It leaves out a document that an earlier line held, as `content=once` does:"
                    " give all the lines to `podium verify --each`."
                )
            return self._documents[digest]
        if digest not in self._documents:
            self._room -= len(digest) + len(msgspec.json.encode(body))
            if self._room < 0:
                raise Malformed("The file has more content than can be kept: export less at once.")
            self._documents[digest] = body
        return body


def exports_in(file: io.BufferedReader, max_bytes: int) -> Iterator[Any]:
    """The file may be gzipped and of any length. `max_bytes` limits each line."""
    lines, number = Lines(max_bytes), 1
    try:
        source: Any = gzip.open(file) if file.peek(2).startswith(b"\x1f\x8b") else file  # noqa: SIM115
        text = io.TextIOWrapper(source, json.detect_encoding(source.peek(4)[:4]))
        for number in count(1):  # noqa: B007
            if not (line := text.readline(max_bytes + 1)):
                return
            if line.strip():
                yield lines.export_in(_unless_problem(parse_json(line.encode(), max_bytes)))
    except (Malformed, OSError, EOFError, UnicodeError, zlib.error) as error:
        cure = "" if lines.position is None else f" Go on with `after={lines.position}`."
        raise Malformed(
            f"Line {number:,} cannot be read. {str(error).rstrip('.')}.{cure}"
        ) from error


def _unless_problem(document: Any) -> Any:
    match document:
        case {"status": int(), "code": str(code)}:
            raise Malformed(f"The server ended its reply there, with {code!a:.60}.")
    return document
