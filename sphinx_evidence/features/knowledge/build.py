"""A knowledge base in a build: its findings, its components as things to cite, and its pages' views."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from sphinx_evidence.claims.collect import Index, checked_source
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Fall, Subject, anchor
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.evidence.findings import findings_of
from sphinx_evidence.evidence.model import Statement
from sphinx_evidence.features.knowledge import health
from sphinx_evidence.features.knowledge.directives import pages as knowledge_pages
from sphinx_evidence.features.knowledge.directives.pages import KnowledgeEntry, published
from sphinx_evidence.features.knowledge.quotes import sources_of
from sphinx_evidence.features.knowledge.settings import settings_for
from sphinx_evidence.features.knowledge.view import KnowledgePages
from sphinx_evidence.features.knowledge.view_words import type_words
from sphinx_evidence.render.blocks import Block
from sphinx_evidence.sphinxext.build_step import BuildStep, entries_of


class KnowledgeStep(BuildStep[KnowledgeEntry]):
    def expand(self, pages: dict[str, Page]) -> None:
        self._site = published(self.app)
        self._subjects: dict[str, Subject] = {}
        if self._site:
            for page, _serial, entry in list(entries_of(pages, KnowledgeEntry)):
                component = self._site.base.by_code.get(entry.key)
                pages[page.name] = replace(
                    page, file=str(self._site.base.root / (component.file if component else "INDEX.md"))
                )

    def extend(self, index: Index) -> None:
        if self._site is None:
            return
        base = self._site.base
        for component in base.sound():
            code, title = component.code, component.title
            subject = Subject(
                code, title, title, f"{self._site.prefix}/{code}", anchor("component", code.lower()), False
            )
            subject.kind = type_words(code[:2])[0]
            subject.sources += (
                checked_source(source, index.checker, Statement())
                for source in sources_of(component, base.root)
            )
            if component.status == "deprecated":
                subject.standing.append(Fall("deprecated"))
            self._subjects[code] = subject
            index.components.append(subject)
            index.named.setdefault(code, subject)  # a claim that had this id first keeps it
        for code, subject in self._subjects.items():
            against = base.against(base.by_code[code]) if code[:2] == "CL" else ()
            subject.standing += (
                Fall("disputed", self._subjects[other.code]) for other in against if other.is_live
            )

    def check(self, project: Project) -> Iterable[Finding]:
        if self._site is None:
            problem = knowledge_pages.problem(self.app)
            return [finding("kb-missing", self.config.places["knowledge_base"], problem)] if problem else []
        base, texts, prefix = self._site.base, self._site.texts, self._site.prefix
        self._pages = KnowledgePages(base, texts, self._subjects, prefix, self.config)
        try:
            found = list(health.findings(base, texts, settings_for(base.root, config=self.config)))
        except EvidenceError as error:
            found = [finding("kb-missing", self.config.places["knowledge_base"], str(error))]
        # A base is a working notebook, so only what is critical stops a build unless the settings say more.
        found = [replace(f, severity=Severity.INFO) if f.severity is Severity.WARNING else f for f in found]
        project.complete &= not any(component.broken for component in base.files.values())
        for subject in self._subjects.values():
            quoted = [source for source in subject.sources if source.written.excerpt]
            project.evidence += (source.evidence for source in quoted)
            if subject.live:
                for source in quoted:
                    project.live_evidence.append(source.evidence)
                    found += findings_of(source.evidence, source.verdict)
        return found

    def view(self, page: str, entry: KnowledgeEntry) -> Block | None:
        return self._pages.page(entry.key) if self._site else None
