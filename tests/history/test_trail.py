"""What the trail says about claims and maps as they are edited, moved and merged."""

import json

import pytest
import yaml

from sphinx_evidence.maps.validate import validate_map
from tests.history.support import events, lines, outline, paras, text, with_map, without
from tests.ledgers.samples import FINAL, ledger, row
from tests.site import LIMIT, a_map, claim, directive, quoted


def test_a_claim_s_wording_and_sources(repo):
    repo.page("a", claim("The limit is 100 a minute.", id="limit"))
    first = repo.commit("Zoë Ångström")
    repo.page("a", "\nUnrelated words.\n", claim("The limit is 100\na minute.", id="limit"))
    repo.commit()
    repo.page("a", quoted("The limit is 200 a minute.", id="limit"))
    repo.commit()
    repo.replace("a.md", "L3", "L3-L4")
    repo.commit()
    view = repo.trail("limit")
    assert events(view) == [
        (4, "Source changed", f"Before: ./notes.txt (L3) “{LIMIT}”", f"After: ./notes.txt (L3-L4) “{LIMIT}”"),
        (
            *(3, "Reworded", "Before: The limit is 100 a minute.", "After: The limit is 200 a minute."),
            *("Source added", f"./notes.txt (L3) “{LIMIT}”"),
        ),
        (1, "Appeared · src/a.md", "“The limit is 100 a minute.”"),
    ]
    assert f"2026-01-01 · Zoë Ångström · {first[:8]}" in lines(view)
    marked = [span.text for para in paras(view) for span in para.spans if span.style == "mark"]
    assert marked == ["(L3)", "(L3-L4)", "100", "200"]


def test_a_map_s_verdict_counterevidence_unknowns_and_receipt(repo):
    versions = [
        a_map(),
        a_map(verdict="No, not now."),
        without(without(a_map(verdict="No, not now."), "outage"), "cost"),
    ]
    for data in versions:
        with_map(repo, data)
        repo.commit()
    first, second = (validate_map(data).receipt[:12] for data in versions[:2])
    latest, changed, appeared = events(repo.trail("queue"))
    assert appeared == (1, "Appeared · src/queue.json", "Verdict: Yes, for now.", f"Receipt {first}")
    assert changed == (
        *(2, "Verdict changed", "Before: Yes, for now.", "After: No, not now."),
        f"Receipt {first} → {second}",
    )
    assert latest[:5] == (
        *(3, "Counterevidence removed outage → adopt", "Outage: Text of outage."),
        *("Unknown removed cost", "Cost: Text of cost."),
    )
    assert "Source removed s2" in latest


def test_formatting_and_syntax_of_a_map_change_nothing(repo):
    with_map(repo)
    repo.commit()
    repo.write("queue.json", json.dumps(a_map()).encode("utf-16"))
    repo.commit()
    (repo.source / "queue.json").unlink()
    with_map(repo, yaml.safe_dump(a_map()), "queue.yaml")
    repo.commit()
    assert events(repo.trail("queue"))[0] == (3, "Moved · src/queue.json → src/queue.yaml")
    assert outline(repo.trail("queue#trial")) == [(3, "Moved"), (1, "Appeared")]


@pytest.mark.parametrize("named", [":name: queue\n", ""])
def test_an_inline_map_that_moves_to_a_file(repo, named):
    for verdict in ("Yes.", "No."):
        repo.page("a", f"\n```{{evidence-map}}\n{named}\n{yaml.safe_dump(a_map(verdict=verdict))}```\n")
        repo.commit()
    assert outline(repo.trail()) == [(2, "Verdict"), (1, "Appeared")]
    with_map(repo, a_map(verdict="No."))
    repo.commit()
    assert outline(repo.trail()) == [(3, "Moved"), (2, "Verdict"), (1, "Appeared")]


def test_a_version_that_does_not_parse_hides_no_change(repo):
    for data in (a_map(), "{ broken", a_map(verdict="No.")):
        with_map(repo, data)
        repo.commit()
    mended, broken, _ = events(repo.trail())
    assert broken == (2, "Made invalid")
    assert mended[:5] == (3, "Verdict changed", "Before: Yes, for now.", "After: No.", "Made valid")


