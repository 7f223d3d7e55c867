"""Working a project out from its pages: the findings, each page's view, and the exports."""

from __future__ import annotations

import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from sphinx.domains import IndexEntry

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.model import Citation, Condition, FeatureEntry, Page, ViewEntry, first_graph
from sphinx_evidence.claims.project import Project, analyse
from sphinx_evidence.core.findings import Finding, finding, settle
from sphinx_evidence.core.reporters import describe, one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.graph import engine
from sphinx_evidence.render import export
from sphinx_evidence.sources.offline import OfflineChecker
from sphinx_evidence.sphinxext import settings
from sphinx_evidence.sphinxext.features.registry import features_in_use
from sphinx_evidence.sphinxext.memory import Grounds, Message, Outcome, digest
from sphinx_evidence.sphinxext.page_keys import page_keys

if TYPE_CHECKING:
    from sphinx_evidence.render.blocks import Block
    from sphinx_evidence.render.page_view import PageView
    from sphinx_evidence.sphinxext.build import Build


class _Shown(NamedTuple):
    """What comes of one page, kept for as long as it has this key."""

    key: str | None
    digest: str
    """Of its view; empty when it shows nothing."""
    rows: export.Rows


class Analysis:
    def __init__(self, build: Build) -> None:
        self._build, self._app = build, build.app
        self._earlier: dict[str, _Shown]
        checks, self._earlier = build.memory.load("parts") or ({}, {})
        self._checker = OfflineChecker(build.config, build.today, checks)
        self._conditions: dict[Condition, bool] = {}
        self._external: dict[Citation, bool] = {}
        self._views: dict[str, PageView] = {}

        pages = {name: self._page(record) for name, record in sorted(build.records.items())}
        self._features = [feature(build.app, build.config) for feature in features_in_use(build, pages)]
        if self._features:
            from sphinx_evidence.render.links import forget_remote

            forget_remote()
        for feature in self._features:
            feature.expand(pages)
        graph = first_graph(pages)
        self._can_draw = engine.available() if graph else None
        earlier = list(build.config_findings)
        if graph and not self._can_draw:
            earlier.append(finding("no-layout", graph, "neither pygraphviz nor `dot` was found"))
        self.project = self._analyse(pages, earlier)

    def _page(self, record: bytes) -> Page:
        page: Page = pickle.loads(record)
        title = " ".join(self._app.env.titles[page.name].astext().split())
        title = title if title != "<no title>" else (page.decision and page.decision.title) or page.name
        return replace(page, title=title)

    def _analyse(self, pages: dict[str, Page], earlier: list[Finding]) -> Project:
        def extend(index: Index) -> None:
            for feature in self._features:
                feature.extend(index)

        config = self._build.config
        project = analyse(
            pages,
            config,
            self._build.today,
            checker=self._checker,
            holds=lambda it: self._conditions.setdefault(it, settings.holds(self._app, it)),
            is_external=lambda it: self._external.setdefault(it, settings.is_external(self._app, it)),
            earlier=earlier,
            extend=extend,
        )
        if more := [item for feature in self._features for item in feature.check(project)]:
            project.findings = settle([*project.findings, *more], config.severity, preview=config.preview)
        return project

    def view(self, page: str) -> PageView:
        from sphinx_evidence.render.page_view import page_view

        def show(entry: FeatureEntry) -> Block | None:
            return next(filter(None, (feature.view(page, entry) for feature in self._features)), None)

        if page not in self._views:
            self._views[page] = page_view(self.project, page, show)
            for feature in self._features:
                feature.annotate(page, self._views[page])
        return self._views[page]

    @cached_property
    def _shown(self) -> dict[str, _Shown]:
        annotated = any(feature.annotates for feature in self._features)
        keys = {} if annotated else page_keys(self.project, self._build.records)
        claims = defaultdict(list)
        for subject in self.project.index.claims:
            claims[subject.page].append(subject)
        shown = {}
        for name, page in self.project.pages.items():
            key, earlier = keys.get(name), self._earlier.get(name)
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
            first_graph(project.pages) is not None,
        )
        self._build.memory.save("parts", (self._checker.checks, self._shown))
        if self._knows_its_grounds():
            grounds = Grounds(self._checker.inputs, self._conditions, self._external, self._can_draw)
            self._build.memory.save("outcome", (grounds, outcome), self._build.pages_digest)
        return outcome

    def _knows_its_grounds(self) -> bool:
        """Features read what they like, a trail asks git, and the fix for a missing map lists a folder."""
        entries = (entry for page in self.project.pages.values() for entry in page.entries.values())
        return not (
            self._features
            or any(isinstance(entry, ViewEntry) and entry.directive == "evidence-trail" for entry in entries)
            or any(item.rule == "missing-map" for item in self.project.findings)
        )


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


def _claim_index(index: Index) -> list[tuple[str, list[IndexEntry]]]:
    letters = defaultdict(list)
    for subject in sorted(index.claims, key=lambda subject: subject.name.lower()):
        if subject.name:
            entry = IndexEntry(subject.name, 0, subject.page, subject.anchor, "", "", subject.text)
            letters[subject.name[0].lower()].append(entry)
    return sorted(letters.items())
