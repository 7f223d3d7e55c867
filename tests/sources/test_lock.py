import json
import shutil
import subprocess
from dataclasses import fields, replace
from datetime import date, timedelta
from importlib import resources

import pytest
from jsonschema import Draft202012Validator

from sphinx_evidence.core.config import Config
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.findings import findings_of
from sphinx_evidence.evidence.kinds.quote import Quote
from sphinx_evidence.evidence.refresh import Refresh
from sphinx_evidence.sources.examine import Result
from sphinx_evidence.sources.formats import pdf as pdf_reader
from sphinx_evidence.sources.lock import Key, Lock, Record, read_lock
from sphinx_evidence.sources.model import Status
from tests.sources.builders import lines, pdf
from tests.sources.support import quote, reply

START = date(2026, 1, 1)
WORDS = "The API allows 100 requests a minute."
PAGE = f"<h1>Limits</h1><p>{WORDS}</p><h1>Prices</h1>"
SCHEMA = json.loads((resources.files("sphinx_evidence") / "schemas/lock.schema.json").read_text("utf-8"))


class Project:
    def __init__(self, root):
        self.config = Config(root, retries=0)
        self.path = self.config.lock_path

    def verify(self, *quotes, day=0, older_than=None, only_unchecked=False):
        """Refresh the lock, and give what a build then makes of the first quote."""
        lock = read_lock(self.path)
        refresh = Refresh(self.config, lock, START + timedelta(day), older_than=older_than)
        list(refresh.run(refresh.due(quotes, only_unchecked=only_unchecked), allow_private=True))
        lock.write(refresh.records.values())
        for line in filter(None, self.path.read_text("utf-8").split("\n")):
            Draft202012Validator(SCHEMA).validate(json.loads(line))
        return self.check(quotes[0], day)

    def check(self, cited, day=0):
        return self.checker(day).check(Quote(cited))

    def checker(self, day=0):
        return Checker(self.config, START + timedelta(day))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def record(name, status=Status.MATCHED, day=START):
    return Record(Key.of(quote(f"https://{name}.test/", WORDS)), Result(status), day)


def test_the_schema_describes_every_stored_field():
    stored = {*Key._fields, *(f.name for f in (*fields(Record), *fields(Result)))} - {
        "key",
        "result",
        "unknown",
    }
    assert set(SCHEMA["$defs"]["record"]["properties"]) == stored - {"lines"}  # only of local files


def test_a_quote_that_goes_has_changed_and_one_that_never_was_is_not_found(project, server):
    true, false = (quote(server.add("/a", PAGE), words) for words in (WORDS, "Nothing of this kind."))
    assert project.verify(true, false).status == "matched"
    server.add("/a", PAGE.replace("100", "300"))
    check = project.verify(true, false, day=1)
    assert (check.status, check.checked, check.last_matched) == ("changed", START + timedelta(1), START)
    assert ("added", "300") in check.diff
    assert project.check(false).status == "not-found"
    assert project.verify(replace(true, locator="Section: Limits"), day=2).status == "changed"
    server.add("/a", PAGE)
    assert project.verify(true, day=3).status == "matched"


def test_editing_a_quote_makes_it_unchecked_and_wrapping_it_does_not(project, server):
    cited = quote(server.add("/a", PAGE), WORDS)
    project.verify(cited)
    edits = [{"excerpt": WORDS.replace(" ", "\n ")}, {"excerpt": WORDS[:-1]}, {"locator": "p. 2"}]
    statuses = [project.check(replace(cited, **edit)).status for edit in edits]
    assert statuses == ["matched", "unchecked", "unchecked"]


def test_a_failure_keeps_the_last_good_result_and_says_so(project, server):
    """@evidence docs/rules/sources.md#source-unreachable A 503 is reported, and the earlier match stands."""
    cited = quote(server.add("/a", PAGE), WORDS)
    project.verify(cited)
    server.add("/a", reply(status=503))
    project.verify(cited, day=5)
    check = project.verify(cited, day=9)
    assert (check.status, check.checked, check.unreachable_since) == ("matched", START, START + timedelta(5))
    (found,) = findings_of(Quote(cited), check)
    assert (found.rule, "HTTP 503" in found.message) == ("source-unreachable", True)
    server.add("/a", PAGE)
    assert project.verify(cited, day=10).unreachable_since is None


def test_nothing_new_leaves_the_bytes_alone_until_the_record_ages(project, server):
    quotes = quote(server.add("/a", PAGE), WORDS), quote(server.base + "/none", WORDS)
    project.verify(*quotes)
    before = project.path.read_bytes()
    server.add("/a", PAGE + "<p>Rendered at 12:01</p>")
    project.verify(*quotes, day=60)
    assert project.path.read_bytes() == before
    stale = [project.check(quotes[0], day).is_stale for day in (180, 181)]
    assert stale == [False, True]
    assert project.verify(*quotes, day=100).last_matched == START + timedelta(100)


def test_rechecking_only_what_is_unchecked_or_old(project, server):
    old, new = (quote(server.add(path, PAGE), WORDS) for path in ("/old", "/new"))
    project.verify(old)
    project.verify(old, new, day=20, only_unchecked=True)
    project.verify(old, new, day=30, older_than=30)
    project.verify(old, new, day=31, older_than=30)
    assert server.paths == ["/old", "/new", "/old"]


