"""Adding one component to a base."""

from __future__ import annotations

from typing import NamedTuple

from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.features.knowledge.apply import auto_connect
from sphinx_evidence.features.knowledge.change import Change
from sphinx_evidence.features.knowledge.health import SOURCE_RULES
from sphinx_evidence.features.knowledge.index import SearchIndex
from sphinx_evidence.features.knowledge.match import Verdict, verdicts
from sphinx_evidence.features.knowledge.model import Component


class Added(NamedTuple):
    component: Component
    verdict: Verdict
    findings: list[Finding]


class Refused(NamedTuple):
    finding: Finding
    duplicate_of: str = ""


def add(
    change: Change, index: SearchIndex, draft: Component, summary: str, details: str, *, force: bool
) -> Added | Refused:
    """The draft's code is only its type's. The caller finishes the change."""
    root, kind = change.base.root, draft.type
    verdict, level = verdicts([index], draft)[0], change.metadata.level(kind.code)
    if verdict.other and verdict.word == "same" and not force:
        message = f"`{verdict.other.code}` is the same: {verdict.reason}"
        return Refused(
            finding("kb-duplicate", Place(str(root / verdict.other.file)), message), verdict.other.code
        )
    if level == "strict" and not draft.sources:
        message = f"a {kind.name} cannot be created without a source"
        place = Place(str(root / "components" / kind.folder / "INDEX.md"))
        return Refused(finding(SOURCE_RULES[level], place, message, fix="Give --source."))
    component = change.create(draft._replace(code=change.new_code(kind.code)), summary, details)
    if change.settings.substrate.auto_connect:
        auto_connect(change, index, component)
    if draft.sources:
        return Added(component, verdict, [])
    unsourced = finding(
        SOURCE_RULES[level], Place(str(root / component.file)), f"`{component.code}` has no source"
    )
    return Added(component, verdict, [unsourced])
