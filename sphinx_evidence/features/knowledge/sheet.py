"""A Markdown file that holds one table of ours, perhaps in pieces, among text and tables of the author's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.features.knowledge.text import newline_of

_BAR = re.compile(r"(?<!\\)\|")
_RULER = re.compile(r"\s*\|(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*")
_RULE = re.compile(r"\s*-{3,}\s*")
_DATED = re.compile(r"\s*[*_]*(?:created:.*)?last updated", re.IGNORECASE)
_UPDATED = re.compile(r"(last updated[*_]*:[*_]* *)\d{4}-\d\d-\d\d", re.IGNORECASE)


def cells(line: str) -> list[str]:
    """None for a line that is not a table's row."""
    line = line.strip()
    if not line.startswith("|"):
        return []
    parts = _BAR.split(line[1:])
    return parts if parts[-1] else parts[:-1]


def row(parts: Sequence[str]) -> str:
    return f"|{'|'.join(parts)}|"


def dated(text: str, today: str) -> str:
    return _UPDATED.sub(rf"\g<1>{today}", text)


class Sheet:
    def __init__(self, text: str, is_header: Callable[[str], bool], is_row: Callable[[str], bool]) -> None:
        self._newline = newline_of(text)
        self.lines = LINE_BREAK.split(text.rstrip("\r\n"))
        self.header = ""
        self.rows: list[int] = []
        """The lines that are rows of our table, wherever they stand."""
        self.whole: list[int] = []
        """Those of them that stand under its header and ruler."""
        self.ruler = ""
        self._frame: list[int] = []
        for run in self._runs():
            first, *rest = (self.lines[at] for at in run)
            self.header = self.header or (first if is_header(first) else "")
            is_ours = cells(first.lower().replace(" ", "")) == cells(self.header.lower().replace(" ", ""))
            is_headed = bool(rest and _RULER.fullmatch(rest[0]))
            if is_headed and not is_ours and not is_row(first):
                continue  # a table of the author's
            rows = [at for at in run if not _RULER.fullmatch(self.lines[at]) and is_row(self.lines[at])]
            self.rows += rows
            self._frame += (
                at for at in run if _RULER.fullmatch(self.lines[at]) or self.lines[at] == self.header
            )
            self._frame += run[:1] if is_ours else ()
            if is_ours and is_headed and not self.ruler:
                self.ruler, self.whole = rest[0], rows

    def _runs(self) -> Iterator[list[int]]:
        for is_table, run in groupby(range(len(self.lines)), lambda at: bool(cells(self.lines[at]))):
            if is_table:
                yield list(run)

    def faults(self) -> Iterator[str]:
        if not self.ruler:
            yield "its table has lost its header"
        elif self.rows != self.whole:
            yield "a row is outside the table"

    def rebuilt(self, header: str, body: Sequence[str], today: str, *, without: Sequence[int] = ()) -> str:
        """With our table in one piece, where it began or else before the footer. ``header`` is a default."""
        header, taken = self.header or header, {*self.rows, *self._frame, *without}
        start = min([*taken, self._footer()])
        after: list[str] = []
        for at, line in enumerate(self.lines[start:], start):
            is_spare = not line.strip() and (not after or (not after[-1].strip() and at - 1 in taken))
            if at not in taken and not is_spare:
                after.append(line)
        before = self.lines[:start]
        gap = [""] if before and before[-1].strip() else []
        table = [header, self.ruler or row(["---"] * len(cells(header))), *body]
        return dated(
            self._newline.join([*before, *gap, *table, "", *after]).rstrip("\r\n") + self._newline, today
        )

    def _footer(self) -> int:
        """Where the closing rule and date start."""
        end = len(self.lines)
        date = next((at for at, line in enumerate(self.lines) if _DATED.match(line)), end)
        above = max((at for at in range(date) if self.lines[at].strip()), default=date)
        return above if above < end and _RULE.fullmatch(self.lines[above]) else date
