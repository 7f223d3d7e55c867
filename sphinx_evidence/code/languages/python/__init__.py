"""Python: its names, their values and their pins. Imports are followed within the project, and never run."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sphinx_evidence.code.definitions import Definition, Files, Name, Reference, has_no_value
from sphinx_evidence.code.languages.python.imports import package_names
from sphinx_evidence.code.languages.python.names import Named, PythonFile, descend, value_of
from sphinx_evidence.code.languages.python.pins import constants_read, pin_words
from sphinx_evidence.code.languages.python.references import references
from sphinx_evidence.code.languages.python.scopes import Scope
from sphinx_evidence.code.languages.python.syntax import first_line, parse


class _Module(PythonFile):
    def find(self, name: Name) -> Definition | None:
        found = descend(self, name)
        return _definition(name, found) if isinstance(found, Named) else None

    def references(self) -> Iterator[Reference]:
        from_root = self.path.relative_to(self.files.root)
        return references(self.top, package_names(self.path, from_root, self.is_package)[0])


def read(text: str, file: Path, files: Files) -> _Module:
    return _Module(file, Scope(parse(text)), files)


def _definition(name: Name, named: Named) -> Definition:
    def words() -> Iterator[str]:
        return pin_words(named, set())

    def constants() -> Iterator[Definition]:
        for constant in constants_read(named):
            if not constant.bindings[0].imported:  # from outside the project
                yield _definition((*constant.scope.name, constant.name), constant)

    place = (name, named.file.path, *_lines(named))
    if isinstance(named.declaration, ast.ClassDef):
        return Definition(*place, "type", has_no_value, words, constants)
    if named.declaration:
        return Definition(*place, "function", has_no_value, words, constants)
    return Definition(*place, "value", partial(value_of, named), words, constants)


def _lines(named: Named) -> tuple[int, int]:
    nodes: list[ast.expr | ast.stmt | ast.arg]
    nodes = [named.item] if named.item else [binding.node for binding in named.bindings]
    if isinstance(nodes[0], ast.arg):
        nodes = [nodes[0], named.expression or nodes[0]]
    first = min(map(first_line, nodes))
    return first, max(node.end_lineno or first for node in nodes)
