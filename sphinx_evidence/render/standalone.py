"""One map as one self-contained HTML page."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from markupsafe import Markup

from sphinx_evidence.claims.collect import check_map
from sphinx_evidence.claims.subjects import anchor
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.reporters import report
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.model import Validation
from sphinx_evidence.maps.validate import validate_map
from sphinx_evidence.render.html import STATIC, HtmlWriter, templates
from sphinx_evidence.render.links import forget_remote
from sphinx_evidence.render.map_view import MapView


def render_map(document: MapDocument | Mapping[str, Any]) -> str:
    """One self-contained HTML page for a map. An invalid map raises ``ValueError``."""
    validation = validate_map(document)
    if not validation.valid:
        raise ValueError(f"the map is invalid:\n{report(validation.findings, 'text')}")
    folder = Path(document.origin.file).parent if isinstance(document, MapDocument) else Path.cwd()
    return standalone_page(validation, load_config(folder)[0])


def standalone_page(validation: Validation, config: Config) -> str:
    """The page for a valid map, with its quotes checked as a build would check them."""
    assert validation.map
    forget_remote()
    checked = check_map(validation.map, Checker(config, today()))
    view = MapView(validation, checked, config, "map", lambda node_id: anchor("node", node_id)).build()

    def inline(*names: str) -> Markup:
        return Markup("".join((STATIC / name).read_text("utf-8") for name in names))

    return (
        templates()
        .get_template("standalone.html")
        .render(
            title=validation.map.title,
            body=Markup(HtmlWriter(lambda target: f"#{target.anchor}", level=1).write([view])),
            style=inline("evidence.css", "evidence-graph.css", "evidence-standalone.css"),
            script=inline("evidence-graph.js"),
        )
    )
