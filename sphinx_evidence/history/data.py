"""A review for programs: JSON, GitHub annotations and SARIF."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.reporters import report, sarif
from sphinx_evidence.core.rules import Rule, Severity
from sphinx_evidence.history.base import Base
from sphinx_evidence.history.prose import PLAIN, headline, quoted
from sphinx_evidence.history.review import Entry

VERSION = 1


def as_json(entries: Sequence[Entry], base: Base) -> str:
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
        }
        for entry in entries
    ]
    return json.dumps(
        {"version": VERSION, "base": {"ref": base.ref, "commit": base.commit}, "changes": changes}
    )


def _message(entry: Entry) -> str:
    said = (f"{'Was' if sign == '-' else 'Now'}: {text}" for sign, text in quoted(entry.change))
    return "\n".join([headline(entry, PLAIN), *said])


def _findings(entries: Sequence[Entry], top: Path) -> list[Finding]:
    return [
        Finding(e.change.kind, _message(e), str(top / e.subject.file), e.line, 1, _severity(e), "")
        for e in entries
    ]


def _severity(entry: Entry) -> Severity:
    return Severity.WARNING if entry.leading else Severity.INFO


def as_github(entries: Sequence[Entry], top: Path) -> str:
    return report(_findings(entries, top), "github")


def as_sarif(entries: Sequence[Entry], top: Path) -> str:
    """Each kind of change is described as a rule of its own."""
    advice = "Check that the change is meant. `sphinx-evidence diff` shows it with the others."
    rules = {
        e.change.kind: Rule(
            e.change.kind, _severity(e), f"A change to the evidence: {e.change.kind}.", advice
        )
        for e in entries
    }
    return sarif(_findings(entries, top), rules, "sphinx-evidence diff")
