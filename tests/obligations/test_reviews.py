"""Reviews: pairing, expiry, and the command that makes one."""

import re

import pytest

from tests.obligations.support import entry, function, side

RETRIES = "docs/spec.md#retries"
CITE, EXCLUDE = f"@evidence {RETRIES} Why.", f"@evidenceExclude {RETRIES} Not here."
CURRENT = "#eb2768399c0c"
REVIEW = f"@evidenceReview {RETRIES} {CURRENT} Read."


@pytest.fixture(autouse=True)
def _one_unit(repo):
    repo.spec(require_review=True)
    repo.replace("docs/spec.md", "## Limits\n\nTwenty a second.\n", "")


def check(repo, *tags):
    repo.write("src/a.py", function("f", *tags))
    return repo.check()


def test_a_current_review_passes_and_covers_nothing(repo):
    assert check(repo, CITE, REVIEW).findings == []
    assert check(repo, REVIEW.replace("Review", "ExcludeReview"), EXCLUDE).findings == []
    assert check(repo, REVIEW).rules == ["unanswered-unit", "orphan-review"]


@pytest.mark.parametrize(
    ("tags", "line"), [([CITE], 3), ([EXCLUDE], 3), ([CITE, REVIEW.replace(CURRENT, "#42")], 4)]
)
def test_every_citation_and_exclusion_needs_a_review_with_a_fingerprint(repo, tags, line):
    """@evidence docs/rules/obligations.md#missing-review
    No review, and one with no fingerprint, both fail.
    """
    result = check(repo, *tags)
    assert result.findings == [("src/a.py", line, "missing-review")] and CURRENT in result.text
    assert result.states() == {RETRIES: "review-missing"}


def test_an_edit_anywhere_in_the_subtree_expires_a_review(repo):
    """@evidence docs/rules/obligations.md#expired-review
    A subsection counts, though `symbol` does not select it.
    """
    repo.replace("docs/spec.md", "longer", "less")
    result = check(repo, CITE, REVIEW)
    assert result.findings == [("src/a.py", 4, "expired-review")]
    assert result.states() == {RETRIES: "review-expired"}


def test_without_require_review_a_review_is_optional_but_must_be_sound(repo):
    repo.replace("evidence.toml", "true", "false")
    assert check(repo, CITE, f"@evidenceReview {RETRIES} Read.").findings == []
    assert check(repo, CITE, REVIEW.replace(CURRENT, "#" + "0" * 12)).findings == []
    assert check(repo, CITE, REVIEW.replace(" Read.", "")).findings == [("src/a.py", 4, "missing-reason")]


def test_two_reviews_of_one_tag_are_reported(repo):
    """@evidence docs/rules/obligations.md#duplicate-review The second is reported."""
    assert check(repo, CITE, REVIEW, REVIEW).findings == [("src/a.py", 5, "duplicate-review")]


@pytest.mark.parametrize(
    ("review", "fix"),
    [
        (REVIEW.replace("docs/", "./docs/"), f"did you mean `{RETRIES}`?"),
        (REVIEW.replace("Review", "ExcludeReview"), "did you mean `@evidenceReview`?"),
    ],
)
def test_a_review_pairs_by_kind_spelling_and_host(repo, review, fix):
    """@evidence docs/rules/obligations.md#orphan-review
    Another spelling, kind or host leaves it with no tag.
    """
    result = check(repo, CITE, review)
    assert result.rules == ["missing-review", "orphan-review"] and fix in result.text
    repo.write("src/a.py", function("f", CITE) + function("g", REVIEW))
    assert repo.check().rules == ["missing-review", "orphan-review"]


def test_review_shows_both_sides_and_changes_nothing(repo):
    check(repo, CITE)
    before = repo.read("src/a.py")
    result = repo.run("review", RETRIES)
    assert re.search(r"3 ## Retries +1 def f\(\):", result.stdout) and "Wait longer" in result.stdout
    assert f"@evidenceReview {RETRIES} {CURRENT} <what you checked>" in result.stdout
    assert repo.run("review", RETRIES, "--note", "Read.").stdout == REVIEW + "\n"
    assert (result.exit_code, repo.read("src/a.py")) == (0, before)


