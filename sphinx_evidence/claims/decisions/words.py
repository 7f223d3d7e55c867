"""Plain words and dates from a line of loosely written markup."""

from __future__ import annotations

import calendar
import re
import unicodedata
from datetime import date

from sphinx_evidence.core.dates import MONTH, month_number

_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
DATES = [
    re.compile(rf"(?<![\d-]){pattern}(?!\d)", re.I)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})",
        rf"\b{MONTH} {_DAY},? (?P<year>\d{{4}})",
        rf"{_DAY}[ -](?:of )?{MONTH},?[ -](?P<year>\d{{4}})",
        r"(?P<day>\d{1,2})[-/.](?P<month>\d{1,2})[-/.](?P<year>\d{4})(?P<either_order>)",
    )
]


def plain(line: str) -> str:
    """Words without markup, emoji or the punctuation around them."""
    line = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", line)
    line = re.sub(r"<[^>]*>|:[\w:+-]+:(?=[`\s]|$)|\{[\w:-]+\}(?=`)|[*`]|(?<!\w)_+|_+(?!\w)", "", line)
    line = "".join(c for c in line if unicodedata.category(c) not in ("So", "Sk", "Cf") and c != "\ufe0f")
    return " ".join(line.split()).strip(" -–—+>.,;:!\"'{}[]")


def find_date(text: str) -> date | None:
    """A date in any common form. 01/02/2024 can be read in two ways, so it is no date."""
    text = re.sub(r"\]\([^)]*\)|<[^>]*>", "", text)
    for pattern in DATES:
        if match := pattern.search(text):
            year, month, day = int(match["year"]), month_number(match["month"]), int(match["day"])
            if "either_order" in pattern.groupindex:
                if max(day, month) <= 12 and day != month:
                    return None
                month, day = sorted((month, day))
            real = year and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]
            return date(year, month, day) if real else None
    return None
