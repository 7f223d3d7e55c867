"""The outlines of boxes and arrow heads, shared by the SVG and LaTeX drawings."""

from __future__ import annotations

from dataclasses import dataclass
from math import cos, dist, pi, sin

from sphinx_evidence.graph.model import Head, Line, PlacedArrow, PlacedBox, Point

DASHES: dict[Line, tuple[float, ...]] = {
    "solid": (),
    "heavy": (),
    "dashed": (7, 4),
    "dotted": (1.5, 4),
    "dash-dot": (9, 3, 1.5, 3),
}

# Points as (back from the tip, to the side), and whether the shape is filled.
_HEADS: dict[Head, tuple[tuple[Point, ...], bool]] = {
    "arrow": (((1, 0), (11, 4.2), (11, -4.2)), True),
    "open": (((1, 0), (11, 4.8), (11, -4.8)), False),
    "diamond": (((1, 0), (6, 4), (11, 0), (6, -4)), True),
    "bar": (((3, 8), (6, 8), (6, 0.6), (12, 0.6), (12, -0.6), (6, -0.6), (6, -8), (3, -8)), True),
    "circle": (tuple((6.5 + 4.5 * cos(i * pi / 8), 4.5 * sin(i * pi / 8)) for i in range(16)), False),
}


@dataclass(frozen=True)
class Outline:
    points: tuple[Point, ...]
    radius: float = 0
    """Above zero, the outline is a rectangle with round corners."""


def line_width(line: Line) -> float:
    return 2.8 if line == "heavy" else 1.5


def box_outline(placed: PlacedBox) -> Outline:
    rect = placed.rect
    left, right = rect.x - rect.width / 2, rect.x + rect.width / 2
    top, bottom = rect.y - rect.height / 2, rect.y + rect.height / 2
    if placed.box.shape == "sheet":
        return Outline(((left, top), (right - 12, top), (right, top + 12), (right, bottom), (left, bottom)))
    if placed.box.shape == "hexagon":
        upper = ((left, rect.y), (left + 13, top), (right - 13, top))
        return Outline((*upper, (right, rect.y), (right - 13, bottom), (left + 13, bottom)))
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return Outline(corners, 24 if placed.box.shape == "pill" else 8)


def head_outline(placed: PlacedArrow) -> tuple[tuple[Point, ...], bool]:
    (tip_x, tip_y), (end_x, end_y) = placed.tip, placed.curve[-1]
    length = dist(placed.tip, placed.curve[-1]) or 1
    dx, dy = (end_x - tip_x) / length, (end_y - tip_y) / length
    points, filled = _HEADS[placed.arrow.head]
    return tuple((tip_x + b * dx - s * dy, tip_y + b * dy + s * dx) for b, s in points), filled
