"""The first layer's report: the statements of all pages, numbered and set against each other."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.english.statements import UNFALSIFIABLE
from sphinx_evidence.features.audit.disagree import note_disagreements
from sphinx_evidence.features.audit.model import Flag, Report
from sphinx_evidence.features.audit.rating import rate
from sphinx_evidence.features.audit.rules import QUIET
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
        if statement.risk != "high":  # as it is when a profile watches it
            statement.flags = [_quietened(flag, config) for flag in statement.flags]
        rate(statement, config)
    return report


def _quietened(flag: Flag, config: Config) -> Flag:
    """Dates in the wrong order, which have a fix of their own, are no matter of wording."""
    is_wanted = config.severity.get(flag.rule) in (Severity.WARNING, Severity.ERROR)
    return replace(flag, advice=True) if flag.rule in QUIET and not (flag.fix or is_wanted) else flag
