"""The defaults in a table of settings, a ``:default:`` option or a term, and a table's choices."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sphinx_evidence.features.audit.in_code.subjects import DESCRIBES_A_VALUE, Outline

_HEADER = re.compile(r"(?i)\**default(?: value)?\**")
_CHOICES = re.compile(r"\**(?:Choices|(?:Allowed|Valid|Possible|Accepted) [Vv]alues|Values)\**")
_MAY_HAVE_ONE = re.compile(
    r"(?i)(?:\||  |- )\s*\**default(?: value)?\**(?:\s*\||  |\s*$)|^\s*:default:|^\s*\S+ +\(.*default"
    r"|^default$"
)
_TERM = re.compile(r"(\s*)(``[^`]+``|\w+) +\((?:[^()]+[,;] )?(?i:defaults to|default:?) (.*)\):?\s*")
_OPTION = re.compile(r"(?i)\s*:default: +(.*\S)")
_ITEM = re.compile(r"\s*(\* +)?-(?: +(.*\S))?\s*")
_RULER = re.compile(r"\s*=+(?: +=+)+\s*")

_Row = list[tuple[int, int, str]]
"""The line, column and text of each cell."""


class Cell(NamedTuple):
    name: str
    text: str
    line: int
    column: int
    takes_role: bool
    """A role can stand there. It cannot in a term, or in an option that is shown as it is written."""


def default_cells(outline: Outline) -> Iterator[Cell]:
    lines = [line for line, row in enumerate(outline.rows, 1) if _MAY_HAVE_ONE.search(row)]
    if not lines or outline.format == "text":
        return
    unread = [e for e in outline.markup.walk("literal", "comment", "directive") if not e.children]
    for line in lines:
        holders = [d for d in outline.markup.walk("directive") if d.first < line <= d.last]
        holder = holders[-1] if holders else None
        option = _OPTION.match(outline.row(line))
        if holder and option and DESCRIBES_A_VALUE.fullmatch(holder.name):
            if not any(e.first <= line <= e.last for e in outline.markup.walk("literal", "comment")):
                yield Cell(holder.argument, option[1], line, option.start(1), holder.name != "confval")
        elif any(element.first <= line <= element.last for element in unread if not element.is_inline):
            continue
        elif term := _TERM.fullmatch(outline.row(line)):
            if outline.row(line + 1).startswith(f"{term[1]} "):  # a term of rST, which is no paragraph
                yield Cell(term[2], term[3], line, term.start(3), takes_role=False)
        elif option or outline.row(line).lower() == "default":
            titles = [heading.text for heading in outline.markup.walk("heading") if heading.first < line]
            value = option or re.fullmatch(r" +(.*\S)", outline.row(line + 1))
            if titles and value and not outline.row(line)[0].isspace():
                yield Cell(titles[-1], value[1], line + (not option), value.start(1), takes_role=True)
        else:
            yield from _column(outline, line, _HEADER)


def choice_cells(outline: Outline) -> Iterator[Cell]:
    for line, row in enumerate(outline.rows, 1):
        if _CHOICES.search(row) and not any(
            e.first <= line <= e.last for e in outline.markup.walk("literal")
        ):
            yield from _column(outline, line, _CHOICES)


def _column(outline: Outline, line: int, header: re.Pattern[str]) -> Iterator[Cell]:
    """The cells under a header on this line, each with the first cell of its row."""
    listed = next((d for d in outline.markup.directives("list-table") if d.first < line <= d.last), None)
    rows = list(_listed(outline, listed.first, listed.last) if listed else _drawn(outline, line))
    columns = [at for at, cell in enumerate(rows[0] if rows else ()) if at and header.fullmatch(cell[2])]
    for row, below in pairwise([*rows[1:], []]) if len(columns) == 1 else ():
        at = columns[0]
        goes_on = len(below) > at and below[at][2] and not below[0][2]
        if len(row) > at and not goes_on:
            yield Cell(row[0][2], row[at][2], *row[at][:2], takes_role=True)


def _listed(outline: Outline, first: int, last: int) -> Iterator[_Row]:
    row: _Row = []
    margin = 0
    for line in range(first + 1, last + 1):
        item = _ITEM.fullmatch(outline.row(line))
        if item and item[1]:
            yield from [row] if row else []
            row, margin = [], item.end(1)
        if item and item.string.index("-") == margin:
            row.append((line, max(item.start(2), 0), item[2] or ""))
    yield row


def _drawn(outline: Outline, first: int) -> Iterator[_Row]:
    ruler = _RULER.fullmatch(outline.row(first + 1))
    starts = [column.start() for column in re.finditer("=+", ruler[0])] if ruler else []
    for line in range(first, len(outline.rows) + 1):
        row = outline.row(line)
        if ruler and line > first + 1 and _RULER.fullmatch(row):
            return
        if ruler:
            spans = list(pairwise([*starts, len(row)]))
        elif "|" in row or row.lstrip().startswith("+"):
            spans = [
                cell.span() for cell in re.finditer(r"(?:\\.|[^|])+", row) if cell.start() or cell[0].strip()
            ]
        else:
            return
        if re.search(r"\w|[^-=+:|\s]", row):
            yield [(line, b - len(row[a:b].lstrip()) if row[a:b] else a, row[a:b].strip()) for a, b in spans]
