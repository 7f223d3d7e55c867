import json

import pytest

from tests.command import run
from tests.ledgers.samples import FINAL, FIRST, ledger, row, source
from tests.site import LIMIT, claim, directive, quoted

SHOW = directive("claim-ledger", "review.ledger.json")
CHECKABLE = source(url="notes.txt", locator="L3", excerpt=LIMIT)


def test_a_ledger_shows_the_authors_word_apart_from_the_rating(site):
    timeless = {"time_sensitive": False, "disposition": "verified", "gap": ""}
    rows = (
        row(source=CHECKABLE),
        row(id="C2", claim="It is <b>free</b>.", final_wording="It is <b>free</b>.", **timeless),
        row(id="C3", claim="It never fails.", final_wording="", disposition="removed"),
    )
    site.write("review.ledger.json", ledger(*rows))
    site.page("a", f"\n{FINAL} It is free.\n", SHOW)
    built = site.build(strict=True)
    assert (built.status, built.log) == (0, "")
    assert {name: c["rating"] for name, c in built.claims.items()} == {
        "review#C1": "verified",
        "review#C2": "unverified",
    }
    first, second, third = built.texts("a", "li.evidence-reason")
    assert all(
        words in first
        for words in (FIRST, FINAL, "narrowed · confidence: high", "The page gives 100.", LIMIT)
    )
    assert second.startswith("It is <b>free</b>.")
    assert "Recorded by the author: verified" in second
    assert "Computed rating: unverified" in second
    assert "Computed rating" not in third
    assert built.texts("a", "del") == ["The", "over 90", "It never fails."]
    assert built.texts("a", "ins") == ["As of March 2026 the", "100"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.md",
            "# A\n\n> As of **March 2026** the [API](https://example.org)\n"
            "> allows `100` requests a minute.\n" + SHOW,
        ),
        (
            "a.rst",
            "A\n=\n\nAs of *March 2026* the `API <https://example.org>`_\n"
            "allows ``100`` requests a minute.\n\n.. claim-ledger:: review.ledger.json\n",
        ),
        ("a.md", "# A\n\n```{include} part.txt\n```\n" + SHOW),
        ("a.md", "# A\n" + directive("claim-ledger", "review.ledger.json", artifact="part.txt")),
        ("a.md", "# A\n" + claim(FINAL) + SHOW),
    ],
    ids=["myst", "rst", "included", "another file", "a claim"],
)
def test_wording_is_found_as_a_reader_sees_it(site, name, text):
    site.write("review.ledger.json", ledger(row()))
    site.write("part.txt", FINAL)
    site.write(name, text)
    built = site.build(strict=True)
    assert (built.status, built.log) == (0, "")


def test_wording_in_a_comment_does_not_count_and_old_wording_is_placed_in_the_draft(site):
    site.write("review.ledger.json", ledger(row()))
    site.page("a", f"\n<!-- {FINAL} -->\n\nThe API allows *over 90*\nrequests a minute.\n", SHOW)
    built = site.build()
    assert built.findings == [
        ("a.md", 5, "draft-keeps-wording"),
        ("review.ledger.json", 21, "draft-lacks-wording"),
    ]
    assert (built.status, "has defects" in built.text("a"), built.texts("a", "ins")) == (1, True, [])


@pytest.mark.parametrize("jobs", [1, 2])
def test_kept_claims_can_be_linked_and_can_fall(site, jobs):
    site.write("review.ledger.json", ledger(row(source=CHECKABLE)))
    site.page("a", f"\n{FINAL}\n", SHOW)
    site.page("b", claim(id="plan", depends_on="review#C1"), "\n{claim}`C1`\n")
    built = site.build(strict=True, jobs=jobs)
    assert built.status == 0
    assert f'id="{built.claims["review#C1"]["anchor"]}"' in built.read("a.html")
    assert "needed by A statement." in built.text("a")

    site.replace("review.ledger.json", "for each access token", "for each customer")
    built = site.build(jobs=jobs)
    assert built.rules == ["at-risk", "quote-changed"]
    clean = site.build(clean=True)
    assert all(built.read(name) == clean.read(name) for name in ("a.html", "b.html"))
    assert run("check", site.source).exit_code == 1


