"""The first layer's report: the statements of all pages, numbered and set against each other."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date

from sphinx_evidence.core.config import Config
from sphinx_evidence.english.statements import UNFALSIFIABLE
from sphinx_evidence.features.audit.disagree import note_disagreements
from sphinx_evidence.features.audit.model import Report
from sphinx_evidence.features.audit.rating import rate
from sphinx_evidence.features.audit.scan import PageScan


def offline_report(
    scans: Iterable[PageScan], config: Config, today: date, profiles: Sequence[str] = ()
) -> Report:
    """The scans' statements become the report's own, and are changed in place."""
    report = Report(today.isoformat(), profiles=tuple(profiles))
    comparables = []
    for scan in scans:
        report.files += [scan.file] if scan.read else []
        report.not_english += [] if scan.english else [scan.file]
        report.problems += scan.problems
        comparables += scan.comparables
        for statement in scan.statements:
            (report.unfalsifiable if statement.category == UNFALSIFIABLE else report.statements).append(
                statement
            )
    note_disagreements(comparables, config.root)
    for number, statement in enumerate(report.statements, 1):
        statement.id = f"C{number}"
        rate(statement, config)
    return report
