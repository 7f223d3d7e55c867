"""The workflow behind ``--fix``: the corrections to local sources that cannot hide a change.

None touches a statement, or takes a new value or excerpt from the code. Each kind of evidence makes its own.
"""

from __future__ import annotations

from sphinx_evidence.claims.evidence import live_sources
from sphinx_evidence.claims.project import Project
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.evidence.model import Unsure
from sphinx_evidence.history.past import history_of
from sphinx_evidence.sources.model import Status
from sphinx_evidence.sources.relocate import Relocation, relocate


def plan_repairs(project: Project, *, naming: bool) -> Relocation:
    """Nothing is written. With ``naming``, line locators and weak quotes also become named addresses."""
    repairs = Relocation()
    with history_of(project) as history:
        for subject, source in live_sources(project):
            if source.written in repairs.refused or not source.verdict.local:
                continue
            # A map file must keep its locator, so only claims and outlines get names.
            case = history.case(
                subject,
                source,
                source.verdict,
                may_name=naming and bool(subject.claim or source.statement.marked),
            )
            try:
                if (right := source.evidence.repair(case)) != source.written:
                    repairs.fixed[source.written] = right
            except (Unsure, Unknown) as reason:
                repairs.refused[source.written] = str(reason)
                repairs.fixed.pop(source.written, None)  # one substitution may stand in several sentences
    return repairs


def fix_project(project: Project, *, write: bool) -> Relocation:
    """The workflow behind ``check --fix``."""
    plan = plan_repairs(project, naming=True)
    done = relocate(plan.fixed, write=write)
    # A source that still holds needs no word of why it could not be given a name.
    holding = {
        source.written
        for _subject, source in live_sources(project)
        if source.verdict.status is Status.MATCHED
    }
    refused = {written: why for written, why in done.refused.items() if written not in holding}
    return Relocation(done.fixed, refused | plan.refused)
