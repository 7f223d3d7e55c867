"""A saved report, set against its pages as they are now."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from sphinx_evidence.english.statements import UNFALSIFIABLE
from sphinx_evidence.features.audit.model import Report, Statement
from sphinx_evidence.features.audit.scan import PageScan


class Since(NamedTuple):
    report: Report
    """Only the chosen files' part, with each sentence on its present line."""
    changed: frozenset[Statement]
    added: int


def since(saved: Report, scans: Mapping[str, PageScan | None]) -> Since:
    """A file with no scan cannot be read here, so nothing in it counts as changed."""
    changed = set()

    def current(statements: Iterable[Statement]) -> list[Statement]:
        kept = []
        for statement in (s for s in statements if s.place.file in scans):
            scan = scans[statement.place.file]
            if scan and statement.text in scan.conditional:
                continue
            if scan and statement.text not in scan.lines:
                changed.add(statement)
            elif scan:
                statement = replace(
                    statement, place=replace(statement.place, line=scan.lines[statement.text])
                )
            kept.append(statement)
        return kept

    vague = [statement for statement in current(saved.unfalsifiable) if statement not in changed]
    changed.clear()
    statements = current(saved.statements)
    known = {(statement.place.file, statement.text) for statement in statements}
    added = sum(
        (file, s.text) not in known and s.category != UNFALSIFIABLE and s.text not in scan.conditional
        for file, scan in scans.items()
        if scan
        for s in scan.statements
    )
    other = [file for file in saved.not_english if file in scans]
    report = replace(saved, files=list(scans), statements=statements, unfalsifiable=vague, not_english=other)
    return Since(report, frozenset(changed), added)
