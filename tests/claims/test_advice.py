"""The rules about claims that are advice, and so show only when asked for."""

import pytest

from tests.site import a_map, claim, directive

FALLEN = claim(id="x") + claim(id="y", contradicts="x")


def advice(site, rule, *parts):
    """The lines of a.md at which the rule fires."""
    site.page("a", *parts)
    return [
        line
        for _, line, found in site.build("dummy", evidence_severity={rule: "warning"}).findings
        if found == rule
    ]


def test_a_dispute_and_a_lack_of_sources_are_named(site):
    """
    @evidence docs/rules/claims.md#disputed Only the contradicted claim is reported.
    @evidence docs/rules/claims.md#unverified Only the claim with neither a quote nor a dispute is reported.
    """
    assert advice(site, "disputed", FALLEN) == [3]
    assert advice(site, "unverified", FALLEN) == [9]


def test_a_role_that_cites_a_fallen_claim_is_named(site):
    """@evidence docs/rules/claims.md#page-at-risk
    The citation of the fallen claim is reported, and no other.
    """
    site.page("b", FALLEN)
    assert advice(site, "page-at-risk", "\n{claim}`x`\n") == [3]
    assert advice(site, "page-at-risk", "\n{claim}`y`\n") == []


@pytest.mark.parametrize(("cause", "rule"), [("x", "unpinned-acceptance"), ("y", "unused-acceptance")])
def test_an_acknowledgement_names_a_true_cause_and_pins_it(site, cause, rule):
    """
    @evidence docs/rules/claims.md#unpinned-acceptance The true cause, with no fingerprint, is reported.
    @evidence docs/rules/claims.md#unused-acceptance A claim that puts nothing at risk is reported.
    """
    site.page("b", FALLEN)
    assert advice(site, rule, claim(depends_on="x", accept_risk=f"{cause} We can bear it.")) == [5]


@pytest.mark.parametrize(("node", "lines"), [("latency", [4]), ("trial", [])])
def test_only_evidence_lends_a_check(site, node, lines):
    """@evidence docs/rules/claims.md#lends-no-check A map's claim is reported, and its evidence is not."""
    site.write("m.json", a_map())
    assert (
        advice(site, "lends-no-check", claim(evidence=f"m#{node}"), directive("evidence-map", "m.json"))
        == lines
    )


def test_a_link_to_a_claim_that_this_build_leaves_out_is_named(site):
    """@evidence docs/rules/claims.md#hidden-target The link is advice, and not an unknown id."""
    site.page("b", "\n`````{only} private", claim(id="x"), "`````\n")
    assert advice(site, "hidden-target", claim(supports="x")) == [4]
    assert site.build("dummy").findings == []
