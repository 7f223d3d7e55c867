"""The value of an expression. Each language's subclass adds its own literals, types and calls."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from sphinx_evidence.code.arithmetic import bounded, calculate
from sphinx_evidence.code.definitions import AT_RUN_TIME, Name, Unknown, Value
from sphinx_evidence.code.syntax.literals import OVERFLOWS, Sized, Width, finite, single, sized, unescape
from sphinx_evidence.code.syntax.tree import chain, field, inside, text

if TYPE_CHECKING:
    from tree_sitter import Node

_WORDS = {"true": True, "false": False, "null": None, "nil": None, "nullptr": None, "NULL": None}
_NANOSECONDS = {
    **{"nano": 1, "micro": 10**3, "milli": 10**6, "sec": 10**9},
    **{"min": 60 * 10**9, "hour": 3600 * 10**9, "day": 86_400 * 10**9},
}


def is_number(data: Any) -> bool:
    return isinstance(data, int | float) and not isinstance(data, bool)


def nanoseconds(unit: str) -> int:
    for start, size in _NANOSECONDS.items():
        if re.fullmatch(f"{start}(?:second|ond|ute)?s?", unit.lower()):
            return size
    raise Unknown(AT_RUN_TIME)


def duration(count: Any, unit: str) -> timedelta:
    if not is_number(count) or not isinstance(count, int):
        raise Unknown(AT_RUN_TIME)
    microseconds, rest = divmod(count * nanoseconds(unit), 1000)
    if rest or abs(microseconds) >= 2**63:
        raise Unknown("the duration is too fine or too long to work out")
    return timedelta(microseconds=microseconds)


class Evaluator:
    def __init__(self, lookup: Callable[[Name], Value], position: int, as_first: bool) -> None:
        """``position`` counts the constants before this one in its group."""
        self.lookup, self.position, self.as_first = lookup, position, as_first
        self.is_default = False
        self.last = Value(None)
        """That of the name which was looked up last."""

    def declared(self, node: Node, kind: str) -> Any:
        return self.convert(self.data(node), kind) if kind else self.data(node)

    def data(self, node: Node | None) -> Any:
        if node is None:
            raise Unknown(AT_RUN_TIME)
        match node.type:
            case "parenthesized_expression" | "literal_element":
                return self.data(inside(node)[0])
            case "binary_expression":
                return self.binary(node)
            case "unary_expression":
                return self.unary(text(node.children[0]), self.data(inside(node)[-1]))
            case "cast_expression" | "type_cast_expression":
                return self.cast(field(node, "value"), text(field(node, "type")))
            case "array" | "array_expression" | "array_initializer" if not field(node, "length"):
                return bounded([self.data(item) for item in inside(node)])
        if node.end_byte - node.start_byte < 8 and text(node) in _WORDS:
            return _WORDS[text(node)]
        return self.named(steps) if (steps := chain(node)) else self.other(node)

    def named(self, steps: Name) -> Any:
        self.last = self.lookup(steps)
        self.is_default |= self.last.is_default
        return self.last.data

    def other(self, node: Node) -> Any:
        written = text(node)
        if node.type.endswith("string_literal") and written[0] == '"' and not written.startswith('"""'):
            return bounded(unescape(written[1:-1]))
        raise Unknown(AT_RUN_TIME)

    def type_of(self, kind: str) -> Width | str | None:
        """An integer's width, ``single``, ``double``, or ``any`` for a type that leaves a value as it is."""
        return "any"

    def cast(self, node: Node | None, kind: str) -> Any:
        return self.convert(self.data(node), kind)

    def convert(self, data: Any, kind: str) -> Any:
        target = self.type_of(kind)
        if target == "any" or not isinstance(data, int | float) or (isinstance(data, bool) and not target):
            return data
        if target is None:
            raise Unknown(f"what the type `{kind[:40]}` makes of a number is not known")
        if isinstance(target, Width):
            return sized(math.trunc(data), target)
        if abs(data) > 2**53 and isinstance(data, int):
            raise Unknown(OVERFLOWS)
        return single(data) if target == "single" else float(data)

    def unary(self, sign: str, operand: Any) -> Any:
        if sign == "!" and isinstance(operand, bool):
            return not operand
        if sign in ("-", "+") and is_number(operand):
            return self.operate(0, sign, operand)
        raise Unknown(AT_RUN_TIME)

    def binary(self, node: Node) -> Any:
        left, right = self.data(field(node, "left")), self.data(field(node, "right"))
        sign = text(field(node, "operator"))
        if sign == "+" and isinstance(left, str) and isinstance(right, str):
            return bounded(left + right)
        if not (is_number(left) and is_number(right)):
            raise Unknown(AT_RUN_TIME)
        return finite(self.operate(left, sign, right))

    def operate(self, left: Any, sign: str, right: Any) -> Any:
        """Integers divide toward zero, and must stay inside their type."""
        if isinstance(left, float) or isinstance(right, float):
            return calculate(left, sign if sign != "%" else "", right)
        if sign in ("/", "%"):
            quotient = calculate(abs(left), "//", abs(right)) * (-1 if (left < 0) != (right < 0) else 1)
            result = quotient if sign == "/" else left - quotient * right
        else:
            result = calculate(left, sign, right)
        is_shift = sign in ("<<", ">>")
        widths = [n.width for n in ((left,) if is_shift else (left, right)) if isinstance(n, Sized)]
        if not widths:
            return result
        width = self.promoted(max(widths))
        if (width.is_unsigned and min(left, right) < 0) or (is_shift and right >= width.bits):
            raise Unknown(OVERFLOWS)
        return sized(result, width)

    def promoted(self, width: Width) -> Width:
        return width if width.bits >= 32 else Width(32)


def plain(data: Any) -> Any:
    """Without the types that only arithmetic needs."""
    if isinstance(data, list):
        return [plain(item) for item in data]
    if isinstance(data, dict):
        return {key: plain(item) for key, item in data.items()}
    if isinstance(data, Nanoseconds):
        return duration(int(data), "nano")
    return int(data) if isinstance(data, Sized) else data


class Nanoseconds(int):
    """A duration that takes part in arithmetic as an integer, as Go's does."""
