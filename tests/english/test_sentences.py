"""Where a sentence ends decides which words a claim in running text is checked against."""

import pytest

from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.english.words import MASK, is_negated, masked


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is 5.", "It was 6."],
        ["Ask Dr. Who.", "She knows."],
        ["See No. 5 of them."],
        ["It has a, b, etc.", "More follow."],
        ['He said "stop." and left.'],
        ['He said "stop."', "Then he left."],
        ["It is so.[1]", "npm agrees."],
        ["它是五。", "npm agrees."],
        ["It runs `a. B` once."],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text)] == sentences


@pytest.mark.parametrize("address", ["https://example.org/not", "www.example.org/not"])
def test_an_address_is_not_read_as_words(address):
    assert masked(f"See {address}.") == f"See {MASK * len(address)}."


@pytest.mark.parametrize(
    ("text", "expected"), [("It is so.", False), ("It is not so.", True), ("It is not unsupported.", False)]
)
def test_negation(text, expected):
    assert is_negated(text) == expected
