"""What a Python file imports, and where it uses that."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from sphinx_evidence.code.definitions import Name, Reference
from sphinx_evidence.code.languages.python.imports import Imported, imports_in
from sphinx_evidence.code.languages.python.scopes import Scope, names_used


def references(top: Scope, package: Name) -> Iterator[Reference]:
    """The imports at any depth, then the dotted names that start with something imported."""
    for node in ast.walk(top.node):
        if isinstance(node, ast.Import):  # `import a.b` binds only `a`, but loads both
            for alias in node.names:
                yield Reference(tuple(alias.name.split(".")), alias.lineno, is_import=True)
        elif isinstance(node, ast.ImportFrom):
            for alias, (_name, imported) in zip(node.names, imports_in(node), strict=True):
                yield Reference(imported.absolute(package), alias.lineno, is_import=True)
    for steps, line, scope in names_used(top.node, top):
        for imported in _sources(steps[0], scope):
            yield Reference((*imported.absolute(package), *steps[1:]), line)
        for star, _line in () if scope.holder_of(steps[0]) else top.stars:
            yield Reference((*star.absolute(package), *steps), line)


def _sources(name: str, scope: Scope) -> list[Imported]:
    """Each import that binds the name, as two do in ``try`` and ``except ImportError``."""
    holder = scope.holder_of(name)
    bindings = holder.bindings[name] if holder else []
    return [binding.imported for binding in bindings if binding.imported]
