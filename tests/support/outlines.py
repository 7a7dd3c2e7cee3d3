"""Made-up circuits of known shape. Points are complex metres: x east and y north."""

import cmath
import math
from functools import cache

from geographiclib.geodesic import Geodesic

from podium.domain.games.cfr.circuits.compiler import Plan, compile_circuit


def degrees(points, longitude=9.0, latitude=45.0):
    fixes = (
        Geodesic.WGS84.Direct(latitude, longitude, 90 - math.degrees(cmath.phase(p)), abs(p))
        for p in points
    )
    return [[round(fix["lon2"], 8), round(fix["lat2"], 8)] for fix in fixes]


def line_string(points, **origin):
    return {"type": "LineString", "coordinates": degrees(points, **origin)}


def arc(centre, radius, start, stop, count=12):
    angles = (start + (stop - start) * index / count for index in range(count + 1))
    return [centre + cmath.rect(radius, math.radians(angle)) for angle in angles]


def stadium(radius=40, straight=600):
    """Two straights and two half circles, anticlockwise from 150 m before the first bend."""
    first, second = complex(150, radius), complex(150 - straight, radius)
    return [0j, *arc(first, radius, -90, 90), *arc(second, radius, 90, 270), 0j]


def figure_of_eight():
    return [200 + 100j, 400 + 200j, 400 - 200j, -400 + 200j, -400 - 200j, 200 + 100j]


def compiled(geojson, **plan):
    return compile_circuit(geojson, Plan(id="test", **plan))


def track_of(points, **plan):
    return _track_of(tuple(points), **plan)


@cache
def _track_of(points, **plan):
    return compiled(line_string(points), **plan).track


def centre_of(space):
    return sum(complex(x, y) for x, y in space.shape) / len(space.shape)


def covers(space, point):
    corners = [complex(x, y) - point for x, y in space.shape]
    angles = (
        cmath.phase(b * a.conjugate())
        for a, b in zip(corners, corners[1:] + corners[:1], strict=True)
    )
    return abs(sum(angles)) > math.pi


def overlaps(track):
    """Pairs of spaces where the middle of one lies on the other."""
    middles = []
    for space in track.spaces:
        points = [complex(x, y) for x, y in space.shape]
        half = len(points) // 2
        across = [points[half // 2], points[(half - 1) // 2]]
        across += [points[-1 - half // 2], points[-1 - (half - 1) // 2]]
        middles.append((space, sum(across) / 4))
    return [
        (space.id, other.id)
        for space, middle in middles
        for other, its_middle in middles
        if other is not space and abs(middle - its_middle) < 100 and covers(other, middle)
    ]
