"""``review``, ``impact``, and what ``check`` and ``diff`` tell the person who changed the code."""

import json
import os
import subprocess
import sys

import pytest

from sphinx_evidence.sphinxext.commands.reader import read_reached
from tests.command import run
from tests.site import claim

CODE = "LIMIT = 100\nWAIT = 30\n\n\ndef allows(calls):\n    return calls <= LIMIT\n"
RECORD = "# 4. One worker\n\n## Status\n\nAccepted\n\n## Context\n\nSo.\n\n## Decision\n"


@pytest.fixture
def changed(repo, monkeypatch):
    """Two statements and a decision rest on `LIMIT`, which has just been lowered."""
    monkeypatch.chdir(repo.source)
    code = repo.write("limits.py", CODE)
    pin = run("cite", f"{code}#allows").stdout.split("#allows")[1].split()[0]
    repo.page(
        "guide",
        claim("It allows 100 calls.", id="limit", source="limits.py#LIMIT"),
        claim("It refuses the rest.", id="refuses", source=f"limits.py#allows{pin}"),
        claim("It waits.", id="waits", source="limits.py", excerpt="WAIT = 30"),
    )
    repo.write(
        "adr/0004-one-worker.md", RECORD + claim("One worker is enough.", id="worker", depends_on="limit")
    )
    repo.commit()
    repo.replace("limits.py", "100", "60")
    return repo


def waiting():
    return [item["item"] for item in json.loads(run("review", "--json").stdout)["items"]]


def test_check_puts_a_cause_before_its_dependants_and_tells_programs_both_sides(changed):
    first, second, _third = json.loads(run("check", "--json").stdout)["findings"]
    assert (first["claim"], first["statement"], second["cause"]) == ("limit", "It allows 100 calls.", "limit")
    assert first["source"] == {"address": "limits.py#LIMIT", "file": "limits.py", "line": 1}
    assert first["evidence"] == {"old": "It allows 100 calls.", "new": "60", "code": "LIMIT = 60"}


def test_an_item_shows_the_evidence_before_and_after_and_what_rests_on_it(changed):
    assert waiting() == ["limit", "refuses", "worker"]
    result = run("review", "--item", "guide.md:3")
    assert result.exit_code == 1
    assert "    - LIMIT = 100\n    + LIMIT = 60\n  Resting on it: worker, ADR 4\n" in result.stdout


def test_each_answer_is_written_for_one_item(changed):
    assert run("review", "--confirm").exit_code == 2
    refused = run("review", "--item", "limit", "--confirm")
    assert (refused.exit_code, "cannot be confirmed" in refused.stderr) == (2, True)
    assert run("review", "--item", "refuses", "--confirm").exit_code == 0
    assert run("review", "--item", "worker", "--accept-risk", "Imports\ncan wait.").exit_code == 0
    assert waiting() == ["limit"]
    assert changed.build().claims["worker"]["risks"][0]["acknowledged"] == "Imports can wait."
    run("review", "--item", "limit", "--statement", "It allows 70 calls.")  # the acceptance lapses
    assert run("review", "--item", "worker", "--accept-risk", "Still fine.").exit_code == 0
    assert (changed.source / "adr/0004-one-worker.md").read_text().count("accept-risk") == 1
    run("review", "--item", "limit", "--statement", "It allows 60 calls.")
    assert (waiting(), run("check").exit_code) == ([], 0)


def test_an_excerpt_is_not_confirmed_under_a_statement_with_the_old_figure(changed):
    changed.replace("limits.py", "30", "5")
    changed.replace("guide.md", "It waits.", "It waits 30 seconds.")
    assert "still says 30 seconds" in run("review", "--item", "waits", "--confirm").stderr
    assert run("review", "--item", "waits", "--statement", "It waits 5 seconds.", "--confirm").exit_code == 0
    assert changed.build().claims["waits"]["rating"] == "verified"


def test_the_next_review_date_is_written_in_the_files_own_manner(site):
    text = "T\r\n=\r\n\r\n.. claim:: So.\r\n   :id: a\r\n   :review-by: 2020-01-01\r\n"
    page = site.write("a.rst", text.encode("utf-8-sig"))
    assert run("review", site.source, "--item", "a", "--review-by", "2020-01-02").exit_code == 2
    assert run("review", site.source, "--item", "a", "--review-by", "2999-01-01").exit_code == 0
    assert page.read_bytes() == text.replace("2020", "2999").encode("utf-8-sig")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_on_a_terminal_it_asks_item_by_item(changed):
    ours, theirs = os.openpty()
    os.write(ours, b"e\nIt allows 60 calls.\ns\n")
    command = [sys.executable, "-m", "sphinx_evidence", "review"]
    status = subprocess.run(
        command, stdin=theirs, stdout=theirs, stderr=theirs, timeout=120, check=False
    ).returncode
    shown = os.read(ours, 100_000).decode()
    assert (status, "[3 claims left]" in shown, "[1 claim left]" in shown) == (1, True, True)
    assert waiting() == ["refuses"]


