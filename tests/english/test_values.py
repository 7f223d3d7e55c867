"""The amounts and texts that code has, and the words that give them."""

from datetime import date, timedelta

import pytest

from sphinx_evidence.english.amounts import amounts
from sphinx_evidence.english.units import unit_in, unit_in_comment, unit_of
from sphinx_evidence.english.values import (
    amount_of,
    directions_in,
    find_text,
    fits_constraint,
    gives_amount,
    gives_in_another_unit,
    text_of,
)
from sphinx_evidence.english.versions import mentions, stated_versions


@pytest.mark.parametrize(
    ("data", "name", "line", "number", "unit"),
    [
        (5, "V", "", 5, ""),
        (5, "V_MS", "V_MS = 5  # seconds", 5, "ms"),
        (5, "V", "V = 5  # seconds", 5, "second"),
        (300, "V", "V = 300  # 5 minutes", 300, "second"),
        (300, "V", "V = 300  # 7 minutes", 300, ""),
        (300, "V", "V = 300  # 300 users", 300, ""),
        (timedelta(minutes=1), "V_MS", "", 60, "second"),
        ("5", "V_MS", "", 5, "ms"),
        ("5s", "V_MS", "", 5, "second"),
        ("1m30s", "V", "", 90, "second"),
        ("512m", "memory", "", 512, "mb"),
        ("512g", "heap", "", 512, "gb"),
        ("512g", "weight", "", 512, "gram"),
    ],
)
def test_the_amount_of_a_value(data, name, line, number, unit):
    amount = amount_of(data, name, line)
    assert (amount.number, amount.unit) == (number, unit_of(unit))


@pytest.mark.parametrize("data", [True, None, "wal", "5xx", "3.11", "5 m", [5], "1" * 101])
def test_what_is_no_amount(data):
    assert amount_of(data, "V") is None


@pytest.mark.parametrize(
    ("words", "data", "name", "gives", "in_usual_unit", "in_any_unit"),
    [
        ("50%", 0.5, "V", True, False, False),
        ("50", 0.5, "V", False, False, False),
        ("0.5%", 0.5, "V", False, False, True),
        ("0.5%", 0.5, "V_PERCENT", True, False, False),
        ("50%", 0.5, "V_PERCENT", False, False, False),
        ("200%", 2, "V", False, False, False),
        ("1 KiB", 1024, "V", True, False, False),
        ("1 KiB", 1024, "V_MB", False, False, False),
        ("2 KiB", 1024, "V", False, False, False),
        ("1 GiB", 1024, "V", False, False, True),
        ("5 minutes", 300, "V", False, True, True),
        ("5 minutes", 300, "V_MS", False, False, False),
        ("5 minutes", 200, "V", False, False, False),
        ("5 MB", 5, "V", True, False, True),
        ("5", 5, "V", True, False, False),
        ("0.5", "500m", "cpu", False, False, True),
        ("0.6", "500m", "cpu", False, False, False),
        ("500 metres", "500m", "cpu", False, False, False),
        ("512", "512Mi", "memory", False, False, False),
        ("50%", "512Mi", "memory", False, False, False),
    ],
)
def test_words_against_an_amount(words, data, name, gives, in_usual_unit, in_any_unit):
    said, known = amounts(words)[0], amount_of(data, name)
    assert gives_amount(said, known) == gives
    assert gives_in_another_unit(said, known) == in_usual_unit
    assert gives_in_another_unit(said, known, in_any=True) == in_any_unit


@pytest.mark.parametrize(
    ("name", "dimension", "size"),
    [
        ("TIMEOUT_MS", "time", 0.001),
        ("SECONDS_TO_WAIT", "time", 1),
        ("MAX_SECONDS_TO_WAIT", "time", 1),
        ("RETRIES_SECONDS_MAX", "time", 1),
        ("S", "", 1),
        ("US_REGIONS", "", 1),
        ("SIZE_MIN", "", 1),
        ("HRS_TEAM_SIZE", "", 1),
        ("HOUR_FORMAT", "", 1),
        ("PER_MINUTE", "/time", 1 / 60),
        ("PER_MINUTE_BYTES", "/time", 1 / 60),
        ("BYTES_PER_MINUTE", "size/time", 1 / 60),
        ("BYTES_PER_USER", "size", 1),
        ("CALLS_PER_USER", "", 1),
        ("RETRY_TIMES", "", 1),
    ],
)
def test_the_unit_in_a_name(name, dimension, size):
    assert (unit_in(name).dimension, unit_in(name).sizes[0]) == (dimension, size)


