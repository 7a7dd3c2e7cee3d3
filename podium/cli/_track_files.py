"""Reads the files that tracks are made from, telling each one's format by what it holds."""

from pathlib import Path

import msgspec

from podium.client.files import as_utf8, parse_json, read_bytes, unpacked
from podium.domain.games.cfr.circuits.board import read_board
from podium.domain.games.cfr.circuits.board_track import track_from_board
from podium.domain.games.cfr.circuits.geojson import unread_format
from podium.domain.games.cfr.circuits.xml_lines import geojson_from_xml
from podium.domain.games.cfr.track_document import CfrTrack
from podium.domain.refusals import BadContent, Malformed

MAX_FILE_BYTES = 16 * 1024 * 1024

_OTHER_FORMATS = {
    ".csv": "CSV",
    ".tsv": "CSV",
    ".fit": "FIT",
    ".gpkg": "a GeoPackage",
    ".pbf": "OpenStreetMap PBF",
    ".shp": "a shapefile",
    ".wkt": "WKT",
}


def read_outline(path: Path) -> object:
    """The file as GeoJSON."""
    saved = unpacked(read_bytes(path, MAX_FILE_BYTES), MAX_FILE_BYTES)
    if not saved.lstrip().startswith((b"<", b"{")) and path.suffix.lower() in _OTHER_FORMATS:
        raise unread_format(_OTHER_FORMATS[path.suffix.lower()])
    text = as_utf8(saved).lstrip()
    if text.startswith(b"<"):
        # An editor that saves with a BOM leaves the declared encoding as it was, and so wrong.
        return geojson_from_xml(text if saved.endswith(text) else text.decode())
    if text and not text.startswith((b"{", b"[")):
        raise unread_format("not JSON or XML")
    return parse_json(saved, MAX_FILE_BYTES)


def read_track(path: Path, default_id: str) -> CfrTrack:
    """The file is a typed board, or a track's own JSON."""
    data = as_utf8(unpacked(read_bytes(path, MAX_FILE_BYTES), MAX_FILE_BYTES))
    if data.lstrip().startswith((b"{", b"<")):
        document = read_outline(path)
        if isinstance(document, dict) and "type" in document:
            raise Malformed("This is an outline. `podium track build` makes a track from one.")
    else:
        try:
            board = read_board(data.decode())
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise Malformed(f"Line {line} is not UTF-8. Save the file as UTF-8 text.") from error
        document = msgspec.to_builtins(track_from_board(board, default_id))
    try:
        return msgspec.convert(document, CfrTrack)
    except msgspec.ValidationError as error:
        raise BadContent(f"Not a valid track: {error}.") from error
