"""What a finding about a claim tells a program, and the order in which a person should read findings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.core.findings import ClaimDetails, Finding
from sphinx_evidence.sources.address import without_credentials
from sphinx_evidence.sources.local import file_of
from sphinx_evidence.sources.nearest import source_text


def with_details(item: Finding, subject: Subject, root: Path) -> Finding:
    """A finding at the place of a source is about that source."""
    details = item.claim or ClaimDetails()
    details = replace(details, id=subject.name, statement=subject.wording, anchor=subject.anchor)
    for source in subject.quotes:
        places = (source.quote.place, source.quote.locator_place)
        if any(at and (at.file, at.line, at.column) == (item.file, item.line, item.column) for at in places):
            details = _of_source(details, subject, source, root)
    return replace(item, claim=details)


def _of_source(details: ClaimDetails, subject: Subject, source: CheckedQuote, root: Path) -> ClaimDetails:
    quote, check, fact = source.quote, source.check, source.check.code
    file = root / fact.file if fact and fact.file else file_of(quote, root)
    line = check.lines[0] if check.lines else fact.first if fact else 0
    named = parse_address(quote.address)
    old, new = quote.excerpt, quote.excerpt if check.found else source_text(check.diff)
    if fact and not source.quoted_words:
        written = named and (named.pin or named.value)
        old = written or (subject.claim.checked_words if subject.claim and fact.value else "")
        new = fact.pin or (fact.shown if fact.value else "")
    return replace(
        details,
        address=without_credentials(quote.address),
        file=str(file or ""),
        line=line,
        old=old,
        new=new,
        code=(fact.snippet or fact.assignment) if fact else "",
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
