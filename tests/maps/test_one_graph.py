"""Risk that travels into maps, through them and out of them."""

import pytest

from tests.cli.test_sites import Published, server
from tests.command import run
from tests.maps.outlines import CACHE, FIRST, at_risk, dispute, nodes_of, outline, with_outline
from tests.site import LIMIT, a_map, claim, directive
from tests.sphinxext.rebuilds import same_as_clean

__all__ = ["server"]
TOP = "**Keep it.** Yes.\n\n"


@pytest.fixture
def decided(site):
    site.page("b", claim("We need no CDN.", id="no-cdn", depends_on="cache#keep-the-cache"))
    return with_outline(site)


def test_lost_support_puts_its_path_at_risk_and_all_that_depends_on_it(decided):
    assert decided.build(strict=True).log == ""
    decided.replace("cache.py", "60", "5")
    built = same_as_clean(decided)
    assert at_risk(built) == {"cache#fast", "cache#keep-the-cache", "no-cdn"}
    assert built.findings == [("a.md", 9, "at-risk"), ("a.md", 10, "value-changed"), ("b.md", 5, "at-risk")]
    assert built.text("b", ".evidence-cause") == (
        "It assumes “An entry lives for 60 seconds.” It no longer agrees with the code. "
        "That puts in doubt “Pages come from memory.” "
        "On that rests “Keep the cache. Yes, while it fits in memory.” On that rests “We need no CDN.”"
    )
    labels = {box.attrs["aria-label"] for box in built.dom("a").css('.evidence-node[data-tone="bad"]')}
    assert labels == {"changed: Lives", "claim: at risk: Fast", "position: at risk: Keep the cache"}
    decided.replace("cache.py", "= 5\n", "= 60\n")
    assert same_as_clean(decided, strict=True).log == ""


def test_lost_counterevidence_warns_and_puts_nothing_at_risk(decided):
    decided.replace("cache.py", "500", "9000")
    built = decided.build()
    assert (built.rules, at_risk(built), built.data["pages_at_risk"]) == (["value-changed"], set(), [])
    assert "Fallen. It no longer agrees with the code" in built.text("a", ".evidence-lead")


@pytest.mark.parametrize(
    "items",
    ["- contradicts: @one-host@ So.", "- contradicts: It is frail. So.\n  - supports: @one-host@ So."],
)
def test_an_objection_that_rests_on_a_fallen_claim(site, items):
    """@evidence docs/rules/claims.md#counterevidence-lost Warns at the item, until it is acknowledged."""
    dispute(with_outline(site, TOP + items))
    built = site.build()
    assert built.findings == [("a.md", 9, "counterevidence-lost")]
    assert "cache#keep-it" not in at_risk(built)
    assert "at risk" not in built.text("a", ".evidence-alert")
    site.replace("a.md", ":name:", ":accept-risk: one-host It may come back.\n:name:")
    assert site.build().log == ""


def test_a_claim_of_another_page_falls_into_the_map_and_the_risk_is_accepted(decided):
    decided.build()
    dispute(decided)
    built = same_as_clean(decided)
    assert built.findings == [("a.md", 12, "at-risk"), ("b.md", 5, "at-risk")]
    assert built.claims["no-cdn"]["risks"][0]["chain"] == ["cache#keep-the-cache", "one-host"]
    assert "needed by Keep the cache." in built.text("hosts")
    option = built.log.partition("directive `")[2].partition("`")[0]
    decided.replace("a.md", ":name:", f"{option}\n:name:")
    built = same_as_clean(decided, strict=True)
    assert (built.log, built.claims["no-cdn"]["risks"][0]["acknowledged"]) == ("", "your reason")
    assert "Risk accepted: your reason" in built.text("a")
    decided.replace("later.md", "two hosts", "three hosts")
    assert "the cause has changed since the risk was accepted" in same_as_clean(decided).log


def test_a_node_has_the_words_of_its_claim_and_a_pin_on_them(decided):
    built = decided.build()
    pin = built.claims["one-host"]["fingerprint"]
    decided.replace("a.md", "`one-host`", f"`one-host@{pin}`")
    assert decided.build().log == ""
    decided.replace("hosts.md", "one host", "a single host")
    built = same_as_clean(decided)
    assert built.findings == [("a.md", 12, "wording-changed")]
    assert nodes_of(built)["one-host"]["text"] == "We run on a single host."


def test_reasons_under_a_claim_are_that_claims_reasons(site):
    with_outline(site, TOP + "- supports: @one-host@ So.\n  - supports: It has <500|cache.py#SIZE>. So.")
    site.page("b", claim("One log is enough.", id="log", depends_on="one-host"))
    site.build()
    site.replace("cache.py", "500", "1")
    assert at_risk(same_as_clean(site)) == {"one-host", "log", "cache#one-host", "cache#keep-it"}


