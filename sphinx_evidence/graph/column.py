"""A second arrangement for phones, where no layered drawing fits at a readable size.

The boxes stand in one column. Arrows of one kind to one box share a rail to the left of it.
"""

from __future__ import annotations

from collections import defaultdict
from math import dist

from sphinx_evidence.graph.model import (
    CAPTION_SIZE,
    LABEL_LEADING,
    LABEL_SIZE,
    Arrow,
    Diagram,
    Layout,
    PlacedArrow,
    PlacedBox,
    Point,
    Rect,
)
from sphinx_evidence.graph.text import measure, wrap

WIDTH = 350
_MARGIN, _GAP, _RAIL, _PORT, _HEAD, _BEND = 8, 14, 11, 19, 11, 7
_NARROWEST_BOX = 140
_MOST_BOXES = 40

Rail = tuple[str, str]
"""The box that some arrows end at, and their word."""


def lay_out_column(diagram: Diagram) -> Layout | None:
    """None when the diagram is too long, or needs too many rails to leave room for its boxes."""
    if len(diagram.boxes) > _MOST_BOXES:
        return None
    row = {key: number for number, key in enumerate(_order(diagram))}
    lanes = _lanes(diagram, row)
    words = max((measure(arrow.word, CAPTION_SIZE) + 6 for arrow in diagram.arrows), default=0)
    innermost = _MARGIN + _RAIL * max(lanes.values(), default=0)
    left = round(innermost + words + 18)
    width = WIDTH - _MARGIN - left
    if width < _NARROWEST_BOX:
        return None

    placed, top = {}, float(_MARGIN)
    leaves: dict[Arrow, float] = {}
    enters: dict[Rail, float] = {}
    for box in sorted(diagram.boxes, key=lambda box: row[box.key]):
        size, room = LABEL_SIZE * (1.1 if box.strong else 1), (width - 30) / 1.08
        if measure(box.caption, CAPTION_SIZE) > room:
            return None
        lines = wrap(box.label, size, room, most=20)
        # Ordered so that the lines of one box do not cross each other.
        out = sorted((a for a in diagram.arrows if a.start == box.key), key=lambda a: lanes[a.end, a.word])
        into = sorted((rail for rail in lanes if rail[0] == box.key), key=lambda rail: -lanes[rail])
        ports = len(out) + len(into)
        height = max(LABEL_LEADING * (len(lines) + 1) + 14, _PORT * ports + 8)
        ys = [top + height / 2 + _PORT * (port - (ports - 1) / 2) for port in range(ports)]
        leaves |= zip(out, ys, strict=False)
        enters |= zip(into, ys[len(out) :], strict=True)
        placed[box.key] = PlacedBox(box, Rect(left + width / 2, top + height / 2, width, height), lines)
        top += height + _GAP

    arrows = []
    for arrow in diagram.arrows:
        x = innermost - _RAIL * lanes[arrow.end, arrow.word]
        start, end = leaves[arrow], enters[arrow.end, arrow.word]
        curve = _rounded([(left + 10, start), (x, start), (x, end), (left - _HEAD, end)])
        length = measure(arrow.word, CAPTION_SIZE) + 6
        tag = Rect(left - 7 - length / 2, start, length, CAPTION_SIZE + 3)
        arrows.append(PlacedArrow(arrow, curve, (left, end), tag))
    boxes = tuple(placed[box.key] for box in diagram.boxes)
    return Layout(diagram.title, WIDTH, round(top - _GAP + _MARGIN), boxes, tuple(arrows))


def _order(diagram: Diagram) -> list[str]:
    """Depth first, so that reasons follow what they are for, and each box is below all that it points to."""
    ends, starts = defaultdict(set), defaultdict(list)
    for arrow in diagram.arrows:
        ends[arrow.start].add(arrow.end)
        starts[arrow.end].append(arrow.start)
    order: dict[str, None] = {}
    for box in sorted(diagram.boxes, key=lambda box: bool(ends[box.key])):
        stack = [box.key]
        while stack:
            key = stack.pop()
            if key not in order and (key == box.key or ends[key] <= order.keys()):
                order[key] = None
                stack += reversed(starts[key])
    return list(order)


def _lanes(diagram: Diagram, row: dict[str, int]) -> dict[Rail, int]:
    """Short rails get the lanes nearest the boxes, which keeps crossings few."""
    spans: dict[Rail, tuple[int, int]] = {}
    for arrow in diagram.arrows:
        rows = (*spans.get((arrow.end, arrow.word), ()), row[arrow.start], row[arrow.end])
        spans[arrow.end, arrow.word] = min(rows), max(rows)
    lanes: dict[Rail, int] = {}
    for rail in sorted(spans, key=lambda rail: spans[rail][1] - spans[rail][0]):
        first, last = spans[rail]
        taken = {
            lane for other, lane in lanes.items() if spans[other][0] <= last and first <= spans[other][1]
        }
        lanes[rail] = next(lane for lane in range(len(taken) + 1) if lane not in taken)
    return lanes


def _rounded(corners: list[Point]) -> tuple[Point, ...]:
    def toward(origin: Point, other: Point) -> Point:
        share = min(0.5, _BEND / dist(origin, other))
        return origin[0] + (other[0] - origin[0]) * share, origin[1] + (other[1] - origin[1]) * share

    curve = [corners[0]]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        entry = toward(corner, before)
        curve += (curve[-1], entry, entry, corner, corner, toward(corner, after))
    return (*curve, curve[-1], corners[-1], corners[-1])
