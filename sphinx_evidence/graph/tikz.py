"""A layout as a TikZ picture: a vector figure whose words are set by the document's own engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from sphinx_evidence.graph.model import CAPTION_SIZE, LABEL_SIZE, Layout, Line, Point
from sphinx_evidence.graph.shapes import DASHES, box_outline, head_outline, line_width

_PAGE = (460, 560)
"""Points that a figure may fill on A4 or letter paper."""


def legible_on_paper(layout: Layout) -> bool:
    return _scale(layout) * CAPTION_SIZE >= 4.5


def _scale(layout: Layout) -> float:
    return min(0.7, _PAGE[0] / layout.width, _PAGE[1] / layout.height)


def draw_tikz(layout: Layout, colours: Mapping[str, str], escape: Callable[[str], str]) -> str:
    """``colours`` gives each tone as RRGGBB; ``escape`` makes text safe for LaTeX."""
    body = "\n".join(_commands(layout, colours, escape))
    return (
        "\n\\begin{center}\\leavevmode\\setbox0=\\hbox{%\n"
        f"\\begin{{tikzpicture}}[x=1pt,y=-1pt,inner sep=0pt]\n{body}\n\\end{{tikzpicture}}}}%\n"
        "\\ifdim\\wd0>\\linewidth\\resizebox{\\linewidth}{!}{\\box0}\\else\\box0\\fi\n\\end{center}\n"
    )


def _commands(layout: Layout, colours: Mapping[str, str], escape: Callable[[str], str]) -> Iterator[str]:
    scale = _scale(layout)

    def at(point: Point) -> str:
        return f"({point[0] * scale:.2f},{point[1] * scale:.2f})"

    def closed(points: Iterable[Point]) -> str:
        return " -- ".join(map(at, points)) + " -- cycle"

    def text(words: str, point: Point, size: float, style: str) -> str:
        font = f"\\sffamily\\fontsize{{{size * scale:.1f}}}{{{size * scale:.1f}}}\\selectfont"
        return f"\\node[anchor=base] at {at(point)} {{{font}{style} {escape(words)}}};"

    def stroke(colour: str, line: Line) -> str:
        style = f"draw={colour},line width={line_width(line) * scale:.2f}pt"
        steps = [f"{'off' if i % 2 else 'on'} {step * scale:.2f}pt" for i, step in enumerate(DASHES[line])]
        return f"{style},dash pattern={' '.join(steps)}" if steps else style

    tones = {placed.box.tone for placed in layout.boxes} | {placed.arrow.colour for placed in layout.arrows}
    for tone in sorted(tones):
        yield f"\\definecolor{{ev{tone}}}{{HTML}}{{{colours[tone]}}}"
    for placed in layout.arrows:
        colour, curve = f"ev{placed.arrow.colour}", placed.curve
        pieces = (
            f" .. controls {at(curve[i])} and {at(curve[i + 1])} .. {at(curve[i + 2])}"
            for i in range(1, len(curve), 3)
        )
        yield f"\\path[{stroke(colour, placed.arrow.line)}] {at(curve[0])}{''.join(pieces)};"
        head, filled = head_outline(placed)
        yield f"\\path[draw={colour},fill={colour if filled else 'white'}] {closed(head)};"
    for placed in (placed for placed in layout.arrows if not placed.quiet):
        tag = placed.tag
        corners = (at((tag.x + side * tag.width / 2, tag.y + side * tag.height / 2)) for side in (-1, 1))
        yield f"\\path[fill=white] {' rectangle '.join(corners)};"
        yield text(placed.arrow.word, (tag.x, tag.y + 4), CAPTION_SIZE, f"\\color{{ev{placed.arrow.colour}}}")
    for item in layout.boxes:
        outline, colour = box_outline(item), f"ev{item.box.tone}"
        style = f"fill={colour}!7,rounded corners={outline.radius * scale:.2f}pt"
        yield f"\\path[{style},{stroke(colour, item.box.line)}] {closed(outline.points)};"
        caption_y, *rows = item.baselines
        yield text(item.box.caption, (item.rect.x, caption_y), CAPTION_SIZE, f"\\color{{{colour}}}")
        for line, y in zip(item.lines, rows, strict=True):
            yield text(line, (item.rect.x, y), LABEL_SIZE, "\\bfseries" if item.box.strong else "")
