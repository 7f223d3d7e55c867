"""Drawing an rST grid table or simple table again, with columns as wide as its edited cells need."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from docutils.parsers.rst import tableparser
from docutils.statemachine import StringList
from docutils.utils import column_width

from sphinx_evidence.markup.writer.edit import Refused, Splice, spliced

_MARGIN = r"(?P<margin>(?:\s|[-*+] |\d+\. |#: )*)"
_GRID_BORDER = re.compile(rf"{_MARGIN}\+-[-+]*-\+\s*")
_SIMPLE_BORDER = re.compile(rf"{_MARGIN}=+(?: +=+)+\s*")
_SPAN_LINE = re.compile(r"\s*-[- ]*")


class Table(NamedTuple):
    stops: dict[int, list[int]]
    """For each of its rows, the columns at which a cell starts. In a grid, a cell starts with its border."""
    gaps: dict[int, int]
    """For each of those columns, the spaces that must stand before it."""


def tables_in(rows: Sequence[str]) -> Iterator[Table]:
    number = 0
    while number < len(rows):
        table = None
        if border := _GRID_BORDER.fullmatch(rows[number]):
            table = _grid(rows, number, border.end("margin"))
        elif border := _SIMPLE_BORDER.fullmatch(rows[number]):
            table = _simple(rows, number, border.end("margin"))
        if table:
            yield table
        number = max(table.stops) + 1 if table else number + 1


def _grid(rows: Sequence[str], first: int, margin: int) -> Table | None:
    end = first
    while end < len(rows) and rows[end][margin : margin + 1] in ("+", "|"):
        end += 1
    # The parser counts characters, so each gets as many as it has columns.
    block = ["".join(char * column_width(char) for char in row[margin:].rstrip()) for row in rows[first:end]]
    parser: Any = tableparser.GridTableParser()
    try:
        parser.parse(StringList(block))
    except (tableparser.TableMarkupError, IndexError, AssertionError):
        return None
    stops: dict[int, set[int]] = defaultdict(set)
    for top, left, bottom, right, _content in parser.cells:
        for number in range(first + top, first + bottom + 1):
            stops[number] |= {margin + left, margin + right}
    return Table({number: sorted(columns) for number, columns in stops.items()}, defaultdict(lambda: 1))


def _simple(rows: Sequence[str], first: int, margin: int) -> Table | None:
    def starts(rule: str) -> list[int]:
        return [run.start() for run in re.compile(r"[-=]+").finditer(rule, margin)]

    # As in docutils, the table ends at its third border, or at one that a blank line follows.
    borders = [first]
    for number in range(first + 1, len(rows)):
        if _SIMPLE_BORDER.fullmatch(rows[number]):
            borders.append(number)
            if len(borders) == 3 or not "".join(rows[number + 1 : number + 2]).strip():
                break
    if len(borders) == 1:
        return None
    stops, columns = {}, starts(rows[first])
    current = columns
    for number in range(borders[-1], first - 1, -1):
        # A line of dashes or a border gives the cells of the row above it, which may span columns.
        is_rule = number in borders or _SPAN_LINE.fullmatch(rows[number], margin)
        stops[number] = current = starts(rows[number]) if is_rule else current
        if not is_rule and rows[number][margin : columns[1]].strip():
            current = columns
    runs = re.compile(r"=+").finditer(rows[first], margin)
    gaps = {after.start(): after.start() - before.end() for before, after in pairwise(runs)}
    return Table(stops, defaultdict(lambda: 1, gaps))


@dataclass
class _Cell:
    """The part of one row from a stop to the next."""

    left: int
    right: int
    old: str
    new: str

    @property
    def rule(self) -> str:
        """The character of which it is drawn, if it is a piece of a border."""
        drawn = re.fullmatch(r"\+?([-=])\1*\s*", self.old)
        return drawn[1] if drawn else ""


def redrawn(table: Table, rows: Sequence[str], edits: Mapping[int, Sequence[Splice]]) -> dict[int, str]:
    """Each row of the table after the edits, whose offsets count from the start of their row."""
    split = {
        number: _split(rows[number], stops, edits.get(number, ())) for number, stops in table.stops.items()
    }
    growth: dict[int, int] = defaultdict(int)

    def width(cell: _Cell) -> int:
        grown = sum(extra for stop, extra in growth.items() if cell.left < stop <= cell.right)
        return cell.right - cell.left + grown

    edited = (cell for _margin, cells, _rest in split.values() for cell in cells if cell.new != cell.old)
    for cell in sorted(edited, key=lambda cell: cell.right):
        missing = column_width(cell.new.rstrip()) + table.gaps[cell.right] - width(cell)
        growth[cell.right] += max(missing, 0)

    def drawn(cell: _Cell) -> str:
        text = cell.new.rstrip()
        if cell.rule:
            text += cell.rule * (width(cell) - (cell.right - cell.left))
        return text + " " * (width(cell) - column_width(text))

    result = {}
    for number, (margin, cells, rest) in split.items():
        row = margin + "".join(map(drawn, cells)) + rest
        trailing = rows[number][len(rows[number].rstrip()) :]
        result[number] = row.rstrip() + trailing
    return result


def _split(row: str, stops: Sequence[int], edits: Sequence[Splice]) -> tuple[str, list[_Cell], str]:
    """What stands before the first stop, the cells, and what stands from the last stop on."""
    offsets, column, offset = [], 0, 0
    for stop in stops:
        while offset < len(row) and (column < stop or not column_width(row[offset])):
            column += column_width(row[offset])
            offset += 1
        offsets.append(offset)
    bounds = list(pairwise([*offsets, len(row) + 1]))
    texts = []
    placed = 0
    for start, end in bounds:
        own = [
            Splice(e.start - start, e.end - start, e.text) for e in edits if start <= e.start and e.end <= end
        ]
        texts.append(spliced(row[start:end], own))
        placed += len(own)
    if placed != len(edits):
        raise Refused("the words run from one cell of a table into the next")
    cells = [
        _Cell(left, right, row[start:end], text)
        for (left, right), (start, end), text in zip(pairwise(stops), bounds, texts, strict=False)
    ]
    return row[: offsets[0]], cells, texts[-1]
