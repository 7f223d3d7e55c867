"""The ``evidence-audit`` directive, and the audit's offline layer during a build."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from docutils import nodes

from sphinx_evidence.claims.decisions.log import matches
from sphinx_evidence.claims.model import FeatureEntry, Page
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import anchor
from sphinx_evidence.core.files import UnreadableFile
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.i18n import _
from sphinx_evidence.render.blocks import Block, Span, Target
from sphinx_evidence.render.notice import invalid
from sphinx_evidence.sphinxext.base import OwnOptions
from sphinx_evidence.sphinxext.features.base import Feature, entries_of

if TYPE_CHECKING:
    from sphinx_evidence.features.audit.kept import KeptScans
    from sphinx_evidence.features.audit.model import Report
    from sphinx_evidence.features.audit.scan import Scan


@dataclass(frozen=True, slots=True)
class AuditEntry(FeatureEntry):
    file: str
    short: bool
    pages: tuple[str, ...]


class AuditDirective(OwnOptions):
    known = ("form", "page")

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        if block.body or not block.argument:
            self.complain(block, "`evidence-audit` takes the path of a saved JSON report, and no body")
            return [self.placeholder(block, None)]
        form = block.one("form")
        short = form is not None and block.choose(form, ("full", "short")) == "short"
        pages = tuple(word.value for word in block.words("page", ","))
        return [
            self.placeholder(
                block, AuditEntry(block.place, self.path_of(block, block.argument), short, pages)
            )
        ]


class Audit(Feature):
    directives: ClassVar = {"evidence-audit": AuditDirective}

    def check(self, project: Project) -> Iterable[Finding]:
        self._project = project
        self._views: dict[tuple[str, AuditEntry], Block] = {}
        self._reports: dict[str, Report] = {}
        findings = self._audit_pages() if self.config.audit.get("pages") else []
        for page, serial, entry in entries_of(project.pages, AuditEntry):
            findings += self._show(page, serial, entry)
        if "_scans" in vars(self):
            self._scans.save()
        return findings

    def view(self, page: str, entry: FeatureEntry) -> Block | None:
        return self._views[page, entry] if isinstance(entry, AuditEntry) else None

    @cached_property
    def _scans(self) -> KeptScans:
        from sphinx_evidence.features.audit.kept import KeptScans

        path = Path(self.app.doctreedir, "evidence-audit.pickle")
        return KeptScans(path, self._project.today, list(self.config.audit.get("profiles", ())))

    @cached_property
    def _page_of(self) -> dict[str, str]:
        """By the real path of each page's own file, or else of a file that it includes."""
        pages = self._project.pages.values()
        included = {os.path.realpath(file): page.name for page in reversed(pages) for file in page.included}
        return included | {os.path.realpath(page.file): page.name for page in pages}

    def _is_inside(self, file: str) -> bool:
        return Path(os.path.realpath(file)).is_relative_to(self.config.root)

    def _scan(self, file: str) -> Scan:
        from sphinx_evidence.features.audit.pages import format_of

        parser = self.app.config.source_suffix.get(Path(file).suffix, "")
        format = "markdown" if parser and "markdown" in parser else "rst" if parser != "" else format_of(file)
        return self._scans.scan(file, format)

    def _audit_pages(self) -> list[Finding]:
        from sphinx_evidence.features.audit import baseline
        from sphinx_evidence.features.audit.offline import offline_report
        from sphinx_evidence.features.audit.pages import without_excluded

        config, findings = self.config, []
        for glob in config.audit["pages"]:
            if not any(matches(page, [glob]) for page in self._project.pages):
                message = f"`{glob}` in `audit.pages` matches no page"
                findings.append(finding("unknown-page", config.places["audit"], message))
        chosen = (file for file, page in self._page_of.items() if matches(page, config.audit["pages"]))
        files = without_excluded(sorted(Path(file) for file in chosen if self._is_inside(file)), config)
        report = offline_report((self._scan(str(file)) for file in files), config, self._project.today)
        path, accepted = baseline.baseline_path(config), Counter[baseline.Entry]()
        try:
            if "baseline" in config.audit or path.exists():
                accepted = baseline.read_baseline(self._inside(str(path)))
        except UnreadableFile as error:
            findings.append(error.as_finding("audit-unreadable", config.root, config.places["audit"]))
        # Advice is for whoever asks the command for it. Here a configured severity would raise it.
        new = [(s, flag) for s, flag in baseline.unaccepted(report, accepted, config.root) if not flag.advice]
        return [*findings, *baseline.findings_of(new, report, config)]

    def _inside(self, file: str) -> Path:
        if not self._is_inside(file):
            raise UnreadableFile(file, "it is outside the project root")
        return Path(file)

    def _show(self, page: Page, serial: int, entry: AuditEntry) -> list[Finding]:
        from sphinx_evidence.features.audit.since import since
        from sphinx_evidence.features.audit.stored import read_report
        from sphinx_evidence.features.audit.view import AuditView

        try:
            if entry.file not in self._reports:
                self._reports[entry.file] = read_report(self._inside(entry.file), self.config.root)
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
        now = since(saved, {file: self._scan(file) if self._is_inside(file) else None for file in files})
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
        from sphinx_evidence.features.audit.stored import relative

        page = self._page_of.get(place.file)
        return Span(
            f"{relative(place.file, self.config.root)}:{place.line}", "code", Target(page) if page else ""
        )