def test_a_bare_id_is_refused_when_two_ledgers_have_it(site):
    for name in ("one", "two"):
        site.write(f"{name}.json", ledger(row()))
    site.page(
        "a",
        f"\n{FINAL} {{claim}}`two#C1`\n\n{{claim}}`C1`\n",
        *(directive("claim-ledger", f"{n}.json") for n in ("one", "two")),
    )
    assert site.build().findings == [("a.md", 5, "unknown-id")]


def test_an_unreadable_ledger_or_draft_is_an_error(site, tmp_path):
    """@evidence docs/rules/ledgers.md#ledger-unreadable Missing, malformed, and outside the project."""
    site.write("bad.json", '{\n"a": 1,\n}')
    site.write("good.json", ledger(row()))
    (tmp_path / "outside.json").write_text(json.dumps(ledger(decision="skip")))
    shown = [directive("claim-ledger", name) for name in ("gone.json", "bad.json", "../outside.json")]
    site.page("a", *shown, directive("claim-ledger", "good.json", artifact="gone.md"))
    places = [("a.md", 3), ("a.md", 9), ("a.md", 12), ("bad.json", 2)]
    assert site.build().findings == [(*place, "ledger-unreadable") for place in places]


def test_a_ledger_under_only_leaks_nothing(site):
    site.write("review.ledger.json", ledger(row()))
    site.page(
        "a",
        f"\n{FINAL}\n\n````{{only}} internal{SHOW}````\n",
        directive("claim-table"),
        directive("evidence-trail"),
    )
    built = site.build()
    assert (built.claims, FIRST in built.read("a.html")) == ({}, False)


@pytest.mark.parametrize("builder", ["text", "latex", "man", "gettext"])
def test_other_builders_show_the_difference_in_brackets(site, builder):
    site.write("review.ledger.json", ledger(row()))
    site.page("a", f"\n{FINAL}\n", SHOW)
    built = site.build(builder, strict=True)
    assert built.status == 0
    assert builder != "text" or "*[-over 90-]* **{+100+}**" in " ".join(built.read("a.txt").split())


def test_verify_moves_a_ledgers_locator(site):
    site.write("review.ledger.json", ledger(row(source=CHECKABLE | {"locator": "L1"})))
    site.page("a", f"\n{FINAL}\n", SHOW)
    assert run("verify", site.source, "--fix").exit_code == 0
    assert (
        json.loads((site.source / "review.ledger.json").read_text())["claims"][0]["source"]["locator"] == "L3"
    )


def test_an_exported_ledger_passes_both_checks_and_overstates_nothing(site):
    page = site.page(
        "a",
        quoted("The limit is **100** a minute.", id="C1", category="api"),
        quoted("A blog agrees.", kind="secondary"),
        claim("As of today it is down."),
        claim("Nobody looked.", source="https://example.org/x", excerpt="Some words."),
    )
    out = site.source / "sub/review.ledger.json"
    result = run("ledger", "export", page, "--out", out)
    assert (result.exit_code, result.stderr) == (0, "note: given the category `vendor`: C2, C3, C4\n")
    rows = json.loads(out.read_text())["claims"]
    assert [(r["id"], r["disposition"], r["confidence"], r["source"]["kind"]) for r in rows] == [
        ("C1", "verified", "high", "primary"),
        ("C2", "qualified", "medium", "secondary"),
        ("C3", "qualified", "none", "none"),
        ("C4", "qualified", "none", "none"),
    ]
    assert run("ledger", "--ledger", out, "--artifact", page).exit_code == 0
    assert run("ledger", "export", page, "--out", out).exit_code == 2

    site.write("a.md", page.read_text() + directive("claim-ledger", "sub/review.ledger.json"))
    built = site.build(strict=True)
    assert (built.status, built.claims["review#C1"]["rating"]) == (0, "verified")
    assert len(json.loads(run("ledger", "export", page).stdout)["claims"]) == 4
