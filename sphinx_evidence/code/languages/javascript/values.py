"""The value of a JavaScript expression. Every number is a double."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Any

from sphinx_evidence.code.arithmetic import bounded, calculate
from sphinx_evidence.code.definitions import AT_RUN_TIME, Unknown
from sphinx_evidence.code.languages.javascript.syntax import key_of, unwrapped
from sphinx_evidence.code.syntax.literals import OVERFLOWS, Width, read_number, sized, unescape
from sphinx_evidence.code.syntax.tree import field, inside, text
from sphinx_evidence.code.syntax.values import Evaluator, is_number

if TYPE_CHECKING:
    from tree_sitter import Node

_VARIABLE = r"""(?:process|import\.meta)\.env(?:\.\w+|\[["']\w+["']\])"""
_TO_NUMBER = ("Number", "parseInt", "parseFloat", "Number.parseInt", "Number.parseFloat")


class Values(Evaluator):
    def other(self, node: Node) -> Any:
        if (inner := unwrapped(node)) != node:
            return self.data(inner)
        match node.type:
            case "number" if not text(node).endswith("n"):
                return _double(read_number(text(node))[0])
            case "string":
                return bounded(unescape(text(node)[1:-1]))
            case "template_string":
                return bounded("".join(map(self._piece, inside(node))))
            case "object" if all(map(key_of, inside(node))):
                return {key_of(item): self.data(field(item, "value") or item) for item in inside(node)}
            case "call_expression" if text(field(node, "function")) in _TO_NUMBER:
                arguments = [self.data(item) for item in inside(field(node, "arguments"))]
                if (
                    arguments
                    and arguments[1:] in ([], [10])
                    and re.fullmatch(r"-?\d{1,15}", str(arguments[0]))
                ):
                    return int(arguments[0])
        raise Unknown(AT_RUN_TIME)

    def data(self, node: Node | None) -> Any:
        if (
            node
            and node.type == "array"
            and any(text(c.prev_sibling) in ("[", ",") for c in node.children if c.type == ",")
        ):
            raise Unknown("its array has holes")
        return super().data(node)

    def _piece(self, node: Node) -> str:
        if node.type != "template_substitution":
            return unescape(text(node).replace("\r\n", "\n"))
        data = self.data(inside(node)[0])
        if not (isinstance(data, str) or (is_number(data) and isinstance(data, int))):
            raise Unknown(AT_RUN_TIME)
        return str(data)

    def binary(self, node: Node) -> Any:
        sign, left = text(field(node, "operator")), field(node, "left")
        if sign not in ("??", "||") or left is None:
            return super().binary(node)
        # A number made of a missing variable is NaN, which only `||` replaces.
        converted = (
            rf"|\+{_VARIABLE}|(?:{'|'.join(_TO_NUMBER)})\({_VARIABLE}!?(?:,10)?,?\)" if sign == "||" else ""
        )
        if not re.fullmatch(_VARIABLE + converted, "".join(text(unwrapped(left)).split())):
            raise Unknown(AT_RUN_TIME)
        self.is_default = True
        return self.data(field(node, "right"))

    def operate(self, left: Any, sign: str, right: Any) -> Any:
        if sign in ("<<", ">>", "|", "&", "^"):
            return int(super().operate(sized(int(left), Width(32)), sign, sized(int(right), Width(32))))
        if sign == "%" and right:
            return _double(math.fmod(left, right))
        return _double(calculate(float(left), sign, float(right)))


def _double(number: float) -> int | float:
    if abs(number) > 2**53 and (isinstance(number, int) or abs(number) < 1e21):
        raise Unknown(OVERFLOWS)
    return int(number) if abs(number) <= 2**53 and number == int(number) else number
