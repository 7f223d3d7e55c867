"""The files that a source cites, and those under it that are not as the commit has them."""

from __future__ import annotations

import os
from pathlib import Path

from sphinx_evidence.claims.subjects import CheckedSource
from sphinx_evidence.core.snapshot import Dependency, States
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.reports import _report_files
from sphinx_evidence.history.checkout import checkout_at, deleted_state
from sphinx_evidence.sources.address import is_web


def cited_files(source: CheckedSource, checker: Checker) -> set[str]:
    """Return the real paths of the file that it names, and of the one in which the name is defined."""
    files, seen = checker.files, source.verdict.seen
    if is_web(source.evidence.address):
        return {str(files.config.lock_path)}
    named = source.evidence.file(files) if source.verdict.local else None
    defining = files.root / seen.file if named and seen and seen.file else None
    return {str(file) for file in (named, defining) if file}


def reports_among(states: States) -> list[Path]:
    """Return the test reports that some checks have read."""
    listings = (state for dependency, state in states.items() if dependency.measure is _report_files)
    return [report for listing in listings if isinstance(listing, list) for report in listing]


def deletions(source: CheckedSource, checker: Checker) -> list[Dependency]:
    """Return what tells the files that a search would have read, had they not been deleted."""
    searched = source.evidence.searched(checker.files)
    if not searched:
        return []
    folder = os.path.commonpath([file.parent for file in searched])
    return [Dependency(deleted_state, (folder, frozenset(file.suffix or file.name for file in searched)))]


def uncommitted_files(source: CheckedSource, checker: Checker) -> set[str]:
    """Return the real paths of all that its verdict rests on and that differs from the commit."""
    evidence, files = source.evidence, checker.files
    checkout = checkout_at(files.root)
    if not checkout.commit:
        return set()
    used = cited_files(source, checker) | {str(files.real_path(str(f))) for f in evidence.searched(files)}
    used.update(file for each in deletions(source, checker) for file in checker.tree.state_of(each))
    # What a value or a pin takes from other files is known only by parsing, so first see if it can matter.
    read: set[Path] = checker.files_read(evidence, source.statement) if source.verdict.seen else set()
    if any(str(file) not in used and checkout.differs(str(file)) for file in read):
        used.update(str(part.file) for part in evidence.places(source.verdict, files))
    return set(filter(checkout.differs, used))
