"""`podium track`: makes a track from a circuit's centre line, or from a printed board."""

import json
import os
import re
import secrets
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import get_args

import click
import msgspec

from podium.cli._track_files import read_outline, read_track
from podium.domain.games.cfr.annotate import annotate
from podium.domain.games.cfr.circuits.compiler import Direction, Plan, compile_circuit
from podium.domain.games.cfr.circuits.drawing import can_draw, draw_svg
from podium.domain.games.cfr.circuits.geojson import Position
from podium.domain.games.cfr.track_document import MAX_LANES, CfrTrack
from podium.domain.ledger.content_text import check_text
from podium.domain.lettering import first_control, is_blank
from podium.domain.matches.seats import Id
from podium.domain.refusals import Malformed

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
_OUT = click.option(
    "--out", required=True, type=_FILE, metavar="TRACK.json", help="The track to write."
)
_SVG = click.option("--svg", type=_FILE, metavar="TRACK.svg", help="Also draw the track.")


def _track_id(value: str) -> str:
    try:
        return str(msgspec.convert(value, Id))
    except msgspec.ValidationError:
        raise click.BadParameter("use 1 to 64 of A-Z, a-z, 0-9, - and _.") from None


def _text(limit: int) -> Callable[[str], str]:
    def text(value: str) -> str:
        value = " ".join(value.split())
        if first_control(value) or is_blank(value) or len(value) > limit:
            raise click.BadParameter(f"use 1 to {limit} printable characters.")
        return value

    return text


def _names(value: str) -> list[str]:
    return [_text(100)(name) for name in value.split(",")]


def _position(value: str) -> Position:
    try:
        longitude, latitude = map(float, value.strip("[]() ").split(","))
    except ValueError:
        raise click.BadParameter("give longitude,latitude, such as 7.4213,43.735.") from None
    position = Position(longitude, latitude)
    if not position.is_on_earth():
        raise click.BadParameter("give degrees, longitude first, such as 7.4213,43.735.")
    return position


@click.group()
def command() -> None:
    """Make tracks for Championship Formula Racing."""


@command.command()
@click.argument("outline", metavar="FILE", type=_FILE)
@_OUT
@_SVG
@click.option("--id", "track_id", type=_track_id, metavar="ID", help="Default: the name of --out.")
@click.option("--name", type=_text(100), help="Default: the feature's name, else the id.")
@click.option("--credit", type=_text(1000), help="Who made the outline, and its licence.")
@click.option(
    "--start",
    type=_position,
    metavar="LON,LAT",
    help="A place on the start line. Default: the first point.",
)
@click.option(
    "--direction",
    type=click.Choice(get_args(Direction), case_sensitive=False),
    default="as-drawn",
    show_default=True,
    help="Which way the cars go.",
)
@click.option(
    "--lanes",
    type=click.IntRange(2, MAX_LANES),
    default=MAX_LANES,
    show_default=True,
    help="The track's width.",
)
@click.option(
    "--corner-names",
    type=_names,
    metavar="NAME,...",
    help="One for each corner, from the start. Default: Turn 1, Turn 2 and so on.",
)
def build(
    outline: Path,
    out: Path,
    svg: Path | None,
    track_id: str | None,
    name: str | None,
    credit: str | None,
    start: Position | None,
    direction: Direction,
    lanes: int,
    corner_names: list[str] | None,
) -> None:
    """Compile a circuit's centre line, in GeoJSON, GPX or KML, into a playable track."""
    _check_are_different(outline, out, svg)
    geojson = read_outline(outline)
    plan = Plan(
        id=track_id or _id_from(out),
        name=name,
        credit=credit or "",
        start=start,
        direction=direction,
        lanes=lanes,
        corner_names=corner_names or (),
    )
    compiled = compile_circuit(geojson, plan)
    _save(compiled.track, out, svg)
    for note in compiled.notes:
        click.echo(note, err=True)
    click.echo(f"{compiled.track.id}: {compiled.metres:,} m, {_summary(compiled.track)}")


@command.command("annotate")
@click.argument("board", metavar="FILE", type=_FILE)
@_OUT
@_SVG
@click.option(
    "--id",
    "track_id",
    type=_track_id,
    metavar="ID",
    help="Default: a JSON track's own, else the name of --out.",
)
def annotate_board(board: Path, out: Path, svg: Path | None, track_id: str | None) -> None:
    """Work out the notations for a typed board, or afresh for a track's JSON.

    A board has one line for each row, from the start line on, with the driver's left first:

    \b
      name: Harbour
      .    .    .   x8      # eight rows of plain spaces
      .>   .    .           # a racing line starts at >
      corner right Hairpin
      80   80*  60          # speeds, with * on the racing line
      80   80*  |           # the space above goes on
      .    .    -   x12     # no third lane here
    """
    _check_are_different(board, out, svg)
    bare = read_track(board, default_id=track_id or _id_from(out))
    if svg and not can_draw(bare):
        raise Malformed("--svg needs the shapes that `podium track` gives spaces. Leave it out.")
    track = annotate(msgspec.structs.replace(bare, id=track_id or bare.id))
    _save(track, out, svg)
    click.echo(f"{track.id}: {_summary(track)}")


def _save(track: CfrTrack, out: Path, svg: Path | None) -> None:
    check_text(msgspec.to_builtins(track))
    files = {out: _editable_json(track)}
    if svg:
        files[svg] = draw_svg(track)
    _write_all(files)


def _id_from(out: Path) -> str:
    plain = unicodedata.normalize("NFKD", out.stem).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9_]+", "-", plain.lower()).strip("-")[:64] or "track"


def _summary(track: CfrTrack) -> str:
    return f"{track.length} rows, {len(track.spaces)} spaces, {len(track.corners)} corners."


def _editable_json(track: CfrTrack) -> str:
    """Each field, space, corner, wheel and notation gets a line of its own."""
    fields = []
    for key, value in msgspec.to_builtins(track).items():
        if isinstance(value, tuple | list) and value and isinstance(value[0], dict):
            items = ",\n".join(f"    {json.dumps(item, ensure_ascii=False)}" for item in value)
            fields.append(f'  "{key}": [\n{items}\n  ]')
        else:
            fields.append(f'  "{key}": {json.dumps(value, ensure_ascii=False)}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _real(path: Path) -> Path:
    """This stands in for `Path.resolve`, which raises on a loop of links."""
    return Path(os.path.realpath(path))


def _check_are_different(source: Path, out: Path, svg: Path | None) -> None:
    paths = [source, out, svg] if svg else [source, out]
    if len({_real(path) for path in paths}) < len(paths):
        raise Malformed("The input, --out and --svg must be different files.")


def _write_all(files: Mapping[Path, str]) -> None:
    """Every file is drafted beside its place first, so that a failure leaves the old ones whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in files.items():
            if path.exists() and not path.is_file():
                raise Malformed(f"Cannot write {path}: it is not an ordinary file.")
            draft = _real(path).with_name(f".podium-{secrets.token_hex(8)}")
            with draft.open("xb") as file:
                drafts[path] = draft
                file.write(text.encode())
        for path, draft in drafts.items():
            draft.replace(_real(path))
    except OSError as error:
        raise Malformed(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
