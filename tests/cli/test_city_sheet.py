import pytest

from podium.cli._content_files import read_content
from tests.support.collecting import podium

HEADER = "place,lat,lon,radius,card,value,color,theme\n"
CLEAN = f"""{HEADER}Campo,43.3184,-11.3316,100,Maestà,3,green,contrade
Campo,43.3184,-11.3316,100,Drappellone,0,violet,
Duomo,43.3177,11.3289,,Duccio,9,yellow,giotto
"""


def sheet(folder, text, encoding="utf-8"):
    (path := folder / "Siena.CSV").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("43.3177", "4.33177E+01"), "utf-8"),
        (CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (f"Siena; our cards, 2027\n,,,\n{CLEAN},,,\n".replace("green", "GREEN"), "utf-8"),
        (CLEAN.replace("lat,lon,radius", "Latitude, LON,Radius (m)"), "utf-8"),
        (CLEAN.replace("Campo,43.3184,-11.3316,100,D", ",,,,D"), "utf-8"),
    ],
)
def test_a_city_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    _, city = read_content(sheet(tmp_path, text, encoding), None, None)
    assert city["id"] == "siena"
    assert [tuple(site.values()) for site in city["sites"]] == [
        ("campo", "Campo", 433184000, -113316000, 100, ["maesta", "drappellone"]),
        ("duomo", "Duomo", 433177000, 113289000, 75, ["duccio"]),
    ]
    assert [(card["name"], card["category"], card["color"]) for card in city["cards"][40:]] == [
        ("Maestà", "symbol", "green"),
        ("Drappellone", "jolly", "violet"),
        ("Duccio", "character", "yellow"),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no column place"),
        (HEADER, "no cards"),
        (CLEAN.replace("theme", "topic"), "no column theme"),
        (CLEAN.replace("43.3177", "43,3177"), "Line 4: too many cells"),
        (CLEAN.replace("43.3177", "43°19'"), "Line 4: `lat` must be a decimal number"),
        (CLEAN.replace("43.3177", "NaN"), "Line 4: `lat`"),
        (CLEAN.replace(",100,M", ',"1,000",M'), "Line 2: `radius` must be a whole number"),
        (CLEAN.replace("Duomo", "Campo"), "Line 4: 'Campo' has another position"),
        (CLEAN.replace("Duomo", '"Duomo'), "Line 4 is not CSV"),
        (CLEAN.replace("Duccio", "Giotto"), "Line 4: a base card has the id 'giotto'"),
        (CLEAN.replace("Duccio", "Maesta"), "Line 4: a different card above"),
        (CLEAN.replace("giotto", "Giotto"), "Card 'duccio' has the theme 'Giotto'"),
        (CLEAN.replace("radius", "card id").replace("100", "a b"), "Line 2: `card id` must be"),
        (CLEAN.replace("yellow", "pink"), "Line 4: `color`"),
    ],
)
def test_a_faulty_sheet_is_refused_with_its_line(tmp_path, text, words):
    result = podium("content", "add", "--check", sheet(tmp_path, text))
    assert result.exit_code == 1
    assert words in result.output
