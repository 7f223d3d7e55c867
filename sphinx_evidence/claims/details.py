"""What a finding about a claim tells a program, and the order in which a person should read findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.core.findings import ClaimDetails, Finding
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.sources.address import without_credentials
from sphinx_evidence.sources.nearest import source_text


def with_details(item: Finding, subject: Subject, files: ProjectFiles) -> Finding:
    """A finding at the place of a source is about that source."""
    details = item.claim or ClaimDetails()
    details = replace(details, id=subject.name, statement=subject.wording, anchor=subject.anchor)
    for source in subject.sources:
        places = (source.written.place, source.written.locator_place)
        if any(at and (at.file, at.line, at.column) == (item.file, item.line, item.column) for at in places):
            details = _of_source(details, subject, source, files)
    return replace(item, claim=details)


def _of_source(
    details: ClaimDetails, subject: Subject, source: CheckedSource, files: ProjectFiles
) -> ClaimDetails:
    evidence, verdict, seen = source.evidence, source.verdict, source.verdict.seen
    old, new = evidence.expected, evidence.excerpt if verdict.found else source_text(verdict.diff)
    if seen and not evidence.excerpt:
        old = old or (subject.claim.checked_words if subject.claim and seen.value else "")
        new = seen.pin or seen.value
    return replace(
        details,
        address=without_credentials(evidence.address),
        file=str(files.root / seen.file if seen and seen.file else evidence.file(files) or ""),
        line=verdict.lines[0] if verdict.lines else seen.first if seen else 0,
        old=old,
        new=new,
        code=(seen.snippet or seen.assignment) if seen else "",
    )


def causes_first(findings: Sequence[Finding]) -> list[Finding]:
    """Each claim that is at risk follows the last finding about its cause."""
    last = {item.claim.id: at for at, item in enumerate(findings) if item.claim and _is_cause(item)}
    under: dict[int, list[Finding]] = defaultdict(list)
    for at, item in enumerate(findings):
        under[last.get(item.claim.cause, at) if item.claim and item.claim.cause else at].append(item)
    return [
        item for at in sorted(under) for item in sorted(under[at], key=lambda item: item is not findings[at])
    ]


def _is_cause(item: Finding) -> bool:
    return bool(item.claim and item.claim.id and not item.claim.cause) and (
        item.severity != "info" or item.rule == "disputed"
    )
