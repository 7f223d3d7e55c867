"""The values in a Python file that may be the default of a setting, also those that have no address."""

from __future__ import annotations

import ast
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.code.definitions import Name, Value
from sphinx_evidence.code.languages.python.calls import declarer_named, likely_default
from sphinx_evidence.code.languages.python.expressions import Expression, expression_of
from sphinx_evidence.code.languages.python.names import PythonFile
from sphinx_evidence.code.languages.python.options import typer_options
from sphinx_evidence.code.languages.python.scopes import Scope
from sphinx_evidence.code.languages.python.syntax import (
    Function,
    chain_of,
    first_line,
    parameters_of,
    string_in,
)

_OF_A_RECORD = {"type", "help", "description", "doc", "required"}
"""Beside such a key, ``default`` is that of one setting, and not the first of several databases."""


class Default(NamedTuple):
    file: Path
    name: Name
    line: int
    address: Name | None
    """What a claim would cite. With none, only ``expression`` gives the value."""
    kind: str = "value"
    """Or ``parameter``, ``field`` for one that ``__init__`` sets, or one of the kinds of ``calls.Given``."""
    expression: Expression | None = None
    value: Value | None = None
    """Filled in by whoever can follow its address. None if it cannot be worked out."""

    @property
    def owners(self) -> Name:
        return tuple(step for step in self.name[:-1] if step != "__init__" and not step.isdigit())

    @property
    def is_none(self) -> bool:
        return self.expression is not None and self.expression.text == "None"


