import gzip
import json
import re
import shlex
from pathlib import Path
from string import Template

import msgspec
import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.domain.games.cfr.track import TRACK
from podium.domain.games.cfr.track_document import CfrTrack
from tests.support.outlines import centre_of, line_string, overlaps, stadium
from tests.support.public_data import public_file

ROOT = Path(__file__).parents[2]
SEEDS = ROOT / "podium/seeds/cfr/track"
CIRCUITS = [
    "monza",
    "monaco",
    "spa",
    "silverstone",
    "suzuka",
    "interlagos",
    "hungaroring",
    "singapore",
]
OVAL = json.dumps(line_string(stadium()))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("oval.geojson").write_text(OVAL)
    return tmp_path


def build(*flags, outline="oval.geojson", out="track.json"):
    arguments = ["track", "build", outline, "--out", out, *flags]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def read(path):
    return msgspec.json.decode(Path(path).read_bytes(), type=CfrTrack)


def docs():
    return (ROOT / "docs/tracks.md").read_text(encoding="utf-8")


def test_a_build_writes_a_track_that_loads_with_one_space_a_line():
    result = build("--svg", "track.svg", out="São Oval.json")
    assert result.output == "sao-oval: 1,451 m, 21 rows, 61 spaces, 2 corners.\n"
    text = Path("São Oval.json").read_text(encoding="utf-8")
    TRACK.load(json.loads(text))
    lines = [line.strip(" ,") for line in text.splitlines() if '"lane"' in line]
    assert [json.loads(line) for line in lines] == json.loads(text)["spaces"]
    assert Path("track.svg").read_text(encoding="utf-8").startswith("<svg")


def test_flags_reach_the_track():
    flags = "--id ring --name 'Ré \"1\"' --credit Me --lanes 2 --corner-names 'A, B'"
    build(*shlex.split(flags), "--direction", "Clockwise", "--start", "8.9975, 45")
    track = read("track.json")
    assert (track.id, track.name, track.credit) == ("ring", 'Ré "1"', "Me")
    assert [(corner.name, corner.side) for corner in track.corners] == [
        ("A", "right"),
        ("B", "right"),
    ]
    assert {space.lane for space in track.spaces} == {0, 1}
    assert min(space.front for space in track.spaces if space.corner) == 4


@pytest.mark.parametrize(
    "saved",
    [OVAL.encode("utf-8-sig"), OVAL.encode("utf-16"), gzip.compress(OVAL.encode())],
    ids=["bom", "utf-16", "gzip"],
)
def test_a_file_reads_however_it_was_saved(saved):
    Path("saved.geojson").write_bytes(saved)
    assert (
        build(outline="saved.geojson").output == "track: 1,451 m, 21 rows, 61 spaces, 2 corners.\n"
    )


def test_a_loop_of_links_is_no_traceback():
    Path("loop").symlink_to("loop")
    assert "Cannot read" in build(outline="loop").stderr


@pytest.mark.parametrize(
    ("flags", "outline", "reason"),
    [
        ([], "missing.geojson", "Cannot read"),
        ([], __file__, "not JSON"),
        (["--start", "0,0"], "oval.geojson", "from the circuit"),
        (["--start", "north"], "oval.geojson", "longitude,latitude"),
        (["--start", "nan,0"], "oval.geojson", "give degrees"),
        (["--id", "a b"], "oval.geojson", "--id"),
        (["--name", "x" * 101], "oval.geojson", "1 to 100"),
        (["--name", "\udcff"], "oval.geojson", "printable"),
        (["--corner-names", "A,"], "oval.geojson", "--corner-names"),
        (["--lanes", "4"], "oval.geojson", "--lanes"),
        (["--svg", "nowhere/track.svg"], "oval.geojson", "Cannot write"),
        (["--svg", "track.json"], "oval.geojson", "different files"),
        (["--svg", "./oval.geojson"], "oval.geojson", "different files"),
    ],
)
def test_a_failed_build_says_why_and_changes_no_file(folder, flags, outline, reason):
    Path("track.json").write_text("my edits")
    result = build(*flags, outline=outline)
    assert result.exit_code != 0
    assert reason in result.stderr
    files = {path.name: path.read_text() for path in folder.iterdir()}
    assert files == {"oval.geojson": OVAL, "track.json": "my edits"}


@pytest.mark.parametrize("circuit", CIRCUITS)
def test_the_documented_command_gives_the_seed(circuit):
    Path("circuits").symlink_to(public_file("data/circuits").resolve())
    text = docs().replace("\\\n", "")
    credit = re.search(r'^CREDIT="(.*)"$', text, re.MULTILINE)[1]
    command = re.search(rf"^podium (track build circuits/{circuit}\..*)$", text, re.MULTILINE)[1]
    words = [Template(word).substitute(SEEDS=".", CREDIT=credit) for word in shlex.split(command)]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert read(f"{circuit}.json") == read(SEEDS / f"{circuit}.json")
    metres = re.search(r"[\d,]+ m", result.stdout)[0]
    assert f"| `{circuit}` | {metres} |" in text


def inside_speeds(track):
    return {
        corner.name: min(space.speed for space in track.spaces if space.corner == corner.id)
        for corner in track.corners
    }


@pytest.mark.parametrize("circuit", CIRCUITS)
def test_a_seed_is_credited_drawable_and_in_the_table(circuit):
    track = read(SEEDS / f"{circuit}.json")
    assert "Tomislav Bacinger" in track.credit
    assert bool(overlaps(track)) == (circuit == "suzuka")
    lanes = len({space.lane for space in track.spaces})
    speeds = " ".join(map(str, inside_speeds(track).values()))
    row = f"| {track.length} | {lanes} | {len(track.spaces)} | {len(track.corners)} | {speeds} |"
    assert re.search(rf"`{circuit}` \|[^|]*{re.escape(row)}", docs())


@pytest.mark.parametrize(
    ("circuit", "clockwise", "slow", "fast"),
    [
        ("monza", True, "Rettifilo", "Parabolica"),
        ("monaco", True, "Hairpin", "Tabac"),
        ("spa", True, "La Source", "Pouhon"),
        ("silverstone", True, "The Loop", "Copse"),
        ("hungaroring", True, "Turn 1", "Turn 11"),
        ("interlagos", False, "Bico de Pato", "Mergulho"),
        ("singapore", False, "Turn 8", "Turn 5"),
    ],
)
def test_a_seed_runs_the_real_way_and_is_slow_where_the_real_one_is(circuit, clockwise, slow, fast):
    track = read(SEEDS / f"{circuit}.json")
    lap = [centre_of(space) for space in track.spaces if space.lane == 0]
    area = sum((lap[index - 1].conjugate() * point).imag for index, point in enumerate(lap))
    assert (area > 0) == clockwise
    speeds = inside_speeds(track)
    assert speeds[slow] == min(speeds.values()) < speeds[fast] == max(speeds.values())
