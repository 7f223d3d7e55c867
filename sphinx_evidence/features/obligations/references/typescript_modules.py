"""The project's scripts, opened for the resolver of their imports."""

from __future__ import annotations

from pathlib import Path

from sphinx_evidence.code.codebase import list_folder
from sphinx_evidence.code.languages.javascript.exports import ExportGraph
from sphinx_evidence.code.languages.javascript.outline import Export
from sphinx_evidence.code.languages.javascript.paths import SCRIPT, ImportPaths
from sphinx_evidence.code.languages.javascript.scopes import Link, Scope
from sphinx_evidence.features.obligations import globs
from sphinx_evidence.features.obligations.library import Library
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.readers.typescript import TypeScriptSource


class ModuleGraph(ExportGraph):
    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._paths = ImportPaths(
            library.config.root, lambda path: library.text(str(path)), list_folder, self._expand
        )
        self.units: dict[Export, Unit] = {}
        self.failed: dict[str, TaggedFile] = {}
        self.lost: dict[tuple[str, str, int], None] = {}
        """The file, the module and the line of each relative import that leads to no file."""

    def _expand(self, folder: Path, patterns: list[str]) -> list[str]:
        return self._library.folders.select(
            str(folder), [each for each in patterns if not globs.escapes(each)]
        )

    def scope(self, file: str) -> Scope | None:
        try:
            source = self._library.source("typescript", file)
        except ImportError:  # reported once, where the files are selected
            return None
        if not isinstance(source, TypeScriptSource):
            self.failed[file] = source
            return None
        if self.add(source.outline):
            self.units |= source.unit_of
        return source.outline.scope

    def open(self, scope: Scope, link: Link) -> Scope | None:
        module = link.module or ""
        file = self._paths.file(scope.file.parent, module)
        if file is None and module.startswith("."):
            self.lost[str(scope.file), module, link.line] = None
        return self.scope(str(file)) if file and SCRIPT.search(file.name) else None

    def unresolved(self, scope: Scope, name: str) -> Link | None:
        """The import that gives the scope this name, if it leads to no file."""
        link = scope.imports.get(scope.aliases[name].path[0] if name in scope.aliases else name)
        return link if link and link.module and not self._paths.file(scope.file.parent, link.module) else None
