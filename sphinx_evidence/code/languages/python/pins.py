"""The words of a Python declaration's pin. This is a stored format, held by golden tests.

They come from the syntax tree, which already lacks comments, layout, quotation marks and redundant brackets.
A field that is empty gives no word, so the fields that a new Python adds do not change the pin of old code.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

from sphinx_evidence.code.definitions import Unknown, value_words
from sphinx_evidence.code.languages.python.names import Named, PythonFile, value_of
from sphinx_evidence.code.languages.python.scopes import Function, Scope, chain_of

_LEFT_OUT = frozenset(("ctx", "kind", "type_comment", "simple", "str", "is_lazy"))
_OWN_NAME = "<its name>"


def pin_words(named: Named, seen: set[Named]) -> Iterator[str]:
    """Its own words, then those of each constant that it names."""
    seen.add(named)
    nodes: list[ast.AST] = [binding.node for binding in named.bindings]
    if named.bindings[0].imported:
        raise Unknown(
            f"it comes from `{named.bindings[0].imported[1]}`, where it cannot be found in the project"
        )
    if named.item or (named.expression and (len(nodes) == 1 or isinstance(nodes[0], ast.arg))):
        nodes = [named.expression] if named.expression else []
    if not named.declaration:
        nodes += (*named.file.reassignments(named), *named.file.top.changes.get(f"{named.name}[]", ()))
    yield from words_of(nodes, named.name)
    for constant in dict.fromkeys(
        found for node in nodes for found in _constants(named, node, named.bindings[0].scope)
    ):
        if constant in seen or isinstance(constant.bindings[0].node, ast.arg):
            continue
        try:
            yield from value_words(value_of(constant).data)
        except Unknown:
            if not constant.bindings[0].imported:
                yield from pin_words(constant, seen)


def _constants(user: Named, node: ast.AST, scope: Scope) -> Iterator[Named]:
    """The variables of a module or a class that stand in this code."""
    steps = chain_of(node) if isinstance(node, ast.Name | ast.Attribute) else []
    if steps:
        found = _constant(user.file, steps, scope)
        if found:
            yield found
        return
    for child in ast.iter_child_nodes(node):
        is_inside = isinstance(node, ast.ClassDef | Function) and isinstance(child, ast.stmt)
        yield from _constants(user, child, scope.of(node) if is_inside else scope)  # type: ignore[arg-type]


def _constant(file: PythonFile, steps: list[str], scope: Scope) -> Named | None:
    """The variable that a dotted name starts with, as ``PATTERN`` in ``PATTERN.match``."""
    owner = scope.outer
    if steps[0] in ("self", "cls") and len(steps) > 1 and owner and isinstance(owner.node, ast.ClassDef):
        candidates = [file.resolve(owner, steps[1])] if steps[1] in owner.bindings else []
    else:
        candidates = []
        with suppress(Unknown):
            candidates = [file.lookup(scope, steps[:size]) for size in range(1, len(steps) + 1)]
    for found in candidates:
        if isinstance(found, Named) and not found.declaration and not isinstance(found.scope.node, Function):
            return found
    return None


def words_of(node: Any, own_name: str) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from words_of(item, own_name)
    elif isinstance(node, ast.Constant):
        yield from ("Constant", *value_words(node.value))
    elif isinstance(node, ast.AST):
        yield type(node).__name__
        for name in sorted(set(node._fields) - _LEFT_OUT):
            value = _tidied(node, name)
            if value is not None and value != []:
                yield from (f"{name}(", *words_of(value, own_name), ")")
    else:
        yield _OWN_NAME if node == own_name else str(node)


def _tidied(node: ast.AST, name: str) -> Any:
    """A field, less the differences that a formatter or the version of Python makes to the tree."""
    value = getattr(node, name, None)
    if name in ("body", "orelse", "finalbody") and isinstance(value, list):
        return [statement for statement in value if not _is_filler(statement)]
    if isinstance(node, ast.Delete):
        return [item for target in node.targets for item in getattr(target, "elts", [target])]
    if isinstance(node, ast.BoolOp) and name == "values":
        return _operands(node)
    if isinstance(node, ast.JoinedStr):
        return list(_joined(node.values))
    return value


def _is_filler(statement: ast.stmt) -> bool:
    """A docstring, or the `pass` that stands where one was."""
    is_text = isinstance(statement, ast.Expr) and isinstance(getattr(statement.value, "value", None), str)
    return is_text or isinstance(statement, ast.Pass)


def _operands(node: ast.BoolOp) -> list[ast.expr]:
    found: list[ast.expr] = []
    for value in node.values:
        found += (
            _operands(value) if isinstance(value, ast.BoolOp) and type(value.op) is type(node.op) else [value]
        )
    return found


def _joined(parts: list[ast.expr]) -> Iterator[ast.expr]:
    for is_text, run in groupby(parts, lambda part: isinstance(part, ast.Constant)):
        if not is_text:
            yield from run
        elif text := "".join(vars(part)["value"] for part in run):
            yield ast.Constant(text)
