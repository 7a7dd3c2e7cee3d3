import gzip
from pathlib import Path

import pytest
from click.testing import CliRunner

from podium.cli import main
from podium.cli._track_files import read_outline
from podium.domain.games.cfr.circuits.geojson import read_lines
from podium.domain.games.cfr.circuits.outline import trace_outline
from podium.domain.refusals import Malformed

OUTLINES = Path(__file__).parent / "outlines"
GPX, KML = ((OUTLINES / name).read_text() for name in ("lap.gpx", "lap.kml"))
POINTS = KML.partition("<coordinates>")[2].partition("<")[0]
RING = f"<LinearRing><coordinates>{POINTS}</coordinates></LinearRing>"


def traced(folder, saved, name="lap"):
    (folder / name).write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    return trace_outline(read_lines(read_outline(folder / name)))


@pytest.mark.parametrize(
    "name",
    [
        *(f"pit-lane-{at}.geojson" for at in ("first", "joined", "last")),
        "longitude-370.geojson",
        "lap.gpx",
        "lap.kml",
    ],
)
def test_each_file_gives_the_lap(name):
    outline = trace_outline(read_lines(read_outline(OUTLINES / name)))
    assert round(outline.loop.length) == 2800
    assert any("the pit lane" in note for note in outline.notes) == name.startswith("pit")


def test_a_build_notes_the_pit_lane(tmp_path):
    outline, out = OUTLINES / "pit-lane-first.geojson", tmp_path / "lap.json"
    result = CliRunner().invoke(main, ["track", "build", str(outline), "--out", str(out)])
    assert result.stdout == "lap: 2,800 m, 40 rows, 116 spaces, 4 corners.\n"
    assert "Left out the pit lane: line 1." in result.stderr


SAVED = {
    "gzip": gzip.compress(GPX.encode()),
    "utf-16": GPX.replace('"1.0"?', '"1.0" encoding="UTF-8"?').encode("utf-16"),
    "latin-1": (GPX.replace('"1.0"?', '"1.0" encoding="latin1"?') + "<!--é-->").encode("latin1"),
    "blank first line": "\ufeff\r\n" + KML,
    "route": GPX.replace("<trkseg>", "").replace("</trkseg>", "").replace("trk", "rte"),
    "spaces after commas": KML.replace(",", ", "),
    "polygon": f"<kml><Placemark><Polygon><outerBoundaryIs>{RING}</outerBoundaryIs>"
    f"<innerBoundaryIs>{RING.replace('10.0', '11.0')}</innerBoundaryIs>"
    "</Polygon></Placemark></kml>",
    "recorded": "<kml xmlns:gx='gx'><Placemark><gx:Track>"
    + "".join(f"<gx:coord>{point.replace(',', ' ')}</gx:coord>" for point in POINTS.split())
    + "</gx:Track></Placemark></kml>",
}


@pytest.mark.parametrize("form", SAVED)
def test_xml_reads_however_it_was_saved(tmp_path, form):
    assert round(traced(tmp_path, SAVED[form]).loop.length) == 2800


REFUSED = [
    (
        "lap.csv",
        (OUTLINES / "lap.csv").read_text(),
        "is CSV. Save the outline as GeoJSON, GPX or KML",
    ),
    ("lap", "LINESTRING (0 0, 1 1)", "GeoJSON, GPX or KML"),
    ("lap", "<osm/>", "OpenStreetMap XML"),
    ("lap.kmz", b"PK\x03\x04", "zip archive"),
    ("lap", (OUTLINES / "nan-property.geojson").read_text(), "column 45. JSON has no NaN"),
    ("lap", '{"width": -Infinity}', "JSON has no -?Infinity"),
    ("lap", GPX.replace('lat="0.0"', 'lat="NaN"'), "Point 1 of line 1 has NaN"),
    ("lap", GPX.replace('lat="0.0"', ""), "Point 1 of line 1 is not a pair"),
    ("lap", GPX[:200], "not readable XML: .* line 5"),
    ("lap", "<?xml version='1.0' encoding='runes'?><gpx/>", "unknown encoding"),
    ("lap", "<gpx><wpt lat='0' lon='0'/></gpx>", "no GPX track or route"),
    ("lap", "<!DOCTYPE gpx [<!ENTITY a 'b'>]><gpx>&a;</gpx>", "entities"),
    ("lap", "<!DOCTYPE gpx [<!ENTITY a SYSTEM 'lap'>]><gpx>&a;</gpx>", "entities"),
    ("lap", "<kml>" + "<Placemark>" * 5000 + "</Placemark>" * 5000 + "</kml>", "inside another"),
    ("lap", "<a>" * 1_000_001, "1,000,000 tags"),
]


@pytest.mark.parametrize(("name", "saved", "reason"), REFUSED, ids=[each[2] for each in REFUSED])
def test_a_refusal_names_the_cause(tmp_path, name, saved, reason):
    with pytest.raises(Malformed, match=reason):
        traced(tmp_path, saved, name)
