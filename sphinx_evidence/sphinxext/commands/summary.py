"""What ``check`` reports, taken from a whole project or from what a rebuild has kept of each page."""

from __future__ import annotations

import pickle
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Finding, settle
from sphinx_evidence.sphinxext.rebuild.kept import Muted, Outcome

if TYPE_CHECKING:
    from sphinx_evidence.claims.project import Project


class Summary(NamedTuple):
    findings: list[Finding]
    claims: int
    maps: int
    muted: list[Muted]


def summary_of_project(project: Project) -> Summary:
    index = project.index
    return Summary(project.findings, len(index.claims), len(index.maps), muted_records(project))


def summary_of_build(outcome: Outcome, config: Config) -> Summary:
    # In the order of a whole analysis, since the first of two equal findings is the one that is kept.
    pickled = [*(outcome.pages[page].findings for page in sorted(outcome.pages)), outcome.findings]
    findings = chain.from_iterable(map(pickle.loads, pickled))
    return Summary(
        settle(findings, config.severity, preview=config.preview),
        sum(shown.counts.get("claims", 0) for shown in outcome.shown.values()),
        sum(shown.counts.get("maps", 0) for shown in outcome.shown.values()),
        outcome.muted,
    )


def muted_records(project: Project) -> list[Muted]:
    return [
        Muted(page, project.pages[page].file, decision.retired_as)
        for page, decision in project.decisions.items()
        if decision.retired
    ]
