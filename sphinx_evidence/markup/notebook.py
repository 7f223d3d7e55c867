"""The Markdown in a Jupyter notebook, each line with its position in the JSON."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from typing import NamedTuple

from sphinx_evidence.core.files import LINE_BREAK

_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_SOURCE = re.compile(rf'"source"\s*:\s*(?P<value>{_STRING.pattern}|\[(?:[\s,]++|{_STRING.pattern})*+\])')
_ROW = re.compile(r"(?:[^\\]++|\\[^n])++(?:\\n)?|\\n")


class CellLine(NamedTuple):
    text: str
    cell: int
    line: int
    column: int
    """Cells and columns count from 0, and lines from 1."""


def markdown_lines(notebook: str) -> list[CellLine]:
    """Those of every Markdown cell, in order. A text that is no notebook has none."""
    try:
        cells = [(cell["cell_type"], cell["source"]) for cell in json.loads(notebook)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
    starts = [0, *(found.end() for found in LINE_BREAK.finditer(notebook))]
    written = _SOURCE.finditer(notebook)
    lines: list[CellLine] = []
    for cell, (kind, source) in enumerate(cells):
        # Metadata may have a key of the same name.
        found = next((each for each in written if json.loads(each["value"]) == source), None)
        if found and kind == "markdown":
            for text, offset in _rows(notebook, *found.span("value")):
                line = bisect_right(starts, offset)
                lines.append(CellLine(text.rstrip("\r\n"), cell, line, offset - starts[line - 1]))
    return lines


def _rows(notebook: str, start: int, end: int) -> list[tuple[str, int]]:
    """A cell's source is one string or several, and a string need not be one whole line."""
    rows: list[tuple[str, int]] = []
    for string in _STRING.finditer(notebook, start, end):
        for row in _ROW.finditer(notebook, *string.span(1)):
            text = json.loads(f'"{row[0]}"')
            if rows and not rows[-1][0].endswith("\n"):
                rows[-1] = rows[-1][0] + text, rows[-1][1]
            else:
                rows.append((text, row.start()))
    return rows


def as_markdown(notebook: str) -> tuple[str, list[int]]:
    """The Markdown cells as one text, and for each of its lines the line of the notebook."""
    rows: list[tuple[str, int]] = []
    cell = None
    for line in markdown_lines(notebook):
        if rows and line.cell != cell:
            rows.append(("", line.line))
        rows.append((line.text, line.line))
        cell = line.cell
    return "".join(f"{text}\n" for text, _ in rows), [number for _, number in rows]
