from xml.etree import ElementTree

from podium.domain.games.cfr.circuits.drawing import draw_svg
from tests.support.outlines import arc, stadium, track_of


def elements(track, tag):
    return ElementTree.fromstring(draw_svg(track)).findall(f"{{http://www.w3.org/2000/svg}}{tag}")


def test_every_space_is_drawn_inside_the_picture():
    track = track_of(stadium())
    drawn = {polygon.get("points") for polygon in elements(track, "polygon")}
    box = ElementTree.fromstring(draw_svg(track)).get("viewBox")
    left, top, width, height = map(int, box.split())
    for space in track.spaces:
        assert " ".join(f"{x},{y}" for x, y in space.shape) in drawn
        assert all(left < x < left + width and top < y < top + height for x, y in space.shape)


def test_speeds_corners_and_the_grid_are_written_on():
    texts = {text.text for text in elements(track_of(stadium()), "text")}
    assert {"60", "80", "Turn 1", "Turn 2", "P1", "P12"} <= texts


def test_a_track_without_corners_is_drawn():
    track = track_of(arc(0, 250, 0, 360, count=60))
    assert len(elements(track, "polygon")) > len(track.spaces)


def test_text_stays_text():
    markup = "</text><b a='1'>&\"]]>"
    track = track_of(
        stadium(), name=markup, credit=f"{markup}\x00\uffff", corner_names=(markup, "B")
    )
    assert [text.text.strip() for text in elements(track, "text")].count(markup) == 3
    assert elements(track, "title")[0].text == markup
