"""Python: its names, their values and their pins. Imports are followed within the project, and never run."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sphinx_evidence.code.definitions import Definition, Files, Name, Reference, has_no_value
from sphinx_evidence.code.languages.python.evaluation import value_of
from sphinx_evidence.code.languages.python.first_pins import constants_read, first_pin_words
from sphinx_evidence.code.languages.python.imports import package_names
from sphinx_evidence.code.languages.python.names import Named, PythonFile, descend
from sphinx_evidence.code.languages.python.overwrites import overwritten
from sphinx_evidence.code.languages.python.pins import PinWords
from sphinx_evidence.code.languages.python.references import references
from sphinx_evidence.code.languages.python.scopes import Scope
from sphinx_evidence.code.languages.python.syntax import first_line, parse_around_gaps


class _Module(PythonFile):
    def find(self, name: Name) -> Definition | None:
        found = descend(self, name)
        owner = descend(self, name[:-1])
        is_in_class = isinstance(owner, Named) and isinstance(owner.declaration, ast.ClassDef)
        instance = owner if is_in_class and isinstance(owner, Named) else None
        return _definition(name, found, instance) if isinstance(found, Named) else None

    def references(self) -> Iterator[Reference]:
        self.require_parsed()
        from_root = self.path.relative_to(self.files.root)
        packages = package_names(self.path, from_root, self.is_package)
        # A folder with no `__init__.py` may stand inside a package.
        folders = enumerate(reversed(from_root.parents[:-1]))
        starts = [at for at, folder in folders if self.is_package(self.files.root / folder)]
        packages += [from_root.parts[start:-1] for start in starts[:1]]
        for package in dict.fromkeys([package for package in packages if package] or packages):
            yield from references(self.top, package)

    def overwrites(self, last_name: str) -> Iterator[tuple[Definition, int]]:
        return ((_definition((last_name,), named), line) for named, line in overwritten(self, last_name))


def read(text: str, file: Path, files: Files) -> _Module:
    tree, gaps = parse_around_gaps(text)
    return _Module(file, Scope(tree), files, gaps)


def _definition(name: Name, named: Named, instance: Named | None = None) -> Definition:
    """``instance`` is the class through which a member was reached."""

    def constants() -> Iterator[Definition]:
        for constant in constants_read(named):
            if not constant.bindings[0].imported:  # from outside the project
                yield _definition((*constant.scope.name, constant.name), constant)

    def helpers() -> Iterator[Definition]:
        for each in PinWords(named, instance).covered():
            yield _definition((*each.scope.name, each.name), each)

    declaration = named.declaration
    return Definition(
        name,
        named.file.path,
        *_lines(named),
        "type" if isinstance(declaration, ast.ClassDef) else "function" if declaration else "value",
        has_no_value if declaration else partial(value_of, named),
        lambda: first_pin_words(named, set()),
        constants,
        partial(PinWords, named, instance),
        partial(PinWords, named, instance, is_deep=True),
        helpers,
        is_private_constant=named.scope is named.file.top and bool(re.fullmatch(r"_[A-Z]\w*", named.name)),
    )


def _lines(named: Named) -> tuple[int, int]:
    nodes: list[ast.expr | ast.stmt | ast.arg]
    nodes = [named.item] if named.item else [binding.node for binding in named.bindings]
    if isinstance(nodes[0], ast.arg):
        nodes = [nodes[0], named.expression or nodes[0]]
    first = min(map(first_line, nodes))
    return first, max(node.end_lineno or first for node in nodes)