class DefaultFinder:
    def __init__(self, module: PythonFile, is_wanted: Callable[[str], bool]) -> None:
        """``is_wanted`` is given the last step of a name. No other default is evaluated."""
        self._module, self._is_wanted = module, is_wanted

    def find(self, lines: Sequence[int]) -> Iterator[Default]:
        """A call gives its setting's name as a string, so calls are looked for only on these sorted lines."""
        top = self._module.top
        found = chain(self._declared(top), self._in_calls(top.node, (), lines), self._of_typer())
        return (default for default in found if self._is_wanted(default.name[-1]))

    def _at(self, address: Name, line: int, kind: str = "value", node: ast.expr | None = None) -> Default:
        return self._unaddressed(address, line, kind, node)._replace(address=address)

    def _unaddressed(self, name: Name, line: int, kind: str, node: ast.expr | None) -> Default:
        expression = expression_of(self._module, node) if node and self._is_wanted(name[-1]) else None
        return Default(self._module.path, name, line, None, kind, expression)

    def _of_typer(self) -> Iterator[Default]:
        for option in typer_options(self._module):
            if option.default:
                yield self._unaddressed(option.flags[:1], option.default.lineno, "call", option.default)

    def _declared(self, scope: Scope) -> Iterator[Default]:
        for name, statement, value, _docstring in scope.declarations:
            if isinstance(statement, ast.ClassDef):
                yield from self._in_class(scope.of(statement))
            elif isinstance(statement, Function):
                yield from self._in_function(scope, statement)
            elif value and len(name) == 1:
                yield from self._assigned(value, (*scope.name, *name), statement.lineno)

    def _in_class(self, scope: Scope) -> Iterator[Default]:
        yield from self._declared(scope)
        unconditional = set(scope.node.body)
        own = {each.name: each.value for each in scope.declarations if each.statement in unconditional}
        name, default = string_in(own.get(("name",))), own.get(("default",))
        if name is not None and default:  # a class that describes one setting
            yield self._unaddressed((name,), default.lineno, "call", default)

    def _in_function(self, outer: Scope, function: Function) -> Iterator[Default]:
        name = (*outer.name, function.name)
        for parameter, value in parameters_of(function):
            if value:
                yield self._at((*name, parameter.arg), parameter.lineno, "parameter", value)
        if outer.name and function.name == "__init__":
            yield from self._fields(outer.of(function), outer.name)
        match [inner for inner in function.body if not isinstance(inner, ast.Expr)]:
            case [ast.Return(value=ast.expr() as value)] if function.name.isupper():
                if not isinstance(value, ast.Call):  # a setting that is a property
                    yield self._unaddressed(name, value.lineno, "value", value)

    def _fields(self, init: Scope, owner: Name) -> Iterator[Default]:
        for target, statement, value, _docstring in init.declarations:
            if value is None or target[:-1] != ("self",) or statement not in init.node.body:
                continue
            name = (*owner, target[1])
            if isinstance(value, ast.Constant | ast.List | ast.Tuple | ast.Dict):
                yield self._at(name, statement.lineno, "field")
            else:  # a look-up that is kept in a field has an address
                found = self._assigned(value, name, statement.lineno)
                yield from (default for default in found if default.kind == "call")

    def _assigned(self, node: ast.expr, name: Name, line: int) -> Iterator[Default]:
        keys = _keyed(node).keys() if isinstance(node, ast.Dict) else set()
        if "default" in keys and keys & _OF_A_RECORD:
            yield Default(self._module.path, name, line, (*name, "default"))
            return
        if isinstance(node, ast.Call):
            yield from self._assigned_call(node, name, line)
        else:
            yield self._at(name, line, node=node)
        yield from self._items(node, name)

    def _assigned_call(self, call: ast.Call, name: Name, line: int) -> Iterator[Default]:
        file, given = self._module.path, likely_default(call)
        if given is None:
            yield self._at(name, line, node=call)
            return
        if not (given.name or given.step):  # made by a factory
            yield self._unaddressed(name, line, "value", given.value)
            return
        # A claim reads the default of a call that it knows by the plain name, and of others by the argument.
        if not given.step or declarer_named(self._module.origin(self._module.top, chain_of(call.func))):
            address = name
            yield self._at(name, line, node=given.value)
        else:
            address = (*name, given.step)
            yield self._unaddressed(name, line, "value", given.value)
            yield Default(file, name, line, address)
        if given.step and given.name and given.kind == "call":
            yield Default(file, (given.name,), line, address, "call")

    def _items(self, node: ast.expr, above: Name) -> Iterator[Default]:
        if isinstance(node, ast.Call) and _makes_table(node) and node.args:
            yield from self._items(node.args[0], (*above, "0"))
        for key, item in _keyed(node).items():
            yield from self._assigned(item, (*above, key), item.lineno)

    def _in_calls(self, holder: ast.AST, above: Name, lines: Sequence[int]) -> Iterator[Default]:
        pending = list(ast.iter_child_nodes(holder))
        while pending:
            node = pending.pop()
            if isinstance(node, ast.stmt) and not _has_any_line(node, lines):
                continue
            if isinstance(node, ast.ClassDef | Function):
                yield from self._in_calls(node, (*above, node.name), lines)
                continue
            pending += ast.iter_child_nodes(node)
            if isinstance(holder, Function) and isinstance(node, ast.Assign):
                yield from self._in_local_table(node)
            if isinstance(node, ast.Call) and (given := likely_default(node)) and given.name:
                name = (*above, given.name) if given.kind == "parameter" else (given.name,)
                yield self._unaddressed(name, given.value.lineno, given.kind, given.value)

    def _in_local_table(self, node: ast.Assign) -> Iterator[Default]:
        target = chain_of(node.targets[0])
        if isinstance(node.value, ast.Dict) and target and "default" in target[-1].lower():
            for key, item in _keyed(node.value).items():
                if key.isupper():
                    yield self._unaddressed((key,), item.lineno, "call", item)


def _has_any_line(statement: ast.stmt, lines: Sequence[int]) -> bool:
    first = first_line(statement)
    return bisect_left(lines, first) < bisect_right(lines, statement.end_lineno or first)


def _makes_table(call: ast.Call) -> bool:
    function = chain_of(call.func)
    return bool(function and re.search("(?i)dict|namespace", function[-1]))


def _keyed(node: ast.expr) -> dict[str, ast.expr]:
    """The items of ``{...}``, or of ``dict(...)`` and its like, whose keys are strings."""
    pairs: list[tuple[str | None, ast.expr]] = []
    if isinstance(node, ast.Dict):
        pairs = [(string_in(key), item) for key, item in zip(node.keys, node.values, strict=True)]
    elif isinstance(node, ast.Call) and _makes_table(node):
        pairs = [(keyword.arg, keyword.value) for keyword in node.keywords]
    return {key: item for key, item in pairs if key is not None}
