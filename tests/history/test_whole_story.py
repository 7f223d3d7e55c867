"""What a trail tells beyond a claim's own edits: removals, statuses, disputes and the lock."""

import hashlib
import json

import pytest

from tests.history.support import events, git, lines, outline, text, view
from tests.site import LIMIT, claim, directive
from tests.sphinxext.rebuilds import same_as_clean

KEPT = claim("Doors are locked.", id="doors")
GONE = claim("Visitors are never filmed.", id="filming")
HOST = claim("One host.", id="host")
AGAINST = claim("Two hosts.", id="two", contradicts="host")


def commit_each(repo, page, *versions):
    for version in versions:
        repo.page(page, version)
        repo.commit()


def story(repo, title, **options):
    """The lines of one story, with each commit as its day in January."""
    (found,) = (lines(each) for each in repo.trail(**options).blocks if lines(each)[0].startswith(title))
    return [int(line[8:10]) if line.startswith("2026-") else line for line in found]


def only(*parts):
    return f"\n`````{{only}} internal\n{''.join(parts)}`````\n"


def test_a_removed_claim_keeps_its_story(repo):
    commit_each(repo, "a", KEPT + GONE, KEPT + GONE.replace("never", "seldom"), KEPT)
    assert story(repo, "Visitors") == [
        *("Visitors are seldom filmed. removed", "Claim · filming · 3 commits, the last on 2026-01-03"),
        *(3, "Removed"),
        *(2, "Reworded", "Before: Visitors are never filmed.", "After: Visitors are seldom filmed."),
        *(1, "Appeared · src/a.md", "“Visitors are never filmed.”"),
    ]
    assert "filmed" not in text(repo.trail("doors"))


@pytest.mark.parametrize(
    "gone", [claim("Visitors are never filmed."), "\nVisitors are {evidence}`never filmed <./notes.txt>`.\n"]
)
def test_a_removed_claim_needs_no_id(repo, gone):
    commit_each(repo, "a", gone, "")
    assert story(repo, "Visitors")[2:4] == [2, "Removed"]


def test_a_deleted_page_and_a_deletion_that_is_not_committed(repo):
    commit_each(repo, "old/a", GONE)
    commit_each(repo, "b", KEPT + HOST)
    repo.git("rm", "src/old/a.md")
    repo.commit()
    repo.page("b", KEPT)
    assert story(repo, "Visitors")[2:4] == [3, "Removed"]
    assert story(repo, "One host")[2:4] == ["uncommitted changes", "Removed"]
    assert "One host" not in text(repo.trail(pages=("old/*",)))
    assert "filmed" in text(repo.trail(pages=("old/*",)))
    assert "filmed" not in text(repo.trail(page="b"))


def test_a_removal_on_a_branch_is_told_once(repo):
    commit_each(repo, "a", KEPT + GONE)
    repo.git("switch", "-c", "work")
    commit_each(repo, "a", KEPT)
    repo.git("switch", "main")
    commit_each(repo, "b", HOST)
    repo.merge("work")
    repo.commit()
    assert [line for line in story(repo, "Visitors") if isinstance(line, int)] == [2, 1]


@pytest.mark.parametrize("now", [GONE, claim("No cameras.", id="cameras", aliases="filming")])
def test_what_moved_or_came_back_is_not_removed(repo, now):
    commit_each(repo, "a", KEPT + GONE, KEPT)
    commit_each(repo, "b", now)
    assert "removed" not in text(repo.trail())


@pytest.mark.parametrize("gone", [GONE, claim("Visitors are *never* filmed.")], ids=["id", "no id"])
def test_what_became_private_is_not_published_as_removed(repo, gone):
    repo.page("trail", directive("evidence-trail", page="a"))
    commit_each(repo, "a", KEPT + gone, KEPT)
    assert "filmed" in repo.build().text("trail")
    repo.page("far", only(gone))
    assert "filmed" not in repo.build().text("trail")
    repo.replace("a.md", "locked", "shut")
    assert "filmed" not in same_as_clean(repo).text("trail")


def test_what_was_never_published_stays_so(repo):
    repo.configure(exclude_patterns=["drafts", "*.part.md"])
    for page, content in (("drafts/deep/a", GONE), ("a.part", GONE), ("b", only(GONE)), ("../notes", GONE)):
        commit_each(repo, page, content, "")
    repo.write("code.py", 'def f():\n    """Doc.\n\n    .. claim:: Visitors are never filmed.\n    """\n')
    repo.commit()
    repo.write("code.py", "\n")
    commit_each(repo, "c", KEPT)
    assert "filmed" not in text(repo.trail())


def test_excluding_a_folder_takes_its_removals_out_of_a_rebuild(repo):
    repo.page("trail", directive("evidence-trail"))
    commit_each(repo, "drafts/a", GONE)
    repo.git("rm", "src/drafts/a.md")
    repo.commit()
    assert "filmed" in repo.build().text("trail")
    repo.configure(exclude_patterns=["drafts"])
    assert "filmed" not in repo.build().text("trail")


