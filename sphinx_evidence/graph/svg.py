"""A layout as inline SVG. It has no ids, which would be page-global, and no colours, which are the CSS's."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from html import escape

from sphinx_evidence.graph.model import CAPTION_SIZE, LABEL_SIZE, Layout, PlacedArrow, PlacedBox, Point
from sphinx_evidence.graph.shapes import DASHES, box_outline, head_outline, line_width

SMALLEST_SCALE = 11 / CAPTION_SIZE
"""A drawing shrinks to fit until its smallest text is 11 pixels. After that its frame scrolls."""
_HIDDEN = ' display="none"'


def draw_svg(layout: Layout) -> str:
    number = {placed.box.key: index for index, placed in enumerate(layout.boxes)}
    # Where arrows share a rail, the one that shows a risk lies on top.
    layout = replace(layout, arrows=tuple(sorted(layout.arrows, key=lambda placed: bool(placed.arrow.alarm))))
    links = [
        f'data-start="{number[a.arrow.start]}" data-end="{number[a.arrow.end]}" '
        f'data-tone="{escape(a.arrow.colour)}" data-kind="{escape(a.arrow.tone)}"'
        for a in layout.arrows
    ]
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="evidence-svg" role="group" '
            f'aria-label="{escape(layout.title)}" viewBox="0 0 {layout.width} {layout.height}" '
            f'width="{layout.width}" height="{layout.height}" text-anchor="middle" '
            f'style="--evidence-least-width:{layout.width * SMALLEST_SCALE + 1:.0f}px">',
            '<g aria-hidden="true">',
            *(
                f'<g class="evidence-edge" {link}>{_arrow(placed)}</g>'
                for link, placed in zip(links, layout.arrows, strict=True)
            ),
            *(
                f'<g class="evidence-edge-word" {link}{_HIDDEN if placed.quiet else ""}>{_word(placed)}</g>'
                for link, placed in zip(links, layout.arrows, strict=True)
            ),
            "</g>",
            *(_box(placed, index) for index, placed in enumerate(layout.boxes)),
            "</svg>",
        ]
    )


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _arrow(placed: PlacedArrow) -> str:
    head, filled = head_outline(placed)
    dashes = " ".join(map(str, DASHES[placed.arrow.line])) or "none"
    curve = placed.curve[::-1]  # dashes start at the head, so that arrows on one rail keep in step
    return (
        f'<path d="M{_points(curve[:1])}C{_points(curve[1:])}" fill="none" '
        f'stroke-width="{line_width(placed.arrow.line)}" stroke-dasharray="{dashes}"/>'
        f'<polygon class="evidence-head-{"filled" if filled else "hollow"}" points="{_points(head)}"/>'
    )


def _word(placed: PlacedArrow) -> str:
    tag = placed.tag
    return (
        f'<rect x="{tag.x - tag.width / 2:.1f}" y="{tag.y - tag.height / 2:.1f}" '
        f'width="{tag.width:.1f}" height="{tag.height}" rx="8"/>'
        f'<text x="{tag.x:.1f}" y="{tag.y + 4:.1f}" font-size="{CAPTION_SIZE}">'
        f"{escape(placed.arrow.word)}</text>"
    )


def _box(placed: PlacedBox, index: int) -> str:
    box, rect, outline = placed.box, placed.rect, box_outline(placed)
    if outline.radius:
        x, y = outline.points[0]
        shape = f'rect x="{x:.1f}" y="{y:.1f}" width="{rect.width}" height="{rect.height}"'
        shape += f' rx="{outline.radius}"'
    else:
        shape = f'polygon points="{_points(outline.points)}"'
    caption_y, *rows = placed.baselines
    weight = ' font-weight="bold"' if box.strong else ""
    name = escape(f"{box.caption}: {box.label}")
    tag, link = ("a", f'href="{escape(box.href)}"') if box.href else ("g", 'role="img"')
    return "".join(
        [
            f'<{tag} class="evidence-node" {link} data-node="{index}" data-tone="{escape(box.tone)}" '
            f'aria-label="{name}"><{shape} class="evidence-shape" data-line="{box.line}"/>',
            f'<text class="evidence-node-caption" x="{rect.x:.1f}" y="{caption_y:.1f}" '
            f'font-size="{CAPTION_SIZE}">{escape(box.caption)} </text>',
            *(
                f'<text x="{rect.x:.1f}" y="{y:.1f}" font-size="{LABEL_SIZE}"{weight}>{escape(line)} </text>'
                for line, y in zip(placed.lines, rows, strict=True)
            ),
            f"</{tag}>",
        ]
    )
