"""What a source says about itself."""

from __future__ import annotations

import contextlib
import re
from datetime import date

from sphinx_evidence.core.dates import MONTH, month_number

_FORMS = (
    r"(?P<year>\d{4})[-/](?P<month>\d{1,2})[-/](?P<day>\d{1,2})(?!\d)",
    r"D:(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    rf"(?P<day>\d{{1,2}})[ -]{MONTH},?[ -](?P<year>\d{{4}})",
    rf"{MONTH} (?P<day>\d{{1,2}}),? (?P<year>\d{{4}})",
)


def stated_date(text: str) -> str:
    """The day that ``text`` gives, as YYYY-MM-DD. A bare year, or ``01/02/2024``, gives none."""
    for form in _FORMS:
        if found := re.match(form, text.strip(), re.IGNORECASE):
            month = month_number(found["month"])
            with contextlib.suppress(ValueError):
                return date(int(found["year"]), month, int(found["day"])).isoformat()
    return ""
