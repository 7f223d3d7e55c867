"""The parts of a graph that ``templates/figure.html`` puts together."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from sphinx_evidence.graph.column import WIDTH, lay_out_column
from sphinx_evidence.graph.model import Layout
from sphinx_evidence.graph.svg import draw_svg
from sphinx_evidence.render.blocks import Block, Figure, Target
from sphinx_evidence.render.figure import layout_of, legend, undrawn


@dataclass(frozen=True)
class FigureWriter:
    href: Callable[[Target], str]
    blocks: Callable[[Sequence[Block]], Markup]

    def drawing(self, figure: Figure) -> Markup | None:
        return self._svg(figure, layout_of(figure.diagram))

    def narrow_drawing(self, figure: Figure) -> Markup | None:
        wide = layout_of(figure.diagram)
        return self._svg(figure, lay_out_column(figure.diagram)) if wide and wide.width > WIDTH else None

    def _svg(self, figure: Figure, layout: Layout | None) -> Markup | None:
        if layout is None:
            return None
        boxes = tuple(
            replace(placed, box=replace(placed.box, href=self.href(target))) if target else placed
            for placed, target in zip(layout.boxes, figure.targets, strict=True)
        )
        return Markup(draw_svg(replace(layout, boxes=boxes)))

    def legend(self, figure: Figure) -> Markup:
        return self.blocks(legend(figure.diagram))

    def undrawn(self, figure: Figure) -> Markup:
        return self.blocks(undrawn(figure))

    @staticmethod
    def relations(figure: Figure) -> dict[str, str]:
        """The word for each tone of arrow in a figure. No two relations in one figure share a tone."""
        return {arrow.tone: arrow.word for arrow in figure.diagram.arrows}
