"""Loading, for ``impact``, only the pages that can rest on some code."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import cast

from sphinx_evidence.claims.impact import paths_meant
from sphinx_evidence.claims.project import Project
from sphinx_evidence.core.inputs import State
from sphinx_evidence.sources.offline import OfflineChecker
from sphinx_evidence.sphinxext.analysis import Analysis
from sphinx_evidence.sphinxext.build import Build
from sphinx_evidence.sphinxext.kept import Facts
from sphinx_evidence.sphinxext.ties import Ties


def project_reached(build: Build, targets: Sequence[str]) -> Project:
    """Its other pages have no entries, so only ``impact`` of these targets may be asked of it."""
    # A feature reads files that no page's facts list. Asking the last outcome first saves an analysis.
    last = build.last_outcome()
    if (last and last.has_features) or build.outcome.has_features:
        return build.project
    context, facts = build.context, build.outcome.facts
    code = OfflineChecker(context.config, context.today, context.inputs, cache=context.cache).code
    paths = {path for asked in targets for path in paths_meant(asked, code)}
    reading = (page for page in facts if _reads(facts[page], paths))
    return Analysis(context, Ties(facts).resting_on(reading)).project


def _reads(facts: Facts, paths: set[Path]) -> bool:
    """Whether the page's checks looked at one of these files, or into one of these folders."""
    files = (cast(State, state)[0] for question, state in facts.inputs.items() if isinstance(question, str))
    return any(Path(file).is_relative_to(path) for file in files for path in paths)
