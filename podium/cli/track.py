"""`podium track build`: compiles a circuit's centre line into a track."""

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

from podium.cli._track_files import read_outline
from podium.domain.games.cfr.circuits.compiler import Compiled, Direction, Plan, compile_circuit
from podium.domain.games.cfr.circuits.drawing import draw_svg
from podium.domain.games.cfr.circuits.geojson import Position
from podium.domain.games.cfr.track_document import MAX_LANES, CfrTrack
from podium.domain.matches.seats import Id
from podium.domain.refusals import Malformed

_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)


def _track_id(value: str) -> str:
    try:
        return str(msgspec.convert(value, Id))
    except msgspec.ValidationError:
        raise click.BadParameter("use 1 to 64 of A-Z, a-z, 0-9, - and _.") from None


def _text(limit: int) -> Callable[[str], str]:
    def text(value: str) -> str:
        value = " ".join(value.split())
        has_controls = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in value)
        if has_controls or not 0 < len(value) <= limit:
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
@click.option("--out", required=True, type=_FILE, metavar="TRACK.json", help="The track to write.")
@click.option("--svg", type=_FILE, metavar="TRACK.svg", help="Also draw the track.")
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
    _check_are_different([outline, out, svg] if svg else [outline, out])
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
    files = {out: _editable_json(compiled.track)}
    if svg:
        files[svg] = draw_svg(compiled.track)
    _write_all(files)
    for note in compiled.notes:
        click.echo(note, err=True)
    click.echo(_summary(compiled))


def _id_from(out: Path) -> str:
    plain = unicodedata.normalize("NFKD", out.stem).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9_]+", "-", plain.lower()).strip("-")[:64] or "track"


def _summary(compiled: Compiled) -> str:
    track = compiled.track
    return (
        f"{track.id}: {compiled.metres:,} m, {track.length} rows, {len(track.spaces)} spaces, "
        f"{len(track.corners)} corners."
    )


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


def _check_are_different(paths: list[Path]) -> None:
    if len({_real(path) for path in paths}) < len(paths):
        raise Malformed("The outline, --out and --svg must be different files.")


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
