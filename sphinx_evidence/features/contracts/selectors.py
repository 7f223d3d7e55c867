"""Whether a pytest selector names something in a Python file. The file is parsed, never imported."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from sphinx_evidence.core.suggest import did_you_mean

_Scope = dict[str, ast.AST]
_UNKNOWN = "*"
"""In a scope that gets names from another file."""
_PLAIN_BASES = ("object", "TestCase", "IsolatedAsyncioTestCase")


class PythonTests:
    def __init__(self) -> None:
        self._modules: dict[Path, _Scope | str] = {}

    def problem(self, path: Path, selector: str) -> tuple[str, str | None] | None:
        """A message and a fix, or None. Parameters in brackets are known only when the tests run."""
        if path not in self._modules:
            self._modules[path] = _module(path)
        module = self._modules[path]
        if isinstance(module, str):
            return (
                f"`{path.name}` does not parse, so `{selector}` cannot be found: {module}",
                "Correct the file.",
            )
        scope = module
        for name in re.split(r"::|\.", selector.partition("[")[0].strip()):
            node = scope.get(name) or scope.get(_UNKNOWN)
            if node is None:
                return f"`{path.name}` has no test `{selector}`", did_you_mean(name, scope)
            if not isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                return None  # imported or assigned: what it holds is not in this file
            scope = _members(node, module, set()) if isinstance(node, ast.ClassDef) else {}
        return None


def _module(path: Path) -> _Scope | str:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _names(ast.parse(path.read_bytes()).body)
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return str(getattr(error, "msg", None) or getattr(error, "strerror", None) or error)


def _names(body: Iterable[ast.AST]) -> _Scope:
    scope: _Scope = {}
    for node in body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            scope[node.name] = node
        elif isinstance(node, ast.ImportFrom):
            scope |= {alias.asname or alias.name: node for alias in node.names}
        elif isinstance(node, ast.Assign):
            scope |= {target.id: node for target in node.targets if isinstance(target, ast.Name)}
        elif isinstance(node, ast.If | ast.Try | ast.With | ast.ExceptHandler):
            scope |= _names(ast.iter_child_nodes(node))
    return scope


def _members(node: ast.ClassDef, module: _Scope, seen: set[ast.ClassDef]) -> _Scope:
    seen.add(node)
    scope: _Scope = {}
    for base in node.bases:
        name = ast.unparse(base)
        if isinstance(parent := module.get(name), ast.ClassDef):
            scope |= _members(parent, module, seen) if parent not in seen else {}
        elif name.rpartition(".")[2] not in _PLAIN_BASES:
            scope[_UNKNOWN] = base
    return scope | _names(node.body)
