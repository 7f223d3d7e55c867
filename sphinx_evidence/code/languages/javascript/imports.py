"""The one resolver of a script's imports, exports and re-exports."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.javascript.scopes import Link, Scope

_LONGEST_PATH = 30
"""A loop such as ``import a = a.b`` makes a longer path at each turn."""


class Target(NamedTuple):
    """A scope, and a path that starts with one of its own names. With no path, the whole module."""

    scope: Scope
    path: Name
    type_only: bool
    """A type-only export lies on the way to it."""


class Starred(NamedTuple):
    """A module whose exports another passes on."""

    scope: Scope
    type_only: bool = False
    hidden: frozenset[str] = frozenset()
    """The names that a nearer module exports itself."""

    def link(self, name: str) -> Link | None:
        link = None if name in self.hidden else self.scope.exports.get(name)
        return link.extended((), self.type_only) if link else None


class Resolver:
    """Its results are lazy, so a caller that wants only the first opens no more files than that takes."""

    def open(self, scope: Scope, link: Link) -> Scope | None:
        """The module that a link of this scope names, if the project has it."""
        raise NotImplementedError

    def givers(self, scope: Scope, name: str) -> Iterable[tuple[Scope, Link]]:
        """The exports that give a module this name, out of those of ``starred``."""
        raise NotImplementedError

    def follows(self, link: Link) -> bool:
        return True

    def starred(self, start: Starred, seen: set[tuple[Scope, bool]]) -> Iterator[Starred]:
        """A module, then all that ``export *`` leads to from it."""
        scope = start.scope
        if (scope, start.type_only) in seen:
            return
        seen.add((scope, start.type_only))
        yield start
        hidden = start.hidden.union(scope.exports, ["default"]) if scope.stars else start.hidden
        for star in scope.stars:
            if module := self.open(scope, star):
                yield from self.starred(Starred(module, start.type_only or star.type_only, hidden), seen)

    def follow(self, scope: Scope, link: Link, seen: set[tuple[Scope, Link]]) -> Iterator[Target]:
        """Each place on a link's way that may declare what it names, the nearest first."""
        if (scope, link) in seen or len(link.path) > _LONGEST_PATH or not self.follows(link):
            return
        seen.add((scope, link))
        if link.module is not None:
            if module := self.open(scope, link):
                yield from self.follow_export(Target(module, link.path, link.type_only), seen)
        elif link.path:
            holder = scope.holder_of(link.path[0])
            yield Target(holder, link.path, link.type_only)
            if imported := holder.imports.get(link.path[0]):
                yield from self.follow(holder, imported.extended(link.path[1:], link.type_only), seen)

    def follow_export(self, export: Target, seen: set[tuple[Scope, Link]]) -> Iterator[Target]:
        """As ``follow``, for a path that starts with a name that the scope exports."""
        if not export.path:
            yield export
            return
        for holder, link in self.givers(export.scope, export.path[0]):
            yield from self.follow(holder, link.extended(export.path[1:], export.type_only), seen)
