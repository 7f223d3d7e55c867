"""The places where a quote stands in one view, each with what it is worth."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sphinx_evidence.sources.document import View
from sphinx_evidence.sources.matching import Match, comparable, quote_parts
from sphinx_evidence.sources.model import Weakness
from sphinx_evidence.sources.normalise import one_line
from sphinx_evidence.sources.worth import worth

ENOUGH = 50
"""So many show that a quote is repeated. The cited one is then looked for at its locator."""

_CONTEXT = 32
# Three dots in a type, a subscript or a spread are the code's own.
_DOTS_OF_CODE = re.compile(r", ?\.\.\. ?\]|\w\[\.\.\.[,\]]|[(\[{,] ?\.\.\.[\w\[(]|\w\.\.\. \w+[,)]")
_NUMBER = re.compile(r"\d+(?:[.,_]\d+)*")


def _checksum(text: str) -> str:
    return text and f"{zlib.crc32(text.encode(errors='replace')):08x}"


@dataclass(frozen=True, slots=True)
class Occurrence:
    view: View
    match: Match
    flaw: str = ""
    weakness: Weakness | None = None

    @property
    def context(self) -> tuple[str, ...]:
        """Checksums of the text on each side. The lock stores them, and nobody cited that text."""
        return tuple(map(_checksum, self._around))

    @property
    def _around(self) -> tuple[str, str]:
        text, start, end = self.view.text, self.match.start, self.match.end
        return one_line(text[max(start - _CONTEXT, 0) : start]), one_line(text[end : end + _CONTEXT])

    def likeness(self, context: tuple[str, ...]) -> int:
        """On how many sides the text around it is what it was. A stored lock may have the text itself."""
        return sum(then in (_checksum(now), now) for now, then in zip(self._around, context, strict=False))

    @property
    def rest_of_line(self) -> tuple[int, int]:
        rest = re.compile(r"[^\n\f]{0,80}").match(self.view.text, self.match.end)
        return rest.span() if rest else (self.match.end, self.match.end)


def occurrences(view: View, excerpt: str, start: int = 0, end: int | None = None) -> list[Occurrence]:
    """Those that start between the offsets, in order, up to ``ENOUGH`` that have no flaw."""
    end = len(view.text) if end is None else end
    quote = comparable(excerpt)
    gaps = not (view.is_code and "…" not in excerpt and _DOTS_OF_CODE.search(quote))
    found = _judged(view, view.haystack.search(excerpt, start, end, gaps=gaps), quote)
    if view.code:
        known = {occurrence.match.start for occurrence in found}
        reformatted = (match for match in view.code.find(quote, start, end) if match.start not in known)
        found += _judged(view, reformatted, quote)
        if any(not o.flaw and not o.match.gaps for o in found):
            found = [o for o in found if not o.match.gaps]
    if view.pages and not found:
        respaced = _judged(view, view.haystack.search(excerpt, start, end, any_spacing=True), quote)
        found = [replace(occurrence, weakness=Weakness.SPACING) for occurrence in respaced]
    return sorted(found, key=lambda occurrence: occurrence.match.start)


def _judged(view: View, matches: Iterator[Match], quote: str) -> list[Occurrence]:
    found: list[Occurrence] = []
    sound = 0
    words = " ".join(quote_parts(quote))
    for match in matches:
        occurrence = Occurrence(view, match, *worth(view, match, words))
        if quote.endswith(("...", "...]")) and not view.text.endswith(("...", "...]"), 0, match.end):
            occurrence = _open_ended(occurrence, words)
        if not occurrence.flaw or len(found) < ENOUGH:
            found.append(occurrence)
        sound += not occurrence.flaw
        if sound == ENOUGH:
            break
    return found


def _open_ended(occurrence: Occurrence, words: str) -> Occurrence:
    """A last ellipsis admits that the source goes on. Where that matters, what follows is shown as a gap."""
    view, match = occurrence.view, occurrence.match
    if not occurrence.flaw and not view.is_code:
        return occurrence
    start, end = occurrence.rest_of_line
    gaps = (*match.gaps, (start, end)) if start < end else match.gaps
    return Occurrence(view, replace(match, gaps=gaps), *worth(view, match, words, is_open=True))


def rivals(occurrence: Occurrence) -> Iterator[Match]:
    """The other places that give the same name another value, or say the same with another figure."""
    view, match = occurrence.view, occurrence.match
    span = view.code.span_of(match) if view.code else None
    if view.code and span:
        yield from view.code.other_values(*span)
        return
    text = view.haystack.text
    own = text[match.start : match.end]
    pieces = _NUMBER.split(own)
    if len(pieces) == 1 or not re.search(r"[^\W\d]{2}", pieces[0]) or len(own) > 2000:
        return  # a figure at the start is the name of a row or an item, and not its value
    pattern = _NUMBER.pattern.join(r"\s".join(map(re.escape, re.split(r"\s", piece))) for piece in pieces)
    if text.count(max(pieces[0].split(), key=len)) > 1:
        for found in re.finditer(pattern, text):
            if found[0].split() != own.split():
                yield Match(*found.span())


def overrides(rival: Match, occurrence: Occurrence) -> bool:
    """Whether a Python module assigns the name again further down, which no locator can undo."""
    view = occurrence.view
    if not view.unindented or rival.start < occurrence.match.start:
        return False
    return all(view.unindented[view.lines.at(match.start) - 1] for match in (rival, occurrence.match))
