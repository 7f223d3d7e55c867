"""Obligations in a build: the check, the matrix, and the answers shown beside what they name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.i18n import _
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.features.obligations.directives.coverage import CoverageEntry, DocstringEntry
from sphinx_evidence.features.obligations.model import Tag, Unit
from sphinx_evidence.features.obligations.results import Answer, Obligation
from sphinx_evidence.features.obligations.settings import read_entries
from sphinx_evidence.features.obligations.trace import needs_claims, trace_obligations
from sphinx_evidence.features.obligations.view import TraceView
from sphinx_evidence.render.blocks import Block, group
from sphinx_evidence.render.claim_view import Card
from sphinx_evidence.render.notice import invalid
from sphinx_evidence.render.page_view import END, PageView
from sphinx_evidence.sphinxext.build_step import BuildStep, entries_of
from sphinx_evidence.sphinxext.context import BuildContext


class ObligationStep(BuildStep[CoverageEntry | DocstringEntry]):
    def __init__(self, context: BuildContext) -> None:
        super().__init__(context)
        self._entries, self._faults = read_entries(self.config)
        self.needs_every_claim = needs_claims(self._entries)

    def check(self, project: Project) -> Iterable[Finding]:
        self._project = project
        self._trace = trace_obligations(self.config, self._entries, project)
        shown = (entry for _page, _serial, entry in entries_of(project.pages, CoverageEntry))
        return [
            *self._faults,
            *self._trace.findings,
            *(item for entry in shown for item in self._unknown(entry)),
        ]

    def _unknown(self, entry: CoverageEntry) -> Iterator[Finding]:
        names = [known.name for known in self._entries]
        if self._faults or (names and entry.name in ("", *names)):
            return
        message = f"no obligation is called `{entry.name}`" if names else "no obligation is declared"
        fix = did_you_mean(entry.name, names) or "Declare it under `[[obligations]]` in evidence.toml."
        yield finding("unknown-id", entry.place, message, fix=fix)

    @cached_property
    def _view(self) -> TraceView:
        view = TraceView(self._trace, self._project)
        for page, _serial, entry in entries_of(self._project.pages, CoverageEntry):
            rows = (row for obligation in self._wanted(entry) for row in obligation.rows)
            view.note_rows(page.name, entry, (r for r in rows if not entry.states or r.state in entry.states))
        return view

    def _wanted(self, entry: CoverageEntry) -> list[Obligation]:
        return [obligation for obligation in self._trace.obligations if entry.name in ("", obligation.name)]

    def view(self, page: str, entry: CoverageEntry | DocstringEntry) -> Block | None:
        if isinstance(entry, DocstringEntry):
            return self._view.docstring((*tag, self._named(tag[1], entry.file)) for tag in entry.tags)
        problems = [*self._faults, *self._unknown(entry)]
        wanted = self._wanted(entry)
        return group(
            invalid(_("Some obligations could not be checked"), problems, self.config) if problems else None,
            self._view.coverage(wanted, entry.states, (page, entry)) if wanted or not problems else None,
        )

    def _named(self, target: str, file: str) -> Unit | None:
        return next((unit for o in self._trace.obligations for unit in o.units.find(target, file)), None)

    @cached_property
    def _additions(self) -> dict[str, dict[str, list[Answer]]]:
        """By page and anchor, the answers that name what is published there."""
        added: dict[str, dict[str, dict[Tag, Answer]]] = {}
        for obligation in self._trace.obligations:
            for unit, answers in obligation.answers.items():
                places = self._view.places
                own = places.target(unit) if isinstance(unit.detail, Subject) else None
                for target in [own] if own else places.sections(unit):
                    at = added.setdefault(target.page, {}).setdefault(target.anchor, {})
                    at |= {answer.tag: answer for answer in answers}
        return {page: {at: list(tags.values()) for at, tags in here.items()} for page, here in added.items()}

    def annotated_pages(self) -> Iterable[str]:
        return self._additions.keys() & self._project.pages.keys()

    def annotate(self, page: str, view: PageView) -> None:
        additions = dict(self._additions.get(page, {}))
        if not additions:
            return
        for serial, part in view.parts.items():
            if isinstance(part, Card) and (answers := additions.pop(part.anchor, None)):
                at = len(part.after) - 1  # the line with the claim's id stays last
                after = (*part.after[:at], self._view.answers(answers), *part.after[at:])
                view.parts[serial] = replace(part, after=after)
            elif not isinstance(part, Card):
                view.parts[serial] = self._view.within(part, additions)
        sections = self._project.pages[page].sections
        if sections and (answers := additions.pop(sections[0].ids[0], None)):  # those of the whole page
            line = self._view.line(answers)
            if view.foot:
                view.foot = replace(view.foot, blocks=(line, *view.foot.blocks))
            else:
                view.sections[END] = [group(line, role="foot")]
        for anchor, answers in additions.items():
            view.sections.setdefault(anchor, []).append(self._view.line(answers))
