"""Ratings from given verdicts, with no build, so that each rule is tried alone."""

from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest

from sphinx_evidence.claims.model import Acceptance, Claim, Rating, Translation
from sphinx_evidence.claims.rating import rate
from sphinx_evidence.claims.risk import Risks
from sphinx_evidence.claims.subjects import CheckedSource, Fall, Subject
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


@pytest.mark.parametrize(
    ("status", "rating", "fall"),
    [(Status.CHANGED, "unverified", "changed"), (Status.NOT_FOUND, "fabrication-risk", "fabrication-risk")],
)
def test_one_lost_source_outweighs_one_that_holds(status, rating, fall):
    rated = subject(source(), source(Verdict(status)))
    list(rate([subject(source(), outgoing={"supports": [rated]}), rated], {}, DAY))
    assert (rated.rating, [each.kind for each in rated.falls]) == (rating, [fall])


@pytest.mark.parametrize(
    ("sources", "written", "rating", "is_reported"),
    [
        ([source()], "verified", "verified", True),
        ([WEAK], "verified", "plausible", True),
        ([UNCHECKED], "plausible", "unverified", True),
        ([WEAK], "plausible", "plausible", False),
        ([source()], "plausible", "plausible", False),
    ],
)
def test_an_author_can_only_lower_a_rating(sources, written, rating, is_reported):
    rated = subject(*sources, claim=Claim("It is so.", Place("a.md"), rating=Rating(written)))
    assert bool(list(rate([rated], {}, DAY))) == is_reported
    assert rated.rating == rating


def chain_to_a_fall(length, **fields):
    """Claims of which each depends on the next, and the last has fallen. ``fields`` are the first one's."""
    claims = [subject(falls=[Fall("changed")])]
    while len(claims) < length:
        claims.insert(0, subject(outgoing={"depends-on": [claims[0]]}))
    vars(claims[0]).update(fields)
    risks = Risks(SimpleNamespace(named={"cause": claims[-1], "top": claims[0]}), claims)
    assert risks.loops == []
    return claims


@pytest.mark.parametrize(("length", "shown", "skipped"), [(2, 1, 0), (9, 8, 0), (11, 8, 2)])
def test_a_fall_puts_at_risk_all_that_rests_on_it(length, shown, skipped):
    claims = chain_to_a_fall(length)
    (risk,) = claims[0].risks
    assert (risk.cause, len(risk.chain), risk.skipped) == (claims[-1], shown, skipped)
    assert [claim.open_risk for claim in claims] == [True] * (length - 1) + [False]


def test_a_retired_claim_is_not_at_risk():
    assert chain_to_a_fall(2, in_retired_record=True)[0].risks == []


@pytest.mark.parametrize(
    ("target", "pin", "is_open"),
    [("cause", "", False), ("cause", "0000", True), ("top", "", True), ("unknown", "", True)],
)
def test_only_an_acceptance_of_that_very_fall_closes_a_risk(target, pin, is_open):
    claim = Claim("It is so.", Place("a.md"), acceptances=(Acceptance(target, pin, "Known.", Place("a.md")),))
    assert chain_to_a_fall(3, claim=claim)[0].open_risk == is_open