@pytest.mark.parametrize(
    ("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")]
)
@pytest.mark.parametrize(
    ("type", "before", "after"),
    [
        ("python", 'def é():\n    """TAG"""\n', 'def é():\n    """TAG\n    NEW"""\n'),
        (
            "python",
            'def f():\n\t"""É.\n\n\tTAG\n\t  On.\n\t"""',
            'def f():\n\t"""É.\n\n\tTAG\n\t  On.\n\tNEW\n\t"""',
        ),
        ("typescript", "/** TAG */\nexport let f", "/** TAG\n * NEW */\nexport let f"),
        (
            "typescript",
            "/**\n * TAG\n * @see x\n */\nexport let f",
            "/**\n * TAG\n * NEW\n * @see x\n */\nexport let f",
        ),
        ("prisma", "model A {\n  /// TAG\n  a Int\n}", "model A {\n  /// TAG\n  /// NEW\n  a Int\n}"),
        ("markdown", "# T\n<!-- TAG -->\n", "# T\n<!-- TAG\n     NEW -->\n"),
        ("markdown", "# É <!-- TAG -->\n", "# É <!-- TAG --> <!-- NEW -->\n"),
        ("markdown", "# T\n% TAG\n", "# T\n% TAG\n% NEW\n"),
        ("rst", "T\n=\n\n.. TAG\n\nText.\n", "T\n=\n\n.. TAG\n   NEW\n\nText.\n"),
    ],
)
def test_review_writes_beside_its_tag_and_then_in_its_own_place(repo, type, before, after, newline, encoding):
    def saved(text, note):
        text = text.replace("TAG", CITE).replace("NEW", REVIEW.replace("Read.", note))
        return text.replace("\n", newline).encode(encoding)

    name = "a.ts" if type == "typescript" else "a.x"
    repo.configure(entry(side(type, files=name), side("markdown", symbol="h2", require_review=True)))
    repo.write(name, saved(before, ""))
    for note in ("Read it all.", "Again."):
        assert repo.run("review", RETRIES, "--note", note, "--write").exit_code == 0
        assert ((repo.root / name).read_bytes(), repo.check().findings) == (saved(after, note), [])


@pytest.mark.parametrize(
    ("type", "text", "note"),
    [
        ("python", 'def f():\n    "TAG"\n', "Read."),
        ("python", 'def f():\n    """TAG"""\n', 'Read """ + x + """.'),
        ("python", 'def f():\n    """TAG"""\n', 'Read "it"'),
        ("prisma", "model A {\n  a Int /// TAG\n  b Int\n}", "Read."),
        ("markdown", "<!-- TAG -->", "Read --> it."),
    ],
)
def test_review_never_damages_a_file(repo, type, text, note):
    repo.configure(entry(side(type, files="a.x"), side("markdown", symbol="h2")))
    repo.write("a.x", text.replace("TAG", CITE))
    assert repo.run("review", RETRIES, "--note", note, "--write").exit_code == 2
    assert repo.read("a.x") == text.replace("TAG", CITE)


@pytest.mark.parametrize("at", ["src/a.py:9", "src/a.py:7", "g"])
def test_nothing_approves_in_bulk(repo, at):
    repo.write("src/a.py", function("f", CITE) + function("g", CITE))
    assert repo.run("review", RETRIES).stdout.count("If it holds") == 2
    for extra in ([], ["--at", "src/a.py"], ["--at", "src/b.py"]):
        result = repo.run("review", RETRIES, "--note", "Read.", "--write", *extra)
        assert result.exit_code == 2 and "--at src/a.py:9  (g)" in result.stderr
    assert repo.run("review", RETRIES, "--write", "--at", at).exit_code == 2
    assert repo.run("review", RETRIES, "--write", "--at", at, "--note", "Read.").exit_code == 0
    assert repo.check().findings == [("src/a.py", 3, "missing-review")]


def test_review_says_what_to_name_instead(repo):
    check(repo, "@evidence docs/spec.md All.")
    assert "review `docs/spec.md`, which covers it" in repo.run("review", RETRIES).stderr
    assert f"did you mean `{RETRIES}`?" in repo.run("review", RETRIES[:-1]).stderr
