"""Working a project out from its pages, with the features that it uses."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Mapping, Set
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.model import Entry, FeatureEntry, MapEntry, ViewEntry
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import Project, analyse
from sphinx_evidence.core.features import Feature, features
from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.evidence.checker import Checker, KeptVerdicts
from sphinx_evidence.graph import engine
from sphinx_evidence.render.surroundings import Surroundings
from sphinx_evidence.render.views import VIEWS
from sphinx_evidence.sphinxext import settings
from sphinx_evidence.sphinxext.context import BuildContext

if TYPE_CHECKING:
    from sphinx_evidence.render.blocks import Block
    from sphinx_evidence.render.page_view import PageView
    from sphinx_evidence.sphinxext.build_step import BuildStep

_Names = Callable[[str], Mapping[str, str]]
"""Gives the names that a page defined in the last build."""


class Analysis:
    def __init__(self, context: BuildContext, wanted: Set[str], defined_on: _Names = lambda page: {}) -> None:
        """Pages other than the ``wanted`` ones have their titles, sections and names, but no entries."""
        self.context, self.loaded = context, set(wanted)
        self.read = {name: self._page(name) for name in sorted(context.records)}
        entry_types: set[type] = {type(entry) for entry in _entries(self.read.values())}
        self._steps: dict[str, BuildStep[Any]] = {
            feature.package: feature.load(feature.build_step)(context)
            for feature in features()
            if self._uses(feature, entry_types)
        }
        self.has_features = bool(self._steps)
        if any(step.needs_every_claim for step in self._steps.values()):
            self.loaded = set(context.records)
            self.read |= {name: self._page(name) for name in self.loaded - wanted}
        for step in self._steps.values():
            step.expand(self.read)

        self._kept_verdicts: dict[str, bytes] = context.cache.load("checks") or {}
        self._verdicts_of = cache(self._unpickle_verdicts)
        self._checker = Checker(context.config, context.today, context.tree, self._verdicts_of, context.cache)
        self.project = self._analyse([*context.config_findings, *self._no_layout()], defined_on)
        self._keep_verdicts()

    def _uses(self, feature: Feature, entry_types: set[type]) -> bool:
        return bool(
            (feature.settings and feature.is_configured(self.context.config.of(feature.settings)))
            or any(map(feature.defines, entry_types))
            or (feature.find_files and self.context.found_files[feature.package])
        )

    def _page(self, name: str) -> Page:
        page, title = self.context.records[name].load(whole=name in self.loaded), self.context.title(name)
        page.title = title if title != "<no title>" else (page.decision and page.decision.title) or name
        return page

    def _no_layout(self) -> list[Finding]:
        graphs = (e for e in _entries(self.read.values()) if isinstance(e, MapEntry | ViewEntry))
        first = next(filter(draws_graph, graphs), None)
        if first is None or engine.available():
            return []
        return [finding("no-layout", first.place, "neither pygraphviz nor `dot` was found")]

    def _analyse(self, earlier: list[Finding], defined_on: _Names) -> Project:
        def extend(index: Index) -> None:
            for step in self._steps.values():
                step.extend(index)

        app = self.context.app
        project = analyse(
            self.read,
            self.context.config,
            self.context.today,
            checker=self._checker,
            holds=lambda condition: settings.holds(app, condition),
            is_external=lambda citation: settings.is_external(app, (citation.target, citation.is_map)),
            earlier=earlier,
            extend=extend,
        )
        project.cache, project.page_name = self.context.cache, self.context.page_files.page_name
        for page in self.read.keys() - self.loaded:
            for name, own in defined_on(page).items():
                project.other_names[name] = own or project.other_names.get(name, "")
        more = [("", item) for step in self._steps.values() for item in step.check(project)]
        if project.unplaced_withholds() and project.trails():
            from sphinx_evidence.history.withheld import unknown_keys

            more += ((page, item) for page, _entry in project.trails() for item in unknown_keys(project))
        for page, item in more:
            project.found_on[page].append(item)
        if more:
            project.settle()
        return project

    def _unpickle_verdicts(self, citing_file: str) -> KeptVerdicts:
        return pickle.loads(self._kept_verdicts[citing_file]) if citing_file in self._kept_verdicts else {}

    def _keep_verdicts(self) -> None:
        checks = self._checker.verdicts.items()
        if new := {
            file: pickle.dumps(made) for file, made in checks if made and made != self._verdicts_of(file)
        }:
            self.context.cache.save("checks", self._kept_verdicts | new)

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.project, is_published=not self.context.only_reads)

    @cached_property
    def annotated(self) -> set[str]:
        return {page for step in self._steps.values() for page in step.annotated_pages()}

    def view(self, page: str) -> PageView:
        from sphinx_evidence.render.page_view import page_view

        def show(entry: FeatureEntry) -> Block | None:
            package = next(feature.package for feature in features() if feature.defines(type(entry)))
            return self._steps[package].view(page, entry)

        view = page_view(self.project, page, show, self.surroundings.uncommitted(page))
        for step in self._steps.values():
            step.annotate(page, view)
        return view


def draws_graph(entry: Entry) -> bool:
    if isinstance(entry, MapEntry):
        return "graph" in entry.show
    return isinstance(entry, ViewEntry) and VIEWS[entry.directive].draws_graph


def _entries(pages: Iterable[Page]) -> Iterable[Entry]:
    return (entry for page in pages for entry in page.entries.values())
