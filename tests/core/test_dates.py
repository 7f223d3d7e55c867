from datetime import date

import pytest

from sphinx_evidence.core.dates import parse_date, today
from sphinx_evidence.core.errors import EvidenceError


def test_source_date_epoch_sets_the_day_in_utc(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86399")
    assert today() == date(1970, 1, 1)


@pytest.mark.parametrize("value", ["soon", "1.5", "9" * 30])
def test_bad_source_date_epoch(monkeypatch, value):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", value)
    with pytest.raises(EvidenceError, match="SOURCE_DATE_EPOCH"):
        today()


def test_leap_day():
    assert parse_date("2024-02-29") == date(2024, 2, 29)


@pytest.mark.parametrize("text", ["2026-02-29", "20260301", "2026-W10-1", "2026-03-01\n", "２０２６-03-01"])
def test_only_real_dates_in_one_form(text):
    assert parse_date(text) is None