def test_a_pdf_cited_many_times_is_fetched_and_parsed_once(project, server, monkeypatch):
    calls, read = [], pdf_reader.read
    monkeypatch.setattr(pdf_reader, "read", lambda *args: calls.append(1) or read(*args))
    address = server.add("/a", pdf([lines(f"Fact {n}0 is true.") for n in range(1, 21)]))
    quotes = [quote(f"{address}#page={n}", f"Fact {n}0 is true.") for n in range(20, 0, -1)]
    assert project.verify(*quotes).link == f"{address}#page=20"
    assert (server.paths, calls) == (["/a"], [1])


def test_an_archived_copy_is_tried_when_the_original_is_gone(project, server):
    cited = quote(server.add("/a", PAGE), WORDS, archive=server.add("/copy", PAGE))
    assert (project.verify(cited).archived, server.paths) == (False, ["/a"])
    server.add("/a", reply(status=503))
    assert project.verify(cited, day=1).archived is False
    server.add("/a", reply(status=410))
    check = project.verify(cited, day=2)
    assert (check.status, check.archived, check.link.startswith(cited.archive)) == ("matched", True, True)
    assert project.check(replace(cited, archive="")).status == "unreachable"
    assert project.check(replace(cited, archive=server.base + "/other")).status == "unchecked"


def test_an_archived_copy_neither_hides_a_change_nor_invents_one(project, server):
    cited = quote(server.add("/a", PAGE.replace("100", "300")), WORDS, archive=server.add("/copy", PAGE))
    assert project.verify(cited).status == "not-found"
    server.add("/a", PAGE)
    project.verify(cited, day=1)
    server.add("/a", reply(status=404))
    server.add("/copy", "<p>An older page, with other words on it.</p>")
    check = project.verify(cited, day=2)
    assert (check.status, check.archived, "archived copy" in check.reason) == ("matched", False, True)


def test_a_redirect_to_a_login_page_is_not_a_miss(project, server):
    server.add("/login?next=a", "<p>Choose the provider that your company uses.</p>")
    cited = quote(server.add("/a", reply(status=302, Location="/login?next=a")), WORDS)
    assert project.verify(cited).reason == "the page is behind a login"


def test_the_text_beside_a_quote_is_not_written(project, server):
    assert project.verify(quote(server.add("/a", f"<p>Key: hunter2. {WORDS} Pin: hunter3.</p>"), WORDS)).found
    assert "hunter" not in project.path.read_text("utf-8")


def test_credentials_are_not_written(project, server):
    cited = quote(server.add("/a", PAGE).replace("//", "//ana:hunter2@"), WORDS)
    assert "hunter2" not in repr(project.verify(cited)) + project.path.read_text("utf-8")


@pytest.mark.parametrize(("newline", "encoding"), [("\r\n", "utf-8-sig"), ("\n", "utf-16")])
def test_the_lock_is_sorted_and_keeps_its_line_ends_and_unknown_fields(project, newline, encoding):
    Lock(project.path).write([replace(record("b"), unknown={"later": 1})])
    project.path.write_bytes(project.path.read_text("utf-8").replace("\n", newline).encode(encoding))
    lock = read_lock(project.path)
    lock.write([*lock.records.values(), record("a")])
    rows = [json.loads(line) for line in project.path.read_bytes().decode(encoding).split(newline * 2)]
    assert [(row.get("address"), row.get("later")) for row in rows[1:]] == [
        ("https://a.test/", None),
        ("https://b.test/", 1),
    ]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_changes_to_neighbours_merge_and_a_conflict_keeps_the_later_side(tmp_path):
    def merged(ours, theirs):
        paths = [tmp_path / name for name in ("ours", "base", "theirs")]
        for path, records in zip(paths, (ours, [record("a"), record("b")], theirs), strict=True):
            Lock(path).write(records)
        subprocess.run(["git", "merge-file", *paths], check=False)
        return read_lock(paths[0])

    a, b = (record(name, Status.CHANGED, START + timedelta(1)) for name in "ab")
    clean = merged([a, record("b")], [record("a"), b])
    assert (clean.findings, list(clean.records.values())) == ([], [a, b])
    later = replace(a, checked=START + timedelta(2))
    conflict = merged([a, record("b")], [later, record("b")])
    assert [(f.line, f.message) for f in conflict.findings] == [(3, "the lock has a merge conflict")]
    assert conflict.records[a.key] == later


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ('"version": 1', '"version": 3', 1, "from a newer"),
        ('"format"', '"other"', 1, "does not start with"),
        ('"matched"', '"fine"', 3, "`status` is not valid"),
        ('"checked"', '"seen"', 3, "'checked' is a required"),
        ("2026-01-01", "2026-02-30", 3, "date that does not exist"),
        ('"address"', "address", 3, "not a JSON object"),
        ("a.test", "\udcff", 3, "not text"),
    ],
)
def test_damage_is_an_error_at_its_line(project, old, new, line, message):
    """@evidence docs/rules/sources.md#invalid-lock Seven kinds of damage are errors at their lines."""
    Lock(project.path).write([record("a")])
    project.path.write_bytes(
        project.path.read_text("utf-8").replace(old, new).encode("utf-8", "surrogateescape")
    )
    (found,) = project.checker().files.lock.findings
    assert (found.rule, found.severity, found.line) == ("invalid-lock", "error", line)
    assert message in found.message


def test_a_match_older_than_the_limit_is_reported(project, server):
    """@evidence docs/rules/sources.md#quote-stale It is reported on day 181, and not on day 180."""
    cited = quote(server.add("/a", PAGE), WORDS)
    project.verify(cited)
    for day, rules in ((180, []), (181, ["quote-stale"])):
        assert [f.rule for f in findings_of(Quote(cited), project.check(cited, day))] == rules
