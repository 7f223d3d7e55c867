"""`audit --track`, and what builds and `check` do from then on."""

import subprocess

import pytest

from tests.audit.test_code import build
from tests.command import run

CODE = """\
import os
TIMEOUT = 30
HOME = os.environ.get("KILN_HOME")
def fire(pots, cone=6):
    '''Fire them.

    :param cone: How hot.
    '''
"""
PAGE = "Kiln\n====\n\nCall :func:`kiln.fire`. Set ``KILN_HOME``.\n\n``TIMEOUT`` defaults to 30.\n"
TRACK = ("docs", "--code", "src", "--track")


@pytest.fixture
def kiln(project):
    project.write("src/kiln/__init__.py", CODE)
    project.write("docs/conf.py", "")
    project.write("docs/index.rst", PAGE)
    return project


@pytest.fixture
def tracked(kiln):
    assert kiln.run(*TRACK).exit_code == 0
    return kiln


def text(project, name="evidence.names"):
    return (project.folder / name).read_text()


def check(*arguments):
    return run("check", "docs", *arguments)


def test_tracking_changes_no_page_and_a_second_run_nothing(tracked):
    assert text(tracked, "docs/index.rst") == PAGE
    assert text(tracked).splitlines()[1:] == [
        "default\tdocs/index.rst\tTIMEOUT\tsrc/kiln/__init__.py\tTIMEOUT",
        "name\tKILN_HOME",
        "name\tkiln.fire",
    ]
    assert "sphinx_evidence" in text(tracked, "docs/conf.py")
    assert "wrote" not in tracked.run(*TRACK).stderr
    assert "names: 2 checked" in tracked.run("docs").stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("KILN_HOME", "KILN_HOMES", "index.rst:4: WARNING: `KILN_HOME` is gone"),
        ("def fire", "def bake", "`kiln` has no `fire`"),
        ("= 30", "= 45", "this says 30, but `TIMEOUT` is 45"),
        ("cone=6", "heat=6", "__init__.py:7: WARNING: `fire` has no parameter `cone`"),
    ],
)
def test_a_rebuild_warns_when_only_the_code_changes(tracked, old, new, said):
    assert build(tracked).stderr == ""
    tracked.write("src/kiln/__init__.py", CODE.replace(old, new))
    for _again in range(2):
        built = build(tracked)
        assert (built.returncode, said in built.stderr) == (1, True), built.stderr
    tracked.write("src/kiln/__init__.py", CODE)
    assert check().exit_code == 0


def test_a_recorded_name_and_default_of_another_language(kiln):
    pytest.importorskip("tree_sitter")
    kiln.write("src/limits.go", "package kiln\nconst MaxPots = 12\nfunc LoadShelf() {}\n")
    kiln.write("docs/index.rst", "Go\n==\n\nCall ``LoadShelf``.\n\n``MaxPots`` defaults to 12.\n")
    kiln.run(*TRACK)
    kiln.write("src/limits.go", "package kiln\nconst MaxPots = 14\nfunc Fill() {}\n")
    said = check().stdout
    assert ("`LoadShelf` is gone" in said, "this says 12, but `MaxPots` is 14" in said) == (True, True)


def test_a_new_page_is_compared_and_a_baseline_accepts_it(tracked):
    assert check().exit_code == 0
    tracked.write("docs/more.rst", ":orphan:\n\nCall :func:`kiln.fyre`.\n")
    assert "did you mean `kiln.fire`?" in check().stdout
    tracked.run("docs", "--update-baseline")
    assert "fyre" not in check().stdout


def test_fix_adds_and_drops_names_and_hides_no_finding(tracked):
    before = text(tracked)
    tracked.write("src/kiln/__init__.py", CODE.replace("KILN_HOME", "OVEN") + "def cool(): ...\n")
    tracked.write("docs/index.rst", PAGE.replace("kiln.fire", "kiln.cool"))
    assert "would fix evidence.names: 1 added, 1 dropped" in check("--fix", "--dry-run").stdout
    assert text(tracked) == before
    assert "`KILN_HOME` is gone" in check("--fix").stdout
    assert text(tracked) == before.replace("kiln.fire", "kiln.cool")


def test_the_additions_of_two_branches_merge(tracked):
    def git(*arguments):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        subprocess.run(["git", *who, *arguments], cwd=tracked.folder, check=True, capture_output=True)

    def commit():
        git("add", "-A")
        git("commit", "-m", "Change")

    git("init", "-b", "start")
    commit()
    for name in ("one", "two"):
        git("switch", "-c", name, "start")
        tracked.write(f"src/kiln/{name}.py", "def go(): ...\n")
        tracked.write(f"docs/{name}.rst", f":orphan:\n\nCall :func:`kiln.{name}.go`.\n")
        check("--fix")
        commit()
    git("merge", "one", "-m", "Merge")
    assert {"name\tkiln.one.go", "name\tkiln.two.go"} <= {*text(tracked).splitlines()}
    assert check().exit_code == 0


@pytest.mark.parametrize(
    ("change", "said", "is_mended"),
    [
        (lambda old: None, "no such file", True),
        (lambda old: f"{old}<<<<<<< ours\nname\ta\n=======\n>>>>>>> theirs\n", "merge conflict", True),
        (lambda old: old.replace("version 1", "version 2"), "newer release", False),
        (lambda old: f"{old}nonsense\n", "with a tab between", False),
        (lambda old: "", "no version", False),
    ],
)
def test_a_damaged_record_is_named(tracked, change, said, is_mended):
    good = text(tracked)
    (tracked.folder / "evidence.names").unlink()
    if (damaged := change(good)) is not None:
        tracked.write("evidence.names", damaged)
    result = check()
    assert (result.exit_code, said in result.stdout, "[audit-unreadable]" in result.stdout) == (1, True, True)
    assert (check("--fix").exit_code == 0, text(tracked)) == (is_mended, good if is_mended else damaged)


def test_code_that_has_moved_gives_one_finding_and_keeps_the_record(tracked):
    before = text(tracked)
    (tracked.folder / "src").rename(tracked.folder / "lib")
    said = check("--fix").stdout
    assert ("`src` in `audit.code` is not in the project" in said, "is gone" in said) == (True, False)
    assert text(tracked) == before


def test_the_settings_go_where_the_project_has_them(kiln):
    (kiln.folder / "evidence.toml").unlink()
    kiln.write("pyproject.toml", "[tool.sphinx-evidence]\nretries = 1  # ours\n")
    kiln.run(*TRACK)
    assert "retries = 1  # ours\n" in text(kiln, "pyproject.toml")
    assert '[tool.sphinx-evidence.audit]\ntrack = ["docs"]\ncode = ["src"]' in text(kiln, "pyproject.toml")


def test_a_rebuild_with_no_change_does_not_load_the_comparison(tracked, monkeypatch):
    build(tracked)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    loaded = build(tracked).stderr
    assert ("in_code.listing" in loaded, "in_code.compare" in loaded) == (True, False)


def test_a_refusal_leaves_the_project_as_it_was(kiln):
    assert "--track needs --code" in kiln.run("docs", "--track").stderr
    kiln.write("docs/conf.py", "from shared import *\n")
    result = kiln.run(*TRACK)
    assert (result.exit_code, "to `extensions`" in result.stderr) == (2, True)
    assert (text(kiln, "evidence.toml"), (kiln.folder / "evidence.names").exists()) == ("", False)