@pytest.mark.parametrize(
    ("target", "claims", "decisions"),
    [
        ("limits.py#LIMIT", ["limit", "refuses"], ["adr/0004-one-worker"]),
        ("limits.py#WAIT", ["waits"], []),
        ("limits.py#L6", ["refuses"], []),
        (".", ["limit", "refuses", "waits"], ["adr/0004-one-worker"]),
        ("notes.txt", [], []),
    ],
)
def test_impact(changed, target, claims, decisions):
    (found,) = json.loads(run("impact", target, "--json").stdout)["targets"]
    assert ([c["id"] for c in found["claims"]], [d["page"] for d in found["decisions"]]) == (
        claims,
        decisions,
    )


def test_impact_loads_only_the_pages_that_its_target_reaches(site, monkeypatch):
    monkeypatch.chdir(site.source)
    site.write("limits.py", CODE)
    site.write("api.py", "from limits import LIMIT\n")
    site.page("p0", claim("It allows 100 calls.", id="c0", source="limits.py#LIMIT"))
    for n in (1, 2, 3):
        site.page(f"p{n}", claim(id=f"c{n}", depends_on=f"c{n - 1}"))
    site.write("adr/0004-one-worker.md", RECORD + "\nSee {claim}`c3`.\n")
    site.page("apart", claim(id="apart"))
    (found,) = json.loads(run("impact", "api.py#LIMIT", "--json").stdout)["targets"]
    assert [claim["id"] for claim in (*found["claims"], *found["dependants"])] == ["c0", "c1", "c2", "c3"]
    assert [decision["page"] for decision in found["decisions"]] == ["adr/0004-one-worker"]
    assert "apart" not in read_reached(site.source, ["api.py#LIMIT"]).index.named


def test_impact_refuses_a_slip_and_lists_obligations(site, monkeypatch):
    site.copy_example()
    monkeypatch.chdir(site.source)
    assert "did you mean `ATTEMPTS`?" in run("impact", "hookline/pacing.py#ATTEMPT").stderr
    assert "`gives_up` answers `claim:twelve-attempts`" in run("impact", "hookline/pacing.py#ATTEMPTS").stdout


def test_diff_notes_the_changed_line_once_with_all_that_relies_on_it(changed):
    (annotation,) = run("diff", "--format", "github").stdout.splitlines()
    assert annotation.startswith("::warning file=")
    assert "limits.py,line=1,col=1,title=evidence-changed::3 statements and ADR 4 rely on this" in annotation
    result = run("diff", "--exit-code")
    assert (result.exit_code, "- LIMIT = 100\n      + LIMIT = 60\n" in result.stdout) == (1, True)
    assert "“It allows 100 calls.”" in result.stdout
    assert "```diff\n  - LIMIT = 100" in run("diff", "--format", "markdown").stdout


@pytest.mark.parametrize(
    ("code", "old", "new", "section", "status"),
    [
        (CODE.replace("WAIT", "PAUSE"), "WAIT = 30", "PAUSE = 30", "Evidence replaced under an unchanged", 1),
        (CODE + "CAP = 100\n", "#LIMIT", "#CAP", "Evidence replaced under an unchanged", 1),
        (CODE, "limits.py\n", "limits.py#WAIT\n", "Sources (1)", 0),
        (CODE, "It allows 100", "It takes 100", "resting on it: worker, ADR 4", 1),
        (CODE, ":id: waits", ":id: waits\n:rating: plausible", "Ratings dropped", 1),
        (CODE, ":id: waits", ":id: waits\n:tags: new\n:category: limit", "tags added (new)", 0),
        (CODE, "WAIT = 30\n", "WAIT = 30\n\nBecause.\n", "body added", 0),
        (CODE.replace(" = ", "="), "# Page", "# Guide", "No change to the evidence", 0),
    ],
)
def test_what_needs_a_close_look(changed, code, old, new, section, status):
    changed.write("limits.py", code)
    changed.replace("guide.md", old, new)
    result = run("diff", "--exit-code")
    assert (section in result.stdout, result.exit_code) == (True, status), result.stdout


def pinned(repo, code, statement, name="f"):
    file = repo.write("a.py", code)
    pin = run("cite", f"{file}#{name}").stdout.split("@")[1].split()[0]
    page = repo.page("a", claim(statement, id="it", source=f"a.py#{name}@{pin}"))
    repo.commit()
    return page


