import json
import re
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.cli._track_files import read_track
from podium.domain.games.cfr.track import TRACK
from podium.domain.games.cfr.track_document import CfrTrack
from podium.domain.refusals import Malformed

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/tracks.md").read_text(encoding="utf-8")
HARBOUR = re.search(r"```text\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def typed(saved):
    Path("board.txt").write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return read_track(Path("board.txt"), "board")


def podium(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_the_manuals_board_is_annotated_and_drawn_and_again_after_an_edit():
    Path("harbour.txt").write_text(HARBOUR)
    result = podium("track annotate harbour.txt --out harbour.json --svg harbour.svg")
    assert result.output == "harbour: 31 rows, 86 spaces, 2 corners.\n"
    document = json.loads(Path("harbour.json").read_text())
    track = TRACK.load(document)
    assert track.annotated
    assert [corner.get("line") for corner in document["corners"]] == [["7a", "8b", "10c"], None]
    assert document["grid"][:3] == ["31c", "31a", "30c"]
    assert "Fish Market" in Path("harbour.svg").read_text()

    for space in document["spaces"]:
        del space["shape"]
        if "speed" in space:
            space["speed"] += 40
    Path("harbour.json").write_text(json.dumps(document))
    assert "shapes" in podium("track annotate harbour.json --out fast.json --svg fast.svg").stderr
    podium("track annotate harbour.json --out fast.json")
    faster = TRACK.load(json.loads(Path("fast.json").read_text()))
    values = {"D": 40, "A": 40, "T": 160, "S": 100}
    before, after = (t.spaces["7c"].notation.targets[None].speed(values) for t in (track, faster))
    assert (faster.document.id, after) == ("harbour", before + 40)


def as_typed(track):
    lanes = 1 + max(space.lane for space in track.spaces)
    rows = [[""] * lanes for _ in range(track.length)]
    marks = {space: f"P{place}" for place, space in enumerate(track.grid, 1)}
    for corner in track.corners:
        for space in corner.line:
            marks[space] = marks.get(space, "") + (">" if space == corner.line[0] else "*")
    corners, headings, reached = {corner.id: corner for corner in track.corners}, {}, [0] * lanes
    for space in track.spaces:
        first, reached[space.lane] = reached[space.lane], space.front
        rows[first][space.lane] = f"{space.speed or '.'}{marks.get(space.id, '')}"
        if corner := corners.pop(space.corner, None):
            headings[first] = f"corner {corner.side} {corner.name}\n"
    lines = (headings.get(n, "") + " ".join(c or "|" for c in row) for n, row in enumerate(rows))
    return "\n".join(lines)


@pytest.mark.parametrize("circuit", ["monaco", "silverstone"])
def test_a_seeded_circuit_can_be_typed_in(circuit):
    seed = ROOT / f"podium/seeds/cfr/track/{circuit}.json"
    real = msgspec.json.decode(seed.read_bytes(), type=CfrTrack)
    track = typed(as_typed(real))

    def plain(spaces):
        return [msgspec.structs.replace(space, shape=(), notation=None) for space in spaces]

    assert (track.grid, track.corners) == (real.grid, real.corners)
    assert plain(track.spaces) == plain(real.spaces)


def test_a_board_reads_however_it_was_typed_and_saved():
    cells = [re.split(" {2,}", line) for line in HARBOUR.splitlines()]
    forms = [
        HARBOUR.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        HARBOUR.replace("corner right", "CORNER Right:").replace("x", "X ").encode("utf-16"),
        HARBOUR.replace(".    .    .", "\u2026").replace("-", "\u2013").replace("x", "\u00d7"),
        "sep=;\n# My board\n;;;\n" + "\n".join(";".join(row) + ";;" for row in cells),
        "\n".join(",".join(f'"{cell}"' for cell in row) for row in cells),
    ]
    assert [typed(form) for form in forms] == [typed(HARBOUR)] * len(forms)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("name: Harbour", "Harbour", "Line 1: 'harbour' is not a space.*begins with #"),
        ("name: Harbour", "name: " + "a" * 101, r"length <= 100 - at `\$.name`"),
        ("corner left Fish Market\n", "", "Line 10: a corner starts here"),
        ("corner left", "corner", "Line 10: write `corner left` or"),
        ("corner left", "corner left\ncorner left", "Line 10: this corner has no space"),
        ("40   60   -", "40   60", "Line 11: this row has 2 lane"),
        ("40   60   -", "45   60   -", "Line 11: 45 is not a speed"),
        ("40   60   -", "40   60   |", r"Line 11: \| needs a space above"),
        (".    .    -    x3", "- - .", "Line 8: the next row has no space within a lane of 17a"),
        (".>", ".", "Line 5: write > on"),
        (".>", ".*", r"Line 3: \* is for a corner"),
        ("x7", "x7\n. .> .", "Line 9: this > starts no racing line"),
        ("80   80*  60", "80*  80   60", "Line 6: the racing line jumps"),
        ("x9", "x9999", "Line 13: .* at most 600"),
        ("x9", "x9\nP1 . P2", "each of P1 to P12 once"),
        ("x9", "x9" + "".join(f"\nP{n} . P{n + 1}" for n in range(1, 12, 2)), "P3 is ahead of P2"),
        (HARBOUR, "", "0 rows"),
        (HARBOUR, '{"type": "Feature"}', "podium track build"),
    ],
    ids=range(18),
)
def test_a_mistake_is_named_with_its_line(old, new, reason):
    with pytest.raises(Malformed, match=reason):
        typed(HARBOUR.replace(old, new))


def test_another_encoding_is_named():
    with pytest.raises(Malformed, match="Line 10 is not UTF-8"):
        typed(HARBOUR.replace("Fish Market", "Café").encode("cp1252"))
