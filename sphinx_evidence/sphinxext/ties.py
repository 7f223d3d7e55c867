"""Which pages an edit can reach, and which must be loaded to analyse a page rightly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from sphinx_evidence.core.digraph import components, reachable
from sphinx_evidence.sphinxext.kept import Facts

_Edges = defaultdict[str, list[str]]


class Ties:
    """Ratings and risks pass only between tied pages. Across other links, pages only show each other."""

    def __init__(self, facts: Mapping[str, Facts]) -> None:
        footprints = {page: each.footprint for page, each in facts.items()}
        self._tied, self._needs, self._shows = _Edges(list), _Edges(list), _Edges(list)
        home: dict[str, str] = {}
        other_homes = _Edges(list)  # as when two pages include one file
        for page, footprint in sorted(footprints.items()):
            for name in footprint.gives:
                if (first := home.setdefault(name, page)) != page:
                    _join(self._tied, page, first)
                    other_homes[name].append(page)

        def homes(names: Iterable[str]) -> list[str]:
            known = filter(home.__contains__, names)
            return [page for name in known for page in (home[name], *other_homes.get(name, ()))]

        for page, footprint in footprints.items():
            self._needs[page] = homes(footprint.needs)
            troubled = (other for other in self._needs[page] if footprints[other].is_troubled)
            for other in (*homes(footprint.ties), *troubled):
                _join(self._tied, page, other)
            for other in homes(footprint.links):
                _join(self._shows, page, other)
            self._shows[page] += homes(footprint.cites)

    def tied_to(self, pages: Iterable[str]) -> set[str]:
        """These pages, and all that are tied to them, however far away."""
        return reachable(pages, self._tied)

    def resting_on(self, pages: Iterable[str]) -> set[str]:
        """These pages, all that any chain of links connects to them, and those that cite one of those."""
        linked = reachable(pages, {page: self.shown_on(page) for page in self._shows})
        return linked | self.showing(linked)

    def shown_on(self, page: str) -> list[str]:
        """The page, and those of which it may show something."""
        return sorted({page, *self._shows.get(page, ()), *self._tied.get(page, ())})

    def showing(self, pages: Collection[str]) -> set[str]:
        return {page for page, shown in self._shows.items() if any(other in pages for other in shown)}

    def needed_for(self, pages: Iterable[str]) -> set[str]:
        return self.tied_to(other for page in pages for other in self.shown_on(page))

    def in_loops_with(self, pages: Collection[str]) -> set[str]:
        """The pages through which claims on these could come to depend on themselves."""
        groups = components(pages, self._needs.__getitem__)
        return {page for group in groups if any(member in pages for member in group) for page in group}


def _join(edges: _Edges, one: str, other: str) -> None:
    edges[one].append(other)
    edges[other].append(one)
