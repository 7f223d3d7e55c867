"""Python's dotted names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.languages.python.imports import package_names
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.readers.python import PythonSource
from sphinx_evidence.features.obligations.references.base import Population


class Modules(Population):
    form = re.compile(r"[\w.-]+$")

    @cached_property
    def _packages(self) -> dict[TaggedFile, list[Name]]:
        """For each file, the names of its package."""

        @cache
        def is_package(folder: Path) -> bool:
            return folder.is_relative_to(self.library.config.root) and (folder / "__init__.py").is_file()

        return {
            source: package_names(Path(source.file), Path(path), is_package)
            for path, source in self.files.items()
        }

    def _module_names(self, source: TaggedFile) -> list[Name]:
        stem = Path(source.file).stem
        own = () if stem == "__init__" else (stem,)
        return [(*package, *own) for package in self._packages[source] if package or own]

    @cached_property
    def _modules(self) -> dict[Name, list[PythonSource]]:
        """A module's first name wins over another module's later one."""
        first: dict[Name, list[PythonSource]] = {}
        later: dict[Name, list[PythonSource]] = {}
        for source in self.files.values():
            if isinstance(source, PythonSource):
                for index, name in enumerate(self._module_names(source)):
                    (later if index else first).setdefault(name, []).append(source)
        return later | first

    def find(self, target: str, citing: str) -> list[Unit]:
        return self._find(tuple(target.split(".")), set()) if self.form.match(target) else []

    def _find(self, dotted: Name, seen: set[tuple[TaggedFile, str]]) -> list[Unit]:
        for length in range(len(dotted), 0, -1):
            modules = self._modules.get(dotted[:length], ())
            found = [unit for module in modules for unit in self._within(module, dotted[length:], seen)]
            if found:
                return found
        return []

    def _within(self, module: PythonSource, path: Name, seen: set[tuple[TaggedFile, str]]) -> Sequence[Unit]:
        if not path or path[0] in module.module.members:
            unit: Unit | None = module.module
            for name in path:
                unit = unit.members.get(name) if unit else None
            return [unit] if unit else []
        if (module, path[0]) in seen:
            return []
        seen.add((module, path[0]))
        # A name that the module imports is the same unit as where it is defined.
        if path[0] in module.imports:
            imports, rest = [module.imports[path[0]]], path[1:]
        else:
            imports, rest = module.stars, path
        for imported in imports:
            if found := self._find((*imported.absolute(self._packages[module][0]), *rest), seen):
                return found
        return []

    def name(self, unit: Unit) -> str:
        module = next(iter(self._module_names(unit.source)), ())
        return ".".join((*module, unit.title) if unit.parent else module)
