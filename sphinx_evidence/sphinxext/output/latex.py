"""Views in LaTeX: graphs as vector figures, and evidence in small type."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from docutils import nodes
from sphinx.util import texescape

from sphinx_evidence.graph.tikz import draw_tikz, legible_on_paper
from sphinx_evidence.render.blocks import Figure
from sphinx_evidence.render.figure import layout_of, legend, undrawn
from sphinx_evidence.render.words import PALETTE
from sphinx_evidence.sphinxext.output.plain import PlainOutput


class LatexOutput(PlainOutput):
    def aside(self, content: Sequence[nodes.Node]) -> nodes.Node:
        small = nodes.raw("", r"\footnotesize\setlength{\parskip}{2pt}", format="latex")
        return super().aside([small, *content])

    def figure(self, figure: Figure) -> list[nodes.Node]:
        layout = layout_of(figure.diagram)
        if layout is None or not legible_on_paper(layout):
            return self.blocks(undrawn(figure))
        escape = partial(texescape.escape, latex_engine=self.builder.config.latex_engine)
        return [
            nodes.raw("", draw_tikz(layout, PALETTE, escape), format="latex"),
            *self.blocks(legend(figure.diagram)),
        ]