@pytest.mark.parametrize(
    ("comment", "unit"),
    [
        ("second", "second"),
        ("seconds to wait", "second"),
        ("the wait, in ms", "ms"),
        ("second try", ""),
        ("waits some seconds", ""),
        ("seconds, or 5 minutes", ""),
        ("calls in a minute", ""),
        ("bytes per call", ""),
    ],
)
def test_the_unit_in_a_comment(comment, unit):
    assert unit_in_comment(f"V = 5  # {comment}") == unit_of(unit)


@pytest.mark.parametrize(
    ("constraint", "words", "fits"),
    [
        (">=3.11", "3.11 or later", True),
        (">=3.11", "3.11", True),
        (">=3.11", "3.11 or earlier", False),
        ("<3.11", "3.11", False),
        ("<3.11", "before 3.11", True),
        ("<3.11", "never below 3.11", False),
        ("<b>", "before it", True),
        ("a > b", "it", True),
    ],
)
def test_a_constraint_keeps_its_operator(constraint, words, fits):
    assert fits_constraint(constraint, words) == fits


def test_only_phrases_that_end_after_the_start_give_a_direction():
    assert directions_in("over, or under", len("over")) == {"<"}


@pytest.mark.parametrize(
    ("data", "text"),
    [(date(2026, 1, 2), "2026-01-02"), (b"ab", "ab"), (5, None), (">=3.11,<4", "3.11"), (" a\n b", "a b")],
)
def test_the_text_of_a_value(data, text):
    assert text_of(data) == text


@pytest.mark.parametrize(
    ("text", "words", "span"),
    [
        ("wal", "in wal mode", (3, 6)),
        ("example.org", "at api.example.org", None),
        ("the", "in the mode", None),
        ("off", "it is off", None),
        ("-", "a - b", None),
        ("", "a - b", None),
    ],
)
def test_finding_a_text(text, words, span):
    assert find_text(text, words) == span


@pytest.mark.parametrize(
    ("sentence", "versions"),
    [
        ("It needs Vite 6.", ["own 6"]),
        ("It needs Vite 5 to 6.", ["own 5", "own 6"]),
        ("It needs Vite 5 with React 6.", ["own 5", "other 6"]),
        ("It needs React 5 or 6.", ["other 5", "6"]),
        ("The 6.", ["6"]),
        ("It came out. Good: 6.", ["other 6"]),
        ("It needs React, 6.", ["6"]),
        ("It builds 6 apps.", []),
        ("It builds >6 apps.", []),
        ("So vite 6 builds apps.", ["own 6"]),
        ("It builds 6.1 apps.", ["6.1"]),
        ("It is at 6 in the lock.", ["6"]),
        ("It is at 6 onwards.", [">=6"]),
        ("It came in 2024.", []),
        ("It takes 1.5 seconds.", []),
        ("It takes 1.5s.", []),
        ("Vite 6 builds apps.", ["own 6"]),
        ("React 6 builds apps.", ["other 6"]),
        ("It has version 2024.", ["2024"]),
        ("It needs Vite ≥6.", ["own >=6"]),
        ("It needs Vite <6.", ["own <6"]),
        ("It needs Vite 6 or later.", ["own >=6"]),
        ("It needs at most Vite 6.", ["own <=6"]),
        ("It runs under Vite 6.", ["own 6"]),
        ("It needs Vite 6.0-rc1.", ["own 6.0-rc1"]),
    ],
)
def test_the_versions_of_a_sentence(sentence, versions):
    found = stated_versions(sentence, (0, len(sentence)), ["vite"])
    assert [
        f"{'own ' * each.is_own}{'other ' * each.is_of_another}{each.direction}"
        f"{'.'.join(map(str, each.release))}{each.suffix}"
        for each in found
    ] == versions


def test_only_versions_in_the_span_count():
    assert [each.text for each in stated_versions("Vite 5, 6 or 7", (8, 9), ["vite"])] == ["6"]


@pytest.mark.parametrize(("sentence", "expected"), [("We use Node.js here", True), ("We use Deno", False)])
def test_a_mention(sentence, expected):
    assert mentions(sentence, ["node", ""]) == expected
