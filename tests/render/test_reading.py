"""What a page says while all is well, and when it is not."""

import shutil

import pytest

from sphinx_evidence.render.code import with_line_breaks
from tests.history.support import git
from tests.site import a_map, claim, directive, quoted

BANNER = ".evidence-alert"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def commit(site, author="Ann"):
    if not (site.source / ".git").exists():
        git(site.source, "init")
    git(site.source, "add", "-A")
    git(site.source, "commit", "--allow-empty", "-m", "Edit", f"--author={author} <a@example.org>")


@pytest.fixture
def at_risk(site):
    site.page("a", claim("One host.", id="one"))
    site.page("b", claim("Two hosts.", id="two", contradicts="one"))
    site.page("c", quoted(id="file", depends_on="one", accept_risk="one We can bear it."))
    return site


def test_a_claim_is_a_paragraph_unless_a_card_is_asked_for(site):
    site.page("a", quoted(id="x"), quoted(id="y", display="card"))
    built = site.build(strict=True)
    assert built.texts("a", ".evidence-quiet > details:not([open]) > summary") == ["verified"]
    assert [node.id for node in built.dom("a").css(".evidence-card")] == ["claim-y"]
    site.write("evidence.toml", 'claim-display = "card"\n')
    dom = site.build(strict=True).dom("a")
    assert (len(dom.css(".evidence-card")), dom.css("details:not([open])")) == (2, [])


def test_a_page_has_one_notice_behind_one_line(site):
    site.write("q.json", a_map())
    site.page("a", quoted(), claim("Bare."), directive("evidence-map", "q.json"))
    built = site.build(strict=True)
    (line,), (notice,) = built.texts("a", ".evidence-foot summary"), built.texts("a", ".evidence-notice")
    assert line.startswith("2 claims · 1 map · sources checked 20") and line.endswith("does not mean true")
    assert "cover 2 claims" in notice and "not a proven one" in notice


def test_the_banner_tells_every_cause_in_sentences(at_risk):
    at_risk.page("d", claim("Old.", id="old"), claim("New.", supersedes="old"))
    at_risk.replace("c.md", ":depends-on: one", ":depends-on: one old")
    at_risk.page("s", directive("evidence-summary"))
    built = at_risk.build()
    banner = built.text("c", BANNER)
    assert "It assumes “One host.” Page b says otherwise: “Two hosts.”" in banner
    assert "It assumes “Old.” Another claim replaces it: “New.”" in banner
    assert "Risk accepted: We can bear it." in banner
    assert built.text("s", ".evidence-summary").count("It rests on") == 2
    assert not built.dom("c").css('.evidence-tone-good, .evidence-tag[data-tone="good"]:first-child')


def test_the_banner_follows_the_words_and_title_of_a_distant_page(at_risk):
    at_risk.build()
    for old, new in (("Two hosts.", "Three hosts."), ("Page b", "Growth")):
        at_risk.replace("b.md", old, new)
        assert new in at_risk.build().text("c", BANNER)


@needs_git
def test_git_says_who_accepted_a_risk(at_risk, tmp_path):
    commit(at_risk)
    assert "Risk accepted by Ann on 2" in at_risk.build().text("c", BANNER)
    at_risk.replace("c.md", "can bear", "must bear")
    assert "Risk accepted: We must" in at_risk.build().text("c", BANNER)
    commit(at_risk, "Bob")  # no file changes
    banner = at_risk.build().text("c", BANNER)
    assert "accepted by Ann" in banner and "Reworded by Bob" in banner

    git(tmp_path, "clone", "--depth=1", at_risk.source.as_uri(), "shallow")
    at_risk.source = tmp_path / "shallow"
    assert "Risk accepted: We must" in at_risk.build(clean=True).text("c", BANNER)


@needs_git
def test_a_source_links_to_its_page_or_to_this_commit(site):
    site.page("a", quoted(), claim(source="b.md", excerpt="Words that are on another page."))
    site.page("b", "\nWords that are on another page.\n")
    commit(site)
    git(site.source, "remote", "add", "origin", "git@github.com:us/docs.git")
    for _again in range(2):
        head = git(site.source, "rev-parse", "HEAD").strip()
        links = [a.attributes["href"] for a in site.build().dom("a").css(".evidence-source a")]
        assert links == [f"https://github.com/us/docs/blob/{head}/notes.txt#L3", "b.html"]
        assert site.build().written == []
        commit(site)


@needs_git
def test_a_claim_and_its_history_link_to_each_other(at_risk):
    at_risk.page("h", directive("evidence-trail"))
    commit(at_risk)
    built = at_risk.build()
    assert built.dom("c").css('a[href="h.html#history-claim-file"]')
    assert built.dom("h").css('#history-claim-file a[href="c.html#claim-file"]')
    assert "We can bear it." in built.text("h", "#history-claim-file li[id]")


@pytest.mark.parametrize("step", [1, -1])
def test_the_strongest_counterevidence_weighs_against_the_position(site, step):
    data = a_map()
    for name, end in (("answer", "outage"), ("slow", "latency"), ("zero", "adopt")):
        data["nodes"].append({"id": name, "type": "claim", "label": name, "text": "Text."})
        data["edges"].append({"from": name, "to": end, "relation": "contradicts", "note": "Note."})
    site.write("q.json", data | {"edges": data["edges"][::step]})
    data["edges"][2]["relation"], data["edges"][-1]["relation"] = "qualifies", "supports"
    site.write("r.json", data | {"edges": data["edges"][::step]})
    site.page("a", directive("evidence-map", "q.json"), directive("evidence-map", "r.json"))
    assert site.build().texts("a", '.evidence-lead[data-tone="bad"] strong') == ["Outage", "slow"]


def test_quoted_code_keeps_its_lines_and_shows_no_more_than_was_quoted(site):
    code = "def f(x):\n    if x > 10:  # a comment\n        return 'big'  # private\n"
    assert with_line_breaks("if x > 10: return 'big'", code) == "if x > 10:\n    return 'big'"
    site.write("f.py", code)
    site.page("a", claim(source="f.py", excerpt="if x > 10: return 'big'"))
    shown = site.build().dom("a").css_first("pre.evidence-code")
    assert ("\n" in shown.text(), shown.css_first("[data-token=keyword]").text()) == (True, "if")


def test_a_missing_file_is_called_missing(site):
    site.page("a", quoted(source="gone.txt"))
    built = site.build()
    assert built.texts("a", ".evidence-source .evidence-tag") == ["file missing"]
    assert "The file that it cites is missing." in built.text("a", ".evidence-wrong")