@pytest.mark.parametrize(
    ("code", "old", "new", "statement"),
    [
        ("N = 100\ndef f(n):\n    return n * 100 <= N\n", "N = 100", "N = 60", "Over 100 are refused."),
        ("N = 50 * 2**20\ndef f(n):\n    return n <= N\n", "2**20", "2**10", "Over 50 MiB is refused."),
        ("WAIT_S = 300\ndef f():\n    sleep(WAIT_S)\n", "300", "30", "It waits 5 minutes."),
        ("def f(n):\n    return n < 12\n", "12", "3", "It gives up after twelve tries."),
        ("def f(t):\n    return sign(t, 'RS256')\n", "RS256", "HS256", "Tokens are signed with RS256."),
        ("M = ['GET', 'HEAD']\ndef f(m):\n    return m in M\n", ", 'HEAD'", "", "GET and HEAD are safe."),
    ],
)
def test_confirm_refuses_a_pin_while_the_statement_gives_the_old_value(repo, code, old, new, statement):
    page = pinned(repo, code, statement)
    repo.replace("a.py", old, new)
    before = page.read_text()
    refused = run("review", repo.source, "--item", "it", "--confirm")
    assert (refused.exit_code, "still says" in refused.stderr, page.read_text()) == (2, True, before)
    assert run("review", repo.source, "--item", "it", "--statement", "It is so.", "--confirm").exit_code == 0
    assert run("check", repo.source).exit_code == 0


def test_confirm_refuses_a_recorded_word_that_the_statement_still_gives(repo):
    repo.write("a.py", "MODE = 'DELETE'\n")
    repo.page("a", claim("The journal is in WAL mode.", id="it", source="a.py#MODE=WAL"))
    assert "still says WAL" in run("review", repo.source, "--item", "it", "--confirm").stderr


def test_review_shows_only_the_changed_lines_of_a_class(repo):
    methods = "".join(f"    def m{n}(self):\n        return {n}\n" for n in range(20))
    pinned(repo, f"class C:\n{methods}", "It works.", "C")
    repo.replace("a.py", "return 7", "return -7")
    shown = [
        line.split() for line in run("review", repo.source).stdout.splitlines() if line.startswith("    ")
    ]
    assert shown == [["-", "return", "7"], ["+", "return", "-7"]]


def test_a_renamed_value_is_offered_and_taken_as_the_new_source(repo):
    repo.write("a.py", "TIMEOUT = 30\n")
    page = repo.page("a", claim("Set TIMEOUT, which is 30.", id="it", source="a.py#TIMEOUT=30"))
    repo.commit()
    repo.write("a.py", "PAGE_SIZE = 30\nREQUEST_TIMEOUT = 30\nHOST = 'a'\n")
    (item,) = json.loads(run("review", repo.source, "--json").stdout)["items"]
    assert item["evidence"][0]["candidates"] == ["a.py#REQUEST_TIMEOUT=30", "a.py#PAGE_SIZE=30"]
    assert run("review", repo.source, "--item", "it", "--source", "a.py#TYPO").exit_code == 2
    done = run("review", repo.source, "--item", "it", "--source", "a.py#REQUEST_TIMEOUT")
    assert "still says `TIMEOUT`" in done.stderr
    assert ":source: a.py#REQUEST_TIMEOUT=30\n" in page.read_text()


@pytest.mark.parametrize(
    ("old", "new", "statement", "status"),
    [
        ('V = "postgres:15"', 'V = "postgres:17"', "It runs PostgreSQL 15.", 2),
        ("V = None", "V = 30", "The default is `None`.", 2),
        ("V = 0o644", "V = 0o600", "Files get mode 0644.", 2),
        ("V = 3600", "V = 900", "Tokens expire after 1 hour.", 2),
        ("V = True", "V = False", "Checks are enabled.", 2),
        ("V = 100", "V = 200", "It was raised from 100 to 200.", 0),
        ("def V(): wait(timeout_ms=5000)", "def V(): wait(timeout_ms=9000)", "It waits 5 seconds.", 2),
        ("def V(): span(days=7)", "def V(): span(hours=7)", "Links last 7 days.", 2),
        ("def V(): go(tries=3, wait=5)", "def V(): go(tries=5, wait=3)", "It tries 3 times.", 2),
        ("def V(p): sha256(p)", "def V(p): md5(p)", "It hashes with SHA-256.", 2),
        ('def V(r): return r["user"]', "def V(r): return r.user", "It returns the user.", 0),
    ],
)
def test_confirm_refuses_the_old_value_in_other_words(repo, old, new, statement, status):
    address = run("cite", f"{repo.write('a.py', old)}#V").stdout.split("#V")[1].split()[0]
    repo.page("a", claim(statement, id="it", source=f"a.py#V{address}"))
    repo.commit()
    repo.write("a.py", new)
    assert run("review", repo.source, "--item", "it", "--confirm").exit_code == status


def test_confirm_leaves_out_what_the_excerpt_left_out(repo):
    repo.write("db.txt", "host=db port=5432 password=hunter2 ssl=on\n")
    page = repo.page(
        "a", claim("SSL is on.", id="ssl", source="db.txt", excerpt="host=db port=5432 … ssl=on")
    )
    repo.commit()
    repo.replace("db.txt", "5432", "5433")
    assert run("review", repo.source, "--item", "ssl", "--confirm").exit_code == 0
    assert ":excerpt: host=db port=5433 … ssl=on\n" in page.read_text()
