"""The structure that a PDF shows but does not state: running heads, page numbers and headings."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from statistics import median_low
from typing import NamedTuple

_EDGE_LINES = 2
_LARGER = 1.15
_PAGE_NUMBER = re.compile(
    r"^\W*(?:page )?(\d{1,5})\b(?![.,]\d)|(?<![\d.,])\b(\d{1,5})(?: ?(?:/|of) ?\d+)?[ \]—–-]*$", re.IGNORECASE
)
_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? [A-Z](?:(?! \. ).){0,60}[^\W\d]")
_CHAPTER = re.compile(r"(?:chapter|appendix|part) (?:\d+|[a-z]|[ivx]+)", re.IGNORECASE)
_PREFIX = re.compile(r"(?:chapter|appendix|part|section)?[a-z]?\d*")


@dataclass(slots=True)
class PrintedLine:
    text: str
    bottom: float
    height: float
    furniture: bool = False
    """A running head, a footer or a page number."""
    headings: list[tuple[str, int]] = field(default_factory=list)
    """The title and level of each section that starts here."""


@dataclass(slots=True)
class Sheet:
    number: int
    label: str
    lines: list[PrintedLine]
    scanned: bool


class Bookmark(NamedTuple):
    title: str
    level: int
    page_index: int
    top: float | None


def mark_furniture(sheets: list[Sheet]) -> None:
    """Find the lines at a page's edges that recur or carry its number, and label the pages by them."""
    edges = [_edge_lines(sheet) for sheet in sheets]
    shapes = [{_shape(line) for line in lines} for lines in edges]
    # A printed number keeps its distance from the physical one from page to page.
    shifts = [{n - s.number for line in edges[at] for n in _numbers(line, s)} for at, s in enumerate(sheets)]
    for index, sheet in enumerate(sheets):
        near = [at for at in range(max(index - 2, 0), min(index + 3, len(sheets))) if at != index]
        for line in edges[index]:
            printed = [n for n in _numbers(line, sheet) if any(n - sheet.number in shifts[at] for at in near)]
            recurs = any(map(str.isalpha, line.text)) and any(_shape(line) in shapes[at] for at in near)
            line.furniture = bool(printed) or recurs or line.text in (sheet.label, str(sheet.number))
            if printed and not sheet.label:
                sheet.label = str(printed[0])
        # What lies between kept text and the edge of the page is text too.
        _keep_enclosed(sheet)


def _edge_lines(sheet: Sheet) -> list[PrintedLine]:
    """By position, since a page may draw its footer first."""
    by_height = sorted(sheet.lines, key=lambda line: line.bottom)
    return by_height[:_EDGE_LINES] + by_height[_EDGE_LINES:][-_EDGE_LINES:]


def _keep_enclosed(sheet: Sheet) -> None:
    body = [line.bottom for line in sheet.lines if not line.furniture]
    if body:
        low, high = min(body) + 1, max(body) - 1
        for line in sheet.lines:
            line.furniture = line.furniture and not low < line.bottom < high


def _shape(line: PrintedLine) -> tuple[str, int]:
    return line.text, round(line.bottom)


def _numbers(line: PrintedLine, sheet: Sheet) -> list[int]:
    """The page numbers that the line may carry. Among other words, only a small outermost line does."""
    if not _PAGE_NUMBER.fullmatch(line.text):
        bottoms = [other.bottom for other in sheet.lines]
        is_large = line.height > _LARGER * median_low(other.height for other in sheet.lines)
        if is_large or min(bottoms) + 1 < line.bottom < max(bottoms) - 1:
            return []
    return [int(first or last) for first, last in _PAGE_NUMBER.findall(line.text[:200])]


def mark_headings(sheets: list[Sheet], bookmarks: list[Bookmark]) -> None:
    """Take the headings from the outline; without one, from larger type; without that, from numbering."""
    for bookmark in bookmarks:
        if 0 <= bookmark.page_index < len(sheets):
            _place(bookmark, sheets[bookmark.page_index])
    lines = [line for sheet in sheets for line in sheet.lines if not line.furniture]
    if not lines or any(line.headings for line in lines):
        return
    weights: Counter[float] = Counter()
    for line in lines:
        weights[line.height] += len(line.text)
    body = weights.most_common(1)[0][0]
    large = [
        line
        for line in lines
        if line.height > _LARGER * body and len(line.text) < 100 and line.text[0].isalnum()
    ]
    if large:
        _mark_by_size(large)
        return
    for line in lines:
        if numbered := _NUMBERED.fullmatch(line.text):
            line.headings.append((line.text, numbered[1].count(".") + 1))


def _mark_by_size(large: list[PrintedLine]) -> None:
    heights = sorted({line.height for line in large}, reverse=True)
    above = None
    for line in large:
        if above and above.height == line.height and 0 < above.bottom - line.bottom < 1.5 * line.height:
            title, level = above.headings[0]  # a heading that runs on to a second line
            above.headings[0] = f"{title} {line.text}", level
        else:
            line.headings.append((line.text, heights.index(line.height) + 1))
            above = line


def _place(bookmark: Bookmark, sheet: Sheet) -> None:
    """Attach a bookmark to its printed heading, which may have a number that the bookmark lacks."""
    lines = [line for line in sheet.lines if not line.furniture]
    below = [
        line for line in lines if not bookmark.top or line.bottom <= bookmark.top + line.height
    ] or lines[-1:]
    wanted = _letters(bookmark.title)
    for index, line in enumerate(below):
        for printed in (line.text, " ".join(other.text for other in below[index : index + 2])):
            letters = _letters(printed)
            if wanted and letters.endswith(wanted) and _PREFIX.fullmatch(letters[: -len(wanted)]):
                _start_section(printed, bookmark.level, line, lines)
                return
    if below:
        below[0].headings.append((bookmark.title, bookmark.level))


def _start_section(title: str, level: int, line: PrintedLine, lines: list[PrintedLine]) -> None:
    """A chapter's number is often set on a line of its own, above its title."""
    above = lines[max(lines.index(line) - 1, 0)]
    if above is not line and _CHAPTER.fullmatch(above.text):
        title, line = f"{above.text} {title}", above
    line.headings.append((title, level))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
