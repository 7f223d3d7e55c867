"""Finding, in some documents, the passages that are nearest to a statement."""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.english.words import stems
from sphinx_evidence.sources.document import Document, View
from sphinx_evidence.sources.matching import Match
from sphinx_evidence.sources.model import MAX_EXCERPT
from sphinx_evidence.sources.normalise import BARRIER, BLOCK, one_line
from sphinx_evidence.sources.regions import describe

_BLOCKS = re.compile(f"[^{BLOCK}{BARRIER}]+")
_PIECE = re.compile(rf"\S(?:.{{0,{MAX_EXCERPT - 2}}}(?=\n|\Z)|.{{0,{MAX_EXCERPT - 2}}}(?=\s)|\S*)", re.DOTALL)
_CONTINUES = re.compile(r"(?:It|Its|This|That|These|They|Their|He|She)\b")
_LIMITS = re.compile(
    r"(?:However|But|Except|Unless|Only|The exception|This (?:does not|only|applies only))\b"
)
_NUMBER = re.compile(r"\d[\d,.]*\d|\d")


@dataclass(eq=False)
class OpenedSource:
    """A source that has been read."""

    address: str
    origin: str
    document: Document
    kind: str = "primary"

    @property
    def view(self) -> View:
        return self.document.views[0]

    @cached_property
    def words(self) -> frozenset[str]:
        """All that it mentions, to tell what its passages are about."""
        about = (
            f"{self.document.title} {self.document.publisher} {re.sub(r'[^A-Za-z0-9]', ' ', self.address)}"
        )
        return frozenset(stems(f"{about} {self.view.text}"))


@dataclass(frozen=True)
class Passage:
    source: OpenedSource
    start: int
    end: int

    @property
    def text(self) -> str:
        return one_line(self.source.view.text[self.start : self.end])

    @property
    def locator(self) -> str:
        return describe(self.source.view, Match(self.start, self.end), [])

    @property
    def heading(self) -> str:
        above = (h.title for h in self.source.view.headings if h.start <= self.start < h.end)
        return " ".join([self.source.document.title, *above])


def _terms(text: str) -> list[str]:
    return [*stems(text), *(number.replace(",", "") for number in _NUMBER.findall(text))]


class PassageIndex:
    """An index of sentences, ranked by BM25."""

    def __init__(self, *sources: OpenedSource) -> None:
        self._passages: list[Passage] = []
        self._lengths: list[int] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        for source in sources:
            self.add(source)

    def add(self, source: OpenedSource) -> None:
        titles = {heading.title for heading in source.view.headings}
        for start, end in _sentences(source.view.text):
            passage = Passage(source, start, end)
            terms = set(_terms(passage.text))
            if len(terms) < 2 or passage.text in titles:
                continue
            for term in terms:
                self._holders[term].append(len(self._passages))
            self._passages.append(passage)
            self._lengths.append(len(terms))

    def nearest(self, statement: str, most: int) -> list[Passage]:
        wanted = dict.fromkeys(_terms(statement))
        scores: Counter[int] = Counter()
        for term in wanted:
            holders = self._holders.get(term, ())
            weight = round(
                1000 * math.log(1 + (len(self._passages) - len(holders) + 0.5) / (len(holders) + 0.5))
            )
            scores.update(dict.fromkeys(holders, weight))
        # Length counts for little: a short sentence that shares one word is no better a passage.
        best = heapq.nlargest(most, scores, key=lambda at: scores[at] / (1 + self._lengths[at] / 60))
        return list(dict.fromkeys(self._with_neighbours(at) for at in best))

    def _with_neighbours(self, at: int) -> Passage:
        """A sentence needs the one that names its "it", and the one that takes part of it back."""
        passage = self._passages[at]
        if at and _CONTINUES.match(passage.text):
            passage = _joined(self._passages[at - 1], passage) or passage
        if at + 1 < len(self._passages) and _LIMITS.match(self._passages[at + 1].text):
            passage = _joined(passage, self._passages[at + 1]) or passage
        return passage


def _joined(first: Passage, second: Passage) -> Passage | None:
    adjacent = first.source is second.source and first.source.view.text[first.end : second.start] in (
        " ",
        "\n",
    )
    return Passage(first.source, first.start, second.end) if adjacent else None


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    """A table or a log has no sentences, and is cut into pieces that are short enough to quote."""
    for block in _BLOCKS.finditer(text):
        for start, end in split_sentences(block[0]):
            start, end = block.start() + start, block.start() + end
            if end - start <= 2 * MAX_EXCERPT:
                yield start, end
            else:
                yield from (piece.span() for piece in _PIECE.finditer(text, start, end))
