"""One build, from the moment that all pages are read."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sphinx_evidence.core.cache import PartLost
from sphinx_evidence.sphinxext.context import BuildContext
from sphinx_evidence.sphinxext.rebuild.kept import Listing, Outcome, Shown

if TYPE_CHECKING:
    from sphinx_evidence.claims.project import Project
    from sphinx_evidence.render.export import Rows
    from sphinx_evidence.render.page_view import PageView


class Build:
    def __init__(self, context: BuildContext) -> None:
        self.context = context
        self._last_view: dict[str, PageView] = {}

    def last_outcome(self) -> Outcome | None:
        earlier: Outcome | None = self.context.cache.load("outcome")
        return earlier

    @cached_property
    def outcome(self) -> Outcome:
        earlier = self.last_outcome()
        if earlier is None:
            return self._rebuild(None, set())
        changed = earlier.pages.keys() ^ self.context.records.keys()
        changed |= {page for page in earlier.pages.keys() - changed if self._has_changed(page, earlier)}
        # A feature reads what it likes, so its own checks run in every build.
        has_features = earlier.has_features or any(self.context.found_files.values())
        if changed or has_features or not self.context.is_unchanged(earlier.dependencies):
            return self._rebuild(earlier, changed)
        return earlier

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of the view of each page that shows anything."""
        return {page: shown.digest for page, shown in self.outcome.shown.items() if shown.digest}

    @cached_property
    def project(self) -> Project:
        """With every page loaded, which writing pages never calls for."""
        from sphinx_evidence.sphinxext.analysis import Analysis

        return Analysis(self.context, set(self.context.records)).project

    def view(self, page: str) -> PageView | None:
        if page in self.digests and page not in self._last_view:  # each of a page's entries asks
            self._last_view = {page: self._part(page, lambda shown: shown.view)}
        return self._last_view.get(page)

    def rows(self, page: str) -> Rows:
        rows: Rows = self._part(page, lambda shown: shown.rows)
        return rows

    def listings(self) -> Iterator[tuple[str, Listing]]:
        return ((page, pickle.loads(shown.listing)) for page, shown in self.outcome.shown.items())

    def _has_changed(self, page: str, earlier: Outcome) -> bool:
        state, context = earlier.pages[page], self.context
        return (
            state.is_always_changed
            or state.record_digest != context.record_digest(page)
            or not context.is_unchanged(state.dependencies)
        )

    def _rebuild(self, earlier: Outcome | None, changed: set[str]) -> Outcome:
        from sphinx_evidence.sphinxext.rebuild.update import rebuild

        outcome, cache = rebuild(self.context, earlier, changed), self.context.cache
        cache.save("outcome", outcome)
        cache.keep_only({part for shown in outcome.shown.values() for part in (shown.view, shown.rows)})
        return outcome

    def _part(self, page: str, name_in: Callable[[Shown], str]) -> Any:
        try:
            return self.context.cache.get(name_in(self.outcome.shown[page]))
        except PartLost:
            self.outcome = self._rebuild(None, set())
            return self.context.cache.get(name_in(self.outcome.shown[page]))
