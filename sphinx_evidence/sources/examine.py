"""Looking for one quote in one document."""

from __future__ import annotations

from dataclasses import dataclass, replace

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
from sphinx_evidence.sources.matching import Match
from sphinx_evidence.sources.model import Check, DiffPart, Quote, Status
from sphinx_evidence.sources.nearest import word_diff
from sphinx_evidence.sources.normalise import one_line
from sphinx_evidence.sources.regions import Region, describe, describe_fragment

_CONTEXT = 32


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

    def as_check(self) -> Check:
        return Check(
            self.status,
            self.reason,
            locator_checked=self.locator_checked,
            suggested_locator=self.suggested_locator,
            suggested_fragment=self.suggested_fragment,
            only_line_shifted=self.only_line_shifted,
            omitted=self.omitted,
            diff=self.diff,
        )


@dataclass(frozen=True, slots=True)
class _Occurrence:
    view: View
    match: Match
    checked: list[Part]
    missed: list[Part]

    @property
    def context(self) -> tuple[str, str]:
        text, start, end = self.view.text, self.match.start, self.match.end
        return one_line(text[max(start - _CONTEXT, 0) : start]), one_line(text[end : end + _CONTEXT])

    def likeness(self, context: tuple[str, ...]) -> int:
        """On how many sides the text around it is what it was."""
        return sum(now == then for now, then in zip(self.context, context, strict=False))


def examine(document: Document, quote: Quote, earlier: Result | None = None) -> Result:
    """Look for the quote. ``earlier`` is the last result, which shows what has gone from the source."""
    earlier = earlier or Result(Status.UNCHECKED)
    located, linked = parse_locator(quote.locator), parse_fragment(quote.address.partition("#")[2])
    parts = located + linked
    views = document.views
    if document.markup and any(isinstance(part, Lines) for part in parts):
        views = [*views, document.markup]

    found: list[_Occurrence] = []
    count = 0
    for view in views:
        matches = view.haystack.find(quote.excerpt)
        count = count or len(matches)
        found += _placed(view, matches, parts, earlier)
        if any(not o.missed and o.checked == parts and not o.match.gaps for o in found):
            break  # no other view can do better
    if not found:
        diff = word_diff(views, quote.excerpt)
        doubt = _doubt(document, parts)
        if doubt and not _is_close(diff):
            return Result(Status.UNREACHABLE, doubt)
        return replace(
            _memory(earlier),
            reason="the quote is not in the source",
            locator_checked=any(Region(part, view).checkable for part in parts for view in views),
            diff=diff,
        )

    best = min(found, key=lambda o: _rank(o, parts, earlier))
    view, match = best.view, best.match
    result = Result(
        Status.MATCHED,
        locator_checked=bool(best.checked),
        omitted=tuple(one_line(view.text[start:end]) for start, end in match.gaps),
        page=view.pages.at(match.start).number if view.pages else 0,
        occurrences=count,
        context=best.context,
        landmarks=tuple(part.name for part in best.checked if isinstance(part, Section | Anchor)),
    )
    if best.missed:
        in_locator = any(part in located for part in best.missed)
        in_address = [part for part in best.missed if part in linked]
        where = quote.locator if in_locator else "#" + quote.address.partition("#")[2]
        return replace(
            result,
            status=Status.MOVED,
            reason=f"the quote is in the source, but not at `{one_line(where)}`",
            suggested_locator=describe(view, match, located) if in_locator or not located else "",
            suggested_fragment=describe_fragment(view, match, in_address[0]) if in_address else "",
            only_line_shifted=count == 1 and all(isinstance(part, Lines) for part in best.missed),
        )
    if not best.checked and count < earlier.occurrences and not best.likeness(earlier.context):
        return replace(
            result,
            status=Status.MOVED,
            reason="the cited occurrence is gone, and the same words remain elsewhere in the source",
            suggested_locator=describe(view, match, located),
            occurrences=earlier.occurrences,
            context=earlier.context,
        )
    return result


def _placed(view: View, matches: list[Match], parts: list[Part], earlier: Result) -> list[_Occurrence]:
    if not matches:
        return []
    # A heading that was there and has gone is a move. One that never was is prose.
    regions = [
        region
        for region in (Region(part, view) for part in parts)
        if region.checkable
        or (isinstance(region.part, Section | Anchor) and region.part.name in earlier.landmarks)
    ]
    checked = [region.part for region in regions]
    return [
        _Occurrence(view, match, checked, [region.part for region in regions if not region.holds(match)])
        for match in matches
    ]


def _rank(occurrence: _Occurrence, parts: list[Part], earlier: Result) -> tuple[int, ...]:
    """The occurrence that the author most likely meant sorts first."""
    lines = occurrence.view.lines
    cited_line = next((part.first for part in parts if isinstance(part, Lines)), None)
    return (
        len(occurrence.missed),
        -len(occurrence.checked),
        len(occurrence.match.gaps),
        -occurrence.likeness(earlier.context),
        abs(lines.at(occurrence.match.start) - cited_line) if lines and cited_line else 0,
    )


def _doubt(document: Document, parts: list[Part]) -> str:
    cited = {part.first for part in parts if isinstance(part, Pages)}
    if any(cited & {str(page.number), page.label.lower()} for page in document.scanned):
        return "the cited page of the PDF has no text layer"
    return document.doubt


def _is_close(diff: tuple[DiffPart, ...]) -> bool:
    """Whether most of the quote is there, which shows that the right text was read after all."""
    same, removed = (sum(len(words) for kind, words in diff if kind == k) for k in ("same", "removed"))
    return same > 3 * removed


def _memory(earlier: Result) -> Result:
    """A miss keeps what is known of the cited place, in case the words come back."""
    return Result(
        Status.NOT_FOUND,
        occurrences=earlier.occurrences,
        context=earlier.context,
        landmarks=earlier.landmarks,
    )
