"""What a Python file assigns from outside: in another module, on a shared instance or in a shared table."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from sphinx_evidence.code.languages.python.names import Named, PythonFile, descend
from sphinx_evidence.code.languages.python.scopes import CHANGES_IN_PLACE, Scope
from sphinx_evidence.code.languages.python.syntax import Function, chain_of, string_in, targets_of


def overwritten(file: PythonFile, last_name: str) -> Iterator[tuple[Named, int]]:
    """Each thing of this name that the file assigns, with the line. Raises ``Unknown``."""
    for statement, scope in _statements(file.top.node, file.top):
        for holder, name in _changed_by(statement):
            if name == last_name and not _is_setter(statement, scope):
                found = _member(file, scope, holder, name) if holder else file.lookup(scope, [name])
                if isinstance(found, Named) and (holder or found.file is not file):
                    yield found, statement.lineno


def _changed_by(statement: ast.stmt) -> Iterator[tuple[list[str], str]]:
    """The dotted name of what holds each thing that a statement changes, and the thing's own name."""
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id="setattr"), args=[holder, key, _value])):
            yield chain_of(holder), string_in(key) or ""
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=holder, attr=method))) if (
            method in CHANGES_IN_PLACE
        ):
            if steps := chain_of(holder):
                yield steps[:-1], steps[-1]
    for target in [statement.target] if isinstance(statement, ast.AugAssign) else targets_of(statement):
        match target:
            case ast.Attribute(value=holder, attr=name) if chain_of(holder):
                yield chain_of(holder), name
            case ast.Subscript(value=holder, slice=key) if chain_of(holder):
                yield chain_of(holder), string_in(key) or ""


def _statements(node: ast.AST, scope: Scope) -> Iterator[tuple[ast.stmt, Scope]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr):
            yield child, scope
        elif not isinstance(child, ast.expr):
            yield from _statements(
                child, scope.of(child) if isinstance(child, ast.ClassDef | Function) else scope
            )


def _member(file: PythonFile, scope: Scope, steps: list[str], name: str) -> Named | PythonFile | None:
    holder = file.lookup(scope, steps) if steps else None
    if holder is None or (isinstance(holder, Named) and isinstance(holder.scope.node, Function)):
        return None
    found = descend(holder, [name])
    if found is None and isinstance(holder, Named) and isinstance(holder.expression, ast.Call):
        maker = chain_of(holder.expression.func)  # as in `settings = Settings()`
        return holder.file.lookup(holder.scope, [*maker, name]) if maker else None
    return found


def _is_setter(statement: ast.stmt, scope: Scope) -> bool:
    """Whether it stores what its function was given or has worked out."""
    value = getattr(statement, "value", None)
    names = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)} if value else set()
    return isinstance(scope.node, Function) and any(name in scope.bindings for name in names)