@pytest.mark.parametrize("key", ["filming", "old/*", "old/a"])
def test_a_removed_claim_can_be_withheld(repo, key):
    secret = claim(
        "Visitors are never filmed.", id="filming", source="./x.txt", excerpt="hunter2", owner="Eve"
    )
    commit_each(repo, "old/a", secret, secret.replace("hunter2", "hunter3"))
    repo.git("rm", "src/old/a.md")
    repo.page("trail", directive("evidence-trail"))
    commit_each(repo, "b", KEPT.replace("locked", "open"), KEPT)
    repo.write("evidence.toml", f'[withhold]\n"{key}" = 2026-01-09\n')
    built = repo.build(strict=True)
    assert (built.log, "Removed" in built.text("trail"), "are open" in built.text("trail")) == (
        "",
        True,
        True,
    )
    for name in ("trail.html", "searchindex.js", "evidence.json"):
        assert [word for word in ("film", "hunter", "Eve") if word in built.read(name)] == []


def test_a_withheld_text_is_in_no_file_that_the_build_leaves(repo):
    repo.page("trail", directive("evidence-trail"))
    commit_each(repo, "a", claim("The key is hunter2.", id="key"), claim("The key is secret.", id="key"))

    def holders():
        files = (repo.folder / "build").rglob("*")
        return {file.name for file in files if file.is_file() and b"hunter2" in file.read_bytes()}

    repo.build()
    assert {"trail.html", "evidence-scans.pickle"} <= holders()
    repo.write("evidence.toml", "[withhold]\nkey = 2026-01-09\n")
    repo.build()
    assert holders() == set()


def test_a_key_that_names_nothing_withholds_all_and_fails_only_with_the_whole_history(repo):
    repo.page("trail", directive("evidence-trail"))
    repo.write("evidence.toml", "[withhold]\nflming = 2026-01-09\n")
    commit_each(repo, "a", GONE, GONE + KEPT, KEPT)
    built = repo.build()
    assert (built.rules, "filmed" in built.read("trail.html")) == (["unknown-id"], False)
    git(repo.folder, "clone", "--depth=2", repo.folder.as_uri(), repo.folder.with_name("clone"))
    repo.folder, repo.source = repo.folder.with_name("clone"), repo.folder.with_name("clone") / "src"
    built = repo.build()
    assert (built.rules, "filmed" in built.read("trail.html")) == ([], False)


def record(status, *parts, title="1. Use a queue"):
    return f"# {title}\n\n## Status\n\n{status}\n\n## Context\n\nText.\n{''.join(parts)}"


def test_a_record_s_changes_of_status(repo):
    for content in (record("Proposed"), record("Proposed", "More."), record("Accepted", "More.")):
        repo.write("adr/0001-queue.md", content)
        repo.commit()
    repo.git("mv", "src/adr/0001-queue.md", "src/adr/0002-queue.md")
    repo.write("adr/0002-queue.md", "---\nstatus: deprecated\n---\n# 2. Use a queue\n")
    repo.commit()
    assert story(repo, "2. Use a queue")[2:] == [
        *(4, "Status changed · Accepted → deprecated"),
        *(3, "Status changed · Proposed → Accepted"),
        *(1, "Appeared · src/adr/0001-queue.md", "Status: Proposed"),
    ]


def test_a_record_and_its_claim_are_superseded_on_the_day_that_the_successor_is_accepted(repo):
    repo.write("adr/0001-queue.md", record("Accepted", HOST))
    repo.commit()
    for status in ("Proposed", "Accepted"):
        newer = claim("Two hosts.", supersedes="host")
        repo.write("adr/0002-hosts.md", record(f"{status}\n\nSupersedes ADR-1", newer, title="2. Hosts"))
        repo.commit()
        assert ("Superseded by" in text(repo.trail())) == (status == "Accepted")
    for options in ({}, {"pages": ("adr/0001*",)}):
        assert story(repo, "1. Use", **options)[2:5] == [3, "Superseded by · 2. Hosts", 1]
        assert story(repo, "One host", **options)[2:5] == [3, "Superseded by · Two hosts.", 1]


def test_the_day_of_a_contradiction_and_of_its_end(repo):
    commit_each(repo, "a", HOST)
    commit_each(repo, "b", claim("Two hosts.", id="two"), AGAINST, AGAINST.replace("Two", "Three"))
    assert events(repo.trail("host"))[0] == (3, "Contradicted by · Three hosts.")
    commit_each(repo, "b", "")
    told = [5, "No longer contradicted by · Three hosts.", 3, "Contradicted by · Three hosts."]
    assert story(repo, "One host")[2:6] == told
    repo.write("evidence.toml", "[withhold]\ntwo = 2026-01-09\n")
    assert "hosts" not in text(repo.trail())


