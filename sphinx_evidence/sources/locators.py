"""What a locator says. `regions` works out where that is in a source."""

from __future__ import annotations

import re
from dataclasses import dataclass
from urllib.parse import unquote


@dataclass(frozen=True, slots=True)
class Lines:
    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Pages:
    first: str
    last: str
    physical: bool = False
    """Counted from the start of the file, as ``#page=`` is, and never a printed label."""


@dataclass(frozen=True, slots=True)
class Times:
    first: float
    last: float


@dataclass(frozen=True, slots=True)
class Section:
    name: str


@dataclass(frozen=True, slots=True)
class Anchor:
    name: str


Part = Lines | Pages | Times | Section | Anchor

_TO = r"\s*(?:[-–—]|to)\s*"
_PAGE = r"\d{1,9}|(?<=[.\s–—-])[ivxlc]{1,9}"
_TIME = r"(?:\d{1,2}:)?\d{1,3}:\d{2}(?:[.,]\d{1,3})?"
_NUMBERED = re.compile(
    rf"""\b(?:
        (?:L|lines?\s+)(?P<line>\d{{1,9}})(?:C\d+)?(?:{_TO}L?(?P<last_line>\d{{1,9}})(?:C\d+)?)?
      | (?:pp?|pages?)\.?\s*(?P<page>{_PAGE})(?:{_TO}(?P<last_page>{_PAGE}))?
      | (?P<time>{_TIME})(?:{_TO}(?P<last_time>{_TIME}))?
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_NAMED = re.compile(r"\b(?:section|chapter|heading)\s*[:§]\s*|§+\s*", re.IGNORECASE)
_TRAILER = re.compile(r"[,;(]\s*([^,;()]+)\)?$")
_MEDIA_TIME = re.compile(rf"t=(?:npt:)?({_TIME}|\d{{1,9}}(?:\.\d+)?)")
_MAX_LENGTH = 500


def parse_locator(locator: str) -> list[Part]:
    """The parts of a locator such as ``§ 2.1, p. 7``. The quote must be within all of them."""
    text = " ".join(locator[:_MAX_LENGTH].split())
    if text.startswith("#"):
        return parse_fragment(text[1:])
    named = _NAMED.search(text)
    if not named:
        name = _NUMBERED.sub("", text).strip(" ,;()")
        return _numbered(text) + ([Section(name)] if name else [])
    # A heading may look like anything ("Section: L2 cache"), so only a part set off from it counts.
    parts, name = _numbered(text[: named.start()]), text[named.end() :]
    while (trailer := _TRAILER.search(name)) and _NUMBERED.fullmatch(trailer[1].strip()):
        parts += _numbered(trailer[1])
        name = name[: trailer.start()].rstrip()
    return [*parts, Section(name)] if name else parts


def parse_fragment(fragment: str) -> list[Part]:
    """The locator in an address's ``#fragment``. A text fragment (``:~:``) names no place."""
    name = unquote(fragment.partition(":~:")[0])
    if page := re.search(r"(?:^|&)page=(\d{1,9})", name):
        return [Pages(page[1], page[1], physical=True)]
    if time := _MEDIA_TIME.match(name):
        return [Times(seconds(time[1]), seconds(time[1]))]
    if re.fullmatch(r"L\d+(C\d+)?(-L?\d+(C\d+)?)?", name):
        return _numbered(name)
    return [Anchor(name)] if name else []


def _numbered(text: str) -> list[Part]:
    """Several of one kind (``L3, L10-L12``) are read as the range that covers them."""
    found = list(_NUMBERED.finditer(text))

    def ends(kind: str) -> list[str]:
        return [value for match in found for value in match.group(kind, f"last_{kind}") if value]

    parts: list[Part] = []
    if lines := [int(line) for line in ends("line")]:
        parts.append(Lines(min(lines), max(lines)))
    if pages := ends("page"):
        parts.append(Pages(pages[0].lower(), pages[-1].lower()))
    if times := [seconds(time) for time in ends("time")]:
        parts.append(Times(min(times), max(times)))
    return parts


def seconds(clock: str) -> float:
    total = 0.0
    for unit in clock.replace(",", ".").split(":"):
        total = total * 60 + float(unit)
    return total
