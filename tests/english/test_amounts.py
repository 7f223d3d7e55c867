"""One reader of figures and units serves values, quotes and the audit."""

import pytest

from sphinx_evidence.english.amounts import (
    amounts,
    has_figures,
    has_other_figures,
    has_rival_figures,
    is_same,
    not_quoted,
)
from sphinx_evidence.english.figures import figures
from sphinx_evidence.english.values import amount_of, gives_amount


@pytest.mark.parametrize(
    ("words", "name", "right", "wrong"),
    [
        ("2M requests", "LIMIT", 2_000_000, 2),
        ("2 M requests", "LIMIT", 2_000_000, 2),
        ("2m requests", "LIMIT", 2_000_000, 2),
        ("2m API calls", "LIMIT", 2_000_000, 2),
        ("1.5M", "LIMIT", 1_500_000, 1.5),
        ("3bn", "ROWS", 3 * 10**9, 3),
        ("3B parameters", "SIZE", 3 * 10**9, 3),
        ("$5m", "BUDGET", 5_000_000, 5),
        ("2 trillion", "TOKENS", 2 * 10**12, 2),
        ("10k", "LIMIT", 10_000, 10),
        ("300 K", "KELVIN", 300, 300_000),
        ("512M", "HEAP_MB", 512, 256),
        ("512B", "BLOCK", 512, 256),
        ("30m", "TIMEOUT_SECONDS", 1800, 30),
        ("30m", "TIMEOUT", 30, 60),
        ("30m intervals", "INTERVAL_MINUTES", 30, 60),
        ("30m between retries", "WAIT", 30, 60),
        ("30 minutes", "timeout", "30m", "30s"),
        ("30m", "timeout", "30m", "31m"),
        ("512 MiB", "memory", "512Mi", "512Gi"),
        ("512Mi", "MAX_BYTES", 512 * 2**20, 512),
        ("512 MB", "memory", "512M", "512k"),
        ("mode 0600", "MODE", 0o600, 0o644),
        ("25%", "SHARE", 0.25, 0.5),
        ("two hundred and sixty-four", "LIMIT", 264, 260),
        ("nineteen", "LIMIT", 19, 9),
    ],
)
def test_words_give_one_value_and_not_another(words, name, right, wrong):
    (said,) = amounts(words)
    assert gives_amount(said, amount_of(right, name))
    assert not gives_amount(said, amount_of(wrong, name))


@pytest.mark.parametrize("words", ["500 cores", "500 million", "500 metres"])
def test_a_letter_in_a_setting_is_not_dropped(words):
    assert not gives_amount(amounts(words)[0], amount_of("500m", "cpu"))


@pytest.mark.parametrize(
    ("statement", "quote", "is_same"),
    [
        ("It takes 2M requests.", "up to 2 million requests", True),
        ("It takes 2M requests.", "up to 2 requests", False),
        ("It takes 2000M requests.", "up to 2k requests", False),
        ("The mast is 30m high.", "a height of 30 metres", True),
        ("A city of 5m.", "5 million people", True),
    ],
)
def test_a_quote_is_read_in_the_same_way(statement, quote, is_same):
    assert has_other_figures(statement, quote) != is_same


@pytest.mark.parametrize("words", ["2M users", "3bn rows", "twenty-five servers", "$5m", "1\u202f234 users"])
def test_the_audit_reads_the_same_number(words):
    assert [figure.value for figure in figures(words)] == [amount.number for amount in amounts(words)]