def test_a_private_claim_contradicts_nothing_in_the_trail(repo):
    commit_each(repo, "a", HOST, HOST + only(AGAINST))
    assert outline(repo.trail()) == [(1, "Appeared")]


def test_a_shallow_clone_does_not_date_a_dispute_that_is_older(repo):
    commit_each(repo, "a", HOST + AGAINST, HOST + AGAINST + KEPT)
    repo.git("clone", "--depth=1", repo.folder.as_uri(), repo.folder.with_name("clone"))
    assert "Contradicted by" not in text(view(repo.folder.with_name("clone") / "src"))


def lock(status, excerpt=LIMIT, checked="2026-01-01"):
    row = {"address": "https://example.org/limits", "locator": "", "status": status, "checked": checked}
    row["excerpt_sha256"] = hashlib.sha256(excerpt.encode()).hexdigest()
    return f'{{"format": "sphinx-evidence-lock", "version": 1}}\n\n{json.dumps(row)}\n'


def test_a_web_source_that_changed_in_the_lock(repo):
    repo.page("a", claim(id="x", source="https://example.org/limits", excerpt=LIMIT))
    for content in (lock("matched"), lock("changed"), lock("changed", checked="2026-01-03"), lock("matched")):
        repo.write("../evidence.lock", content)
        repo.commit()
    repo.write("../evidence.lock", lock("changed"))
    changed = "The source no longer had the quote · https://example.org/limits"
    assert events(repo.trail())[:3] == [
        ("uncommitted changes", changed),
        (4, "The quote was found again · https://example.org/limits"),
        (2, changed),
    ]


def test_a_lost_quote_that_was_replaced_is_not_found_again(repo):
    for excerpt, status in ((LIMIT, "matched"), (LIMIT, "changed"), ("Other words now.", "matched")):
        repo.page("a", claim(id="x", source="https://example.org/limits", excerpt=excerpt))
        repo.write("../evidence.lock", lock(status, excerpt) + '<<<<<<< "changed"\n["changed"]\n')
        repo.commit()
    assert outline(repo.trail()) == [(3, "Source"), (2, "The"), (1, "Appeared")]


@pytest.mark.parametrize(
    "line",
    [
        'exclude_patterns = ["internal"]',
        'exclude_patterns = []\nif 1:\n    exclude_patterns.append("*/a.md")',
    ],
)
def test_a_private_folder_that_went_with_its_exclusion_stays_private(repo, line):
    conf = (repo.source / "conf.py").read_text("utf-8")
    repo.write("conf.py", conf + line)
    repo.page("b", KEPT, HOST)
    commit_each(repo, "internal/a", GONE)
    repo.git("rm", "-r", "src/internal")
    repo.write("conf.py", conf)
    commit_each(repo, "b", KEPT)
    told = text(repo.trail())
    assert ("filmed" in told, "One host. removed" in told) == (False, True)


def test_a_claim_named_like_a_superseded_record_is_not_superseded(repo):
    repo.write("adr/0001-host.md", record("Accepted"))
    repo.write("adr/0002-b.md", record("Accepted\n\nSupersedes [that](0001-host.md)", title="2. B"))
    commit_each(repo, "a", HOST)
    assert "Superseded by · 2. B" in story(repo, "1. Use")
    assert "Superseded by · 2. B" not in story(repo, "One host")


def test_a_record_that_a_stub_includes_and_one_in_rst(repo):
    repo.write("adr/0001-queue.md", directive("include", "../../0001.md"))
    for status in ("Proposed", "Accepted"):
        repo.write("../0001.md", record(status))
        repo.write("adr/0002-b.rst", f"2. Other\n========\n\n:Status: {status}\n")
        repo.commit()
    for title in ("1. Use", "2. Other"):
        assert story(repo, title)[2:4] == [2, "Status changed · Proposed → Accepted"]


def test_a_withheld_record_shows_no_earlier_status(repo):
    for status in ("Waiting for Eve", "Accepted"):
        repo.write("adr/0001-queue.md", record(status))
        repo.commit()
    assert "Eve" in text(repo.trail())
    repo.write("evidence.toml", "[withhold]\nadr = 2026-01-09\n")
    assert "Eve" not in text(repo.trail())


@pytest.mark.parametrize(
    ("builder", "file"), [("html", "trail.html"), ("latex", "test.tex"), ("text", "trail.txt")]
)
def test_the_words_of_a_removed_claim_stay_text(repo, builder, file):
    repo.page("trail", directive("evidence-trail"))
    commit_each(repo, "a", claim(r"It is <script> \input{x} 5%.", id="x"), "")
    built = repo.build(builder, strict=True)
    assert (built.log, "Removed" in built.read(file)) == ("", True)
    assert ("It is <script>" in built.read(file)) == (builder == "text")
