"""One reader of figures and units serves values, quotes and the audit."""

import pytest

from sphinx_evidence.english.amounts import amounts, has_other_figures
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
