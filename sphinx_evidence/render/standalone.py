"""One map as one self-contained HTML page."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from markupsafe import Markup

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.links import Resolver
from sphinx_evidence.claims.map_nodes import add_nodes
from sphinx_evidence.claims.model import MapEntry
from sphinx_evidence.claims.project import assess
from sphinx_evidence.claims.subjects import ProjectMap, anchor
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.reporters import report
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.history.checkout import forget_checkouts
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.model import Validation
from sphinx_evidence.maps.validate import validate_map
from sphinx_evidence.render.blocks import Target
from sphinx_evidence.render.html import STATIC, HtmlWriter, templates
from sphinx_evidence.render.map_view import MapView


def render_map(document: MapDocument | Mapping[str, Any]) -> str:
    """One self-contained HTML page for a map. An invalid map raises ``ValueError``."""
    validation = validate_map(document)
    if not validation.valid:
        raise ValueError(f"the map is invalid:\n{report(validation.findings, 'text')}")
    folder = Path(document.origin.file).parent if isinstance(document, MapDocument) else Path.cwd()
    config = load_config(folder)[0]
    return standalone_page(checked_alone(validation, config), config)


def checked_alone(validation: Validation, config: Config) -> ProjectMap:
    """Return a valid map that is in no project, checked as a build would check it."""
    assert validation.document
    shown = ProjectMap(MapEntry("map", validation.document.origin, ()), "", "map", validation, False)
    index = Index(config, Checker(config, today()))
    add_nodes(shown, index.checker)
    assess(Resolver(index, ()), [shown], {}, today())
    return shown


def standalone_page(shown: ProjectMap, config: Config) -> str:
    """Return the page for a valid map. It links to nothing else of the site."""
    assert shown.map
    forget_checkouts()
    view = MapView(shown, config, "map", lambda node_id: anchor("node", node_id)).build()
    own = {subject.anchor: anchor("node", name) for name, subject in shown.nodes.items()}
    own |= {name: name for name in own.values()}

    def href(target: Target) -> str:
        return f"#{own[target.anchor]}" if target.anchor in own else ""

    def inline(*names: str) -> Markup:
        return Markup("".join((STATIC / name).read_text("utf-8") for name in names))

    return (
        templates()
        .get_template("standalone.html")
        .render(
            title=shown.map.title,
            body=Markup(HtmlWriter(href, level=1).write([view])),
            style=inline("evidence.css", "evidence-graph.css", "evidence-standalone.css"),
            script=inline("evidence-graph.js"),
        )
    )
