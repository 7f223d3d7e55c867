"""The live sources of a project, and the claims and decisions that rest on a claim."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, Subject


def dependants(subjects: Iterable[Subject]) -> list[Subject]:
    """The live claims that rest on any of these, however far away, the nearest first."""
    reached = list(subjects)
    start, seen = len(reached), set(reached)
    for subject in reached:
        for other in (*subject.incoming.get("depends-on", ()), *subject.incoming.get("evidence", ())):
            if other not in seen and other.live:
                seen.add(other)
                reached.append(other)
    return reached[start:]


def decisions_of(subjects: Iterable[Subject], project: Project) -> list[str]:
    """The pages of the live decision records that hold or cite any of these."""
    wanted = set(subjects)
    held = {subject.page for subject in wanted}
    return [
        page
        for page, decision in project.decisions.items()
        if not decision.retired and (page in held or not wanted.isdisjoint(project.cited_on(page)))
    ]


def short_title(page: str, project: Project) -> str:
    """Such as "ADR 4"."""
    number = re.match(r"\D{0,10}0*(\d+)\b", page.rpartition("/")[2])
    return f"ADR {number[1]}" if number else f"“{project.pages[page].title}”"


def live_sources(project: Project) -> Iterator[tuple[Subject, CheckedSource]]:
    """Each one with the claim, map node or component that it is written for."""
    index = project.index
    nodes = (node for shown in index.maps.values() for node in shown.nodes.values())
    for subject in (*index.claims, *nodes, *index.components):
        own = subject.sources[: len(subject.claim.sources)] if subject.claim else subject.sources
        yield from ((subject, source) for source in own if subject.live)
