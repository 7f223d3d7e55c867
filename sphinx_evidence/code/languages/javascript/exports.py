"""What TypeScript modules export, down to the members of classes and namespaces."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.javascript.imports import Resolver, Starred, Target
from sphinx_evidence.code.languages.javascript.outline import Export, Outline
from sphinx_evidence.code.languages.javascript.scopes import Link, Scope

Found = Export | Scope
"""A declaration, or a whole module."""


class ExportGraph(Resolver):
    """Its subclass opens the files, and passes the outline of each to ``add``."""

    def __init__(self) -> None:
        self._declarations: dict[Scope, dict[str, Export]] = {}
        self._exports: dict[Scope, dict[str, list[tuple[Scope, Link]]]] = {}

    def add(self, outline: Outline) -> bool:
        """Whether it is new."""
        if outline.scope in self._declarations:
            return False
        self._declarations |= outline.declarations
        return True

    def exports(self, scope: Scope) -> dict[str, list[tuple[Scope, Link]]]:
        """Each exported name, with the scopes that give it. Two ``export *`` can give one name."""
        if scope not in self._exports:
            names = defaultdict(list)
            for module in self.starred(Starred(scope), set()):
                for name in module.scope.exports:
                    if link := module.link(name):
                        names[name].append((module.scope, link))
            self._exports[scope] = dict(names)
        return self._exports[scope]

    def givers(self, scope: Scope, name: str) -> list[tuple[Scope, Link]]:
        return self.exports(scope).get(name, [])

    def contents(self, found: Found) -> Iterator[tuple[str, Found, bool]]:
        """Each member or export of something: its name, what it is, and whether only as a type."""
        if isinstance(found, Export):
            yield from ((name, member, False) for name, member in found.members.items())
        scope = found if isinstance(found, Scope) else found.scope
        if scope is None:
            return
        for name in self.exports(scope):
            yield from ((name, inner, type_only) for inner, type_only in self.find_export(scope, (name,)))

    def find(self, scope: Scope, link: Link) -> list[tuple[Found, bool]]:
        """What a link leads to, and whether a type-only export lies on the way."""
        return list(self._declared(self.follow(scope, link, set()), set()))

    def find_export(self, scope: Scope, path: Name) -> list[tuple[Found, bool]]:
        """As ``find``, for a path that starts with a name that the scope exports."""
        return list(self._declared(self.follow_export(Target(scope, path, False), set()), set()))

    def _declared(self, targets: Iterable[Target], seen: set[Target]) -> Iterator[tuple[Found, bool]]:
        for target in targets:
            if target in seen:
                continue
            seen.add(target)
            scope, path, type_only = target
            if not path:
                yield scope, type_only
                continue
            declared, rest = self._declarations[scope].get(path[0]), path[1:]
            if declared and not rest:
                yield declared, type_only
            elif declared and (member := declared.members.get(".".join(rest))):
                yield member, type_only
            elif alias := scope.aliases.get(path[0]):
                yield from self._declared(self.follow(scope, alias.extended(rest, type_only), set()), seen)
            elif declared and declared.scope:
                inner = self.follow_export(Target(declared.scope, rest, type_only), set())
                yield from self._declared(inner, seen)
