"""Checking a whole base, after repairing it if that is asked for."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from sphinx_evidence.core.findings import Finding, settle
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.features.knowledge import health
from sphinx_evidence.features.knowledge.change import Change
from sphinx_evidence.features.knowledge.graph import Base, read_base
from sphinx_evidence.features.knowledge.journal import locked
from sphinx_evidence.features.knowledge.repair import Repair
from sphinx_evidence.features.knowledge.settings import Settings


class Maintained(NamedTuple):
    base: Base
    findings: list[Finding]
    repairs: list[str]
    outcome: dict[str, Any]
    """What ``Change.finish`` gave, if anything was to be repaired."""


def maintain(root: Path, settings: Settings, *, fix: bool, dry_run: bool) -> Maintained:
    done: list[str] = []
    outcome: dict[str, Any] = {}
    with locked(root):
        base, texts = read_base(root)
        change = Change(base, settings)
        if fix:
            done = Repair(change).run()
            outcome = change.finish(dry_run=dry_run, always=True)
            base = change.result()
            texts = {
                file: change.files.text(file) or "" if file in outcome["changed"] else texts[file]
                for file in base.files
            }
        found = settle(health.findings(base, texts, settings, change.files), settings.config.severity)
    if settings.substrate.maintain.report_by_severity:
        found.sort(key=lambda item: list(Severity).index(item.severity))
    return Maintained(base, found, done, outcome)
