"""Draws a compiled track as SVG."""

import cmath
import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from podium.domain.games.cfr.track_document import CfrCorner, CfrSpace, CfrTrack

_ROAD = "#d9dce1"
_INK = "#1d2330"
_CORNER_COLOURS = {40: "#f0776c", 60: "#f7a35c", 80: "#f9d65c", 100: "#c3e07a"}
_FAST_CORNER = "#8fd6a8"
_MARGIN = 30
_LABEL_SIZE = 24
_LABEL_REACH = 300
_CREDIT_SIZE = 16
# A letter is taken to be this share of the font's size wide, which is generous.
_LETTER_WIDTH = 0.6


def can_draw(track: CfrTrack) -> bool:
    """Each shape must go up its left edge and down its right, and a row must end at the line."""
    has_edges = all(len(s.shape) >= 4 and len(s.shape) % 2 == 0 for s in track.spaces)
    return has_edges and any(space.front == track.length for space in track.spaces)


def draw_svg(track: CfrTrack) -> str:
    """Corners are coloured and numbered by speed, with racing lines in blue."""
    labels = list(_place_labels(track))
    extent = [point for space in track.spaces for point in _points(space)]
    extent += [point for text, at, _ in labels for point in _label_outline(text, at)]
    left = min(point.real for point in extent) - _MARGIN
    top = min(point.imag for point in extent) - _MARGIN - 50
    width = max(point.real for point in extent) + _MARGIN - left
    bottom = max(point.imag for point in extent) + _MARGIN
    title_size = min(36, (width - 2 * _MARGIN) / _LETTER_WIDTH / len(track.name))
    credit = textwrap.wrap(track.credit, int((width - 2 * _MARGIN) / _LETTER_WIDTH / _CREDIT_SIZE))
    height = bottom - top + (len(credit) + 1) * 1.3 * _CREDIT_SIZE
    middle = left + width / 2
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left:.0f} {top:.0f} {width:.0f} '
        f'{height:.0f}" font-family="sans-serif" text-anchor="middle" stroke-linejoin="round">',
        f"<title>{_escaped(track.name)}</title>",
        f'<rect x="{left:.0f}" y="{top:.0f}" width="{width:.0f}" height="{height:.0f}" '
        'fill="#f7f8f3"/>',
        _text(track.name, complex(middle, top + 40), title_size),
        *_road(track),
        *_racing_lines(track),
        *_numbers(track),
        *_start_line(track),
        *(_text(text, at, _LABEL_SIZE) for text, at, _ in labels),
        *(_pointer(*label) for label in labels),
        *(
            _text(line, complex(middle, bottom + index * 1.3 * _CREDIT_SIZE), _CREDIT_SIZE)
            for index, line in enumerate(credit)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _road(track: CfrTrack) -> Iterator[str]:
    """The road is drawn in the order driven, so that the later stretch bridges a crossing."""
    last_lane = max(space.lane for space in track.spaces)
    ends = {space.corner: space.front for space in track.spaces}
    for space in track.spaces:
        fill = _CORNER_COLOURS.get(space.speed, _FAST_CORNER) if space.speed else _ROAD
        yield f'<polygon points="{_path(_points(space))}" fill="{fill}" stroke="#596273"/>'
        if track.corners:
            coming = (corner for corner in track.corners if ends[corner.id] >= space.front)
            side = next(coming, track.corners[0]).side
            if space.lane == (0 if side == "left" else last_lane):
                edge = _edges(space)[side == "right"]
                yield _polyline(edge, "#fff", 5)
                yield _polyline(edge, "#d6202a", 5, dashes=9)


def _racing_lines(track: CfrTrack) -> Iterator[str]:
    spaces = {space.id: space for space in track.spaces}
    for line in filter(None, (corner.line for corner in track.corners)):
        start, *rest = (spaces[space_id] for space_id in line)
        points = [_centre(start)]
        for space in rest:
            spine = _spine(space)
            points += spine[2:-2] or [_centre(space)]
        yield _polyline(points, "#4f93ff", 3)
        yield f'<circle cx="{points[0].real:.0f}" cy="{points[0].imag:.0f}" r="5" fill="#4f93ff"/>'


def _numbers(track: CfrTrack) -> Iterator[str]:
    for space in track.spaces:
        if space.id in track.grid:
            yield _text(f"P{track.grid.index(space.id) + 1}", _centre(space), 11)
        elif space.speed:
            yield _text(str(space.speed), _centre(space), 12)


def _start_line(track: CfrTrack) -> Iterator[str]:
    row = [space for space in track.spaces if space.front == track.length]
    left, right = _edges(row[0])[0][-1], _edges(row[-1])[1][-1]
    yield _polyline([left, right], "#fff", 8)
    yield _polyline([left, right], _INK, 8, dashes=6)
    across = (right - left) / (abs(right - left) or 1)
    tip = (left + right) / 2 - 45j * across
    arrow = [tip + across * (22j - 12), tip, tip + across * (22j + 12)]
    yield f'<polygon points="{_path(arrow)}" fill="{_INK}"/>'


def _place_labels(track: CfrTrack) -> Iterator[tuple[str, complex, complex]]:
    """Each corner's name goes to the nearest spot that is clear of the road and of other names."""
    taken = [point for space in track.spaces for point in (*_points(space), _centre(space))]
    for corner in track.corners:
        text = corner.name or corner.id
        apex = _middle_of(corner, track)
        half = _half_size(text) + 14 + 14j
        near = [point for point in taken if abs(point - apex) < 2 * abs(half) + _LABEL_REACH]
        spots = [
            apex + way * distance + complex(way.real * half.real, way.imag * half.imag)
            for distance in range(30, _LABEL_REACH, 20)
            for way in (cmath.rect(1, math.tau * sixteenth / 16) for sixteenth in range(16))
        ]
        clear = (
            spot
            for spot in spots
            if not any(
                abs((point - spot).real) < half.real and abs((point - spot).imag) < half.imag
                for point in near
            )
        )
        spot = next(clear, spots[0])
        taken += _label_outline(text, spot)
        yield text, spot, apex


def _pointer(text: str, at: complex, apex: complex) -> str:
    """A thin line from the edge of a label towards its corner."""
    half, way = _half_size(text) + 4j, apex - at
    share = 1 / max(abs(way.real) / half.real, abs(way.imag) / half.imag)
    return _polyline([at + way * share, apex - 12 * way / abs(way)], _INK, 1)


def _middle_of(corner: CfrCorner, track: CfrTrack) -> complex:
    centres = [_centre(space) for space in track.spaces if space.corner == corner.id]
    return centres[len(centres) // 2]


def _half_size(text: str) -> complex:
    return complex(len(text) * _LETTER_WIDTH, 1) * _LABEL_SIZE / 2


def _label_outline(text: str, at: complex) -> list[complex]:
    half = _half_size(text)
    return [
        at + complex(half.real * quarter / 4, y)
        for quarter in range(-4, 5)
        for y in (-half.imag, half.imag)
    ]


def _points(space: CfrSpace) -> list[complex]:
    return [complex(x, y) for x, y in space.shape]


def _edges(space: CfrSpace) -> tuple[list[complex], list[complex]]:
    """The left and right edges, each from back to front."""
    points = _points(space)
    half = len(points) // 2
    return points[:half], points[half:][::-1]


def _spine(space: CfrSpace) -> list[complex]:
    return [(left + right) / 2 for left, right in zip(*_edges(space), strict=True)]


def _centre(space: CfrSpace) -> complex:
    spine = _spine(space)
    return (spine[len(spine) // 2] + spine[(len(spine) - 1) // 2]) / 2


def _path(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real:.0f},{point.imag:.0f}" for point in points)


def _polyline(points: Sequence[complex], colour: str, width: int, dashes: int = 0) -> str:
    dashed = f' stroke-dasharray="{dashes}"' if dashes else ""
    return (
        f'<polyline points="{_path(points)}" fill="none" stroke="{colour}" '
        f'stroke-width="{width}"{dashed}/>'
    )


def _text(text: str, centre: complex, size: float) -> str:
    return (
        f'<text x="{centre.real:.0f}" y="{centre.imag + size * 0.35:.0f}" font-size="{size:.0f}" '
        f'fill="{_INK}">{_escaped(text)}</text>'
    )


def _escaped(text: str) -> str:
    """XML has no way to write control characters, so they become spaces."""
    return escape("".join(letter if letter.isprintable() else " " for letter in text))
