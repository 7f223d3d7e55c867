"""Links, and what a fallen claim puts at risk."""

import re

import pytest

from tests.site import a_map, claim, directive, quoted

SUPERSEDED = "\n## Status\n\nSuperseded\n"


def at_risk(built):
    return sorted(name for name, item in built.claims.items() if "at-risk" in item["flags"])


@pytest.fixture
def chained(site):
    site.page("a", quoted("Base.", id="base"))
    site.page("b", claim("Middle.", id="middle", depends_on="base"))
    site.page("c", claim("Top.", id="top", depends_on="middle"))
    site.page("d", "\nSee {claim}`top`.\n")
    return site


FALLS = {
    "disputed": lambda site: site.page("e", claim(id="new", contradicts="base")),
    "superseded": lambda site: site.page("e", claim(id="new", supersedes="base")),
    "changed": lambda site: site.replace("notes.txt", "100", "50"),
    "lowered": lambda site: site.replace("a.md", ":id: base", ":id: base\n:rating: fabrication risk"),
}


@pytest.mark.parametrize("fall", FALLS.values(), ids=FALLS)
def test_a_fall_reaches_everything_that_depends_on_it(chained, fall):
    """@evidence docs/rules/claims.md#at-risk Every way to fall reaches a claim two links away."""
    assert chained.build(strict=True).status == 0
    fall(chained)
    built = chained.build(strict=True)
    assert (built.status, at_risk(built)) == (1, ["middle", "top"])
    assert [f for f in built.findings if f[2] == "at-risk"] == [
        ("b.md", 5, "at-risk"),
        ("c.md", 5, "at-risk"),
    ]
    assert "`top` → `middle` → `base`" in built.log
    assert re.fullmatch(
        r"At risk. It rests on “Base.” .* \(By way of middle.\)", built.text("c", ".evidence-wrong")
    )
    assert re.fullmatch(
        r"This page is at risk. It assumes “Base.” .* doubt “Top.” \(By way of middle.\)",
        built.text("d", ".evidence-alert"),
    )
    assert built.texts("d", ".evidence-mention > .evidence-tag") == ["unverified", "at risk"]
    assert [page["page"] for page in built.data["pages_at_risk"]] == ["a", "b", "c", "d"]


@pytest.mark.parametrize(
    ("relation", "here", "there"),
    [
        ("supports", "supports", "supported by"),
        ("contradicts", "contradicts", "contradicted by"),
        ("qualifies", "qualifies", "qualified by"),
        ("depends-on", "depends on", "needed by"),
        ("supersedes", "supersedes", "superseded by"),
    ],
)
def test_a_link_shows_at_both_ends(site, relation, here, there):
    site.write("queue.json", a_map())
    site.page("a", claim("From.", id="x", **{relation: "y, queue#cost"}))
    site.page("b", claim("To.", id="y"))
    site.page("m", directive("evidence-map", "queue.json"))
    built = site.build(strict=True)
    assert re.fullmatch(f"{here} To. .* {here} Text of cost. .*", built.text("a", ".evidence-links"))
    for page, selector in (("b", ".evidence-links"), ("m", "#node-queue--cost .evidence-links")):
        assert re.fullmatch(f"{there} From. .*", built.text(page, selector))


def test_an_acknowledged_risk_stays_visible_and_covers_dependants(chained):
    FALLS["disputed"](chained)
    chained.replace("b.md", ":id: middle", ":id: middle\n:accept-risk: base We can live with it.")
    built = chained.build(strict=True)
    assert (built.status, at_risk(built)) == (0, ["middle", "top"])
    assert "Risk accepted: We can live with it." in built.text("c", ".evidence-claim")

    chained.replace("c.md", "depends-on: middle", "depends-on: middle base")
    assert chained.build().findings == [("c.md", 5, "at-risk")]


def test_an_acknowledgement_covers_one_cause(chained):
    FALLS["disputed"](chained)
    chained.replace("c.md", ":id: top", ":id: top\n:accept-risk: base Fine.")
    chained.replace("e.md", "contradicts: base", "contradicts: base middle")
    built = chained.build()
    assert built.findings == [("b.md", 5, "at-risk"), ("c.md", 6, "at-risk")]
    assert [(r["cause"], r["acknowledged"]) for r in built.claims["top"]["risks"]] == [
        ("middle", None),
        ("base", "Fine."),
    ]


@pytest.mark.parametrize(
    "change",
    [
        lambda site: site.replace("a.md", "Base.", "Base, reworded."),
        lambda site: site.replace("e.md", "A statement.", "A graver objection."),
        lambda site: site.page("f", claim("Another.", supersedes="base")),
    ],
)
def test_the_suggested_acknowledgement_lapses_when_its_cause_changes(chained, change):
    FALLS["disputed"](chained)
    suggested = re.search(r"write `(:accept-risk: base@\w{8} your reason)`", chained.build().log)[1]
    chained.replace("b.md", ":id: middle", f":id: middle\n{suggested}")
    assert chained.build(strict=True).status == 0
    change(chained)
    built = chained.build(strict=True)
    assert built.status == 1 and "the cause has changed since the risk was accepted" in built.log


