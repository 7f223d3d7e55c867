"""Following TypeScript's imports and re-exports from one file of the project to another."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sphinx_evidence.code.model import Link, Scope
from sphinx_evidence.features.obligations.library import Library
from sphinx_evidence.features.obligations.model import TaggedFile, Unit, Unparsed

Found = Unit | Scope
"""A declaration, or a whole module."""

_SUFFIXES = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
_SCRIPT = re.compile(r"\.([cm]?)[jt]sx?$")
_JSONC = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])')


class ModuleGraph:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._files: dict[tuple[str, str], str | None] = {}
        self._options: dict[Path, dict[str, Any]] = {}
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

    def _module(self, scope: Scope, link: Link) -> Scope | None:
        specifier = link.module or ""
        key = (scope.file.rpartition(os.sep)[0], specifier)
        if key not in self._files:
            candidates = (file for base in self._bases(*key) for file in _candidates(base))
            self._files[key] = next(filter(os.path.isfile, candidates), None)
        file = self._files[key]
        if file is None and specifier.startswith("."):
            self.lost[scope.file, link] = None
        return self.scope(file) if file and _SCRIPT.search(file) else None

    def _bases(self, folder: str, specifier: str) -> Iterator[str]:
        """Where a specifier may lead. One that names an installed package leads nowhere."""
        if specifier.startswith("."):
            yield os.path.normpath(f"{folder}/{specifier}")
            return
        options = self._compiler_options(Path(folder))
        base = options.get("baseUrl") or options.get("pathsFrom")
        paths = options.get("paths", {})
        for pattern in sorted(paths, key=lambda p: ("*" in p, -len(p.partition("*")[0]))):
            found = re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)", 1), specifier)
            if found and isinstance(paths[pattern], list):
                for target in paths[pattern]:
                    assert found
                    yield os.path.normpath(
                        Path(base or "", str(target).replace("*", "".join(found.groups())))
                    )
        if "baseUrl" in options:
            yield os.path.normpath(Path(options["baseUrl"], specifier))

    def _compiler_options(self, folder: Path) -> dict[str, Any]:
        if folder not in self._options:
            if (folder / "tsconfig.json").is_file():
                self._options[folder] = self._read_options(folder / "tsconfig.json", depth=0)
            else:
                at_top = folder in (self._library.config.root, folder.parent)
                self._options[folder] = {} if at_top else self._compiler_options(folder.parent)
        return self._options[folder]

    def _read_options(self, file: Path, depth: int) -> dict[str, Any]:
        try:
            text = self._library.text(os.path.normpath(file))
            data = json.loads(_LAST_COMMA.sub(r"\1", _JSONC.sub(r"\1", text)))
            own, parents = dict(data.get("compilerOptions", {})), data.get("extends", [])
        except (Unparsed, ValueError, TypeError, AttributeError):  # the compiler reports these
            return {}
        options: dict[str, Any] = {}
        for parent in map(str, parents if isinstance(parents, list) else [parents]):
            if parent.startswith(".") and depth < 5:
                options |= self._read_options(file.parent / f"{parent.removesuffix('.json')}.json", depth + 1)
        if isinstance(own.get("baseUrl"), str):
            options["baseUrl"] = file.parent / own["baseUrl"]
        if isinstance(own.get("paths"), dict):
            options |= {"paths": own["paths"], "pathsFrom": file.parent}
        return options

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
            while holder and path[0] not in holder.declared and path[0] not in holder.imports:
                holder = holder.outer
            if holder and path[0] in holder.declared:
                source: Any = self._library.source("typescript", holder.file)
                found = [(source.unit_of[holder.declared[path[0]]], False)]
            elif holder:
                found = self.follow(holder, holder.imports[path[0]], trail)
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
        scope = start if isinstance(start, Scope) else start.detail.scope
        return [
            (end, before or after)
            for holder, link in (self.exports(scope).get(path[0], ()) if scope else ())
            for middle, before in self.follow(holder, link, trail)
            for end, after in self.descend(middle, path[1:], trail)
        ]


def _candidates(base: str) -> Iterator[str]:
    """An import names the compiled file, so ``./sale.js`` is ``sale.ts``."""
    if script := _SCRIPT.search(base):
        stem, flavour = base[: script.start()], script[1]
        yield from (f"{stem}.{flavour}ts", f"{stem}.tsx", f"{stem}.d.{flavour}ts")
    yield from (base + suffix for suffix in (*_SUFFIXES, ""))
    yield from (f"{base}{os.sep}index{suffix}" for suffix in _SUFFIXES)
