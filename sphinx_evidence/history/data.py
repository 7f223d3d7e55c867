"""A review for programs: JSON, GitHub annotations and SARIF."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.reporters import report, sarif
from sphinx_evidence.core.rules import Rule, Severity
from sphinx_evidence.history.base import Base
from sphinx_evidence.history.causes import Cause
from sphinx_evidence.history.prose import PLAIN, cause_lines, headline, quoted
from sphinx_evidence.history.review import Entry

VERSION = 1


def as_json(entries: Sequence[Entry], causes: Sequence[Cause], base: Base) -> str:
    changes = [
        {
            "kind": entry.change.kind,
            "leading": entry.leading,
            "subject": entry.subject.kind,
            "name": entry.subject.name or None,
            "part": entry.change.part or None,
            "before": entry.change.before or None,
            "after": entry.change.after or None,
            "now": entry.change.now or None,
            "message": headline(entry, PLAIN),
            "file": entry.subject.file,
            "line": entry.line,
            "in_base": entry.in_base,
            "statement": entry.subject.wording,
            "cause": causes.index(entry.cause) if entry.cause else None,
        }
        for entry in entries
    ]
    return json.dumps(
        {
            "version": VERSION,
            "base": {"ref": base.ref, "commit": base.commit},
            "changes": changes,
            "causes": list(map(_cause, causes)),
        }
    )


def _cause(cause: Cause) -> dict[str, object]:
    claims = [
        {
            "id": claim.name or None,
            "statement": claim.wording,
            "file": claim.file,
            "line": claim.line,
            "broken": reason or None,
        }
        for claim, reason in cause.claims.items()
    ]
    return {
        "file": cause.file,
        "line": cause.line or None,
        "name": cause.name or None,
        "before": cause.before or None,
        "after": cause.after or None,
        "leading": cause.breaks,
        "message": cause.reach,
        "claims": claims,
        "dependants": list(cause.dependants),
        "decisions": list(cause.decisions),
    }


def _message(entry: Entry) -> str:
    said = (f"{'Was' if sign == '-' else 'Now'}: {text}" for sign, text in quoted(entry.change))
    return "\n".join([headline(entry, PLAIN), *said])


def _findings(entries: Sequence[Entry], causes: Sequence[Cause], top: Path) -> list[Finding]:
    """A change to code is noted on its own line, which the pull request shows, and not on the pages."""
    found = []
    for cause in causes:
        first = next(iter(cause.claims))
        file, line = (cause.file, cause.line) if cause.line else (first.file, first.line)
        message = "\n".join([cause.reach, *cause_lines(cause, PLAIN)])
        found.append(
            Finding("evidence-changed", message, str(top / file), line, 1, _severity(cause.breaks), "")
        )
    for entry in (entry for entry in entries if entry.cause is None):
        file, severity = str(top / entry.subject.file), _severity(entry.leading)
        found.append(Finding(entry.change.kind, _message(entry), file, entry.line, 1, severity, ""))
    return found


def _severity(is_leading: bool) -> Severity:
    return Severity.WARNING if is_leading else Severity.INFO


def as_github(entries: Sequence[Entry], causes: Sequence[Cause], top: Path) -> str:
    return report(_findings(entries, causes, top), "github")


def as_sarif(entries: Sequence[Entry], causes: Sequence[Cause], top: Path) -> str:
    """Each kind of change is described as a rule of its own."""
    found = _findings(entries, causes, top)
    advice = "Check that the change is meant. `sphinx-evidence diff` shows it with the others."
    rules = {f.rule: Rule(f.rule, f.severity, f"A change to the evidence: {f.rule}.", advice) for f in found}
    return sarif(found, rules, "sphinx-evidence diff")
