"""Working a project out from its pages: the findings, each page's view, and the exports."""

from __future__ import annotations

import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from sphinx.domains import IndexEntry

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.model import Citation, FeatureEntry, MapEntry, ViewEntry
from sphinx_evidence.claims.page import Condition, Page
from sphinx_evidence.claims.project import Project, analyse
from sphinx_evidence.core.cache import digest
from sphinx_evidence.core.features import Feature, features
from sphinx_evidence.core.findings import Finding, Place, finding, settle
from sphinx_evidence.core.reporters import describe, one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.graph import engine
from sphinx_evidence.render import export
from sphinx_evidence.render.links import forget_remote
from sphinx_evidence.render.surroundings import Surroundings
from sphinx_evidence.render.views import VIEWS
from sphinx_evidence.sources.offline import OfflineChecker
from sphinx_evidence.sphinxext import settings
from sphinx_evidence.sphinxext.context import BuildContext
from sphinx_evidence.sphinxext.outcome import Message, Outcome, OutcomeInputs
from sphinx_evidence.sphinxext.page_keys import page_keys

if TYPE_CHECKING:
    from sphinx_evidence.render.blocks import Block
    from sphinx_evidence.render.page_view import PageView
    from sphinx_evidence.sphinxext.build_step import BuildStep

_UNESCAPED = str.maketrans("'\"<>&", "\u2019\u201d\u2039\u203a\uff06")
"""Sphinx's search page escapes an object's name twice, so these get lookalikes."""


class _Shown(NamedTuple):
    """What comes of one page, kept for as long as it has this key."""

    key: str | None
    digest: str
    """Of its view; empty when it shows nothing."""
    rows: export.Rows


class Analysis:
    def __init__(self, context: BuildContext) -> None:
        self._context, self._app = context, context.app
        checks = context.cache.load("checks") or {}
        self._checker = OfflineChecker(context.config, context.today, checks)
        self._conditions: dict[Condition, bool] = {}
        self._external: dict[Citation, bool] = {}
        self._views: dict[str, PageView] = {}

        pages = {name: self._page(record) for name, record in sorted(context.records.items())}
        entry_types: set[type] = {type(entry) for page in pages.values() for entry in page.entries.values()}
        self._steps: dict[str, BuildStep[Any]] = {
            feature.package: feature.load(feature.build_step)(context)
            for feature in features()
            if self._uses(feature, entry_types)
        }
        forget_remote()
        for step in self._steps.values():
            step.expand(pages)
        graph = _first_graph(pages)
        self._can_draw = engine.available() if graph else None
        earlier = list(context.config_findings)
        if graph and not self._can_draw:
            earlier.append(finding("no-layout", graph, "neither pygraphviz nor `dot` was found"))
        self.project = self._analyse(pages, earlier)
        if self._checker.checks != checks:  # here, so that commands keep them too
            context.cache.save("checks", self._checker.checks)

    def _uses(self, feature: Feature, entry_types: set[type]) -> bool:
        return bool(
            (feature.settings and feature.is_configured(self._context.config.of(feature.settings)))
            or any(map(feature.defines, entry_types))
            or (feature.find_files and self._context.found_files[feature.package])
        )

    def _page(self, record: bytes) -> Page:
        page: Page = pickle.loads(record)
        title = " ".join(self._app.env.titles[page.name].astext().split())
        title = title if title != "<no title>" else (page.decision and page.decision.title) or page.name
        return replace(page, title=title)

    def _analyse(self, pages: dict[str, Page], earlier: list[Finding]) -> Project:
        def extend(index: Index) -> None:
            for step in self._steps.values():
                step.extend(index)

        config = self._context.config
        project = analyse(
            pages,
            config,
            self._context.today,
            checker=self._checker,
            holds=lambda it: self._conditions.setdefault(it, settings.holds(self._app, it)),
            is_external=lambda it: self._external.setdefault(it, settings.is_external(self._app, it)),
            earlier=earlier,
            extend=extend,
        )
        project.cache = self._context.cache
        if more := [item for step in self._steps.values() for item in step.check(project)]:
            project.findings = settle([*project.findings, *more], config.severity, preview=config.preview)
        return project

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self.project)

    def view(self, page: str) -> PageView:
        from sphinx_evidence.render.page_view import page_view

        def show(entry: FeatureEntry) -> Block | None:
            package = next(feature.package for feature in features() if feature.defines(type(entry)))
            return self._steps[package].view(page, entry)

        if page not in self._views:
            self._surroundings  # noqa: B018 (views read what it notes)
            self._views[page] = page_view(self.project, page, show)
            for step in self._steps.values():
                step.annotate(page, self._views[page])
        return self._views[page]

    @cached_property
    def _shown(self) -> dict[str, _Shown]:
        annotated = any(step.annotates for step in self._steps.values())
        remote = self._surroundings.remote
        keys = {} if annotated else page_keys(self.project, self._context.records, remote)
        claims = defaultdict(list)
        for subject in self.project.index.claims:
            claims[subject.page].append(subject)
        shown = {}
        kept: dict[str, _Shown] = self._context.cache.load("pages") or {}
        for name, page in self.project.pages.items():
            key, earlier = keys.get(name), kept.get(name)
            if key and earlier and earlier.key == key:
                shown[name] = earlier
                continue
            has_entries = bool(page.entries) or bool(page.conditions)  # one that is left out has a place too
            shows = has_entries or (annotated and bool(self.view(name).sections))
            rows = export.claim_rows(claims[name], self.project)
            shown[name] = _Shown(key, self.view(name).digest if shows else "", rows)
        return shown

    @cached_property
    def exports(self) -> dict[str, bytes]:
        pages = dict.fromkeys(subject.page for subject in self.project.index.claims)
        return export.files(self.project, [self._shown[page].rows for page in pages])

    def conclude(self) -> Outcome:
        """The outcome, which is also left for the next build."""
        project = self.project
        outcome = Outcome(
            list(map(_message, project.findings)),
            {name: shown.digest for name, shown in self._shown.items() if shown.digest},
            {name: digest(data) for name, data in self.exports.items()},
            list(_objects(project.index)),
            _claim_index(project.index),
            _first_graph(project.pages) is not None,
        )
        self._context.cache.save("pages", self._shown)
        if self._knows_its_inputs():
            authors = self._surroundings.names_authors
            checkout = self._context.checkout(authors=authors) if self._surroundings.reads_git else None
            inputs = OutcomeInputs(
                self._checker.inputs, self._conditions, self._external, self._can_draw, checkout, authors
            )
            self._context.cache.save("outcome", (inputs, outcome), self._context.pages_digest)
        return outcome

    def _knows_its_inputs(self) -> bool:
        """Features read what they like, a trail asks git, and the fix for a missing map lists a folder."""
        entries = (entry for page in self.project.pages.values() for entry in page.entries.values())
        return not (
            self._steps
            or any(isinstance(entry, ViewEntry) and VIEWS[entry.directive].reads_git for entry in entries)
            or any(item.rule == "missing-map" for item in self.project.findings)
        )


