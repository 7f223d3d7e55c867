"""Parsing Python, and reading the nodes of its tree."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Iterator

from sphinx_evidence.code.model import Unparsed

Function = ast.FunctionDef | ast.AsyncFunctionDef


def parse(text: str) -> ast.Module:
    """The tree of a file. Raises ``Unparsed``."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        fix = f"Correct the syntax. It is read by Python {version}, so newer syntax needs a newer Python."
        raise Unparsed(error.msg, error.lineno or text.count("\n", 0, text.find("\0")) + 1, fix) from None
    except (ValueError, MemoryError) as error:
        raise Unparsed(str(error) or "it is nested too deeply") from None


def parse_expression(text: str) -> ast.expr | None:
    """The tree of one expression, or None if the text is anything else."""
    try:
        statements = parse(text).body
    except (Unparsed, RecursionError):
        return None
    match statements:
        case [ast.Expr(value=expression)]:
            return expression
    return None


def chain_of(node: ast.expr) -> list[str]:
    """The names in ``a.b.c``, or none for any other expression."""
    steps = []
    while isinstance(node, ast.Attribute):
        steps.append(node.attr)
        node = node.value
    return [node.id, *reversed(steps)] if isinstance(node, ast.Name) else []


def string_in(node: ast.AST | None) -> str | None:
    """The value of a string literal, or of a statement that is only one."""
    match node:
        case ast.Constant(value=str(text)) | ast.Expr(value=ast.Constant(value=str(text))):
            return text
    return None


def decorators_of(node: ast.AST) -> set[str]:
    """The last name of each decorator that is not a call."""
    decorators = getattr(node, "decorator_list", ())
    return {step for decorator in decorators for step in chain_of(decorator)[-1:]}


def first_line(node: ast.expr | ast.stmt | ast.arg) -> int:
    """The line on which it starts, with any decorators."""
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def targets_of(node: ast.stmt) -> Iterator[ast.expr]:
    """What a statement assigns to or annotates, with tuples taken apart."""
    if isinstance(node, ast.Assign):
        pending = node.targets[::-1]
        while pending:
            target = pending.pop()
            if isinstance(target, ast.Tuple | ast.List):
                pending += target.elts[::-1]
            else:
                yield target.value if isinstance(target, ast.Starred) else target
    elif isinstance(node, ast.AnnAssign):
        yield node.target
    elif type(node).__name__ == "TypeAlias":  # Python 3.12
        yield vars(node)["name"]


def assignments(node: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each target with its value, also in ``a, b = 1, 2``."""
    if isinstance(node, ast.AnnAssign) and node.value:
        yield node.target, node.value
    elif isinstance(node, ast.Assign):
        for target in node.targets:
            yield target, node.value
            if isinstance(target, ast.Tuple | ast.List) and isinstance(node.value, ast.Tuple | ast.List):
                items = [*target.elts, *node.value.elts]
                if len(items) == 2 * len(target.elts) and not any(isinstance(i, ast.Starred) for i in items):
                    yield from zip(target.elts, node.value.elts, strict=True)


def parameters_of(function: Function) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each parameter with its default."""
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    return [
        *zip(positional, defaults, strict=True),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        *((rest, None) for rest in (given.vararg, given.kwarg) if rest),
    ]
