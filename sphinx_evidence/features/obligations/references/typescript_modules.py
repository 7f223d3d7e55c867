"""Following TypeScript's imports and re-exports from one file of the project to another."""

from __future__ import annotations

import os
from typing import Any

from sphinx_evidence.code.model import Link, Scope
from sphinx_evidence.features.obligations.library import Library
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.references.typescript_paths import SCRIPT, ImportPaths

Found = Unit | Scope
"""A declaration, or a whole module."""


class ModuleGraph:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._paths = ImportPaths(library)
        self._exports: dict[Scope, dict[str, list[tuple[Scope, Link]]]] = {}
        self.failed: dict[str, TaggedFile] = {}
        self.lost: dict[tuple[str, Link], None] = {}
        """Relative imports that lead to no file."""

    def scope(self, file: str) -> Scope | None:
        try:
            source = self._library.source("typescript", file)
        except ImportError:  # reported once, where the files are selected
            return None
        if source.failure:
            self.failed[file] = source
        return getattr(source, "scope", None)

    def _file(self, scope: Scope, link: Link) -> str | None:
        return self._paths.file(scope.file.rpartition(os.sep)[0], link.module or "")

    def _module(self, scope: Scope, link: Link) -> Scope | None:
        file = self._file(scope, link)
        if file is None and (link.module or "").startswith("."):
            self.lost[scope.file, link] = None
        return self.scope(file) if file and SCRIPT.search(file) else None

    def unresolved(self, scope: Scope, name: str) -> Link | None:
        """The import that gives the scope this name, if it leads to no file."""
        link = scope.imports.get(scope.aliases[name].path[0] if name in scope.aliases else name)
        return link if link and link.module and not self._file(scope, link) else None

    def exports(self, scope: Scope) -> dict[str, list[tuple[Scope, Link]]]:
        """Each exported name, with the scopes that give it. Two ``export *`` can give one name."""
        if scope not in self._exports:
            names: dict[str, list[tuple[Scope, Link]]] = {}
            pending, seen = [(scope, False, frozenset[str]())], {(scope, False)}
            for current, type_only, hidden in pending:
                for name, link in current.exports.items():
                    if name not in hidden:
                        given = link._replace(type_only=True) if type_only else link
                        names.setdefault(name, []).append((current, given))
                hidden = hidden.union(current.exports, ["default"]) if current.stars else hidden
                for star in current.stars:
                    module, only = self._module(current, star), type_only or star.type_only
                    if module and (module, only) not in seen:
                        seen.add((module, only))
                        pending.append((module, only, hidden))
            self._exports[scope] = names
        return self._exports[scope]

    def follow(self, scope: Scope, link: Link, trail: tuple[object, ...] = ()) -> list[tuple[Found, bool]]:
        """What a link leads to, and whether a type-only export lies on the way."""
        if (scope, link) in trail:
            return []
        trail, path = (*trail, (scope, link)), link.path
        found: list[tuple[Found, bool]] = []
        if link.module is not None:
            found = [(module, False)] if (module := self._module(scope, link)) else []
        else:
            holder: Scope | None = scope
            while holder and not any(
                path[0] in names for names in (holder.declared, holder.imports, holder.aliases)
            ):
                holder = holder.outer
            if holder and path[0] in holder.declared:
                source: Any = self._library.source("typescript", holder.file)
                found = [(source.unit_of[holder.declared[path[0]]], False)]
            elif holder:
                found = self.follow(holder, holder.imports.get(path[0]) or holder.aliases[path[0]], trail)
            path = path[1:]
        return [
            (end, link.type_only or before or after)
            for start, before in found
            for end, after in self.descend(start, path, trail)
        ]

    def descend(
        self, start: Found, path: tuple[str, ...], trail: tuple[object, ...] = ()
    ) -> list[tuple[Found, bool]]:
        if not path:
            return [(start, False)]
        if isinstance(start, Unit) and (member := start.members.get(".".join(path))):
            return [(member, False)]
        if isinstance(start, Unit) and start.detail.alias:
            holder, link = start.detail.alias
            meant = self.follow(holder, link, trail)
            return [found for middle, _only in meant for found in self.descend(middle, path, trail)]
        scope = start if isinstance(start, Scope) else start.detail.scope
        return [
            (end, before or after)
            for holder, link in (self.exports(scope).get(path[0], ()) if scope else ())
            for middle, before in self.follow(holder, link, trail)
            for end, after in self.descend(middle, path[1:], trail)
        ]
