"""Graphs in EPUB, as image files: a book's pages may hold inline SVG only if its manifest says so."""

from __future__ import annotations

import hashlib
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.util.osutil import relative_uri

from sphinx_evidence.core.files import write_atomic
from sphinx_evidence.graph.svg import draw_svg
from sphinx_evidence.render.blocks import Figure
from sphinx_evidence.render.figure import layout_of, legend
from sphinx_evidence.render.words import PALETTE
from sphinx_evidence.sphinxext.output.plain import PlainOutput

_STYLE = (
    "svg{background:#fff;font-family:Arial,Helvetica,sans-serif}"
    ".evidence-edge,.evidence-shape{stroke:currentColor}"
    ".evidence-head-filled,.evidence-edge-word text,.evidence-node-caption{fill:currentColor}"
    ".evidence-shape,.evidence-head-hollow,.evidence-edge-word rect{fill:#fff}"
) + "".join(f"[data-tone={tone}]{{color:#{colour}}}" for tone, colour in PALETTE.items())


class EpubOutput(PlainOutput):
    def figure(self, figure: Figure) -> list[nodes.Node]:
        layout = layout_of(figure.diagram)
        if layout is None:
            return super().figure(figure)
        image = draw_svg(layout).replace("</svg>", f"<style>{_STYLE}</style></svg>").encode()
        name = f"_images/evidence-{hashlib.sha256(image).hexdigest()[:16]}.svg"
        write_atomic(Path(self.builder.outdir) / name, image)
        address = relative_uri(self.builder.get_target_uri(self.page), name)
        html = f'<p><img src="{address}" alt="{escape(layout.title)}" style="max-width:100%"/></p>'
        return [nodes.raw("", html, format="html"), *self.blocks([*legend(figure.diagram), *figure.stand_in])]
