"""The verdict on a test, from given runs of it."""

from types import SimpleNamespace

import pytest

from sphinx_evidence.core.config import Config
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.kinds.test import _judged
from sphinx_evidence.evidence.reports import Reports
from sphinx_evidence.evidence.verdict import Seen
from sphinx_evidence.sources.tests.junit import Case
from sphinx_evidence.sources.tests.matching import Run, Tie
from tests.evidence.support import DAY, ROOT, check, outcome, source


def run(result="passed", report="a", name="test_f", tie=Tie.SURE):
    return Run(Case(ROOT / report, (), "", name, "", "", result), tie)


@pytest.mark.parametrize(
    ("runs", "listed", "rule"),
    [
        ([run()], 0, None),
        ([], 0, "test-skipped"),
        ([run("failed")], 0, "test-failed"),
        ([run(), run("failed", "b")], 0, "test-failed"),
        ([run(), run("failed", "b", tie=Tie.FILE)], 0, "test-failed"),
        ([run("skipped")], 0, "test-skipped"),
        ([run(), run("skipped")], 0, "test-skipped"),
        ([run(), run("skipped", "b")], 0, None),
        ([run(), run("skipped", name="test_f[2]")], 0, "test-skipped"),
        ([run("skipped"), run(report="b", tie=Tie.FILE)], 0, "test-skipped"),
        ([run("skipped", tie=Tie.FILE), run(report="b", tie=Tie.FILE)], 0, "test-no-result"),
        ([run(tie=Tie.FILE)], 0, "test-no-result"),
        ([run(), run(name="test_f[2]", tie=Tie.NAME)], 0, "test-no-result"),
        ([run(), run(report="b")], 2, "test-skipped"),
        ([run(), run()], 2, None),
        ([run(report="old")], 0, "test-no-result"),
        ([run(), run("failed", "old")], 0, None),
    ],
)
def test_runs(runs, listed, rule):
    reports = Reports(SimpleNamespace(runs=lambda test, given: runs), {ROOT / "old": ROOT / "a.py"}, False)
    verdict = _judged(Seen("test", "test_f"), SimpleNamespace(listed=listed), "", reports, ROOT)
    assert (verdict.problem and verdict.problem.rule) == rule
    assert outcome(verdict) == {None: "holds", "test-no-result": "weak"}.get(rule, "fails")


@pytest.mark.parametrize("option", ["test", "mark"])
@pytest.mark.parametrize(("name", "expected"), [("test_f", "weak"), ("test_g", "fails"), ("test_h", "fails")])
def test_with_no_report(option, name, expected):
    code = "import pytest\ndef test_f(): ...\n@pytest.mark.skip\ndef test_g(): ...\n"
    verdict = check({"test_a.py": code}, source(f"test_a.py::{name}", option=option))
    assert (verdict.seen.kind, outcome(verdict)) == ("test", expected)


@pytest.mark.parametrize(("glob", "expected"), [("a.xml", "holds"), ("../a.xml", "fails"), ("", "fails")])
def test_only_a_report_in_the_project_counts(tmp_path, glob, expected):
    root = tmp_path / "project"
    root.mkdir()
    (root / "test_a.py").write_text("def test_f(): ...")
    report = (
        '<testsuite timestamp="2126-01-01T10:00:00"><testcase classname="test_a" name="test_f"/></testsuite>'
    )
    for folder in (tmp_path, root):
        (folder / "a.xml").write_text(report)
    checker = Checker(Config(root, test_results=[glob]), DAY)
    assert outcome(checker.check(source("test_a.py::test_f", root=root, option="test"))) == expected


@pytest.mark.parametrize(
    ("address", "excerpt", "option"),
    [("test_a.py::", "", "test"), ("test_a.py::test_f", "no such", "source")],
)
def test_what_names_no_test_does_not_hold(address, excerpt, option):
    assert not check({"test_a.py": "def test_f(): ..."}, source(address, excerpt, option=option)).found
