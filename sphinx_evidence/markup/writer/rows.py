"""A text as rows, which count from 0."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.markup.writer.edit import Splice


class Rows:
    def __init__(self, text: str) -> None:
        self.texts = LINE_BREAK.split(text)
        self.starts = [0, *(found.end() for found in LINE_BREAK.finditer(text))]

    def number_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def replace(self, number: int, text: str) -> Splice:
        return Splice(self.starts[number], self.starts[number] + len(self.texts[number]), text)

    def group(self, splices: Iterable[Splice]) -> tuple[dict[int, list[Splice]], list[Splice]]:
        """By row, the splices that stay within it, with offsets from its start; and all the others."""
        by_row, others = defaultdict(list), []
        for splice in splices:
            number = self.number_at(splice.start)
            start = self.starts[number]
            if splice.end > start + len(self.texts[number]) or LINE_BREAK.search(splice.text):
                others.append(splice)
            else:
                by_row[number].append(Splice(splice.start - start, splice.end - start, splice.text))
        return dict(by_row), others
