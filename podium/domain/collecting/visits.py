"""Whether a player can be where a phone says (F11, F12). Coordinates go no further than here."""

import math
from datetime import UTC, datetime, time, timedelta

from geographiclib.geodesic import Geodesic

from podium.domain.collecting.collection import Site, check_fix
from podium.domain.records import Record
from podium.domain.refusals import AgainstRules, Malformed

E7 = 10**7

_SWAPPED = " Are `lat` and `lon` swapped? GeoJSON puts the longitude first."
# A position this close to the site when it is read the other way round was surely swapped.
_SWAP_HINT_M = 20_000
_LONGEST_WAIT_S = 10**9


class Point(Record, frozen=True):
    lat: float
    lon: float


class Area(Record, frozen=True):
    """A site's circle. Coordinates are degrees times 10,000,000."""

    lat_e7: int
    lon_e7: int
    radius_m: int

    @property
    def centre(self) -> Point:
        return Point(self.lat_e7 / E7, self.lon_e7 / E7)


def metres_between(one: Point, other: Point) -> float:
    """The geodesic distance on WGS 84."""
    line = Geodesic.WGS84.Inverse(one.lat, one.lon, other.lat, other.lon, Geodesic.DISTANCE)
    return float(line["s12"])


def check_on_earth(phone: Point) -> None:
    if not -180 <= phone.lon <= 180:
        raise Malformed("`lon` must be from -180 to 180 degrees.")
    if not -90 <= phone.lat <= 90:
        hint = _SWAPPED if abs(phone.lat) <= 180 and abs(phone.lon) <= 90 else ""
        raise Malformed(f"`lat` must be from -90 to 90 degrees.{hint}")


def distance_within(site: Site, centre: Point, phone: Point, accuracy_m: float) -> float:
    """How far the phone is from the site, if it is near enough and sure enough (F11)."""
    distance_m = metres_between(phone, centre)
    try:
        check_fix(site, distance_m, accuracy_m)
    except AgainstRules as refusal:
        if refusal.code == "too_far" and _looks_swapped(phone, centre, distance_m):
            raise AgainstRules(refusal.code, refusal.detail + _SWAPPED, **refusal.facts) from None
        raise
    return distance_m


def _looks_swapped(phone: Point, centre: Point, distance_m: float) -> bool:
    swapped = Point(lat=phone.lon, lon=phone.lat)
    return abs(swapped.lat) <= 90 and metres_between(swapped, centre) < _SWAP_HINT_M < distance_m


def check_journey(
    last: Area, area: Area, seconds: float, max_speed: float, distance_m: float
) -> None:
    """A site is refused if nobody could have reached it in the time since the last one (F12)."""
    journey_m = metres_between(last.centre, area.centre) - last.radius_m - area.radius_m
    wait = min(journey_m / max_speed - max(seconds, 0), _LONGEST_WAIT_S)
    if wait > 0:
        detail = (
            f"This site is at least {int(journey_m)} m from your last check-in, too far to have "
            f"come at {max_speed:g} m/s: try again in {math.ceil(wait)} s."
        )
        raise AgainstRules(
            "too_fast", detail, retry_after_s=math.ceil(wait), distance_m=int(distance_m)
        )


def batch_after(visit: datetime) -> datetime:
    """The first midnight, in UTC, that is more than a day after a discreet visit (F16)."""
    return datetime.combine(visit.astimezone(UTC).date() + timedelta(days=2), time(), UTC)