def test_renames_moves_and_aliases(repo):
    other = claim("Another matter.", id="other")
    repo.page("a", claim("First words.", id="old"), other)
    repo.commit()
    repo.git("mv", "src/a.md", "src/b.md")
    repo.commit()
    repo.page("b", other)
    repo.write("c.rst", "C\n=\n\n.. claim:: First words.\n   :id: old\n")
    repo.commit()
    repo.write("c.rst", "C\n=\n\n.. claim:: Nothing alike.\n   :id: new\n")
    repo.commit()
    repo.replace("c.rst", ":id: new", ":id: new\n   :aliases: old")
    repo.commit()
    repo.git("mv", "src", "docs")
    repo.source = repo.folder / "docs"
    repo.commit()
    assert [event[:2] for event in events(repo.trail("old"))] == [
        (6, "Moved · src/c.rst → docs/c.rst"),
        (4, "Renamed · old → new"),
        (3, "Moved · src/b.md → src/c.rst"),
        (2, "Moved · src/a.md → src/b.md"),
        (1, "Appeared · src/a.md"),
    ]


def test_an_id_that_passes_to_another_claim(repo):
    repo.page("a", claim("The first.", id="x"))
    repo.commit()
    repo.page("a", claim("The first.", id="y"))
    repo.commit()
    repo.page("a", claim("The first.", id="y"), claim("Something else.", id="x"))
    repo.commit()
    assert outline(repo.trail("x")) == [(3, "Appeared")]
    assert outline(repo.trail("y")) == [(2, "Renamed"), (1, "Appeared")]


def test_a_claim_without_an_id_is_followed_by_its_words(repo):
    repo.page("a", claim("Retries wait up to **one** minute."), claim("Something else.", id="x"))
    repo.commit()
    repo.page("a", "\n\nText.\n", claim("Retries wait up to **ten** minutes."))
    repo.page("b", claim("Something else.", id="x"))
    repo.commit()
    assert outline(repo.trail(page="a")) == [(2, "Reworded"), (1, "Appeared")]


def test_removed_and_brought_back_elsewhere(repo):
    repo.page("a", claim("It is 1.", id="x"))
    repo.commit()
    repo.page("a")
    repo.commit()
    repo.page("b", claim("It is 2.", id="x"))
    repo.commit()
    assert events(repo.trail())[:2] == [
        (3, "Brought back", "Moved · src/a.md → src/b.md", "Reworded", "Before: It is 1.", "After: It is 2."),
        (2, "Removed"),
    ]


def test_the_same_id_in_another_project_of_the_repository(repo):
    repo.write("../other/a.md", claim("Theirs.", id="x"))
    repo.commit()
    repo.page("a", claim("Ours.", id="x"))
    repo.write("../other/a.md", claim("Theirs, reworded.", id="x"))
    repo.commit()
    assert outline(repo.trail()) == [(2, "Appeared")]


def test_uncommitted_work(repo):
    repo.page("a", claim("One.", id="one"), claim("Two.", id="two"), claim("Three.", id="three"))
    assert outline(repo.trail("one")) == [("not committed yet", "")]
    repo.commit()
    repo.page("a", claim("One more.", id="one"), claim("Two.", id="two"), claim("Four.", id="four"))
    repo.page("b", claim("Three.", id="three"))
    repo.write("a.md", (repo.source / "a.md").read_bytes().replace(b"\n", b"\r\n"))
    assert outline(repo.trail("one")) == [("uncommitted changes", "Reworded"), (1, "Appeared")]
    assert outline(repo.trail("two")) == [(1, "Appeared")]
    assert outline(repo.trail("three")) == [("uncommitted changes", "Moved"), (1, "Appeared")]
    assert events(repo.trail("four")) == [("not committed yet",)]


def test_a_merge_leaves_each_change_with_its_author(repo):
    with_map(repo)
    repo.commit()
    repo.git("switch", "-c", "side")
    for verdict in ("Perhaps.", "No."):
        with_map(repo, a_map(verdict=verdict))
        repo.commit()
    repo.page("b", claim(id="new"))
    repo.commit()
    repo.git("switch", "main")
    repo.git("mv", "src/queue.json", "src/broker.json")
    with_map(repo, a_map(updatedAt="2026-02-02"), "broker.json")
    repo.commit()
    repo.merge("side")
    with_map(repo, a_map(updatedAt="2026-02-02", verdict="No."), "broker.json")
    repo.commit()
    assert outline(repo.trail("broker")) == [(5, "Moved"), (3, "Verdict"), (2, "Verdict"), (1, "Appeared")]
    assert outline(repo.trail("new")) == [(4, "Appeared")]


