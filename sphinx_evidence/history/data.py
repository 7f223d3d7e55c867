"""A review for programs: JSON, GitHub annotations and SARIF."""

from __future__ import annotations

import json
from collections.abc import Sequence
from urllib.parse import quote

from sphinx_evidence import __version__
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.reporters import report
from sphinx_evidence.core.rules import Severity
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


def as_github(entries: Sequence[Entry]) -> str:
    def annotation(entry: Entry) -> Finding:
        severity = Severity.WARNING if entry.leading else Severity.INFO
        return Finding(entry.change.kind, _message(entry), entry.subject.file, entry.line, 1, severity, "")

    return report(map(annotation, entries), "github")


def as_sarif(entries: Sequence[Entry]) -> str:
    """Kinds of change are not rules of the catalogue, so the findings' own writer cannot describe them."""

    def result(entry: Entry) -> dict[str, object]:
        file = {"uri": quote(entry.subject.file, errors="surrogateescape")}
        return {
            "ruleId": entry.change.kind,
            "level": "warning" if entry.leading else "note",
            "message": {"text": _message(entry)},
            "locations": [
                {"physicalLocation": {"artifactLocation": file, "region": {"startLine": entry.line}}}
            ],
        }

    rules = [{"id": kind} for kind in sorted({entry.change.kind for entry in entries})]
    driver = {"name": "sphinx-evidence diff", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "results": list(map(result, entries))}
    return json.dumps(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]},
        indent=2,
    )