def test_a_pinned_link_asks_for_review_when_its_target_is_reworded(chained):
    """@evidence docs/rules/claims.md#wording-changed New words break a pin, and new markup does not."""
    pin = chained.build().claims["base"]["fingerprint"]
    chained.replace("b.md", "depends-on: base", f"depends-on: base@{pin}")
    chained.replace("d.md", "`top`", f"`base@{pin}`")
    chained.replace("a.md", "Base.", "*Base*.")
    assert chained.build(strict=True).status == 0
    chained.replace("a.md", "*Base*.", "Not base.")
    built = chained.build(strict=True)
    assert built.findings == [("b.md", 5, "wording-changed"), ("d.md", 3, "wording-changed")]
    assert f"base@{built.claims['base']['fingerprint']}" in built.log
    assert "Needs review." in built.text("b")


def test_an_alias_keeps_links_and_anchors(chained):
    chained.replace("a.md", ":id: base", ":id: ground\n:aliases: base")
    built = chained.build(strict=True)
    assert built.claims["middle"]["links"] == [{"relation": "depends-on", "target": "ground"}]
    assert built.dom("a").css("#claim-base") and built.dom("a").css("#claim-ground")


def test_a_map_node_whose_quote_changes_puts_its_dependants_at_risk(site):
    site.write("queue.json", a_map())
    site.page("a", directive("evidence-map", "queue.json"))
    site.page(
        "b", claim(id="x", depends_on="queue#outage"), claim(id="y", depends_on="queue#adopt queue#trial")
    )
    assert at_risk(site.build()) == []
    site.replace("notes.txt", "41", "42")
    assert at_risk(site.build()) == ["x"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_duplicate_names_both_places(site, jobs):
    """@evidence docs/rules/claims.md#duplicate-id Two pages with one id fail, also in a parallel build."""
    for page in "abcdefgh":
        site.page(page, claim(id="same" if page in "ah" else page))
    built = site.build(jobs=jobs)
    assert (built.status, built.findings) == (1, [("h.md", 3, "duplicate-id")])
    assert "already used at a.md:3" in built.log


def test_loops_are_errors(chained):
    """@evidence docs/rules/claims.md#dependency-cycle
    Loops of both relations, and a link to itself, are errors.
    """
    chained.replace("a.md", ":id: base", ":id: base\n:depends-on: top")
    chained.page(
        "e", claim(id="p", supersedes="q"), claim(id="q", supersedes="p"), claim(id="r", depends_on="r")
    )
    built = chained.build()
    assert (built.status, built.rules) == (1, ["dependency-cycle"] * 3)
    assert "`base` → `top` → `middle` → `base`" in built.log


def test_a_retired_record_is_history(site):
    site.page("a", quoted(id="live"))
    old = (
        claim(id="old", contradicts="live", review_by="2001-01-01"),
        quoted(source="./gone.txt", depends_on="old"),
    )
    site.page("adr/0001-old", SUPERSEDED, *old)
    built = site.build(strict=True)
    assert (built.status, built.claims["live"]["rating"], built.claims["old"]["flags"]) == (0, "verified", [])
    assert "Its claims are history" in built.text("adr/0001-old")

    site.page("b", claim(id="rests", depends_on="old"))
    assert site.build().findings == [("b.md", 5, "at-risk")]


@pytest.mark.parametrize(("status", "flags"), [("Rejected", []), ("Superseded", ["superseded"])])
def test_only_a_record_that_took_effect_supersedes_a_claim(site, status, flags):
    site.page("a", claim(id="first"))
    site.page("adr/0001-x", f"\nStatus: {status}\n", claim(supersedes="first"))
    assert site.build("dummy").claims["first"]["flags"] == flags


def test_the_page_that_overturns_a_claim_is_not_at_risk_from_it(site):
    site.page("a", claim(id="old"))
    site.page("b", claim(id="new", contradicts="old"), "\nThis ends {claim}`old`.\n")
    assert [page["page"] for page in site.build().data["pages_at_risk"]] == ["a"]


def test_a_chain_of_5000_claims_builds(site):
    site.page(
        "a",
        claim(id="c0", rating="disputed"),
        *(claim(id=f"c{i + 1}", depends_on=f"c{i}") for i in range(4999)),
    )
    built = site.build()
    [risk] = built.claims["c4999"]["risks"]
    assert (built.status, len(built.findings), risk["chain_length"]) == (0, 4999, 4999)
    assert risk["chain"] == ["c4998", "c4997", "c4996", "c4995", "c3", "c2", "c1", "c0"]
    assert "… 4991 more …" in built.text("a", "#claim-c4999")


def test_of_many_causes_an_open_one_is_never_crowded_out(site):
    causes = [f"c{i}" for i in range(30)]
    accepted = "\n:accept-risk: ".join(f"{name} Fine." for name in causes[:-1])
    site.page("a", *(claim(id=name, rating="disputed") for name in causes))
    site.page(
        "b", claim(id="x", depends_on=" ".join(causes), accept_risk=accepted), claim(id="y", depends_on="x")
    )
    built = site.build()
    assert built.rules == ["at-risk", "at-risk"]
    assert built.claims["y"]["risks"][0]["chain"] == ["x", "c29"]
    assert "And 25 more causes." in built.text("b", "#claim-y")