@pytest.mark.parametrize("kept", ["Ours.", "Theirs.", "Neither."])
def test_a_merge_that_drops_a_change_says_so(repo, kept):
    repo.page("a", claim("Base.", id="x"))
    repo.commit()
    for branch, statement in (("-cside", "Theirs."), ("main", "Ours.")):
        repo.git("switch", branch)
        repo.page("a", claim(statement, id="x"))
        repo.commit()
    repo.merge("side")
    repo.page("a", claim(kept, id="x"))
    repo.commit()
    merge, *earlier = events(repo.trail())
    assert [event[0] for event in earlier] == [3, 2, 1]
    assert {line for line in merge[1:] if line != "Reworded"} == {
        f"After: {kept}",
        *(f"Before: {lost}" for lost in {"Ours.", "Theirs."} - {kept}),
    }


def test_a_merge_that_discards_new_counterevidence(repo):
    with_map(repo, without(a_map(), "outage"))
    repo.commit()
    repo.git("switch", "-c", "side")
    with_map(repo)
    repo.commit()
    repo.git("switch", "main")
    repo.merge("side", "-s", "ours")
    repo.commit()
    view = repo.trail()
    assert events(view)[0][:2] == (3, "Counterevidence removed outage → adopt")
    assert "in a merge" in text(view)


def test_nothing_of_a_hidden_claim_shows(repo):
    def only(tag, inside):
        return f"\n`````{{only}} {tag}\n{inside}\n`````\n"

    repo.page("a", only("internal", claim("Secret one.", id="x") + claim("Secret two.", id="secret")))
    repo.commit()
    private = only("internal", claim("Secret three.", id="secret"))
    repo.page("a", only("html", claim("Public.", id="x")), private)
    repo.commit()
    repo.replace("a.md", ":id: x", ":id: x\n:depends-on: secret")
    repo.commit()
    assert outline(repo.trail()) == [(2, "Appeared")]
    assert "secret" not in text(repo.trail()).lower()
    assert "private" not in text(repo.trail())
    assert outline(repo.trail("x", tags=["internal"])) == [(3, "Link"), (2, "Reworded"), (1, "Appeared")]


def test_what_is_selected(repo):
    repo.page("a", claim(id="one"))
    repo.page("sub/b", claim("Other.", id="two"))
    repo.write("queue.json", a_map())
    repo.page("sub/c", directive("evidence-map", "/queue.json"))

    def shown(*targets, **options):
        told = lines(repo.trail(*targets, **options))
        return [line.rpartition(" · ")[0] for line in told if line.startswith(("Claim ·", "Map ·"))]

    assert shown(page="a") == ["Claim · one"]
    assert shown() == ["Claim · one", "Claim · two", "Map · queue"]
    assert shown("queue", "one", page="sub/b") == ["Map · queue", "Claim · one"]
    assert shown(pages=["sub"], page="a") == ["Claim · two", "Map · queue"]
    assert lines(repo.trail(pages=["none"])) == ["No claim or map matches."]


def test_an_included_file_and_a_map_under_two_names(repo):
    repo.write("part.inc", claim("Included.", id="x") + claim("No id."))
    repo.write("queue.json", a_map())
    maps = "".join(f"\n```{{evidence-map}} queue.json\n:name: {name}\n```\n" for name in "mn")
    repo.page("a", directive("include", "part.inc"), maps)
    repo.commit()
    assert [line for line in lines(repo.trail()) if "Appeared" in line] == [
        *["Appeared · src/queue.json"] * 2,
        *["Appeared · src/part.inc"] * 2,
    ]


def test_a_long_history_keeps_its_first_event(repo, monkeypatch):
    monkeypatch.setattr("sphinx_evidence.render.trail._MOST_EVENTS", 3)
    for number in range(6):
        repo.page("a", claim(f"It is {number}.", id="x"))
        repo.commit()
    assert [event[0] for event in events(repo.trail())] == [6, 5, "3 more commits are not shown.", 1]


def test_a_ledgers_claim_is_not_said_to_be_missing_from_the_repository(repo):
    repo.write("review.ledger.json", ledger(row()))
    repo.page("a", f"\n{FINAL}\n", directive("claim-ledger", "review.ledger.json"), claim("Own.", id="own"))
    repo.commit()
    assert "The history of a ledger is not followed." in lines(repo.trail("review#C1"))
    everything = text(repo.trail())
    assert "Own." in everything
    assert "review#C1" not in everything
