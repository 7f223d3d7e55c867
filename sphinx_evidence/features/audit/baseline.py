"""The findings that a project has accepted for now, so that only new ones fail.

An entry is a file, a rule and the fingerprint of a sentence: it survives moves and rewrapping, not rewording.
"""

from __future__ import annotations

import json
import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import UnreadableFile, decode, write_atomic
from sphinx_evidence.core.findings import Finding, finding, settle
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.features.audit.config import audit_table, baseline_path
from sphinx_evidence.features.audit.model import Flag, Report, Statement
from sphinx_evidence.features.audit.rules import IN_CODE
from sphinx_evidence.features.audit.stored import read_stored, relative

Flagged = tuple[Statement, Flag]


class AcceptedFinding(NamedTuple):
    file: str
    rule: str
    fingerprint: str


def read_baseline(path: Path) -> Counter[AcceptedFinding]:
    """Raises `UnreadableFile`."""
    rows = read_stored(path, "baseline")["findings"]
    return Counter(AcceptedFinding(row["file"], row["rule"], row["fingerprint"]) for row in rows)


def _entry(statement: Statement, flag: Flag, root: Path) -> AcceptedFinding:
    return AcceptedFinding(relative(statement.place.file, root), flag.rule, statement.fingerprint)


def unaccepted(report: Report, baseline: Counter[AcceptedFinding], root: Path) -> list[Flagged]:
    """An entry serves as often as it is listed. One whose file is gone follows its sentence elsewhere."""
    left = Counter[AcceptedFinding]()
    for entry, count in baseline.items():
        left[entry if os.path.exists(root / entry.file) else entry._replace(file="")] += count  # noqa: PTH110
    new = []
    for statement, flag in report.flagged():
        entry = _entry(statement, flag, root)
        known = next((key for key in (entry, entry._replace(file="")) if left[key] > 0), None)
        if known:
            left[known] -= 1
        else:
            new.append((statement, flag))
    return new


def write_baseline(path: Path, report: Report, old: Counter[AcceptedFinding], root: Path) -> int:
    """Accept this run's findings, and say how many entries there are.

    Entries for other files stay. Offline, so do all whose sentence remains: a source may be their cause.
    """
    audited = {relative(file, root) for file in report.files}
    present = {(relative(s.place.file, root), s.fingerprint) for s in report.statements}
    entries = Counter(
        _entry(statement, flag, root) for statement, flag in report.flagged() if not flag.advice
    )
    online = report.layers["links"].ran
    for entry, count in old.items():
        is_of_code = any(rule.id == entry.rule for rule in IN_CODE)
        is_read = entry.file in audited or (is_of_code and root / entry.file in report.code_files)
        elsewhere = not is_read and os.path.exists(root / entry.file)  # noqa: PTH110
        unchecked = is_of_code and "code" not in report.layers
        if elsewhere or unchecked or (not online and (entry.file, entry.fingerprint) in present):
            entries[entry] = max(entries[entry], count)
    rows = ",\n".join(
        f"    {json.dumps(e._asdict(), ensure_ascii=False)}" for e in sorted(entries.elements())
    )
    head = '{\n  "format": "sphinx-evidence-audit-baseline",\n  "version": 1,\n  "findings": [\n'
    text = f"{head}{rows}\n  ]\n}}\n"
    if path.is_file() and "\r\n" in decode(path.read_bytes()).text:
        text = text.replace("\n", "\r\n")
    write_atomic(path, text.encode("utf-8", "backslashreplace"))
    return entries.total()


def findings_of_build(report: Report, config: Config) -> list[Finding]:
    """Less the baseline's. Advice is left out too, since a configured severity would raise it."""
    path, accepted, problems = baseline_path(config), Counter[AcceptedFinding](), []
    try:
        if not path.resolve().is_relative_to(config.root):
            raise UnreadableFile(str(path), "it is outside the project root")
        if audit_table(config).baseline or path.exists():
            accepted = read_baseline(path)
    except UnreadableFile as error:
        problems.append(error.as_finding("audit-unreadable", config.root, config.places["audit"]))
    new = [
        (statement, flag) for statement, flag in unaccepted(report, accepted, config.root) if not flag.advice
    ]
    return [*problems, *findings_of(new, report, config)]


def findings_of(flagged: list[Flagged], report: Report, config: Config) -> list[Finding]:
    """With the configured severities. Advice stays a note, whatever its rule's severity."""

    def made(advice: bool) -> list[Finding]:
        return [finding(f.rule, s.place, f.message, fix=f.fix) for s, f in flagged if f.advice == advice]

    notes = settle(made(True), {flag.rule: Severity.INFO for _, flag in flagged})
    found = [*settle([*made(False), *report.problems], config.severity), *notes]
    return sorted(found, key=lambda item: (item.file, item.line, item.column))
