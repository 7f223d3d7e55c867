"""The fields of a map, and the forms that their values take."""

from __future__ import annotations

import re
from datetime import date

from sphinx_evidence.core.dates import parse_date
from sphinx_evidence.maps.javascript import SPACE, length, trim
from sphinx_evidence.sources.model import MIN_EXCERPT

MAP_TEXTS = ("title", "question", "verdict", "updatedAt")
NODE_TEXTS = ("label", "text")
SOURCE_TEXTS = ("title", "publisher", "date", "retrievedAt", "url", "locator", "excerpt")

KNOWN_FIELDS = {
    "map": (*MAP_TEXTS, "nodes", "edges", "sources", "$schema"),
    "nodes": ("id", "type", *NODE_TEXTS, "sourceId", "claim", "confidence"),
    "edges": ("from", "to", "relation", "note"),
    "sources": ("id", *SOURCE_TEXTS, "verification", "archiveUrl"),
    "verification": (
        "status",
        "method",
        "checkedAt",
        "contentSha256",
        "excerptSha256",
        "locatorStatus",
        "finalUrl",
    ),
}

MIN_SYMBOLS = 6

_TIME = re.compile(r"T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,3})?Z", re.ASCII)
_ADDRESS = re.compile(r"(?:https?|file)://|(?:\.{0,2}|[A-Za-z]:)[/\\]")
_EDITORS_NOTE = re.compile(r"(?:^|\s)\[note: [^\[\]]*\]\s*\Z")
_DIGEST = re.compile("[0-9a-f]{64}")
_GAP = f"[{SPACE}]"
# A range is bounded whenever its first half is, so only that half is looked for.
_NUMBERED = re.compile(rf"\b(?:(?:p(?:age)?\.?{_GAP}*|l|lines?{_GAP}+)\d+|\d\d:\d\d)\b", re.ASCII | re.I)
_CLAUSE = re.compile(rf"§{_GAP}*[^\W_]")
_NAMED = re.compile(rf"(?:section|chapter|heading){_GAP}*[:§]{_GAP}*+([^\n\r\u2028\u2029]+)", re.ASCII | re.I)


def day(value: object) -> date | None:
    """The date written as YYYY-MM-DD. JavaScript has no way to give a year before 100."""
    parsed = parse_date(value) if isinstance(value, str) else None
    return parsed if parsed and parsed.year >= 100 else None


def timestamp_day(value: object) -> date | None:
    """The date of a UTC timestamp."""
    return day(value[:10]) if isinstance(value, str) and _TIME.fullmatch(value, 10) else None


def is_address(value: object) -> bool:
    return isinstance(value, str) and _ADDRESS.match(value) is not None


def is_digest(value: object) -> bool:
    return isinstance(value, str) and _DIGEST.fullmatch(value) is not None


def split_excerpt(excerpt: str) -> tuple[str, str]:
    """Return the quoted words, and the editor's note after them."""
    note = _EDITORS_NOTE.search(excerpt)
    return (excerpt[: note.start()], note[0]) if note else (excerpt, "")


def with_note(quote: str) -> str:
    """Return an excerpt as long as the contract asks. More of the source could hold a secret."""
    if not quote:
        return "[note: nothing is quoted; the url gives what is checked]"
    return (
        quote if length(trim(quote)) >= MIN_EXCERPT else f"{quote} [note: the quote is no longer than this]"
    )


def is_bounded(locator: str) -> bool:
    """Whether a locator names a page, clause, line, time or section."""
    if _NUMBERED.search(locator) or _CLAUSE.search(locator):
        return True
    named = _NAMED.fullmatch(trim(locator))
    return named is not None and length(named[1]) >= 2
