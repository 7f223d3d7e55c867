"""A report that is older than the last change to the code counts as no report."""

import os
import shutil
import time

import pytest

from sphinx_evidence.core.config import Config
from tests.history.support import git
from tests.site import claim
from tests.sources.changes import project_with

TEST = "/test_a.py::test_a"
REPORT = '<testsuite timestamp="{}"><testcase classname="test_a" name="test_a">{}</testcase></testsuite>'
HOUR = 3600


def write(file, text="A = 1\n", ago=0):
    time.sleep(0.02)  # the time at which a file arrived cannot be set, and its clock is coarse
    file.write_text(text, "utf-8")
    if ago:
        os.utime(file, (time.time() - ago,) * 2)


def commit(root, ago=0):
    git(root, "add", "-A")
    git(root, "commit", "-m", "change", GIT_COMMITTER_DATE=f"{int(time.time() - ago)} +0000")


def run_tests(root, ago=0, timestamp="", result=""):
    write(root / "junit.xml", REPORT.format(timestamp, result), ago)


def rating(root):
    return project_with(root, config=Config(root, test_results=["*.xml"]), test=TEST).index.claims[0].rating


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    for name, text in {
        "test_a.py": "def test_a(): ...\n",
        "a.py": "A = 0\n",
        ".gitignore": "*.xml\n",
    }.items():
        write(root / name, text, 3 * HOUR)
    git(root, "init", "-b", "main")
    commit(root, 3 * HOUR)
    return root


@pytest.fixture
def clone(root):
    def cloned():
        time.sleep(0.02)
        git(root, "clone", ".", "../clone")
        return root.parent / "clone"

    return cloned


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("file", ["a.py", "test_a.py", "new.c"])
def test_an_edit_to_any_code_outdates_it(root, file, has_git):
    """@evidence docs/rules/sources.md#test-no-result a pass and a failure are both out of date"""
    if not has_git:
        (root / ".git").rename(root.parent / "git")
    for result in ("", "<failure/>"):
        run_tests(root, result=result)
        assert rating(root) != "plausible"
        write(root / file, "def test_a(): assert False\n")
        assert rating(root) == "plausible"


def test_editing_the_docs_and_committing_leave_it_current(root):
    write(root / "a.py")
    run_tests(root)
    write(root / "index.md", "# A")
    commit(root, -HOUR)
    assert rating(root) == "verified"


def test_a_file_that_is_deleted_outdates_it(root):
    run_tests(root, HOUR)
    (root / "a.py").unlink()
    assert rating(root) == "plausible"
    commit(root)
    assert rating(root) == "plausible"
    run_tests(root)
    assert rating(root) == "verified"


def test_a_later_edit_beside_a_deleted_file_does_not_hide_it(root):
    run_tests(root)
    time.sleep(0.02)
    (root / "a.py").unlink()
    write(root / "index.md", "# Edited")
    assert rating(root) == "plausible"
    run_tests(root)
    assert rating(root) == "verified"


def test_going_back_to_an_older_commit_outdates_it(root):
    write(root / "a.py")
    commit(root, 2 * HOUR)
    run_tests(root)
    time.sleep(0.02)
    git(root, "checkout", "HEAD~")
    assert rating(root) == "plausible"


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ({}, "verified"),
        ({"ago": HOUR}, "verified"),  # from an earlier job
        ({"ago": 4 * HOUR}, "plausible"),
        ({"timestamp": "2021-01-01T10:00:00"}, "plausible"),  # from a cache
        ({"timestamp": time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(time.time() - 8 * HOUR))}, "verified"),
    ],
)
def test_in_a_fresh_checkout_it_is_compared_with_the_commit(clone, report, expected):
    folder = clone()
    run_tests(folder, **report)
    assert rating(folder) == expected


def test_a_committed_report_is_current_until_a_commit_changes_code(root, clone):
    run_tests(root, timestamp="2021-01-01T10:00:00Z")
    git(root, "add", "-f", "junit.xml")
    commit(root)
    assert rating(clone()) == "verified"
    shutil.move(root.parent / "clone", root.parent / "first")
    write(root / "a.py")
    commit(root)
    assert rating(clone()) == "plausible"


def test_a_rebuild_sees_an_edit_to_code_that_no_claim_cites(site):
    site.write("evidence.toml", 'test-results = ["junit.xml"]')
    site.page("a", claim(id="a", test=TEST))
    write(site.source / "test_a.py", "def test_a(): ...\n")
    write(site.source / "a.py")
    run_tests(site.source)
    assert site.build().claims["a"]["rating"] == "verified"
    write(site.source / "a.py", "A = 2\n")
    assert site.build().claims["a"]["rating"] == "plausible"
    run_tests(site.source)
    assert site.build().claims["a"]["rating"] == "verified"
