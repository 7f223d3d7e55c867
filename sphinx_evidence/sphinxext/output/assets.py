"""The stylesheets and scripts, for just the pages that need them."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder

from sphinx_evidence.sphinxext.domain import EvidenceDomain

_STATIC = Path(__file__).parents[2] / "static"
_BASE = ("evidence.css", "evidence.js")
_GRAPH = ("evidence-graph.css", "evidence-graph.js")
_SEARCH = "evidence-search.js"


def writes_web_pages(builder: Builder) -> bool:
    return builder.format == "html" and not builder.name.startswith("epub")


def copy_assets(app: Sphinx) -> None:
    """Before any page is written, because each page names an asset with its checksum."""
    if not writes_web_pages(app.builder):
        return
    folder = Path(app.outdir) / "_static"
    folder.mkdir(parents=True, exist_ok=True)
    for name in (*_BASE, *_GRAPH, _SEARCH):
        shutil.copyfile(_STATIC / name, folder / name)


def link_assets(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    build = EvidenceDomain.of(app.env).build
    if page == "search" and build and build.digests:
        app.add_js_file(_SEARCH)
    if not (doctree and build and build.digests):
        return
    ours = [node.astext() for node in doctree.findall(nodes.raw) if node.get("evidence")]
    has_graph = any('<div class="evidence-figure">' in html for html in ours)
    for name in (*(_BASE if ours else ()), *(_GRAPH if has_graph else ())):
        if name.endswith(".css"):
            app.add_css_file(name)
        else:
            app.add_js_file(name, loading_method="defer")
