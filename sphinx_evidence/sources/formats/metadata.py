"""What a source says about itself."""

from __future__ import annotations

import contextlib
import re
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_FORMS = (
    r"(?P<year>\d{4})[-/](?P<month>\d{1,2})[-/](?P<day>\d{1,2})(?!\d)",
    r"D:(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<day>\d{{1,2}})[ -]{_MONTH},?[ -](?P<year>\d{{4}})",
    rf"{_MONTH} (?P<day>\d{{1,2}}),? (?P<year>\d{{4}})",
)


def stated_date(text: str) -> str:
    """The day that ``text`` gives, as YYYY-MM-DD. A bare year, or ``01/02/2024``, gives none."""
    for form in _FORMS:
        if found := re.match(form, text.strip(), re.IGNORECASE):
            month = found["month"].lower()
            number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
            with contextlib.suppress(ValueError):
                return date(int(found["year"]), number, int(found["day"])).isoformat()
    return ""