def test_a_retired_map_puts_no_live_claim_at_risk(site):
    with_outline(site, TOP + "- supports: @one-host@ So.\n  - supports: It is small. So.")
    text = (
        (site.source / "a.md")
        .read_text()
        .replace("# Page a", "# 1. Old\n\n## Status\n\nRejected\n\n## Decision")
    )
    (site.source / "a.md").unlink()
    site.write("adr/0001-old.md", text)
    built = site.build(strict=True)
    assert (built.log, at_risk(built)) == ("", set())


@pytest.mark.parametrize("suffix", ["md", "rst"])
def test_a_loop_through_a_claim_is_an_error_at_its_item(site, suffix):
    with_outline(site, CACHE, suffix).build()
    site.page("hosts", claim("We run on one host.", id="one-host", depends_on="cache#keep-the-cache"))
    built = same_as_clean(site)
    assert (built.status, built.findings) == (1, [(f"a.{suffix}", FIRST[suffix] + 5, "dependency-cycle")])
    assert "`cache#keep-the-cache` → `one-host` → `cache#keep-the-cache`" in built.log


def test_one_map_rests_on_another(decided):
    decided.page("c", outline(TOP + "- supports: @cache#fast@ So.", "md", ":name: cdn\n:question: Q?"))
    assert decided.build().data["maps"][1]["nodes"][1]["label"] == "Fast"
    decided.replace("cache.py", "60", "5")
    assert "cdn#keep-it" in at_risk(same_as_clean(decided))
    decided.replace("a.md", "- missing:", "- supports: {claim}`cdn#keep-it` So.\n- missing:")
    decided.replace("c.md", "cache#fast", "cache#keep-the-cache")
    assert "dependency-cycle" in same_as_clean(decided).rules


def with_file(site, **source):
    data = a_map()
    data["sources"][0] |= source
    data["nodes"][1]["claim"] = "one-host"
    data["nodes"][4]["claim"] = "Words of the author's own, and no id."
    with_outline(site).write("queue.json", data)
    site.page("a", directive("evidence-map", "queue.json"))
    return site


NOTE = "[note: nothing is quoted, and the url is what is checked]"


@pytest.mark.parametrize(
    ("url", "excerpt", "edit", "rule"),
    [
        ("./cache.py#SIZE=500", NOTE, ("cache.py", "500", "5"), "value-changed"),
        ("./cache.py#SIZE", f"SIZE = 500 {NOTE}", ("cache.py", "500", "5"), "quote-changed"),
        ("./test_cache.py::test_evicts", NOTE, ("test_cache.py", "test_evicts", "test_x"), "name-missing"),
        (
            "./test_cache.py#test_evicts",
            f"assert True {NOTE}",
            ("test_cache.py", "True", "1"),
            "quote-changed",
        ),
        (
            "./test_cache.py::test_evicts",
            f"assert True {NOTE}",
            ("test_cache.py", "def", "import pytest\n@pytest.mark.skip\ndef"),
            "test-skipped",
        ),
    ],
)
def test_a_file_cites_values_tests_and_claims(site, url, excerpt, edit, rule):
    built = with_file(site, url=url, excerpt=excerpt).build(strict=True)
    assert (built.log, nodes_of(built)["latency"]["text"]) == ("", "We run on one host.")
    assert "note:" not in built.read("a.html") + built.read("evidence.json")
    assert run("verify", site.source / "queue.json", "--out", site.folder / "out.json").exit_code == 0
    site.replace(*edit)
    assert run("verify", site.source / "queue.json").exit_code == 1
    built = same_as_clean(site)
    assert (rule in built.rules, "queue#adopt" in at_risk(built)) == (True, True)


def test_a_note_alone_checks_nothing(site):
    source = with_file(site, excerpt=f"[note: {LIMIT}]").build().data["maps"][0]["sources"][0]
    assert (source["status"], source["excerpt"]) == ("unchecked", None)


def test_risk_crosses_sites_in_both_directions(tmp_path, server):
    platform = with_outline(Published(tmp_path, "platform", server))
    platform.publish()
    shop = Published(tmp_path, "shop", server, "platform")
    items = "- supports: @platform:cache#fast@ So.\n  - supports: It is ours. So."
    shop.page("a", outline(TOP + items), claim("No CDN.", id="x", depends_on="platform:cache#keep-the-cache"))
    built = shop.publish()
    assert (built.log, "Pages come from memory" in built.text("a")) == ("", True)
    platform.replace("cache.py", "60", "5")
    platform.publish()
    built = shop.publish()
    assert {"x", "cache#keep-it"} <= at_risk(built)
    assert "It rests on “An entry lives for 60 seconds”" in built.text("a")
