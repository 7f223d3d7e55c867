"""Claims in running text: some marked words, an address, and the sentence that they stand in."""

from __future__ import annotations

import re
from dataclasses import replace

from sphinx_evidence.claims.model import Claim, ClaimSource
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.definitions import dotted
from sphinx_evidence.core.findings import Place
from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.sources.model import WrittenSource

MARK = "evidence"
"""The role's name, and the title that makes a Markdown link a claim."""


def stand_in(address: str) -> str:
    """What a role with no words reads as, until its value is known."""
    named = parse_address(address)
    return dotted(named.name) if named else address


def sentence_around(before: str, words: str, after: str) -> tuple[str, tuple[int, int]]:
    """On one line, with the place of the words in it."""
    before, words, after = (
        re.sub(r"\s+", " ", text) for text in (before[-1000:], words.strip(), after[:1000])
    )
    text, start, end = before + words + after, len(before), len(before) + len(words)
    spans = [(a, b) for a, b in split_sentences(text) if a < end and start < b] or [(start, end)]
    first, last = spans[0][0], spans[-1][1]
    return text[first:last], (start - first, end - first)


def inline_claim(before: str, words: str, after: str, address: str, place: Place) -> Claim:
    """The words give a value in code, and are the quote from anything else."""
    statement, marked = sentence_around(before, words or stand_in(address), after)
    claim = Claim(statement, place, marked=marked, prints=not words)
    written = WrittenSource(address, "", "", place, address_place=place, option="mark")
    evidence = parse_source(written).for_marked_words(claim.checked_words)
    last_line = place.line + words.count("\n") if evidence.excerpt else 0
    return replace(claim, sources=(ClaimSource(evidence),), last_line=last_line)