def _first_graph(pages: dict[str, Page]) -> Place | None:
    """The first directive that asks for a graph, if any does."""
    for name in sorted(pages):
        for entry in pages[name].entries.values():
            if isinstance(entry, MapEntry) and "graph" in entry.show:
                return entry.place
            if isinstance(entry, ViewEntry) and VIEWS[entry.directive].draws_graph:
                return entry.place
    return None


def _message(item: Finding) -> Message:
    has_path = item.severity is not Severity.INFO and item.path not in (None, "$")
    where = f"{item.path} (column {item.column}): " if has_path else ""
    return Message(item.severity, item.rule, f"{item.file}:{item.line}", where + one_line(describe(item)))


def _objects(index: Index) -> Iterator[tuple[str, str, str, str, str, int]]:
    for name, shown in index.maps.items():
        yield name, name, "map", shown.page, shown.anchor, 1
    for name, subject in index.named.items():
        kind = "claim" if subject.claim else "node" if subject.node else "component"
        searchable = 1 if name == subject.name else -1  # an alias can be linked to, but is not listed
        line = " ".join(name.split())
        yield line, line, kind, subject.page, subject.anchor, searchable
    for subject in index.claims:
        if subject.live:  # so that a search for its words leads to its anchor, ahead of any page
            words = " ".join(subject.text.split()).rstrip(".").translate(_UNESCAPED)
            yield subject.anchor.removeprefix("claim-"), words, "statement", subject.page, subject.anchor, 0


def _claim_index(index: Index) -> list[tuple[str, list[IndexEntry]]]:
    letters = defaultdict(list)
    for subject in sorted(index.claims, key=lambda subject: subject.name.lower()):
        if subject.name:
            entry = IndexEntry(subject.name, 0, subject.page, subject.anchor, "", "", subject.text)
            letters[subject.name[0].lower()].append(entry)
    return sorted(letters.items())
