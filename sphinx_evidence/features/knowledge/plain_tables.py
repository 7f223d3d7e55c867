"""Reading Substrate's own layout, in which ``Problems/Problems`` is a table with a row for each problem."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.core.files import LINE_BREAK, UnreadableFile, read_text
from sphinx_evidence.features.knowledge.taxonomy import Type, type_named

_MAX_BYTES = 2**24
_ID = re.compile(r"[A-Z]{2,3}-[\dxX_?]+")
_HEADER = re.compile(r"(?i)(?:^|\|)\s*(?:[\w-]+ ){1,2}ID\s*(?:\||$)")


class TableRow(NamedTuple):
    line: int
    id: str
    title: str
    description: str
    others: list[str]
    """Its other cells, such as a region."""


class PlainTable(NamedTuple):
    file: Path
    type: Type | None
    """None for a kind that a base does not have."""
    lines: list[str]

    def rows(self) -> Iterator[TableRow]:
        """Rows leave cells out, so the header cannot place them. The last two are always the same."""
        for number, line in enumerate(self.lines, 1):
            cells = list(filter(None, map(str.strip, line.split("|"))))
            own = next(filter(_ID.fullmatch, cells), "")
            cells = [cell for cell in cells if cell != own and cell.strip("-=: ")]
            if cells and (own or len(cells) > 1) and not _HEADER.search(line):
                yield TableRow(number, own, cells[-2:][0], cells[-1], cells[:-2])


def plain_tables(path: Path) -> list[PlainTable]:
    """Those of a whole repository, of one of its folders, or the one file."""
    found = []
    try:
        files = [path, path / path.name, *(each / each.name for each in sorted(path.glob("*/")))]
        files = [file for file in files if file.name == file.parent.name and file.is_file()]
    except (OSError, ValueError):
        return []
    for file in files:
        try:
            lines = LINE_BREAK.split(read_text(file, _MAX_BYTES).text)
        except UnreadableFile:
            if type_named(file.name):
                raise
            continue
        if _HEADER.search(next(filter(str.strip, lines), "")):
            found.append(PlainTable(file, type_named(file.name), lines))
    return found
