"""Whether a graph is drawn at all, and what is said when it is not."""

from __future__ import annotations

from functools import lru_cache

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.i18n import _
from sphinx_evidence.graph import engine
from sphinx_evidence.graph.layout import lay_out
from sphinx_evidence.graph.model import Diagram, Layout
from sphinx_evidence.render.blocks import Block, Figure, Para, para


def drawable(nodes: int, edges: int, config: Config) -> bool:
    return nodes <= config.max_graph_nodes and edges <= 3 * config.max_graph_nodes and engine.available()


def not_drawn(nodes: int, edges: int) -> Para:
    if not engine.available():
        return para(
            _("The graph was not drawn: Graphviz is not installed. The outline says the same."), role="note"
        )
    note = _(
        "With {nodes} nodes and {edges} links, this graph is too large to draw. The outline says the same.",
        nodes=nodes,
        edges=edges,
    )
    return para(note, role="note")


def undrawn(figure: Figure) -> list[Block]:
    return [not_drawn(len(figure.diagram.boxes), len(figure.diagram.arrows)), *figure.stand_in]


def legend(diagram: Diagram) -> list[Para]:
    layout = layout_of(diagram)
    if not (layout and layout.unspoken):
        return []
    return [para(_("An arrow with no word means “{word}”.", word=layout.unspoken), role="legend")]


@lru_cache(maxsize=32)
def layout_of(diagram: Diagram) -> Layout | None:
    return lay_out(diagram)
