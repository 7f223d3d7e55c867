"""Findings: what is wrong, where, and how to fix it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from sphinx_evidence.core.rules import RULES, Severity


@dataclass(frozen=True, order=True)
class Place:
    """A position in a file. Lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1


@dataclass(frozen=True, slots=True)
class ClaimDetails:
    """Of the claim that a finding is about and, if it is about one of its sources, of that."""

    id: str = ""
    statement: str = ""
    anchor: str = ""
    cause: str = ""
    """The fallen claim that puts it at risk."""
    address: str = ""
    file: str = ""
    line: int = 0
    old: str = ""
    """What the page has: an excerpt, a value, a pin, or the words that give the value."""
    new: str = ""
    code: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that a rule reports, at the place that must be edited."""

    rule: str
    message: str
    file: str
    line: int
    column: int
    severity: Severity
    fix: str
    path: str | None = None
    """For a map, the place as a JSON path, such as ``$.nodes[2].label``."""
    claim: ClaimDetails | None = field(default=None, compare=False, repr=False)


def finding(
    rule: str, place: Place, message: str, *, fix: str | None = None, path: str | None = None
) -> Finding:
    """Make a finding with the rule's default severity and, unless one is given, its general fix."""
    entry = RULES[rule]
    return Finding(
        rule, message, place.file, place.line, place.column, entry.severity, fix or entry.fix, path
    )


def settle(
    findings: Iterable[Finding], severities: Mapping[str, str], *, preview: bool = False
) -> list[Finding]:
    """Apply the configured severities, drop repeats and rules that are off, and sort by place."""
    kept = []
    for item in dict.fromkeys(findings):
        if RULES[item.rule].in_contract:
            severity = Severity.WARNING if preview else item.severity
        else:
            severity = Severity(severities.get(item.rule, item.severity))
        if severity is not Severity.OFF:
            kept.append(replace(item, severity=severity))
    return sorted(kept, key=lambda f: (f.file, f.line, f.column, f.rule, f.message))
