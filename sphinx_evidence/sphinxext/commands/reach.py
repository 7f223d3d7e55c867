"""Loading, for ``impact``, only the pages that can rest on some code."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from sphinx_evidence.claims.impact import paths_meant
from sphinx_evidence.claims.project import Project
from sphinx_evidence.core.snapshot import files_among
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.sphinxext.analysis import Analysis
from sphinx_evidence.sphinxext.rebuild.build import Build
from sphinx_evidence.sphinxext.rebuild.kept import PageState
from sphinx_evidence.sphinxext.rebuild.page_graph import PageGraph


def project_reached(build: Build, targets: Sequence[str]) -> Project:
    """Its other pages have no entries, so only ``impact`` of these targets may be asked of it."""
    # A feature reads files that no page's state list. Asking the last outcome first saves an analysis.
    last = build.last_outcome()
    if (last and last.has_features) or build.outcome.has_features:
        return build.project
    context, state = build.context, build.outcome.pages
    code = ProjectFiles(context.config, context.tree, context.today).code
    paths = {path for asked in targets for path in paths_meant(asked, code)}
    reading = (page for page in state if _reads(state[page], paths))
    return Analysis(context, PageGraph(state).resting_on(reading)).project


def _reads(state: PageState, paths: set[Path]) -> bool:
    """Whether the page's checks looked at one of these files, or into one of these folders."""
    files = files_among(state.dependencies)
    return any(Path(file).is_relative_to(path) for file in files for path in paths)
