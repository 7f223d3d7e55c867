"""External contracts in a build: the check of every file, and the register."""

from __future__ import annotations

from collections.abc import Iterable

from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import anchor
from sphinx_evidence.core.dates import latest_today
from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.core.i18n import _
from sphinx_evidence.features.contracts.config import ContractSettings
from sphinx_evidence.features.contracts.directives import FenceEntry, RegisterEntry
from sphinx_evidence.features.contracts.rules import Checker
from sphinx_evidence.features.contracts.scan import FoundRecords
from sphinx_evidence.features.contracts.view import record_view, register
from sphinx_evidence.render.blocks import Block, Target
from sphinx_evidence.render.notice import invalid
from sphinx_evidence.sphinxext.build_step import BuildStep, entries_of


class ContractStep(BuildStep[FenceEntry | RegisterEntry]):
    def expand(self, pages: dict[str, Page]) -> None:
        self._fences = {entry.place for _page, _serial, entry in entries_of(pages, FenceEntry)}

    def check(self, project: Project) -> Iterable[Finding]:
        config = self.config
        self._checker = Checker(
            [config.root], latest_today(), config.of(ContractSettings).contract_max_age_days
        )
        found: FoundRecords = self.context.found_files[__package__]
        self._records = {record.place: record for record in found.records}
        self._shown: dict[Place, Target] = {}
        for page, _serial, entry in entries_of(project.pages, FenceEntry):
            self._records.setdefault(entry.place, entry.record)  # its page may be generated, and so ignored
            self._shown.setdefault(entry.place, Target(page.name, self._anchor(page.name, entry)))
        # A record that this build leaves out of its page must not show in the register.
        self._hidden = self._fences - self._shown.keys()
        self._findings = {at: list(self._checker.check(record)) for at, record in self._records.items()}
        unreadable = (error.as_finding("contract-unreadable", config.root) for error in found.unreadable)
        return [*unreadable, *(item for findings in self._findings.values() for item in findings)]

    @staticmethod
    def _anchor(page: str, entry: FenceEntry) -> str:
        return anchor("contract", page, str(entry.place.line))

    def _defects(self, place: Place) -> list[Finding]:
        return [item for item in self._findings[place] if item.rule != "contract-stale"]

    def view(self, page: str, entry: FenceEntry | RegisterEntry) -> Block:
        if isinstance(entry, FenceEntry):
            if defects := self._defects(entry.place):
                return invalid(
                    _("This external contract is malformed, so it is not shown"), defects, self.config
                )
            return record_view(
                self._records[entry.place], self._checker, self.config, self._anchor(page, entry)
            )
        wanted = [
            record
            for at, record in sorted(self._records.items())
            if at not in self._hidden and entry.source.lower() in record.fields.get("source", "").lower()
        ]
        sound = [
            (record, self._shown.get(record.place)) for record in wanted if not self._defects(record.place)
        ]
        return register(sound, len(wanted) - len(sound), self._checker, self.config)
