"""The workflow behind ``verify [DIR]``: every quote of a project, into ``evidence.lock``."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.sites.refresh import SiteRefresh
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import UnreadableFile, read_text
from sphinx_evidence.core.findings import Finding, finding, settle
from sphinx_evidence.core.rules import RULES, Severity
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.evidence.checker import aged
from sphinx_evidence.evidence.findings import findings_of
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.problems import NotChecked
from sphinx_evidence.evidence.refresh import Refresh
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.address import is_web, without_credentials
from sphinx_evidence.sources.local import is_build_output
from sphinx_evidence.sources.lock import Key
from sphinx_evidence.sources.matching import quote_parts
from sphinx_evidence.sources.model import Status, WrittenSource
from sphinx_evidence.sources.readings import Progress, Reading
from sphinx_evidence.sources.relocate import MAYBE_TWIN, Relocation, corrected_quote, relocate
from sphinx_evidence.sources.site_records import SiteRecord

_MAY_CITE = (".md", ".myst", ".rst", ".txt", ".ipynb", ".py", ".json", ".yaml", ".yml")
_CITATION = re.compile(r"claim|excerpt|evidence", re.IGNORECASE)
_SAVE_EVERY = 10
"""Seconds between saves of the lock, so that even a killed run keeps most of its work."""


@dataclass(frozen=True)
class VerifyOptions:
    check: bool = False
    fix: bool = False
    only_unchecked: bool = False
    older_than: int | None = None
    fail_unreachable: bool = False
    allow_private: bool = False
    local_repairs: Relocation = field(default_factory=Relocation)
    """For ``fix``: what is to be done about sources in the project, and what cannot be."""


@dataclass
class Verification:
    checks: dict[WrittenSource, Verdict] = field(default_factory=dict)
    retired: set[WrittenSource] = field(default_factory=set)
    """Quotes in retired decision records: they are recorded, and never need attention."""
    findings: list[Finding] = field(default_factory=list)
    failed: bool = False
    relocation: Relocation = field(default_factory=Relocation)
    written: bool = False
    write_error: EvidenceError | None = None
    conflict_resolved: bool = False
    incomplete: bool = False
    pruned: int = 0
    sites: dict[str, SiteRecord] = field(default_factory=dict)
    """By `site:id`."""


def verify_project(
    project: Project, config: Config, options: VerifyOptions, progress: Progress
) -> Verification:
    return _Run(project, config, options, progress).finish()


class _Run:
    def __init__(self, project: Project, config: Config, options: VerifyOptions, progress: Progress) -> None:
        self._progress = progress
        self._project = project
        self._config = config
        self._options = options
        self._checker = project.index.checker
        self._lock = self._checker.files.lock
        self._refresh = Refresh(config, self._lock, today(), older_than=options.older_than)
        self._quotes = sorted(
            {each.written for each in project.evidence},
            key=lambda quote: (quote.place, quote.address, quote.locator),
        )
        self._sites = SiteRefresh(project.foreign_names, config, self._lock, today())
        self._live = {each.written for each in project.live_evidence}
        # Only the project has set each value against the statement that cites it.
        sources = (source for claim in project.index.claims for source in claim.sources)
        in_maps = (source for shown in project.index.maps.values() for source in shown.sources.values())
        self._judged = {each.written: each.verdict for each in (*sources, *in_maps) if each.verdict.seen}
        self._outcome = Verification()
        # Taken first, since saving the lock changes what it says.
        self._recorded = {quote: self._refresh.check(quote).status for quote in self._quotes}

    def finish(self) -> Verification:
        options = self._options
        readings = self._read()
        self._sites.run(
            allow_private=options.allow_private,
            older_than=options.older_than,
            only_unchecked=options.only_unchecked,
        )
        if options.fix:
            self._fix(readings)
        if self._project.complete and not self._options.check:
            self._outcome.pruned = self._refresh.prune(self._quotes, self._cited_elsewhere)
            self._outcome.pruned += self._sites.prune(self._cited_elsewhere)
        self._save()
        self._outcome.sites = self._sites.states()
        self._outcome.checks = {quote: self._check(quote) for quote in self._quotes}
        self._outcome.retired = set(self._quotes) - self._live
        self._judge()
        return self._outcome

    def _cited_elsewhere(self, addresses: set[str]) -> set[str]:
        """Several sites in a repository share one lock, and this run has read only one of them."""
        pages = self._project.pages.values()
        ours = {file for page in pages for file in (page.file, *page.included)}
        ours |= {quote.place.file for quote in self._quotes}
        ours = set(map(os.path.realpath, ours))
        found: set[str] = set()
        for file in project_files(self._config.root, lambda path: path.lower().endswith(_MAY_CITE)):
            path = Path(file)
            if file in ours or is_build_output(path, self._config.root):
                continue
            with contextlib.suppress(UnreadableFile):
                text = read_text(path, self._config.max_source_bytes).text
                if _CITATION.search(text):
                    found.update(a for a in addresses if a.split("://", 1)[-1] in text)
        return found

    def _read(self) -> dict[Key, Reading]:
        options = self._options
        due = self._refresh.due(self._quotes, only_unchecked=options.only_unchecked, moved=options.fix)
        readings = {}
        saved = time.monotonic()
        try:
            with _termination_as_interrupt():
                for reading in self._progress(
                    self._refresh.run(due, allow_private=options.allow_private), len(due)
                ):
                    readings[Key.of(reading.quote)] = reading
                    if time.monotonic() - saved > _SAVE_EVERY:
                        self._save()
                        saved = time.monotonic()
        except KeyboardInterrupt:
            self._save()
            raise
        return readings

    def _save(self) -> None:
        if self._options.check or self._lock.damage:
            return
        try:
            had_conflict = bool(self._lock.conflicts)
            self._outcome.written |= self._lock.write(
                self._refresh.records.values(), self._sites.records.values()
            )
            self._outcome.conflict_resolved |= had_conflict
            self._outcome.write_error = None
        except EvidenceError as error:  # the results are still worth showing
            self._outcome.write_error = error

    def _fix(self, readings: dict[Key, Reading]) -> None:
        corrections = dict(self._options.local_repairs.fixed)
        unsure = []
        for quote in self._quotes:
            check = self._check(quote)
            if (
                check.status is not Status.MOVED
                or check.unreachable_since
                or (check.local and quote in self._live)
            ):
                continue
            if check.maybe_twin:
                unsure.append(quote)
            else:
                corrections[quote] = corrected_quote(quote, check.suggested_locator, check.suggested_fragment)
        result = relocate(corrections)
        result.refused |= dict.fromkeys(unsure, MAYBE_TWIN) | self._options.local_repairs.refused
        for quote in result.fixed:
            if (reading := readings.get(Key.of(quote))) and reading.corrected:
                self._refresh.record(reading.corrected)
        self._quotes = [result.fixed.get(quote, quote) for quote in self._quotes]
        self._live = {result.fixed.get(quote, quote) for quote in self._live}
        self._outcome.relocation = result

    def _check(self, quote: WrittenSource) -> Verdict:
        if not is_web(quote.address) or not quote_parts(quote.excerpt):
            return self._judged.get(quote) or self._checker.check(parse_source(quote))
        check = aged(self._refresh.check(quote), self._checker.files)
        if check.status is Status.UNCHECKED and self._refresh.skips(quote):
            return replace(check, problem=NotChecked("its host is in `skip-hosts`"))
        return check

    def _judge(self) -> None:
        """Gather the findings. The run fails on those that the project's settings make warnings or errors."""
        outcome = self._outcome
        failing: list[Finding] = [*self._lock.findings, *self._sites.findings]
        failing += self._sites.differences() if self._options.check else ()
        confirmed: list[Finding] = []
        if not self._project.complete:
            errors = [f for f in self._project.findings if RULES[f.rule].severity is Severity.ERROR]
            failing += errors
            outcome.incomplete = bool(errors)
        for quote, check in outcome.checks.items():
            if quote in self._live:
                difference = self._difference(quote, check)
                found = findings_of(parse_source(quote), check)
                # `--check` confirms the lock. What the lock already admits is for the build to weigh.
                admitted = self._options.check and not check.local and not difference
                for item in found:
                    if admitted and check.lost and item.rule != "source-unreachable":
                        confirmed.append(item)
                    else:
                        failing.append(item)
                failing += difference

        severities = dict(self._config.severity)
        if self._options.fail_unreachable:
            severities["source-unreachable"] = Severity.ERROR
        failing = settle(failing, severities)
        outcome.failed = any(item.severity is not Severity.INFO for item in failing)
        outcome.findings = sorted([*failing, *settle(confirmed, severities)], key=lambda f: (f.file, f.line))

    def _difference(self, quote: WrittenSource, check: Verdict) -> Sequence[Finding]:
        if not self._options.check or not is_web(quote.address):
            return ()
        recorded = self._recorded[quote]
        if check.status in (recorded, Status.UNREACHABLE, Status.UNCHECKED):
            return ()
        address = without_credentials(quote.address)
        message = f"the quote from `{address}` is {check.status}, and the lock has it as {recorded}"
        return [finding("lock-outdated", quote.place, message)]


@contextlib.contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """A CI job that is cancelled gets SIGTERM, and should keep its work as after Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
