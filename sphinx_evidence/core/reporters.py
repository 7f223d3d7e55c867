"""Findings as text for people, and as JSON, GitHub annotations or SARIF for programs."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sphinx_evidence import __version__
from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import ClaimDetails, Finding
from sphinx_evidence.core.rules import RULES, Rule, Severity

# What could break a line, drive a terminal, reorder the display or fail to encode.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}
_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_GITHUB_SHOWS = 10
_GITHUB_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_DATA | str.maketrans({":": "%3A", ",": "%2C"})


def report(findings: Iterable[Finding], format: str) -> str:
    """The findings in one of ``FORMATS``, with no final newline."""
    return _REPORTERS[format]([item for item in findings if item.severity is not Severity.OFF])


def describe(item: Finding) -> str:
    """The message with its fix."""
    if not item.fix:
        return item.message
    return f"{item.message}{'. ' if item.fix[0].isupper() else '; '}{item.fix}"


def one_line(text: str) -> str:
    """``text`` with line breaks and terminal controls written as escapes."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def as_json(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    shown = cache(shown_path)
    return [
        {
            "path": item.path,
            "rule": item.rule,
            "message": item.message,
            "file": shown(item.file),
            "line": item.line,
            "column": item.column,
            "severity": item.severity.value,
            "fix": item.fix,
            **(_about_claim(item.claim) if item.claim else {}),
        }
        for item in findings
    ]


def _about_claim(claim: ClaimDetails) -> dict[str, Any]:
    about: dict[str, Any] = {"claim": claim.id or None, "statement": claim.statement}
    if claim.cause:
        about["cause"] = claim.cause
    if claim.address:
        file = shown_path(claim.file) if claim.file else None
        about["source"] = {"address": claim.address, "file": file, "line": claim.line or None}
        about["evidence"] = {"old": claim.old or None, "new": claim.new or None, "code": claim.code or None}
    return about


def _located(item: Finding) -> str:
    """A minified map is one long line, so the JSON path is often the better address."""
    return describe(item) if item.path in (None, "$") else f"{item.path}: {describe(item)}"


def _text(findings: Sequence[Finding]) -> str:
    shown = cache(shown_path)
    return "\n".join(
        one_line(f"{shown(f.file)}:{f.line}:{f.column}: {f.severity}: {_located(f)} [{f.rule}]")
        for f in findings
    )


def _json(findings: Sequence[Finding]) -> str:
    return json.dumps({"version": 1, "findings": as_json(findings)})


def _from_repository() -> Callable[[str], str]:
    """GitHub reads a path from the top of the repository, whichever folder the step runs in."""
    top = git_root(Path.cwd())
    return cache(lambda file: shown_path(file, top))


def _github(findings: Sequence[Finding]) -> str:
    shown = _from_repository()
    lines = [
        f"::{_GITHUB_LEVELS[f.severity]} file={shown(f.file).translate(_GITHUB_PROPERTY)},"
        f"line={f.line},col={f.column},title={f.rule}::{_located(f).translate(_GITHUB_DATA)}"
        for f in findings
    ]
    if max(Counter(f.severity for f in findings).values(), default=0) > _GITHUB_SHOWS:
        more = f"GitHub shows {_GITHUB_SHOWS} of each level. All {len(findings)} are in this step's log."
        lines.insert(0, f"::notice title=sphinx-evidence::{more}")
    return "\n".join(map(one_line, lines))


def sarif(
    findings: Sequence[Finding], rules: Mapping[str, Rule] = RULES, tool: str = "sphinx-evidence"
) -> str:
    indexes = {rule: index for index, rule in enumerate(sorted({item.rule for item in findings}))}
    described = [
        {
            "id": rule.id,
            "shortDescription": _sarif_text(rule.summary),
            "fullDescription": _sarif_text(f"{rule.summary} {rule.fix}"),
            "help": _sarif_text(rule.fix),
            "defaultConfiguration": {"level": _SARIF_LEVELS.get(rule.severity, "none")},
        }
        for rule in map(rules.__getitem__, indexes)
    ]
    shown = _from_repository()
    results = [
        {
            "ruleId": item.rule,
            "ruleIndex": indexes[item.rule],
            "level": _SARIF_LEVELS[item.severity],
            "message": _sarif_text(_located(item)),
            "locations": [{"physicalLocation": _sarif_place(item, Path(shown(item.file)))}],
        }
        for item in findings
    ]
    driver = {"name": tool, "version": __version__, "rules": described}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _sarif_text(text: str) -> dict[str, str]:
    """A single brace would start a placeholder."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _sarif_place(item: Finding, path: Path) -> dict[str, Any]:
    """GitHub needs an end as well. A finding is about one position, so it spans one character."""
    from urllib.parse import quote

    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    line, column = max(item.line, 1), max(item.column, 1)
    region = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": column + 1}
    return {"artifactLocation": {"uri": uri}, "region": region}


_REPORTERS: dict[str, Callable[[Sequence[Finding]], str]] = {
    "text": _text,
    "json": _json,
    "github": _github,
    "sarif": sarif,
}
FORMATS = tuple(_REPORTERS)