def test_two_numbers_in_words_are_not_added_up():
    assert [amount.number for amount in amounts("one two-factor method")] == [1, 2]


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("1 hour 30 minutes", [(90, "time")]),
        ("1 hour and 30 minutes", [(90, "time")]),
        ("1 hour or 30 minutes", [(1, "time"), (30, "time")]),
        ("30 minutes 1 hour", [(30, "time"), (1, "time")]),
        ("5 minutes and 10 minutes", [(5, "time"), (10, "time")]),
        ("2 MB 30 seconds", [(2, "size"), (30, "time")]),
        ("1 hour 30 bytes", [(1, "time"), (30, "size")]),
        ("1 hour and 30 users", [(1, "time"), (30, "")]),
        ("2 users and a half", [(2, "")]),
        ("a third of 6 hours", [(6, "time")]),
        ("a quarter of an hour", []),
        ("a user, every request", []),
        ("a byte", [(1, "size")]),
        ("1.2.3 at 10:30", [(None, ""), (None, "")]),
        ("5 seconds per day", [(5, "time"), (1, "time")]),
        ("5 calls per user", [(5, "")]),
        ("5 calls per byte", [(5, ""), (1, "size")]),
        ("5 MB/s", [(5, "size/time")]),
        ("$5", [(5, "money")]),
        ("5 per cent", [(5, "percent")]),
        ("$5/day", [(5, "/time")]),
        ("-5 or minus six or -0x10", [(-5, ""), (-6, ""), (-16, "")]),
        ("two dozen", [(24, "")]),
        ("two hundred thousand", [(200_000, "")]),
        ("a thousand", [(1000, "")]),
        ("5 m cables", [(5, "")]),
        ("30m of cables", [(30, "time")]),
        ("30m after restarts", [(30, "time")]),
        ("30m across regions", [(30, "time")]),
        ("30m long", [(30, "time")]),
        ("30m Windows", [(30, "time")]),
        ("30m wait is", [(30, "time")]),
        ("1" * 101, []),
    ],
)
def test_what_is_read(words, read):
    assert [(amount.number, amount.unit.dimension) for amount in amounts(words)] == read


@pytest.mark.parametrize(
    ("words", "is_figure"),
    [("twice", True), ("once", False), ("one", False), ("v2", False), ("v1.2.3", False), ("1.2.3", True)],
)
def test_what_counts_as_a_figure(words, is_figure):
    assert has_figures(words) == is_figure
    assert has_figures(f"{words} of 7")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("1.2.3", "1.2.3", True),
        ("1.2.3", "1.2.4", False),
        ("1.2.3", "0", False),
        ("5 minutes", "5", True),
        ("5 minutes", "300", False),
        ("5 minutes", "5 MB", False),
        ("1 second", "1 byte", False),
        ("5 minutes", "5 seconds", False),
        ("10 MB/day", "10 MB", True),
        ("10 MB/day", "11 MB", False),
        ("10 calls/day", "10 MB", True),
        ("60 calls/minute", "1 call/second", True),
        ("60 calls/minute", "60 calls/second", False),
        ("10000000000000001", "10000000000000000", False),
        ("0.3", "0.30000000000000004", True),
        ("1e300", "1e300", False),
        ("1e999", "2e999", False),
        ("2M", "2", False),
        ("2M", "2 MB", True),
        ("30m", "30000000", True),
        ("0600", "384", True),
        ("0600", "384 bytes", True),
        ("1.1 hours", "3960 seconds", True),
        ("-0600", "384", False),
        ("0600k", "384", False),
    ],
)
def test_two_amounts(first, second, expected):
    one, other = amounts(first)[0], amounts(second)[0]
    assert (is_same(one, other), is_same(other, one)) == (expected, expected)


@pytest.mark.parametrize(
    ("statement", "quote", "missing", "has_other", "has_rival"),
    [
        ("It has 256 bits.", "sha256, 3 times", [], False, False),
        ("It has 512 keys.", "sha256 and md5, 3 times", ["512"], True, True),
        ("It has 5 keys for 9 days.", "5 keys, 7 days", ["9 days"], False, False),
        ("It takes 5 days.", "7 keys in an hour", ["5 days"], True, False),
        ("It takes 5 days.", "one key", ["5 days"], False, False),
        ("It takes one key.", "7 keys", [], False, False),
    ],
)
def test_a_statement_against_a_quote(statement, quote, missing, has_other, has_rival):
    assert [amount.text for amount in not_quoted(statement, quote)] == missing
    assert has_other_figures(statement, quote) == has_other
    assert has_rival_figures(statement, quote) == has_rival
