"""What TypeScript modules export: ``{@link api.orders.create}`` and ``../src/sale.ts#Sale``."""

from __future__ import annotations

import os
import re
from collections import deque
from functools import cached_property

from sphinx_evidence.code.languages.javascript.exports import Found
from sphinx_evidence.code.languages.javascript.outline import Export
from sphinx_evidence.code.languages.javascript.scopes import Link, Scope
from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.readers.typescript import TypeScriptSource
from sphinx_evidence.features.obligations.references.base import Population
from sphinx_evidence.features.obligations.references.typescript_modules import ModuleGraph
from sphinx_evidence.features.obligations.tags import FILE_LINK

_INLINE_LINK = re.compile(r"\{@link(?:code|plain)? ([^\s|}]+)")
_FILE_LINK = re.compile(FILE_LINK)
_BRACKETED = re.compile(r"""\[["']([^"']*)["']\]""")


def _path(dotted: str) -> tuple[str, ...]:
    """JSDoc's ``Sale#price`` is ``Sale.prototype.price``."""
    return tuple(_BRACKETED.sub(r".\1", dotted.removesuffix("()")).replace("#", ".prototype.").split("."))


class Exports(Population):
    form = re.compile(rf"\{{@link|{FILE_LINK}")

    @cached_property
    def _modules(self) -> ModuleGraph:
        return ModuleGraph(self.library)

    @cached_property
    def _published(self) -> dict[Unit, tuple[str, str]]:
        """Each declaration that the modules export, with its own module's name for it, else the shortest."""
        modules = self._modules
        published: dict[Unit, tuple[str, str]] = {}
        scopes = [scope for source in self.files.values() if (scope := modules.scope(source.file))]
        pending = deque[tuple[Found, bool, str, str]]((scope, False, str(scope.file), "") for scope in scopes)
        seen: set[tuple[Found, bool, bool]] = set()
        while pending:
            found, type_only, file, name = pending.popleft()
            unit = modules.units[found] if isinstance(found, Export) else None
            at_home = unit is not None and file == unit.source.file
            withheld = type_only and isinstance(found, Export) and found.is_value
            if withheld or (found, type_only, at_home) in seen:
                continue
            seen.add((found, type_only, at_home))
            prefix = f"{name}." if name else ""
            if unit and (unit not in published or (at_home and file != published[unit][0])):
                published[unit] = file, name
            for key, inner, only in modules.contents(found):
                pending.append((inner, type_only or only, file, prefix + key))
        self._note_problems()
        return published

    def _note_problems(self) -> None:
        modules = self._modules
        own = set(self.files.values())
        self.problems += (s.failure for s in modules.failed.values() if s.failure and s not in own)
        for file, module, line in modules.lost:
            message = f"`{self.library.shown(file)}` exports from `{module}`, which is no file"
            fix = "Correct the path, or generate the file first."
            self.problems.append(finding("unparsed-file", Place(file, line), message, fix=fix))

    @cached_property
    def units(self) -> list[Unit]:
        return sorted(filter(self.selects, self._published), key=lambda unit: (unit.source.file, unit.line))

    def _resolve(self, target: str, citing: str) -> list[Found]:
        modules, found = self._modules, []
        if inline := _INLINE_LINK.match(target):
            scope = modules.scope(citing) if _is_script(citing) else None
            found = modules.find(scope, Link(None, _path(inline[1]))) if scope else []
        elif _FILE_LINK.fullmatch(target):
            path, _, dotted = target.partition("#")
            file = os.path.normpath(f"{citing}/../{path}".replace("\\", "/"))
            if os.path.isfile(file) and (scope := modules.scope(file)):  # noqa: PTH113
                found = modules.find_export(scope, _path(dotted))
                # A default export is also known by the name that it is declared with.
                default = scope.exports.get("default")
                if not found and default and default.module is None and default.path == _path(dotted)[:1]:
                    found = modules.find(scope, Link(None, _path(dotted)))
        return list(dict.fromkeys(end for end, _type_only in found))

    def find(self, target: str, citing: str) -> list[Unit]:
        modules = self._modules
        declared = [found for found in self._resolve(target, citing) if isinstance(found, Export)]
        for each in declared:  # a constant that is no unit itself stands for what it renames
            if each.alias and modules.units[each] not in self.sizes:
                meant = (found for found, _only in modules.find(*each.alias))
                declared += [found for found in meant if isinstance(found, Export) and found not in declared]
        units = (modules.units[each] for each in declared)
        return [unit for unit in units if unit in self._published or unit in self.sizes]

    def lost_import(self, target: str, host: TaggedFile) -> Link | None:
        inline, scope = _INLINE_LINK.match(target), _scope_of(host)
        return self._modules.unresolved(scope, _path(inline[1])[0]) if inline and scope else None

    def _address(self, unit: Unit) -> tuple[str, str]:
        return self._published.get(unit, (unit.source.file, unit.title))

    def name(self, unit: Unit) -> str:
        file, name = self._address(unit)
        return f"{self.library.shown(file)}#{name}"

    def _spelling(self, unit: Unit, host: TaggedFile) -> str:
        file, name = self._address(unit)
        if host.type == "typescript":
            return f"{{@link {unit.title if name.partition('.')[0] == 'default' else name}}}"
        return f"{os.path.relpath(file, f'{host.file}/..').replace(os.sep, '/')}#{name}"

    def tag_for(self, unit: Unit, host: TaggedFile) -> str:
        return f"@{'evidence' if host.type == 'typescript' else 'link'} {self._spelling(unit, host)}"

    def spellings(self, target: str, host: TaggedFile) -> list[str]:
        inline = _INLINE_LINK.match(target)
        if not inline:
            return [self._spelling(unit, host) for unit in self.sizes] if self.form.match(target) else []
        # Offer the members of the longest part of the name that does resolve.
        path = _path(inline[1])
        for length in range(len(path) - 1, 0, -1):
            start = ".".join(path[:length])
            for found in self._resolve(f"{{@link {start}}}", host.file):
                names = dict.fromkeys(name for name, _inner, _only in self._modules.contents(found))
                return [f"{{@link {start}.{name}}}" for name in names]
        return []

    def explain(self, target: str, host: TaggedFile) -> tuple[str, str] | None:
        inline = _INLINE_LINK.match(target)
        scope = _scope_of(host)
        if inline and scope is None:
            return "only TypeScript can use `{@link}`", "Write `@link path/to/file.ts#Name reason`."
        if found := self._resolve(target, host.file):
            if isinstance(found[0], Scope):
                return "it is a whole module", "Cite one of its exports."
            return (
                f"it is not among the exports of `{self.selection.label}`",
                "Widen the reference's `files`.",
            )
        first = _path(inline[1])[0] if inline else ""
        if scope and first and first not in scope.imports and first not in scope.declared:
            return f"this file does not import `{first}`", "Import it; `import type` is enough."
        if scope and not inline and self._resolve(f"{{@link {target}}}", host.file):
            return "a declaration is cited by an inline link", f"did you mean `{{@link {target}}}`?"
        return None


def _scope_of(host: TaggedFile) -> Scope | None:
    return host.outline.scope if isinstance(host, TypeScriptSource) else None


def _is_script(file: str) -> bool:
    return bool(_FILE_LINK.fullmatch(f"{file.rpartition(os.sep)[2].replace(' ', '')}#x"))
