import json

import pytest

from podium.domain.collecting.visits import (
    Area,
    Point,
    check_journey,
    check_on_earth,
    metres_between,
)
from podium.domain.refusals import AgainstRules, Malformed
from tests.support.public_data import public_file

# A degree along the equator is 6,378,137 m times pi / 180, or 111,319.49 m.
WEST, EAST = Area(0, 0, 119), Area(0, 10**7, 200)


def test_distances_match_the_published_geodesics():
    cases = json.loads(public_file("vectors/geodesic.json").read_text())["cases"]
    assert cases
    for case in cases:
        ends = Point(case["lat1"], case["lon1"]), Point(case["lat2"], case["lon2"])
        assert metres_between(*ends) == pytest.approx(case["metres"], abs=case["tolerance_m"])


def test_f11_distance_is_on_the_ellipsoid_and_crosses_the_date_line():
    assert metres_between(Point(0, 179.5), Point(0, -179.5)) == pytest.approx(111_319.49, abs=0.01)
    assert metres_between(Point(0, 0), Point(90, 0)) == pytest.approx(10_001_965.73, abs=0.01)


@pytest.mark.parametrize(
    ("speed", "seconds", "wait"), [(30, 0, 3701), (30, 3700, 1), (111, 1, 1000)]
)
def test_f12_both_radii_come_off_the_journey(speed, seconds, wait):
    with pytest.raises(AgainstRules) as refusal:
        check_journey(WEST, EAST, seconds, speed, distance_m=7.9)
    assert refusal.value.facts == {"retry_after_s": wait, "distance_m": 7}
    check_journey(WEST, EAST, seconds + wait, speed, distance_m=7.9)


def test_f12_overlapping_sites_take_no_time_even_if_the_clock_steps_back():
    assert check_journey(WEST, Area(0, 100, 75), -60, 30, distance_m=0) is None


@pytest.mark.parametrize("phone", [Point(float("nan"), 0), Point(0, float("nan")), Point(-91, 0)])
def test_a_position_off_the_earth_is_malformed(phone):
    with pytest.raises(Malformed):
        check_on_earth(phone)
