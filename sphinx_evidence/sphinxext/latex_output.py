"""Graphs in LaTeX, as vector figures."""

from __future__ import annotations

from functools import partial

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import texescape

from sphinx_evidence.claims.model import first_graph
from sphinx_evidence.claims.project import Project
from sphinx_evidence.graph.tikz import draw_tikz, legible_on_paper
from sphinx_evidence.render.blocks import Figure
from sphinx_evidence.render.figure import layout_of, legend, undrawn
from sphinx_evidence.render.words import PALETTE
from sphinx_evidence.sphinxext.plain_output import PlainOutput


class LatexOutput(PlainOutput):
    def figure(self, figure: Figure) -> list[nodes.Node]:
        layout = layout_of(figure.diagram)
        if layout is None or not legible_on_paper(layout):
            return self.blocks(undrawn(figure))
        escape = partial(texescape.escape, latex_engine=self.builder.config.latex_engine)
        return [
            nodes.raw("", draw_tikz(layout, PALETTE, escape), format="latex"),
            *self.blocks(legend(figure.diagram)),
        ]


def require_packages(app: Sphinx, project: Project) -> None:
    """Only a project with graphs needs TikZ."""
    if app.builder.format == "latex" and first_graph(project.pages):
        app.add_latex_package("tikz")
