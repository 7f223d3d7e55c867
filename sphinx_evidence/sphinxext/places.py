"""From docutils' idea of a position to a file and line that can be edited."""

from __future__ import annotations

import ast
import os
from functools import lru_cache
from pathlib import Path

from sphinx_evidence.core.findings import Place


def place_of(source: str | None, line: int | None) -> Place:
    """autodoc names a source ``module.py:docstring of thing``, and counts lines within the docstring."""
    file, _, thing = (source or "").partition(":docstring of ")
    return Place(os.path.abspath(file), (line or 1) + (_lines_above(file, thing) if thing else 0))  # noqa: PTH100


def _lines_above(file: str, thing: str) -> int:
    try:
        above = _docstrings(Path(file).read_bytes())
    except (OSError, SyntaxError, ValueError):
        return 0
    parts = thing.split(".")
    names = (".".join(parts[start:]) for start in range(len(parts) + 1))
    return next((above[name] for name in names if name in above), 0)


@lru_cache(maxsize=8)
def _docstrings(code: bytes) -> dict[str, int]:
    """For the module (named "") and each definition in it, the lines before its docstring's first words."""
    above = {}
    pending: list[tuple[str, ast.AST]] = [("", ast.parse(code))]
    while pending:
        name, node = pending.pop()
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            name = f"{name}.{getattr(node, 'name', '')}".strip(".")
            if text := ast.get_docstring(node, clean=False):
                above[name] = node.body[0].lineno - 1 + text[: len(text) - len(text.lstrip())].count("\n")
        pending += ((name, child) for child in ast.iter_child_nodes(node) if isinstance(child, ast.stmt))
    return above
