"""Parsing Python, and reading the nodes of its tree."""

from __future__ import annotations

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from sphinx_evidence.code.model import Unparsed

Function = ast.FunctionDef | ast.AsyncFunctionDef
UNPARSED = "__unparsed__"
"""The name that stands in a tree for a gap."""
_MOST_GAPS = 30
_DEF = re.compile(r"\s*(?:async )?def +(\w+)")
_STARTS_STATEMENT = re.compile(r"\s*[^\s#)\]}]")


class Gap(NamedTuple):
    """A function, or a statement of the module, that this Python cannot parse."""

    text: str
    error: Unparsed

    def may_bind(self, name: str) -> bool:
        word = re.escape(name)
        declared = rf"\b(?:def|class|type|global|import|as) [\w, ]*\b{word}\b"
        assigned = rf"\b{word}\b(?:\[.*\]|:.*)? *[-+*|]?=(?!=)"
        return bool(re.search(f"{declared}|{assigned}", self.text))


def parse_around_gaps(text: str) -> tuple[ast.Module, list[Gap]]:
    """The tree of a file, with a stand-in for each part that does not parse. Raises ``Unparsed``."""
    lines, gaps = text.split("\n"), list[Gap]()
    while True:
        try:
            return parse("\n".join(lines)), gaps
        except Unparsed as error:
            start, end = _block_around(lines, min(error.line, len(lines)) - 1)
            block = "\n".join(lines[start:end])
            # Cutting through a long string would make code of its words.
            if (
                len(gaps) > _MOST_GAPS
                or UNPARSED in block
                or block.count('"""') % 2
                or block.count("'''") % 2
            ):
                raise (gaps[0].error if gaps else error) from None
            gaps.append(Gap(block, error))
            name = _DEF.match(block)
            stand_in = f"{' ' * _indent(block)}def {name[1] if name else UNPARSED}(): {UNPARSED}"
            lines[start:end] = [stand_in, *[""] * (end - start - 1)]


def _block_around(lines: list[str], at: int) -> tuple[int, int]:
    """The range of the function that holds a line, or else of the module's statement."""
    starts = [index for index, line in enumerate(lines) if _STARTS_STATEMENT.match(line)]
    start, depth = 0, sys.maxsize
    for start in reversed([index for index in starts if index <= at]):
        if _indent(lines[start]) < depth:
            depth = _indent(lines[start])
            if not depth or _DEF.match(lines[start]):
                break
    return start, next((i for i in starts if i > max(start, at) and _indent(lines[i]) <= depth), len(lines))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def parse(text: str) -> ast.Module:
    """The tree of a file. Raises ``Unparsed``."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        fix = f"It is read by Python {version}. If its syntax is newer than that, build with a newer Python."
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


def names_a_metaclass(node: ast.ClassDef) -> bool:
    """Whether it has one that may change it, as ``ABCMeta`` does not."""
    return any(each.arg == "metaclass" and chain_of(each.value)[-1:] != ["ABCMeta"] for each in node.keywords)
