"""Laying a diagram out. Graphviz sees only numbered boxes of fixed size, never an author's text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sphinx_evidence.graph.engine import run_dot
from sphinx_evidence.graph.model import (
    CAPTION_SIZE,
    LABEL_LEADING,
    LABEL_SIZE,
    Box,
    Diagram,
    Layout,
    PlacedArrow,
    PlacedBox,
    Point,
    Rect,
)
from sphinx_evidence.graph.ranks import assign_rows
from sphinx_evidence.graph.tags import place_tags
from sphinx_evidence.graph.text import measure, wrap

_COLUMN = 780
"""The width that, at the smallest scale, fits the text column of the common themes."""
_MARGIN = 8
_POINTS_PER_INCH = 72
_SMALL = 40
"""Up to this many boxes, several arrangements are tried."""
_MOST_CROSSED_ROWS = 3000
"""Graphviz makes a hidden node wherever an arrow crosses a row, and takes minutes over many thousands."""


@dataclass(frozen=True)
class _Plan:
    direction: str
    per_row: int
    row_gap: int
    box_gap: int


def lay_out(diagram: Diagram) -> Layout | None:
    """The arrangement that best fits a page, or None when Graphviz is absent or the graph too tangled."""
    boxes = [_size(box) for box in diagram.boxes]
    tried: list[tuple[bool, float, int, Layout]] = []
    for plan in _plans(len(boxes)):
        if attempt := _attempt(diagram, boxes, plan):
            layout, clear = attempt
            if clear and layout.width <= _COLUMN:
                return layout
            tried.append((not clear, layout.width + layout.height / 4, len(tried), layout))
    return min(tried)[-1] if tried else None


def _plans(count: int) -> Iterator[_Plan]:
    if count > _SMALL:
        yield _Plan("LR", count, 130, 20)
        return
    yield _Plan("TB", count, 72, 12)
    yield _Plan("LR", count, 124, 14)
    yield _Plan("TB", count, 100, 12)
    for row_gap in (72, 110):
        for per_row in (5, 4, 3):
            yield _Plan("TB", per_row, row_gap, 16)
    yield _Plan("LR", count, 170, 24)
    yield _Plan("TB", count, 150, 48)


def _size(box: Box) -> PlacedBox:
    size = LABEL_SIZE * (1.1 if box.strong else 1)
    length = len(box.label)
    longest = max((measure(word, size) for word in box.label[:500].split()), default=0)
    room = 100 if length <= 32 else 150 if length <= 90 else 220
    if box.strong:
        room += 24
    lines = wrap(box.label, size, max(room, min(longest, 200)), most=14)
    text = max(measure(box.caption, CAPTION_SIZE), *(measure(line, size) for line in lines))
    padding = 32 if box.shape in ("pill", "hexagon") else 14
    # The factor leaves room for a fallback font that is wider than Arial.
    width = max(84, round(text * 1.08 + padding))
    return PlacedBox(box, Rect(0, 0, width, LABEL_LEADING * (len(lines) + 1) + 16), lines)


def _attempt(diagram: Diagram, boxes: list[PlacedBox], plan: _Plan) -> tuple[Layout, bool] | None:
    rows = assign_rows(diagram, plan.per_row)
    spans = [rows[arrow.start] - rows[arrow.end] for arrow in diagram.arrows]
    if sum(map(abs, spans)) > _MOST_CROSSED_ROWS:
        return None
    result = run_dot(_dot_source(diagram, boxes, plan, rows))
    if result is None:
        return None

    centres = {item["name"]: _point(item["pos"]) for item in result["objects"] if "pos" in item}
    rects = [replace(b.rect, x=centres[f"n{i}"][0], y=centres[f"n{i}"][1]) for i, b in enumerate(boxes)]
    splines = {item["id"]: item.get("pos", "").split() for item in result.get("edges", []) if item.get("id")}
    curves, tips = [], []
    for index, span in enumerate(spans):
        if not splines[f"e{index}"]:
            return None
        tip, *points = splines[f"e{index}"]
        tips.append(_point(tip[2:]))
        curves.append([_point(point) for point in (points[::-1] if span > 0 else points)])
    tags, quiet, clear = place_tags([arrow.word for arrow in diagram.arrows], curves, tips, rects)
    placed = tuple(replace(box, rect=rect) for box, rect in zip(boxes, rects, strict=True))
    arrows = [
        PlacedArrow(arrow, tuple(curves[index]), tips[index], tags[index], index in quiet)
        for index, arrow in enumerate(diagram.arrows)
    ]
    return _framed(diagram.title, placed, arrows), clear


def _framed(title: str, boxes: Sequence[PlacedBox], arrows: Sequence[PlacedArrow]) -> Layout:
    """Move everything so that the drawing starts at the origin, with a margin around it."""
    extent = [box.rect for box in boxes] + [arrow.tag for arrow in arrows]
    extent += (Rect(x, y, 0, 0) for arrow in arrows for x, y in arrow.curve)
    left = min(r.x - r.width / 2 for r in extent) - _MARGIN
    top = min(r.y - r.height / 2 for r in extent) - _MARGIN

    def moved(rect: Rect) -> Rect:
        return replace(rect, x=rect.x - left, y=rect.y - top)

    def moved_arrow(arrow: PlacedArrow) -> PlacedArrow:
        tip, *curve = ((x - left, y - top) for x, y in (arrow.tip, *arrow.curve))
        return replace(arrow, curve=tuple(curve), tip=tip, tag=moved(arrow.tag))

    return Layout(
        title,
        round(max(r.x + r.width / 2 for r in extent) + _MARGIN - left),
        round(max(r.y + r.height / 2 for r in extent) + _MARGIN - top),
        tuple(replace(box, rect=moved(box.rect)) for box in boxes),
        tuple(map(moved_arrow, arrows)),
    )


def _dot_source(diagram: Diagram, boxes: list[PlacedBox], plan: _Plan, rows: dict[str, int]) -> str:
    import graphviz

    def inches(pixels: float) -> str:
        return f"{pixels / _POINTS_PER_INCH:.4f}"

    # Edges are written from the upper row down, so that the author's order reads left to right.
    dot = graphviz.Digraph(
        graph_attr={
            "rankdir": plan.direction,
            "ranksep": inches(plan.row_gap),
            "nodesep": inches(plan.box_gap),
            "nslimit": "20",
        },
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
    )
    names = {placed.box.key: f"n{index}" for index, placed in enumerate(boxes)}
    for placed in boxes:
        dot.node(names[placed.box.key], width=inches(placed.rect.width), height=inches(placed.rect.height))
    for index, arrow in enumerate(diagram.arrows):
        span = rows[arrow.start] - rows[arrow.end]
        upper, lower = (arrow.end, arrow.start) if span > 0 else (arrow.start, arrow.end)
        direction = "back" if span > 0 else "forward"
        dot.edge(names[upper], names[lower], id=f"e{index}", minlen=str(abs(span)), dir=direction)
    return str(dot.source)


def _point(text: str) -> Point:
    x, y = text.split(",")
    return float(x), -float(y)
