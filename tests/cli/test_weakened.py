"""`diff --exit-code` fails on a branch that removes or weakens a check, and on no harmless one."""

import json

import pytest

from tests.command import run
from tests.history.support import Repo
from tests.maps.outlines import outline
from tests.site import LIMIT, claim, quoted

HEADING = "Checks removed or weakened (1)"


def absent(terms="pickle", globs="/code/**/*.py"):
    return claim("It never unpickles.", id="x", absent=terms, **{"in": globs})


def bound(ends, words="It is fast."):
    return claim(words, id="x", source=f"/bench.json#p99={ends}")


def argument(ends):
    return outline(
        f"**Keep.** Yes.\n\n- supports: <It is fast|/bench.json#p99={ends}>. It counts.",
        "md",
        ":name: m\n:question: Q?",
    )


def with_sources(*excerpts):
    nested = "".join(f"```{{claim-source}} ./notes.txt\n{excerpt}\n```\n" for excerpt in excerpts)
    return claim("It holds.", nested, id="x")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    made = Repo(tmp_path / "repo")
    for name in ("code/a.py", "code/deep/b.py", "tools/c.py"):
        made.write(f"../{name}", "import json\n")
    made.write("../bench.json", {"p99": 150})
    monkeypatch.chdir(made.folder)
    return made


def diff(*options):
    return run("diff", "src", "--exit-code", *options)


CASES = {
    "a quoted claim is deleted": (quoted(), ""),
    "marked words lose their mark": (f"\n{{evidence}}`{LIMIT} <./notes.txt>`\n", f"\n{LIMIT}\n"),
    "a claim goes under only": (absent(), f"\n`````{{only}} never\n{absent()}`````\n"),
    "one of two sources goes": (with_sources(LIMIT, "The broker was unavailable"), with_sources(LIMIT)),
    "a glob is narrowed": (absent(), absent(globs="/code/*.py")),
    "a file is left out": (absent(), absent(globs="/code/**/*.py !/code/a.py")),
    "a glob is swapped": (absent(), absent(globs="/tools/*.py")),
    "a name is dropped": (absent("pickle, marshal"), absent()),
    "an upper bound rises": (bound("..200"), bound("..900")),
    "a bound rises with its words": (bound("..200", "It is under 200."), bound("..300", "It is under 300.")),
    "a lower bound goes": (bound("100..200"), bound("..200")),
    "a value becomes a bound": (bound("150"), bound("..200")),
    "a bound rises in a map": (argument("..200"), argument("..900")),
}
HARMLESS = {
    "a claim with no evidence is deleted": (claim(), ""),
    "a glob is widened": (absent(), absent(globs="/code/**/*.py /tools/*.py")),
    "a name is added": (absent(), absent("pickle, marshal")),
    "a source is added": (with_sources(LIMIT), with_sources(LIMIT, "The broker was unavailable")),
}


@pytest.mark.parametrize("case", [*CASES, *HARMLESS])
def test_an_edit_to_a_page(repo, case):
    before, after = (CASES | HARMLESS)[case]
    repo.page("a", before)
    repo.commit()
    repo.page("a", after)
    result = diff()
    assert (result.exit_code, HEADING in result.stdout) == (int(case in CASES), case in CASES), result.output


def test_a_new_file_that_is_left_out_at_once(repo):
    repo.page("a", absent())
    repo.commit()
    repo.write("../code/new.py", "import pickle\n")
    repo.page("a", absent(globs="/code/**/*.py !/code/new.py"))
    assert HEADING in diff().stdout


def test_a_tighter_bound_is_not_weaker(repo):
    repo.page("a", bound("..200"))
    repo.commit()
    repo.page("a", bound("..160"))
    assert "weakened" not in diff().stdout


@pytest.mark.parametrize("status", ["rejected", "deprecated", "superseded"])
def test_retiring_a_record_ends_its_checks(repo, status):
    repo.write("adr/0001-old.md", "# 1. Old\n\nStatus: accepted\n" + absent())
    repo.commit()
    repo.replace("adr/0001-old.md", "accepted", status)
    result = diff()
    assert (result.exit_code, result.stdout.splitlines()[0]) == (1, "Checks removed or weakened (1)")


def test_a_claim_that_moves_or_was_only_history_needs_no_look(repo):
    repo.page("a", quoted(id="x", source="/src/notes.txt"))
    repo.write("adr/0001-old.md", "# 1. Old\n\nStatus: rejected\n" + absent().replace(":id: x", ":id: y"))
    repo.commit()
    repo.git("mv", "src/a.md", "src/b.md")
    repo.write("adr/0001-old.md", "# 1. Old\n\nStatus: rejected\n")
    assert diff().exit_code == 0


@pytest.mark.parametrize(
    ("before", "after", "told", "leading"),
    [
        ("", 'evidence_severity = {"not-absent": "info"}', "not-absent: warning → info", True),
        ('evidence_severity = {"unverified": "error"}', "", "unverified: error → info", True),
        ("", 'suppress_warnings = ["myst", "evidence.not-absent"]', "not-absent: warning → off", True),
        ("", 'suppress_warnings = ["evidence"]', "every rule: warning → off", True),
        ("", "evidence_preview = True", "the map contract: error → warning", True),
        ("", 'evidence_severity = {"not-absent": "error"}', "not-absent: warning → error", False),
    ],
)
def test_a_severity(repo, before, after, told, leading):
    repo.page("a", absent())
    conf = (repo.source / "conf.py").read_text("utf-8")
    repo.write("conf.py", conf + before)
    repo.commit()
    repo.write("conf.py", conf + after)
    result = diff("--json")
    (change,) = json.loads(result.stdout)["changes"]
    assert (change["message"], change["file"]) == (f"severity of {told}", "src/conf.py")
    assert (change["leading"], result.exit_code) == (leading, int(leading))


@pytest.mark.parametrize("output", ["text", "markdown", "github", "sarif"])
def test_a_severity_in_the_settings_file_in_each_format(repo, output):
    repo.write("../evidence.toml", "")
    repo.page("a", absent())
    repo.commit()
    repo.write("../evidence.toml", '[severity]\nnot-absent = "off"\n')
    result = diff("--format", output)
    assert (result.exit_code, "evidence.toml" in result.stdout, "not-absent" in result.stdout) == (
        1,
        True,
        True,
    )
