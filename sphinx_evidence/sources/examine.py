"""Looking for one quote in one document."""

from __future__ import annotations

from dataclasses import dataclass, replace

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.sources.document import Document, View
from sphinx_evidence.sources.locators import (
    Anchor,
    Lines,
    Pages,
    Part,
    Section,
    parse_fragment,
    parse_locator,
)
from sphinx_evidence.sources.matching import Match, is_one_word
from sphinx_evidence.sources.model import DiffPart, Status, Weakness, WrittenSource
from sphinx_evidence.sources.nearest import (
    differs_in_one_value,
    is_near_miss,
    nearest_passage,
    source_text,
    with_neighbours,
    word_diff,
)
from sphinx_evidence.sources.normalise import one_line
from sphinx_evidence.sources.occurrences import ENOUGH, Occurrence, occurrences, overrides, rivals
from sphinx_evidence.sources.regions import Region, describe, describe_fragment
from sphinx_evidence.sources.worth import LONGER_NUMBER, LONGER_VALUE, NEGATED


@dataclass(frozen=True, slots=True)
class Result:
    """What one reading of a source showed. The lock stores these fields under the same names."""

    status: Status
    reason: str = ""
    locator_checked: bool = False
    suggested_locator: str = ""
    suggested_fragment: str = ""
    only_line_shifted: bool = False
    omitted: tuple[str, ...] = ()
    diff: tuple[DiffPart, ...] = ()
    page: int = 0
    """The physical page of the match, for the link."""
    occurrences: int = 0
    context: tuple[str, ...] = ()
    """The text before and after the cited occurrence, which tells it from its repeats."""
    landmarks: tuple[str, ...] = ()
    """The headings and anchors that the citation has been seen to name."""
    weakness: str = ""
    maybe_twin: bool = False
    lines: tuple[int, ...] = ()
    """Of the quote or the nearest passage. The lock leaves them out, as they change with any edit above."""


@dataclass(frozen=True, slots=True)
class _Placed:
    """An occurrence, set against the parts of the locator that its view can check."""

    occurrence: Occurrence
    checked: list[Part]
    missed: list[Region]


def examine(document: Document, quote: WrittenSource, earlier: Result | None = None) -> Result:
    """Look for the quote. ``earlier`` is the last result, which shows what has gone from the source."""
    try:
        return _Search(document, quote, earlier or Result(Status.UNCHECKED)).result()
    except Unreadable as error:
        return Result(Status.UNREACHABLE, str(error))


