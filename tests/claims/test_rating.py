"""The rating table, row by row. Web sources get their checks from a stand-in for the lock."""

from datetime import date

import pytest

from sphinx_evidence.claims.model import fingerprint
from sphinx_evidence.evidence.kinds.quote import Quote
from sphinx_evidence.evidence.problems import Problem
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.model import Status
from tests.site import LIMIT, a_map, claim, directive, quoted

TODAY = 1798156800  # 2026-12-25
LOCKED = {
    "fresh": Verdict(Status.MATCHED, checked=date(2026, 6, 28), last_matched=date(2026, 6, 28)),
    "stale": Verdict(Status.MATCHED, checked=date(2026, 6, 27), last_matched=date(2026, 6, 27)),
    "moved": Verdict(Status.MOVED, checked=date(2026, 12, 1), last_matched=date(2026, 12, 1)),
    "never": Verdict(Status.NOT_FOUND, checked=date(2026, 12, 1)),
    "down": Verdict(Status.UNREACHABLE, Problem("HTTP 404")),
}


def web(name, **options):
    return claim(source=f"https://example.org/{name}", excerpt=LIMIT, **options)


def changed(**options):
    return quoted(excerpt=LIMIT.replace("100", "500"), **options)


def two(first, second):
    return claim(
        id="c", body="\n".join(f"```{{claim-source}} {address}\n{LIMIT}\n```" for address in (first, second))
    )


CASES = {
    "no source": ("unverified", claim(id="c")),
    "local quote": ("verified", quoted(id="c")),
    "line shifted": ("verified", quoted(id="c", locator="L1")),
    "secondary": ("plausible", quoted(id="c", kind="secondary")),
    "gapped": ("plausible", quoted(id="c", excerpt="The API allows … for each access token.")),
    "changed": ("unverified", changed(id="c")),
    "missing file": ("unverified", quoted(id="c", source="./gone.txt")),
    "cites only itself": (
        "unverified",
        claim(id="c", source="./a.md", excerpt="Words found nowhere else at all."),
    ),
    "180 days old": ("verified", web("fresh", id="c")),
    "181 days old": ("plausible", web("stale", id="c")),
    "moved": ("plausible", web("moved", id="c")),
    "never there": ("fabrication-risk", web("never", id="c")),
    "unreachable": ("unverified", web("down", id="c")),
    "unchecked": ("unverified", web("other", id="c")),
    "one of two never there": ("fabrication-risk", two("./notes.txt", "https://example.org/never")),
    "one of two changed": ("unverified", two("./notes.txt", "./gone.txt")),
    "one of two unchecked": ("verified", two("https://example.org/other", "./notes.txt")),
    "contradicted": ("disputed", quoted(id="c") + claim(contradicts="c")),
    "contradicting": ("verified", quoted(id="c", contradicts="d") + claim(id="d")),
    "contradicted and never there": ("fabrication-risk", web("never", id="c") + claim(contradicts="c")),
    "contradicted and changed": ("disputed", changed(id="c") + claim(contradicts="c")),
    "contradicted by a changed quote": ("verified", quoted(id="c") + changed(contradicts="c")),
    "contradicted by an invented quote": ("verified", quoted(id="c") + web("never", contradicts="c")),
    "contradicted by a superseded claim": (
        "verified",
        quoted(id="c") + claim(id="d", contradicts="c") + claim(supersedes="d"),
    ),
    "qualified": ("verified", quoted(id="c") + claim(qualifies="c")),
    "chain of support": ("plausible", claim(id="c") + claim(id="d", supports="c") + quoted(supports="d")),
    "support from nothing": ("unverified", claim(id="c", supports="d") + claim(id="d", supports="c")),
    "support from a disputed claim": (
        "unverified",
        claim(id="c") + quoted(id="d", supports="c") + claim(contradicts="d"),
    ),
    "support from a lowered claim": ("unverified", claim(id="c") + quoted(supports="c", rating="unverified")),
    "support for a changed quote": ("unverified", changed(id="c") + quoted(supports="c")),
    "lowered": ("plausible", quoted(id="c", rating="Plausible")),
    "raised": ("unverified", claim(id="c", rating="verified")),
    "evidence node": ("verified", claim(id="c", evidence="queue#trial")),
    "counterevidence node": ("verified", claim(id="c", evidence="queue#outage")),
    "position node": ("unverified", claim(id="c", evidence="queue#adopt")),
}


@pytest.fixture(autouse=True)
def _locked(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", str(TODAY))
    real = Quote.check
    monkeypatch.setattr(
        Quote, "check", lambda self, *given: LOCKED.get(self.address.rpartition("/")[2]) or real(self, *given)
    )


@pytest.mark.parametrize(("rating", "text"), CASES.values(), ids=CASES)
def test_rating(site, rating, text):
    site.write("queue.json", a_map())
    site.page("a", text, directive("evidence-map", "queue.json", show="summary"))
    built = site.build("dummy")
    assert (built.status, built.claims["c"]["rating"]) == (0, rating)


def test_a_check_typed_into_a_map_is_only_plausible(site):
    import hashlib

    data = a_map()
    digest = hashlib.sha256(LIMIT.encode()).hexdigest()
    data["sources"][0]["url"] = url = "https://example.org/other"
    data["sources"][0]["verification"] = {
        **{"status": "verified", "method": "normalized-excerpt-match", "checkedAt": "2026-01-06T10:00:00Z"},
        **{"contentSha256": digest, "excerptSha256": digest, "locatorStatus": "matched", "finalUrl": url},
    }
    site.write("queue.json", data)
    site.page("a", claim(id="c", evidence="queue#trial"), directive("evidence-map", "queue.json"))
    built = site.build(strict=True)
    assert built.claims["c"]["rating"] == "plausible"
    assert "recorded in the map 2026-01-06" in built.text("a", ".evidence-sources")


def test_honest_states_and_the_calendar_never_fail_a_build(site):
    site.page("a", web("stale", id="s"), web("moved"), web("down"), web("other"))
    site.page(
        "b",
        claim(id="late", review_by="2026-12-24"),
        claim(id="due", review_by="2026-12-25", contradicts="s"),
    )
    built = site.build(strict=True)
    assert (built.status, built.log) == (0, "")
    assert (built.claims["late"]["flags"], built.claims["due"]["flags"]) == (["overdue"], [])


def test_raising_a_rating_and_an_invented_quote_warn(site):
    """
    @evidence docs/rules/claims.md#rating-raised A rating above the evidence warns.
    @evidence docs/rules/sources.md#quote-not-found A quote that was never in its source warns.
    """
    site.page("a", claim(rating="plausible"), web("never"))
    assert site.build().rules == ["rating-raised", "quote-not-found"]


@pytest.mark.parametrize(
    ("statement", "advised"),
    [("It allows 100.", False), ("It allows 1,000.", True), ("S3 and v2.1 do.", False)],
)
def test_a_figure_that_the_quote_lacks_gets_advice(site, statement, advised):
    """@evidence docs/rules/claims.md#figure-not-quoted Only a figure that the quote lacks is reported."""
    site.page("a", quoted(statement))
    site.configure(evidence_severity={"figure-not-quoted": "warning"})
    assert site.build("dummy").rules == ["figure-not-quoted"] * advised


def test_fingerprints_that_authors_have_stored_stay_valid():
    assert fingerprint("All workers run on one host.") == "73b39487"
    assert (
        fingerprint(" Cafe\u0301\n  au lait")
        == fingerprint("Caf\u00e9 au lait")
        != fingerprint("caf\u00e9 au lait")
    )
