"""From a parser's idea of a position to the file, line and column that can be edited.

docutils knows no columns, MyST miscounts in nested fences, autodoc counts within a docstring, and myst-nb
within a cell. So the parser's line is only a hint, and the text is looked for in the file, starting there.
"""

from __future__ import annotations

import os
import re
from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from pathlib import Path

from sphinx_evidence.core.files import LINE_BREAK, NotText, decode
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup.notebook import CellLine, markdown_lines

_LINES_PER_CELL = 10_000
"""myst-nb calls the first line of the first cell 10,002, and that of the second 20,002."""
_DOCSTRING = re.compile(r"(?:(.*):)?docstring of (.*)")


def place_of(source: str | None, line: int | None) -> Place:
    """The line alone, for what has no text to look for."""
    source, line = source or "", line or 1
    if line < _LINES_PER_CELL and "docstring of " not in source:  # most pages need not be opened
        return Place(os.path.abspath(source), line)  # noqa: PTH100
    file, index = _hints(source, line)[0]
    return Place(file, _written(file)[index].line if _written(file) else line)


def places_of(
    source: str | None, line: int | None, rows: Sequence[str], marker: str = "", taken: Container[Place] = ()
) -> list[Place] | None:
    """Where each of these consecutive rows starts, or None if they were generated and are in no file.

    The line of the first row must also hold ``marker``. Like cells of a table are told apart by ``taken``,
    the places at which other rows start.
    """
    for file, hint in _hints(source or "", line or 1):
        written = _written(file)
        for index in _outwards(hint, len(written), upwards_first="docstring of " not in (source or "")):
            if marker not in written[index].text:
                continue
            fits = [
                spots
                for column in _columns(rows[0], written[index].text)
                if Place(file, written[index].line, written[index].column + column + 1) not in taken
                and (spots := _follow(rows, written, index, column))
            ]
            if fits:  # there are several only when the cells of a table start alike
                spots = min(fits, key=lambda spots: sum(abs(column - spots[0][1]) for _, column in spots))
                return [Place(file, at.line, at.column + column + 1) for at, column in spots]
    return None


def forget_files() -> None:
    """Files are kept only while one page is read, since a process may build again after an edit."""
    _written.cache_clear()
    _docstring_starts.cache_clear()


@cache
def _written(file: str) -> list[CellLine]:
    try:
        text = decode(Path(file).read_bytes()).text
    except (OSError, ValueError, NotText):
        return []
    if file.lower().endswith(".ipynb") and (lines := markdown_lines(text)):
        return lines
    rows = LINE_BREAK.split(text.rstrip("\r\n"))
    return [CellLine(row, -1, number, 0) for number, row in enumerate(rows, 1)]


@cache
def _docstring_starts(file: str, name: str) -> list[Place]:
    from sphinx_evidence.sphinxext.docstrings import docstring_starts

    return docstring_starts(file, name) or [Place(file)]


def _hints(source: str, line: int) -> list[tuple[str, int]]:
    """Each file that may hold the text, with the index of the likeliest of its lines."""
    docstring = _DOCSTRING.fullmatch(source)
    starts = _docstring_starts(docstring[1] or "", docstring[2]) if docstring else [Place(source, 1)]
    hints = []
    for start in starts:
        file, index = os.path.abspath(start.file), start.line + line - 2  # noqa: PTH100
        written = _written(file)
        if written and written[0].cell >= 0 and line >= _LINES_PER_CELL:
            cell, row = divmod(line, _LINES_PER_CELL)
            index = sum(each.cell < cell - 1 for each in written) + row - 2
        hints.append((file, max(min(index, len(written) - 1), 0)))
    return hints


def _outwards(hint: int, count: int, *, upwards_first: bool) -> Iterator[int]:
    """A page's parser only ever counts too many lines. Extensions both add to docstrings and cut them."""
    if not count:
        return iter(())
    if upwards_first:
        return chain(range(hint, -1, -1), range(hint + 1, count))
    return iter(sorted(range(count), key=lambda index: abs(index - hint)))


def _columns(row: str, line: str) -> list[int]:
    """Where ``row`` may start in ``line``. Past a tab, escape or entity, their spellings differ."""
    words = row.strip()
    if words not in line and re.search(r"[\\\t]|&#?\w+;", line):
        words = words.partition(" ")[0].partition("\\")[0]
    indent, columns = len(row) - len(row.lstrip()), []
    column = line.find(words)
    while column >= 0:
        columns.append(max(column - indent, 0))
        column = line.find(words, column + 1) if words else -1
    return columns


def _follow(
    rows: Sequence[str], written: Sequence[CellLine], index: int, column: int
) -> list[tuple[CellLine, int]] | None:
    """The line and column of each row, if the first is at ``index`` and ``column``."""
    spots = [(written[index], column)]
    for above, row in pairwise(rows):
        last = len(written) - 1
        # In a string, a backslash at the end of a line joins it to the next.
        while index < last and written[index].text.endswith("\\") and not above.endswith("\\"):
            index += 1
        if not row.strip():
            index = min(index + 1, last)
            spots.append((written[index], column))
            continue
        # MyST puts a blank row of its own between two colon fences.
        for tried in (index + 1,) if above.strip() else (index + 1, index):
            if tried <= last and (columns := _columns(row, written[tried].text)):
                break
        else:
            return None
        index = tried
        spots.append((written[index], min(columns, key=lambda found: abs(found - column))))
    return spots
