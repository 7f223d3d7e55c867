"""The audit of prose in a build: its offline layer, and the saved reports that pages show."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sphinx_evidence.claims.decisions.log import matches
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import anchor
from sphinx_evidence.core.files import UnreadableFile
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.i18n import _
from sphinx_evidence.features.audit import baseline
from sphinx_evidence.features.audit.config import audit_table
from sphinx_evidence.features.audit.directives import AuditEntry
from sphinx_evidence.features.audit.model import Report
from sphinx_evidence.features.audit.offline import offline_report
from sphinx_evidence.features.audit.pages import format_of, without_excluded
from sphinx_evidence.features.audit.scan import PageScan
from sphinx_evidence.features.audit.scan_cache import ScanCache
from sphinx_evidence.features.audit.since import since
from sphinx_evidence.features.audit.stored import read_report, relative
from sphinx_evidence.features.audit.view import AuditView
from sphinx_evidence.render.blocks import Block, Span, Target
from sphinx_evidence.render.notice import invalid
from sphinx_evidence.sphinxext.build_step import BuildStep, entries_of


class ProseStep(BuildStep[AuditEntry]):
    def check(self, project: Project) -> Iterable[Finding]:
        self._project = project
        self._views: dict[tuple[str, AuditEntry], Block] = {}
        self._reports: dict[str, Report] = {}
        self._table = audit_table(self.config)
        self._scans = ScanCache(self.context.cache, project.today, list(self._table.profiles))
        findings = self._audit_pages() if self._table.pages else []
        for page, serial, entry in entries_of(project.pages, AuditEntry):
            findings += self._show(page, serial, entry)
        self._scans.save()
        return findings

    def view(self, page: str, entry: AuditEntry) -> Block:
        return self._views[page, entry]

    @cached_property
    def _page_of(self) -> dict[str, str]:
        """By the real path of each page's own file, or else of a file that it includes."""
        pages = self._project.pages.values()
        included = {os.path.realpath(file): page.name for page in reversed(pages) for file in page.included}
        return included | {os.path.realpath(page.file): page.name for page in pages}

    def _scan(self, file: str) -> PageScan:
        parser = self.app.config.source_suffix.get(Path(file).suffix, "")
        if parser == "":
            return self._scans.scan(file, format_of(file))
        return self._scans.scan(file, "markdown" if parser and "markdown" in parser else "rst")

    def _audit_pages(self) -> list[Finding]:
        config, findings = self.config, []
        for glob in self._table.pages:
            if not any(matches(page, [glob]) for page in self._project.pages):
                message = f"`{glob}` in `audit.pages` matches no page"
                findings.append(finding("unknown-page", config.places["audit"], message))
        chosen = (file for file, page in self._page_of.items() if matches(page, self._table.pages))
        files = without_excluded(
            sorted(Path(file) for file in chosen if self.is_inside(file)), config.root, self._table.exclude
        )
        report = offline_report((self._scan(str(file)) for file in files), config, self._project.today)
        return [*findings, *baseline.findings_of_build(report, config)]

    def _show(self, page: Page, serial: int, entry: AuditEntry) -> list[Finding]:
        try:
            if entry.file not in self._reports:
                self._reports[entry.file] = read_report(self.inside(entry.file), self.config.root)
        except UnreadableFile as error:
            problem = error.as_finding("audit-unreadable", self.config.root, entry.place)
            self._views[page.name, entry] = invalid(
                _("This audit report cannot be shown"), [problem], self.config
            )
            return [problem]
        saved, findings = self._reports[entry.file], []
        files = [file for file in saved.files if self._covers(entry, page, file)]
        if saved.files and not files:
            fix = "Audit the page and save the report again, or correct `:page:`."
            findings.append(
                finding("unknown-page", entry.place, "the report covers none of these pages", fix=fix)
            )
        now = since(saved, {file: self._scan(file) if self.is_inside(file) else None for file in files})
        view = AuditView(now.report, self.config.root, self._place, anchor("audit", f"{page.name}-{serial}"))
        view = replace(view, changed=now.changed, added=now.added)
        self._views[page.name, entry] = view.short() if entry.short else view.full()
        if now.changed or now.added:
            message = f"since the report, changed: {len(now.changed)}; not audited: {now.added}"
            findings.append(finding("audit-outdated", entry.place, message))
        return findings

    def _covers(self, entry: AuditEntry, page: Page, file: str) -> bool:
        name = self._page_of.get(file)
        if entry.pages:
            return name is not None and matches(name, entry.pages)
        return not entry.short or file in map(os.path.realpath, (page.file, *page.included))

    def _place(self, place: Place) -> Span:
        page = self._page_of.get(place.file)
        return Span(
            f"{relative(place.file, self.config.root)}:{place.line}", "code", Target(page) if page else ""
        )
