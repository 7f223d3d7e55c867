"""An expression as a plain record, which can be kept after its file's tree is gone."""

from __future__ import annotations

import ast
from typing import NamedTuple

from sphinx_evidence.code.definitions import AT_RUN_TIME, Unknown, Value
from sphinx_evidence.code.languages.python.evaluation import value_of
from sphinx_evidence.code.languages.python.names import Named, PythonFile, descend
from sphinx_evidence.code.languages.python.syntax import chain_of, parse_expression
from sphinx_evidence.code.languages.python.values import Evaluator

_NAMES_SOMETHING = (ast.Name, ast.Attribute, ast.Call, ast.Lambda, ast.BoolOp, ast.IfExp)


class Expression(NamedTuple):
    text: str
    value: Value | None
    """None if only running the code would tell."""
    spellings: tuple[str, ...] = ()
    """If it names something: its text, and the full name of its import."""

    def is_spelt(self, code: str) -> bool:
        other = parse_expression(code) if self.spellings else None
        return other is not None and _text(other) in self.spellings


def expression_of(module: PythonFile, node: ast.expr) -> Expression:
    def origin(steps: list[str]) -> str:
        return module.origin(module.top, steps) if steps else ""

    def constant(steps: list[str]) -> Value:
        # A name in lower case may be a local one, which hides the module's.
        found = descend(module, steps) if steps[-1].isupper() else None
        if not isinstance(found, Named) or found.declaration:
            raise Unknown(AT_RUN_TIME)
        return value_of(found)

    try:
        value = Evaluator(constant, origin).value(node)
    except (Unknown, RecursionError):
        value = None
    text = _text(node)
    return Expression(
        text, value, (text, origin(chain_of(node))) if isinstance(node, _NAMES_SOMETHING) else ()
    )


def _text(node: ast.expr) -> str:
    try:
        return ast.unparse(node)
    except (RecursionError, ValueError):  # a very long sum, or a number with thousands of digits
        return "…"
