"""The value of a Python expression, for the few kinds that need no code to be run."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

from sphinx_evidence.code.arithmetic import bounded, calculate, check_size
from sphinx_evidence.code.definitions import AT_RUN_TIME, Unknown, Value
from sphinx_evidence.code.languages.python.calls import (
    FIRST_WRAPPERS,
    WRAPPERS,
    declarer_named,
    made_by_factory,
)
from sphinx_evidence.code.languages.python.syntax import chain_of, parse_expression

_SIGNS = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.LShift: "<<", ast.RShift: ">>", ast.BitOr: "|", ast.BitAnd: "&", ast.BitXor: "^"},
}


class Evaluator:
    def __init__(
        self, lookup: Callable[[list[str]], Value], origin: Callable[[list[str]], str], as_first: bool = False
    ) -> None:
        """For a dotted name, ``lookup`` gives its value, and ``origin`` its full name outside the project."""
        self._lookup, self._origin, self._as_first = lookup, origin, as_first
        self._is_default, self._member = False, Value(None)

    def value(self, node: ast.expr) -> Value:
        data = self._data(node)
        check_size(data)
        return Value(data, self._is_default, self._member.member if data is self._member.data else "")

    def _data(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=constant) if constant is not Ellipsis and not isinstance(
                constant, complex
            ):
                return bounded(constant)
            case ast.Name() | ast.Attribute() if steps := chain_of(node):
                found = self._lookup(steps)
                self._is_default, self._member = self._is_default or found.is_default, found
                return found.data
            case ast.UnaryOp():
                return self._unary(node.op, self._data(node.operand))
            case ast.BinOp():
                return calculate(self._data(node.left), _SIGNS.get(type(node.op), ""), self._data(node.right))
            case ast.List() | ast.Tuple() | ast.Set():
                kind = {ast.List: list, ast.Tuple: tuple, ast.Set: set}[type(node)]
                return _applied(kind, [self._items(node.elts)], {})
            case ast.Dict():
                return self._table(node)
            case ast.JoinedStr():
                return bounded("".join(map(self._text, node.values)))
            case ast.Call():
                return self._call(node)
            case ast.BoolOp(op=ast.Or(), values=[ast.Call(args=[_name], keywords=[]) as asked, fallback]):
                if not self._as_first and self._origin(chain_of(asked.func)) in (
                    "os.getenv",
                    "os.environ.get",
                ):
                    self._is_default = True
                    return self._data(fallback)
        raise Unknown(AT_RUN_TIME)

    @staticmethod
    def _unary(sign: ast.unaryop, operand: Any) -> Any:
        if isinstance(sign, ast.Not):
            return not operand
        if isinstance(sign, ast.Invert):
            return calculate(-1, "^", operand)
        if not isinstance(operand, int | float | timedelta):
            raise Unknown(AT_RUN_TIME)
        return -operand if isinstance(sign, ast.USub) else +operand

    def _items(self, nodes: Sequence[ast.expr]) -> list[Any]:
        items: list[Any] = []
        for node in nodes:
            items += (
                _applied(list, [self._data(node.value)], {})
                if isinstance(node, ast.Starred)
                else [self._data(node)]
            )
            bounded(items)
        return items

    def _table(self, node: ast.Dict) -> dict[Any, Any]:
        table: dict[Any, Any] = {}
        for key, item in zip(node.keys, node.values, strict=True):
            more = self._data(item) if key is None else [(self._data(key), self._data(item))]
            table |= _applied(dict, [more], {})
        return table

    def _text(self, node: ast.expr) -> str:
        if not isinstance(node, ast.FormattedValue):
            return str(self._data(node))
        data = self._data(node.value)
        if node.conversion != -1 or node.format_spec or not isinstance(data, str | int | float):
            raise Unknown(AT_RUN_TIME)
        return str(data)

    def _call(self, node: ast.Call) -> Any:
        function = self._origin(chain_of(node.func))
        named = {keyword.arg: keyword.value for keyword in node.keywords}
        wrappers = FIRST_WRAPPERS if self._as_first else WRAPPERS
        if function in wrappers and None not in named:
            arguments = self._items(node.args)
            keywords = {name: self._data(value) for name, value in named.items() if name}
            return _applied(wrappers[function], arguments, keywords)
        declarer = declarer_named(function, as_first=self._as_first)
        if declarer is None:
            raise Unknown(AT_RUN_TIME)
        default = declarer.default_in(node) or (None if self._as_first else made_by_factory(node))
        if default is None:
            raise Unknown(f"{AT_RUN_TIME}, and has no default")
        self._is_default = True
        return self._data(default)


def literal_of(node: ast.expr) -> Any:
    """The value of an expression that has no name in it. Raises ``Unknown``."""
    return Evaluator(_no_name, lambda steps: "", as_first=True).value(node).data


def _no_name(steps: list[str]) -> Value:
    raise Unknown(AT_RUN_TIME)


def value_of_text(text: str) -> Any:
    """The value of an expression that stands alone, such as ``timedelta(hours=1)``. Raises ``Unknown``."""

    def origin(steps: list[str]) -> str:
        """With no imports to go by, a wrapper is known by its last name."""
        return next((name for name in WRAPPERS if name.split(".")[-1:] == steps[-1:]), "")

    node = parse_expression(text)
    if node is None:
        raise Unknown("it is not an expression")
    return Evaluator(_no_name, origin).value(node).data


def _applied(function: Callable[..., Any], arguments: list[Any], named: dict[str, Any]) -> Any:
    check_size(arguments)
    if function in (list, tuple) and arguments and isinstance(arguments[0], set | frozenset):
        raise Unknown("the order of its items is decided at run time")
    try:
        return bounded(function(*arguments, **named))
    except (ArithmeticError, TypeError, ValueError) as error:
        raise Unknown(f"its value cannot be worked out ({type(error).__name__})") from None