class _Search:
    def __init__(self, document: Document, quote: WrittenSource, earlier: Result) -> None:
        self._document, self._quote, self._earlier = document, quote, earlier
        self._located = parse_locator(quote.locator)
        self._linked = parse_fragment(quote.address.partition("#")[2])
        self._parts = self._located + self._linked
        self._views = document.views
        if document.markup and any(isinstance(part, Lines) for part in self._parts):
            self._views = [*document.views, document.markup]
        self._sound: list[_Placed] = []
        self._flawed: list[_Placed] = []

    def result(self) -> Result:
        for view in self._views:
            for placed in self._search(view):
                (self._flawed if placed.occurrence.flaw else self._sound).append(placed)
            if any(self._is_perfect(placed) for placed in self._sound):
                break  # no other view can do better
        if not self._sound:
            return (
                self._changed(min(self._flawed, key=self._rank).occurrence) if self._flawed else self._miss()
            )
        best = min(self._sound, key=self._rank)
        if flawed := self._flawed_at_the_place(best):
            return self._changed(flawed)
        if diff := self._near_miss_at_the_place(best):
            reason = "the cited place now says something else, and the words remain only elsewhere"
            lines = _lines(best.occurrence.view, *best.missed[0].stretches()[0])
            return replace(self._lost(Status.CHANGED, reason), diff=diff, lines=lines[:1] * 2)
        return self._moved(best) if best.missed else self._matched(best)

    def _search(self, view: View) -> list[_Placed]:
        # A heading that was there and has gone is a move. One that never was is prose.
        regions = [
            region
            for region in (Region(part, view) for part in self._parts)
            if region.checkable
            or (isinstance(region.part, Section | Anchor) and region.part.name in self._earlier.landmarks)
        ]
        found = occurrences(view, self._quote.excerpt)
        if regions and len(found) >= ENOUGH:
            for start, end in regions[0].stretches():
                found += occurrences(view, self._quote.excerpt, start, min(end, len(view.text)))
        checked = [region.part for region in regions]
        return [
            _Placed(each, checked, [region for region in regions if not region.holds(each.match)])
            for each in dict.fromkeys(found)
        ]

    def _is_perfect(self, placed: _Placed) -> bool:
        found = placed.occurrence
        return not (placed.missed or found.match.gaps or found.weakness) and placed.checked == self._parts

    def _rank(self, placed: _Placed) -> tuple[int, ...]:
        """The occurrence that the author most likely meant sorts first."""
        found = placed.occurrence
        lines = found.view.lines
        cited_line = next((part.first for part in self._parts if isinstance(part, Lines)), None)
        return (
            len(placed.missed),
            -len(placed.checked),
            len(found.match.gaps),
            found.weakness is Weakness.COMMENT,
            -found.likeness(self._earlier.context),
            abs(lines.at(found.match.start) - cited_line) if lines and cited_line else 0,
        )

    def _twins(self, best: _Placed) -> list[_Placed]:
        """The other occurrences in the same view. A comment that repeats live code is not its twin."""
        found = best.occurrence
        return [
            other
            for other in self._sound
            if other is not best
            and other.occurrence.view is found.view
            and (other.occurrence.weakness is not Weakness.COMMENT or found.weakness is Weakness.COMMENT)
        ]

    def _lost(self, status: Status, reason: str) -> Result:
        """A miss keeps what is known of the cited place, in case the words come back."""
        earlier = self._earlier
        return Result(
            status,
            reason,
            locator_checked=any(Region(part, view).checkable for part in self._parts for view in self._views),
            occurrences=earlier.occurrences,
            context=earlier.context,
            landmarks=earlier.landmarks,
        )

    def _miss(self) -> Result:
        diff = word_diff(self._views, self._quote.excerpt)
        doubt = _doubt(self._document, self._parts)
        # A guessed charset garbles only letters outside ASCII.
        is_garbled = doubt and not "".join(words for kind, words in diff if kind != "same").isascii()
        if doubt and (is_garbled or not _is_close(diff)):
            return Result(Status.UNREACHABLE, doubt)
        result = self._lost(Status.NOT_FOUND, "the quote is not in the source")
        if not is_near_miss(diff, is_code=self._document.is_code):
            return result
        nearest = nearest_passage(self._views, source_text(diff))
        return replace(result, diff=diff, lines=_lines(*nearest) if nearest else ())

    def _changed(self, found: Occurrence) -> Result:
        diff: tuple[DiffPart, ...] = ()
        if found.flaw in (LONGER_VALUE, LONGER_NUMBER, NEGATED):
            diff = with_neighbours(found.view, found.match, after=found.flaw == LONGER_VALUE)
        lines = _lines(found.view, found.match.start, found.match.end)
        return replace(self._lost(Status.CHANGED, found.flaw), diff=diff, lines=lines)

    def _flawed_at_the_place(self, best: _Placed) -> Occurrence | None:
        """The cited words, now dead or turned about, when all that counts is somewhere else."""
        if not best.missed:
            return None
        for placed in self._flawed:
            start = placed.occurrence.match.start  # the edit may have wrapped it over more lines
            if placed.checked and all(region.holds(Match(start, start + 1)) for region in placed.missed):
                return placed.occurrence
        return None

    def _near_miss_at_the_place(self, best: _Placed) -> tuple[DiffPart, ...]:
        found = best.occurrence
        for start, end in best.missed[0].stretches() if best.missed else ():
            if found.match.start < end and start < found.match.end:
                continue  # the same occurrence, a line or two further on
            diff = word_diff([View(found.view.text[start:end].strip())], self._quote.excerpt)
            has_rival = any(start <= rival.start < end for rival in rivals(found))
            if has_rival or differs_in_one_value(diff, is_code=found.view.is_code):
                return diff or (("removed", one_line(self._quote.excerpt)),)
        return ()

    def _found(self, best: _Placed) -> Result:
        view, match = best.occurrence.view, best.occurrence.match
        return Result(
            Status.MATCHED,
            locator_checked=bool(best.checked),
            omitted=tuple(one_line(view.text[start:end]) for start, end in match.gaps),
            page=view.pages.at(match.start).number if view.pages else 0,
            occurrences=len(self._twins(best)) + 1,
            context=best.occurrence.context,
            landmarks=tuple(part.name for part in best.checked if isinstance(part, Section | Anchor)),
            lines=_lines(view, match.start, match.end),
            weakness=best.occurrence.weakness or self._weakness(best) or "",
        )

    def _weakness(self, best: _Placed) -> Weakness | None:
        found = best.occurrence
        if is_one_word(self._quote.excerpt):
            return Weakness.ONE_WORD
        if not best.checked and found.view.headings and self._names_a_section(found.view):
            return Weakness.NO_HEADING
        # A locator that holds decides among all that lies outside it.
        regions = [] if best.missed else [Region(part, found.view) for part in best.checked]
        if any(all(region.holds(twin.occurrence.match) for region in regions) for twin in self._twins(best)):
            return Weakness.REPEATED
        for rival in rivals(found) if not regions or found.view.is_code else ():
            if all(region.holds(rival) for region in regions) or overrides(rival, found):
                return Weakness.LOOKALIKE
        return None

    def _names_a_section(self, view: View) -> bool:
        """On the web, a fragment is often a route for a script."""
        kinds = Section | Anchor if view.lines else Section
        return any(isinstance(part, kinds) for part in self._parts)

    def _matched(self, best: _Placed) -> Result:
        result, earlier, found = self._found(best), self._earlier, best.occurrence
        if best.checked or result.occurrences >= earlier.occurrences or found.likeness(earlier.context):
            return result
        return replace(
            result,
            status=Status.MOVED,
            reason="the cited occurrence is gone, and the same words remain elsewhere in the source",
            suggested_locator=describe(found.view, found.match, self._located),
            occurrences=earlier.occurrences,
            context=earlier.context,
            maybe_twin=True,
        )

    def _moved(self, best: _Placed) -> Result:
        view, match, quote = best.occurrence.view, best.occurrence.match, self._quote
        missed = [region.part for region in best.missed]
        in_locator = any(part in self._located for part in missed)
        in_address = [part for part in missed if part in self._linked]
        where = quote.locator if in_locator else "#" + quote.address.partition("#")[2]
        result = replace(
            self._found(best),
            status=Status.MOVED,
            reason=f"the quote is in the source, but not at `{one_line(where)}`",
            suggested_locator=describe(view, match, self._located) if in_locator or not self._located else "",
            suggested_fragment=describe_fragment(view, match, in_address[0]) if in_address else "",
        )
        if self._is_the_same(best, result):
            is_shifted = result.occurrences == 1 and all(isinstance(part, Lines) for part in missed)
            return replace(result, only_line_shifted=is_shifted)
        # What told the twins apart is kept, or the next run would see only one and be sure of it.
        earlier = self._earlier
        return replace(
            result,
            maybe_twin=True,
            occurrences=max(result.occurrences, earlier.occurrences),
            context=earlier.context,
        )

    def _is_the_same(self, best: _Placed, result: Result) -> bool:
        """Whether the words that were found elsewhere are surely the occurrence that was cited."""
        context = self._earlier.context
        if result.occurrences < self._earlier.occurrences:
            return False
        if result.occurrences == 1 and next(rivals(best.occurrence), None) is None:
            return True
        is_alike = [placed.occurrence.likeness(context) == 2 for placed in (best, *self._twins(best))]
        return is_alike[0] and not any(is_alike[1:])


def _lines(view: View, start: int, end: int) -> tuple[int, ...]:
    return (view.lines.at(start), view.lines.at(end - 1)) if view.lines else ()


def _doubt(document: Document, parts: list[Part]) -> str:
    cited = {part.first for part in parts if isinstance(part, Pages)}
    if any(cited & {str(page.number), page.label.lower()} for page in document.scanned):
        return "the cited page of the PDF has no text layer"
    return document.doubt


def _is_close(diff: tuple[DiffPart, ...]) -> bool:
    """Whether most of the quote is there, which shows that the right text was read after all."""
    same, removed = (sum(len(words) for kind, words in diff if kind == k) for k in ("same", "removed"))
    return same > 3 * removed
