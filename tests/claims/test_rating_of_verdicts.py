"""Ratings from given verdicts, with no build, so that each rule is tried alone."""

from dataclasses import replace
from datetime import date

import pytest

from sphinx_evidence.claims.model import Claim, Translation
from sphinx_evidence.claims.rating import rate
from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.core.findings import Place
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.model import Status, Weakness
from tests.sources.support import quote

DAY = date(2026, 12, 25)
HOLDS = Verdict(Status.MATCHED, checked=DAY, last_matched=DAY)


def source(verdict=HOLDS, excerpt="It is so."):
    return CheckedSource(parse_source(quote("a.txt", excerpt)), verdict, "", "", "", "")


def subject(*sources, **fields):
    statement = "It allows 100 calls."
    claim = None if "node" in fields else Claim(statement, Place("a.md"))
    made = Subject("it", statement, statement, "a", "it", in_retired_record=False)
    made.claim, made.sources = claim, sources
    vars(made).update(fields)
    return made


WEAK = source(replace(HOLDS, weakness=Weakness.EXISTS))
UNCHECKED = source(Verdict(Status.UNCHECKED))


@pytest.mark.parametrize(
    ("sources", "fields", "rating"),
    [
        ([source(), WEAK], {}, "verified"),
        ([source(), WEAK], {"node": object()}, "plausible"),
        ([source(), source(replace(HOLDS, weakness=Weakness.OVERWRITTEN))], {}, "plausible"),
        ([source(), source(excerpt="It allows 60 calls.")], {}, "plausible"),
        ([source(), source(excerpt="It was down for 41 minutes.")], {}, "verified"),
        ([source(), source(Verdict(Status.UNCHECKED), "It allows 60 calls.")], {}, "verified"),
        ([source()], {"translation": Translation.DIFFERS}, "unverified"),
        ([source()], {"translation": Translation.UNSURE}, "plausible"),
        ([UNCHECKED], {"translation": Translation.UNSURE}, "unverified"),
        ([source(replace(HOLDS, is_stale=True))], {}, "plausible"),
        ([source(replace(HOLDS, omitted=("not",)))], {}, "plausible"),
    ],
)
def test_a_rating(sources, fields, rating):
    rated = subject(*sources, **fields)
    list(rate([rated], {}, DAY))
    assert rated.rating == rating


def test_a_claim_of_a_retired_record_has_fallen():
    rated = subject(source(), in_retired_record=True)
    list(rate([rated], {}, DAY))
    assert [fall.kind for fall in rated.falls] == ["retired"]


@pytest.mark.parametrize(
    ("giver", "taker", "rating"),
    [
        ({}, {}, "plausible"),
        ({"in_retired_record": True}, {}, "unverified"),
        ({}, {"translation": Translation.DIFFERS}, "unverified"),
        ({}, {"sources": (source(),)}, "verified"),
    ],
)
def test_support(giver, taker, rating):
    taker = subject(**{"sources": (), **taker})
    list(rate([subject(source(), outgoing={"supports": [taker]}, **giver), taker], {}, DAY))
    assert taker.rating == rating
