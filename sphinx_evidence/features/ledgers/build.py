"""Ledgers in a build. Every build reads each ledger and its draft afresh."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from sphinx_evidence.claims.collect import Index, checked_source
from sphinx_evidence.claims.model import ClaimEntry
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import Project
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import UnreadableFile, shown_path
from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.i18n import _
from sphinx_evidence.evidence.model import Statement
from sphinx_evidence.features.ledgers.directives import LedgerEntry
from sphinx_evidence.features.ledgers.draft import Draft, draft_defects
from sphinx_evidence.features.ledgers.model import Ledger
from sphinx_evidence.features.ledgers.rules import defects
from sphinx_evidence.features.ledgers.view import ledger_view
from sphinx_evidence.render.blocks import Block
from sphinx_evidence.render.notice import invalid
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.local import read_file
from sphinx_evidence.sphinxext.build_step import BuildStep, entries_of


@dataclass
class _Checked:
    findings: list[Finding] = field(default_factory=list)
    ledger: Ledger | None = None
    """Only if it is clean in itself."""
    serials: dict[str, int] = field(default_factory=dict)
    """Of the entry that each kept claim was given on the page, by the claim's id."""


class LedgerStep(BuildStep[LedgerEntry]):
    def expand(self, pages: dict[str, Page]) -> None:
        self._checked: dict[tuple[str, LedgerEntry], _Checked] = {}
        for page, serial, entry in list(entries_of(pages, LedgerEntry)):
            checked = self._checked[page.name, entry] = self._check(page, entry)
            now = pages[page.name]
            entries, conditions = dict(now.entries), dict(now.conditions)
            if checked.ledger:
                for row in checked.ledger.rows:
                    if row.kept:
                        at = checked.serials[row.id] = len(entries)
                        entries[at] = ClaimEntry(row.as_claim(entry.name), row.final)
                        conditions[at] = page.conditions.get(serial, ())
            whole = now.whole and checked.ledger is not None
            pages[page.name] = replace(now, entries=entries, conditions=conditions, whole=whole)

    def _check(self, page: Page, entry: LedgerEntry) -> _Checked:
        checked = _Checked()
        try:
            ledger = Ledger.load(self.inside(entry.file))
            checked.findings = defects(ledger)
            if checked.findings:
                return checked
            checked.ledger = ledger
            files = (
                [entry.artifact] if entry.artifact else [page.file, *filter(self.is_inside, page.included)]
            )
            draft = Draft.as_read(
                [(file, self._content(file)) for file in files], self.config.max_source_bytes
            )
        except UnreadableFile as error:
            checked.findings = [error.as_finding("ledger-unreadable", self.config.root, entry.place)]
            return checked
        except Unreadable as error:
            checked.findings = [finding("ledger-unreadable", entry.place, f"cannot read the draft: {error}")]
            return checked
        # A statement on a fence's first line is not text to a plain Markdown parser.
        if not entry.artifact:
            for own in page.entries.values():
                if isinstance(own, ClaimEntry):
                    draft.add([(own.claim.statement, own.claim.place)])
        checked.findings = list(draft_defects(ledger, draft))
        return checked

    def _content(self, file: str) -> Content:
        try:
            return read_file(self.inside(file), self.config.max_source_bytes)
        except Unreadable as error:
            raise UnreadableFile(file, str(error)) from None

    def extend(self, index: Index) -> None:
        """A claim also answers to its bare id, while nothing else in the project has that."""
        slots = (
            (name, (page, serial))
            for (page, _entry), checked in self._checked.items()
            for name, serial in checked.serials.items()
        )
        pairs = dict.fromkeys((name, index.claim_at[slot]) for name, slot in slots if slot in index.claim_at)
        uses = Counter(name for name, _subject in pairs)
        for name, subject in pairs:
            if uses[name] == 1:
                index.named.setdefault(name, subject)

    def check(self, project: Project) -> Iterable[Finding]:
        self._project = project
        for checked in self._checked.values():  # `verify` reads the sources of removed claims too
            rows = checked.ledger.rows if checked.ledger else ()
            project.evidence += (row.source.evidence for row in rows if row.source and not row.kept)
        return [item for checked in self._checked.values() for item in checked.findings]

    def view(self, page: str, entry: LedgerEntry) -> Block:
        checked, index = self._checked[page, entry], self._project.index
        slots = {name: (page, serial) for name, serial in checked.serials.items()}
        anchors = {name: index.anchors[slot] for name, slot in slots.items()}
        if checked.findings or checked.ledger is None:
            title = _("The claim ledger “{name}” has defects, so it is not shown", name=entry.name)
            return invalid(title, checked.findings, self.config, *anchors.values())
        removed = {
            row.id: checked_source(row.source, index.checker, Statement())
            for row in checked.ledger.rows
            if row.source and not row.kept
        }
        draft = shown_path(entry.artifact, self.config.root) if entry.artifact else _("this page")
        subjects = {name: index.claim_at[slot] for name, slot in slots.items()}
        return ledger_view(checked.ledger, draft, subjects, removed, anchors, self.config)
