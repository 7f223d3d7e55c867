"""Whether a match lies where its locator says, and the locator that would be right."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise

from sphinx_evidence.sources.document import Heading, View
from sphinx_evidence.sources.locators import Anchor, Lines, Pages, Part, Section, Times
from sphinx_evidence.sources.matching import Match, comparable

_TIME_SLACK = 2
"""Seconds by which a timestamp may come early, since people note the time at which to start playing."""
_MAX_TITLE = 200
_KIND = r"(?:(?:section|chapter|appendix|part|article|§)\s*)"
_NUMBER = re.compile(
    rf"{_KIND}?(\d+(?:\.\d+)*|[a-z](?:\.\d+)+)[.):]?(?:\s+|$)|{_KIND}([a-z]|[ivx]+)[.):]?(?:\s+|$)"
    r"|([a-z]|[ivx]+)[.)](?:\s+|$)"
)
_PATH = re.compile(r"\s*(?:→|›|»|->)\s*|\s+[>/]\s+")


class Region:
    """One part of a locator, resolved in one view."""

    def __init__(self, part: Part, view: View) -> None:
        self.part = part
        self._view = view
        self._spans: list[tuple[int, int]] = []
        if isinstance(part, Section):
            self._spans = [(heading.start, heading.end) for heading in _sections(view, part.name)]
        elif isinstance(part, Anchor):
            names = (part.name, f"user-content-{part.name}", part.name.removeprefix("user-content-"))
            self._spans = [view.anchors[name] for name in names if name in view.anchors]

    @property
    def checkable(self) -> bool:
        """False when the source has no such landmarks, or no heading of that name."""
        rulers = {Lines: self._view.lines, Pages: self._view.pages, Times: self._view.cues}
        return bool(rulers.get(type(self.part), self._spans))

    def stretches(self) -> list[tuple[int, int]]:
        """The parts of the text in which a quote that it holds can start."""
        view, size = self._view, len(self._view.text)
        if isinstance(self.part, Lines):
            starts, lines = view.lines.starts, view.lines.values
            first, after = bisect_left(lines, self.part.first), bisect_right(lines, self.part.last)
            return (
                [(starts[first], starts[after] + 1 if after < len(starts) else size)] if first < after else []
            )
        if isinstance(self.part, Section | Anchor):
            return self._spans
        starts = view.pages.starts if isinstance(self.part, Pages) else view.cues.starts
        return [(a, b + 1) for a, b in pairwise([*starts, size]) if self.holds(Match(a + 1, a + 2))]

    def holds(self, match: Match) -> bool:
        """Lines must hold the whole quote. It need only start in a page, section or time."""
        view = self._view
        match self.part:
            case Lines(first, last):
                return first <= view.lines.at(match.start) and view.lines.at(match.end - 1) <= last
            case Pages() as pages:
                return _on_pages(pages, view, match)
            case Times(first, last):
                start, end = view.cues.at(match.start).start, view.cues.at(match.end - 1).end
                return start - _TIME_SLACK <= last and first < end
            case _:
                return any(start <= match.start < end for start, end in self._spans)


def _on_pages(pages: Pages, view: View, match: Match) -> bool:
    number = view.pages.at(match.start).number
    if pages.first.isdigit() and pages.last.isdigit() and int(pages.first) <= number <= int(pages.last):
        return True
    firsts = [page.number for page in view.pages.values if page.label.lower() == pages.first]
    lasts = [page.number for page in view.pages.values if page.label.lower() == pages.last]
    # Labels can repeat, as when each chapter starts at 1: a range ends at the nearest last label.
    ranges = [(first, next((last for last in lasts if last >= first), first)) for first in firsts]
    return not pages.physical and any(first <= number <= last for first, last in ranges)


def _sections(view: View, name: str) -> list[Heading]:
    """The headings that ``name`` means: one heading, or a path such as ``Limits → Rate``."""
    if found := _named(view.headings, name):
        return found
    first, *rest = _PATH.split(name)
    found = _named(view.headings, first) if rest else []
    for step in rest:
        inside = _named(view.headings, step)
        found = [h for h in inside if any(parent.start < h.start < parent.end for parent in found)]
    return found


def _named(headings: list[Heading], name: str) -> list[Heading]:
    number, title = _split(name)
    if not number and not title:
        return []
    keyed = [(heading, *_split(heading.title)) for heading in headings]
    exact = [heading for heading, n, t in keyed if (n, t) == (number, title)]
    # A title outlives the renumbering of its section; a bare number has only itself to go by.
    return exact or [h for h, n, t in keyed if (t == title if title else n == number)]


@lru_cache(maxsize=20_000)
def _split(heading: str) -> tuple[str, str]:
    """A heading's number and its title, with case and decoration set aside."""
    text = comparable(heading).casefold().replace("—", "-")
    text = re.sub(r"[`*\"']", "", text).strip(" #¶")
    number = _NUMBER.match(text)
    if not number:
        return "", text.rstrip(".:")
    return next(filter(None, number.groups())), text[number.end() :].strip(" .:-")


def _heading_at(view: View, match: Match) -> Heading | None:
    """The innermost heading above the match. A map allows no name of one character."""
    before = range(bisect_right(view.headings, match.start, key=lambda heading: heading.start))
    above = (view.headings[at] for at in reversed(before) if match.start < view.headings[at].end)
    return next((heading for heading in above if 1 < len(heading.title) <= _MAX_TITLE), None)


def describe(view: View, match: Match, like: list[Part]) -> str:
    """A locator for the match: of the same kinds as ``like`` where the source allows, else the best one."""
    found: dict[type, str] = {}
    if view.pages:
        first, last = (
            page.label if page.label.isdecimal() else str(page.number)
            for page in (view.pages.at(match.start), view.pages.at(match.end - 1))
        )
        found[Pages] = f"p. {first}" if first == last else f"p. {first}-{last}"
    if view.cues:
        times = view.cues.at(match.start).start, view.cues.at(match.end - 1).end
        found[Times] = "-".join(dict.fromkeys(map(_clock, times)))
    if heading := _heading_at(view, match):
        number = _split(heading.title)[0]
        by_number = any(isinstance(part, Section) and not _split(part.name)[1] for part in like)
        found[Section] = f"§ {number.upper()}" if by_number and number else f"Section: {heading.title}"
    if view.lines:
        found[Lines] = _line_range(view, match)
    same = [found[type(part)] for part in like if type(part) in found]
    return ", ".join(same) or next(iter(found.values()), "")


def describe_fragment(view: View, match: Match, like: Part) -> str:
    """The ``#fragment`` of the same kind as ``like`` that leads to the match, if there is one."""
    if isinstance(like, Lines):
        return _line_range(view, match) if view.lines else ""
    if isinstance(like, Pages):
        return f"page={view.pages.at(match.start).number}" if view.pages else ""
    if isinstance(like, Times):
        return f"t={int(view.cues.at(match.start).start)}" if view.cues else ""
    above = (h.anchor for h in reversed(view.headings) if h.start <= match.start < h.end and h.anchor)
    return next(above, "").removeprefix("user-content-")


def _line_range(view: View, match: Match) -> str:
    first, last = view.lines.at(match.start), view.lines.at(match.end - 1)
    return f"L{first}" if first == last else f"L{first}-L{last}"


def _clock(time: float) -> str:
    minutes, seconds = divmod(int(time), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes:02}:{seconds:02}"
