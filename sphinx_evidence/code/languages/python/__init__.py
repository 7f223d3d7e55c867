"""Python: its names, their values and their pins. Imports are followed within the project, and never run."""

from __future__ import annotations

import ast
from functools import partial
from pathlib import Path

from sphinx_evidence.code.definitions import Definition, Files, Name, has_no_value
from sphinx_evidence.code.languages.python.names import Named, PythonFile, descend, value_of
from sphinx_evidence.code.languages.python.pins import pin_words
from sphinx_evidence.code.languages.python.scopes import Scope
from sphinx_evidence.code.python import parse


class _Module(PythonFile):
    def find(self, name: Name) -> Definition | None:
        found = descend(self, name)
        if not isinstance(found, Named):
            return None
        place = (name, found.file.path, *_lines(found))
        if isinstance(found.declaration, ast.ClassDef):
            return Definition(*place, "type", has_no_value, lambda: pin_words(found, set()))
        if found.declaration:
            return Definition(*place, "function", has_no_value, lambda: pin_words(found, set()))
        return Definition(*place, "value", partial(value_of, found), lambda: pin_words(found, set()))


def read(text: str, file: Path, files: Files) -> _Module:
    return _Module(file, Scope(parse(text)), files)


def _lines(named: Named) -> tuple[int, int]:
    nodes: list[ast.expr | ast.stmt | ast.arg]
    nodes = [named.item] if named.item else [binding.node for binding in named.bindings]
    if isinstance(nodes[0], ast.arg):
        nodes = [nodes[0], named.expression or nodes[0]]
    first = min(part.lineno for node in nodes for part in (node, *getattr(node, "decorator_list", ())))
    return first, max(node.end_lineno or first for node in nodes)
