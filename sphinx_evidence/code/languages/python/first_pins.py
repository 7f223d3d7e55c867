"""The words of a Python declaration's pin of version 1. This is a stored format, held by golden tests.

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
from sphinx_evidence.code.languages.python.evaluation import value_of
from sphinx_evidence.code.languages.python.names import Named, PythonFile
from sphinx_evidence.code.languages.python.scopes import Scope, names_used
from sphinx_evidence.code.languages.python.syntax import Function, string_in

LEFT_OUT = frozenset(("ctx", "kind", "type_comment", "simple", "str", "is_lazy"))
_OWN_NAME = "<its name>"


def first_pin_words(named: Named, seen: set[Named]) -> Iterator[str]:
    """Its own words, then those of each constant that it names."""
    seen.add(named)
    named.file.require_parsed()
    if imported := named.bindings[0].imported:
        raise Unknown(f"it comes from `{imported.module}`, where it cannot be found in the project")
    yield from words_of(_covered(named), named.name)
    for constant in constants_read(named):
        if constant in seen:
            continue
        try:
            yield from value_words(value_of(constant, as_first=True).data)
        except Unknown:
            if not constant.bindings[0].imported:
                yield from first_pin_words(constant, seen)


def _covered(named: Named) -> list[ast.AST]:
    """The code that gives it its meaning, with any that changes it later."""
    nodes: list[ast.AST] = [binding.node for binding in named.bindings]
    if named.expression and (named.item or len(nodes) == 1 or isinstance(nodes[0], ast.arg)):
        nodes = [named.expression]
    if not named.declaration:
        nodes += (*named.file.reassignments(named), *named.file.top.changes.get(f"{named.name}[]", ()))
    return nodes


def constants_read(named: Named) -> list[Named]:
    """The variables of a module or a class that stand in its code, each once."""
    found = []
    for node in _covered(named):
        for steps, _line, scope in names_used(node, named.bindings[0].scope):
            if constant := _constant(named.file, steps, scope):
                found.append(constant)
    return list(dict.fromkeys(found))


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
        for name in sorted(set(node._fields) - LEFT_OUT):
            value = tidied(node, name)
            if value is not None and value != []:
                yield from (f"{name}(", *words_of(value, own_name), ")")
    else:
        yield _OWN_NAME if node == own_name else str(node)


def tidied(node: ast.AST, name: str) -> Any:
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
    return string_in(statement) is not None or isinstance(statement, ast.Pass)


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
