"""Which pages an edit can reach, and which must be loaded to analyse a page rightly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from sphinx_evidence.core.digraph import components, reachable
from sphinx_evidence.sphinxext.rebuild.kept import PageState

_Edges = defaultdict[str, list[str]]


class PageGraph:
    """Ratings and risks pass only between coupled pages. Across other links, pages only show each other."""

    def __init__(self, state: Mapping[str, PageState]) -> None:
        names_on = {page: each.names for page, each in state.items()}
        self._coupled, self._needs, self._shows = _Edges(list), _Edges(list), _Edges(list)
        home: dict[str, str] = {}
        other_homes = _Edges(list)  # as when two pages include one file
        for page, on_page in sorted(names_on.items()):
            for name in on_page.defined:
                if (first := home.setdefault(name, page)) != page:
                    _join(self._coupled, page, first)
                    other_homes[name].append(page)

        def homes(names: Iterable[str]) -> list[str]:
            known = filter(home.__contains__, names)
            return [page for name in known for page in (home[name], *other_homes.get(name, ()))]

        for page, on_page in names_on.items():
            needed = homes(on_page.depended_on)
            self._needs[page] += needed
            for other in homes(on_page.stood_for):
                self._needs[other].append(page)
            troubled = (other for other in needed if names_on[other].is_troubled)
            for other in (*homes(on_page.coupled), *troubled):
                _join(self._coupled, page, other)
            for other in homes(on_page.linked):
                _join(self._shows, page, other)
            self._shows[page] += homes(on_page.cited)

    def coupled_to(self, pages: Iterable[str]) -> set[str]:
        """These pages, and all that are coupled to them, however far away."""
        return reachable(pages, self._coupled)

    def resting_on(self, pages: Iterable[str]) -> set[str]:
        """These pages, all that any chain of links connects to them, and those that cite one of those."""
        linked = reachable(pages, {page: self.shown_on(page) for page in self._shows})
        return linked | self.showing(linked)

    def shown_on(self, page: str) -> list[str]:
        """The page, and those of which it may show something."""
        return sorted({page, *self._shows.get(page, ()), *self._coupled.get(page, ())})

    def showing(self, pages: Collection[str]) -> set[str]:
        return {page for page, shown in self._shows.items() if any(other in pages for other in shown)}

    def needed_for(self, pages: Iterable[str]) -> set[str]:
        return self.coupled_to(other for page in pages for other in self.shown_on(page))

    def in_loops_with(self, pages: Collection[str]) -> set[str]:
        """The pages through which claims on these could come to depend on themselves."""
        groups = components(pages, self._needs.__getitem__)
        return {page for group in groups if any(member in pages for member in group) for page in group}


def _join(edges: _Edges, one: str, other: str) -> None:
    edges[one].append(other)
    edges[other].append(one)
