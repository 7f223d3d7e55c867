"""The clock, and calendar dates."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from functools import lru_cache

from sphinx_evidence.core.errors import EvidenceError

_ISO_DATE = re.compile(r"\d{4}-\d{2}-\d{2}", re.ASCII)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
"""A pattern for a month's English name, whole or shortened."""


def now() -> datetime:
    """The time in UTC. ``SOURCE_DATE_EPOCH`` replaces the clock, so that a build can be reproduced."""
    epoch = os.environ.get("SOURCE_DATE_EPOCH")
    if not epoch:
        return datetime.now(UTC)
    try:
        return datetime.fromtimestamp(int(epoch), UTC)
    except (ValueError, OverflowError, OSError):
        raise EvidenceError(f"SOURCE_DATE_EPOCH must be seconds since 1970, not {epoch!r}") from None


def today() -> date:
    return now().date()


@contextmanager
def as_of(day: date) -> Iterator[None]:
    """Stop the clock at noon on a day, for Sphinx and ``conf.py`` too."""
    before = os.environ.get("SOURCE_DATE_EPOCH", "")
    os.environ["SOURCE_DATE_EPOCH"] = str(int(datetime.combine(day, time(12), UTC).timestamp()))
    try:
        yield
    finally:
        del os.environ["SOURCE_DATE_EPOCH"]
        if before:
            os.environ["SOURCE_DATE_EPOCH"] = before


def latest_today() -> date:
    """Today here or in UTC, whichever is later: the last day that an author could honestly have written."""
    return today() if os.environ.get("SOURCE_DATE_EPOCH") else max(today(), now().astimezone().date())


def month_number(month: str) -> int:
    """From digits, or from the ``month`` group of ``MONTH``."""
    name = month.lower()
    return _MONTHS.index(name) + 1 if name in _MONTHS else int(name)


@lru_cache(maxsize=256)
def parse_date(text: str) -> date | None:
    """The date that ``text`` gives as YYYY-MM-DD, or None."""
    if not _ISO_DATE.fullmatch(text):
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None
