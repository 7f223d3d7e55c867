"""A knowledge base with no site around it, as a project for ``verify``."""

from __future__ import annotations

from pathlib import Path

from sphinx_evidence.claims.project import Project, analyse
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.features.knowledge.settings import is_base, settings_for


def read_base_alone(path: Path) -> Project | None:
    """The lock may hold a site's quotes too, so the project is never complete, and nothing is pruned."""
    if not is_base(path):
        return None
    from sphinx_evidence.features.knowledge.graph import read_base
    from sphinx_evidence.features.knowledge.journal import locked
    from sphinx_evidence.features.knowledge.quotes import sources_of

    root = path.resolve()
    project = analyse({}, settings_for(root).config, today(), holds=bool, is_external=bool)
    with locked(root):
        base = read_base(root)[0]
    for component in base.files.values():
        quotes = [source.evidence for source in sources_of(component, root) if source.written.excerpt]
        project.evidence += quotes
        if component.status != "deprecated":
            project.live_evidence += quotes
        if component.broken:
            for problem in component.problems:
                place = Place(str(root / component.file), problem.line)
                project.findings.append(finding(problem.rule, place, problem.message, fix=problem.fix))
    project.complete = False
    return project
