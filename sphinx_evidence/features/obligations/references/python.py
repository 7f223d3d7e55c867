"""Python's dotted names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.readers.python import PythonSource
from sphinx_evidence.features.obligations.references.base import Population

Dotted = tuple[str, ...]


class Modules(Population):
    form = re.compile(r"[\w.-]+$")

    @cached_property
    def _module_names(self) -> dict[TaggedFile, list[Dotted]]:
        """First the name that ``import`` uses, then those that the path from the root gives."""

        @cache
        def package(folder: Path) -> Dotted:
            within = folder.is_relative_to(self.library.config.root) and folder != folder.parent
            return (
                (*package(folder.parent), folder.name)
                if within and (folder / "__init__.py").is_file()
                else ()
            )

        names = {}
        for path, source in self.files.items():
            *folders, file = path.split("/")
            stem = file.rpartition(".")[0] or file
            own = () if stem == "__init__" else (stem,)
            above = package(Path(source.file).parent)
            after_src = folders[folders.index("src") + 1 :] if "src" in folders else folders
            ways = (above or after_src, after_src, folders, above)
            names[source] = list(dict.fromkeys((*way, *own) for way in ways if way or own))
        return names

    @cached_property
    def _modules(self) -> dict[Dotted, list[PythonSource]]:
        """A module's first name wins over another module's later one."""
        first: dict[Dotted, list[PythonSource]] = {}
        later: dict[Dotted, list[PythonSource]] = {}
        for source, names in self._module_names.items():
            for index, name in enumerate(names if isinstance(source, PythonSource) else ()):
                assert isinstance(source, PythonSource)
                (later if index else first).setdefault(name, []).append(source)
        return later | first

    def find(self, target: str, citing: str) -> list[Unit]:
        return self._find(tuple(target.split(".")), set()) if self.form.match(target) else []

    def _find(self, dotted: Dotted, seen: set[tuple[TaggedFile, str]]) -> list[Unit]:
        for length in range(len(dotted), 0, -1):
            modules = self._modules.get(dotted[:length], ())
            found = [unit for module in modules for unit in self._within(module, dotted[length:], seen)]
            if found:
                return found
        return []

    def _within(
        self, module: PythonSource, path: Dotted, seen: set[tuple[TaggedFile, str]]
    ) -> Sequence[Unit]:
        if not path or path[0] in module.module.members:
            unit: Unit | None = module.module
            for name in path:
                unit = unit.members.get(name) if unit else None
            return [unit] if unit else []
        if (module, path[0]) in seen:
            return []
        seen.add((module, path[0]))
        # A name that the module imports is the same unit as where it is defined.
        imported = module.imports.get(path[0])
        own = self._module_names[module][0]
        package = own if Path(module.file).stem == "__init__" else own[:-1]
        for dots, name in [imported] if imported else module.stars:
            base = package[: max(len(package) - dots + 1, 0)] if dots else ()
            if found := self._find((*base, *filter(None, name.split(".")), *path[bool(imported) :]), seen):
                return found
        return []

    def name(self, unit: Unit) -> str:
        module = next(iter(self._module_names[unit.source]), ())
        return ".".join((*module, unit.title) if unit.parent else module)
