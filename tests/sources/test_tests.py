"""Tests as evidence. The reports have the shapes that each runner writes."""

import pytest

from sphinx_evidence.code.address import is_test_address
from sphinx_evidence.core.config import Config
from tests.site import claim
from tests.sources.changes import project_with

PYTHON = "def test_a(): ...\nclass TestK:\n    def test_a(self): ...\n"
SCRIPT = "describe('q', () => { it('is 1.5 s', () => {}); test.each([1])('adds %i', () => {}) })"
FILES = {
    "tests/test_a.py": PYTHON,
    "other/tests/test_a.py": PYTHON,
    "a.test.ts": SCRIPT,
    "go.mod": "module example.org/m\n",
    "q/a_test.go": "package q\nfunc TestA(t *testing.T) {}",
    "src/p/ATest.java": "package p; class ATest { class In { @Test void a() {} } }",
    "Cargo.toml": '[package]\nname = "m"\n',
    "src/q.rs": "#[cfg(test)] mod tests { #[test] fn a() {} }",
}
A = "/tests/test_a.py::test_a"


def case(classname, name, inner=""):
    return f'<testcase classname="{classname}" name="{name}">{inner}</testcase>'


def suite(*cases):
    return f'<testsuites><testsuite timestamp="2126-11-30T10:00:00">{"".join(cases)}</testsuite></testsuites>'


def judge(root, test, report, files=FILES):
    for name, text in {**files, **({"build/junit.xml": report} if report else {})}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    project = project_with(root, config=Config(root, test_results=["build/*.xml"]), test=test)
    claim = project.index.claims[0]
    return claim.rating, [item.rule for item in project.findings if item.rule != "unverified"], claim.reason


@pytest.mark.parametrize(
    ("test", "classname", "name", "elsewhere"),
    [
        (A, "tests.test_a", "test_a[1.5]", "other.tests.test_a"),
        (A, "tests.test_a", "test_a", "tests.test_a.TestK"),
        ("/other/tests/test_a.py::TestK::test_a", "other.tests.test_a.TestK", "test_a", "tests.test_b.TestK"),
        ("/a.test.ts::is 1.5 s", "a.test.ts", "q &gt; is 1.5 s", "b/a.test.ts"),
        ("/a.test.ts#q > adds %i", "a.test.ts", "q &gt; adds 1", "b.test.ts"),
        ("/q/a_test.go::TestA", "example.org/m/q", "TestA", "example.org/m/r/q"),
        ("/src/p/ATest.java::ATest.In.a", "p.ATest$In", "a(int)[1]", "p.ATest"),
        ("/src/q.rs::tests::a", "m", "q::tests::a", "n"),
    ],
)
def test_only_its_own_result_counts(tmp_path, test, classname, name, elsewhere):
    """@evidence docs/rules/sources.md#test-failed
    a failure of the test itself, and of no namesake, makes it fall
    """
    rating, rules, reason = judge(
        tmp_path, test, suite(case(classname, name), case(elsewhere, name, "<error/>"))
    )
    assert (rating, rules) == ("verified", [])
    assert reason.endswith("passed on 2126-11-30")
    failure = suite(case(classname, name), case(classname, name, "<failure/>"))
    assert judge(tmp_path, test, failure)[:2] == ("unverified", ["test-failed"])
    assert judge(tmp_path, test, suite(case(elsewhere, name)))[:2] == ("unverified", ["test-skipped"])


def test_every_case_must_run(tmp_path):
    """@evidence docs/rules/sources.md#test-skipped one skipped case is enough"""
    report = suite(case("tests.test_a", "test_a[1]"), case("tests.test_a", "test_a[2]", "<skipped/>"))
    assert judge(tmp_path, A, report)[1] == ["test-skipped"]
    assert judge(tmp_path, f"{A}[1]", report)[0] == "verified"
    assert judge(tmp_path, A, suite(case("tests.test_a", "test_ab")))[1] == ["test-skipped"]


def test_a_path_that_fits_two_files_verifies_neither(tmp_path):
    for test in (A, f"/other{A}"):
        assert judge(tmp_path, test, suite(case("test_a", "test_a")))[0] != "verified"
    assert judge(tmp_path, f"/other{A}", suite(case("tests.test_a", "test_a")))[0] != "verified"


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("a.py", "@pytest.mark.skip(reason='x')\nclass K:\n    def test_a(self): ...", "K::test_a"),
        ("a.py", "pytestmark = pytest.mark.skip\ndef test_a(): ...", "test_a"),
        ("a.js", "describe.skip('q', () => { it('a', () => {}) })", "a"),
        ("a.js", "test('a', {skip: true}, () => {})", "a"),
        ("a.go", 'package a\nfunc TestA(t *testing.T) { t.Skip("x") }', "TestA"),
        ("a.rs", "#[test]\n#[ignore]\nfn a() {}", "a"),
        ("A.java", "@Disabled class A { @Test void a() {} }", "A.a"),
    ],
)
def test_a_skip_in_the_source_warns_without_a_report(tmp_path, file, text, name):
    assert judge(tmp_path, f"/{file}::{name}", None, {file: text})[1] == ["test-skipped"]


def test_without_a_result_it_is_plausible(tmp_path):
    """@evidence docs/rules/sources.md#test-no-result with no report, or one that names no file"""
    assert judge(tmp_path, A, None)[:2] == ("plausible", ["test-no-result"])
    assert judge(tmp_path, f"{A}b", None)[1] == ["name-missing"]
    node = f'<testsuites><testsuite name="q">{case("test", "is 1.5 s")}</testsuite></testsuites>'
    assert judge(tmp_path, "/a.test.ts::is 1.5 s", node)[:2] == ("plausible", ["test-no-result"])


@pytest.mark.parametrize(
    "report",
    [
        suite(case("tests.test_a", "test_a"))[:-5],
        '<!DOCTYPE a [<!ENTITY a "aa">]>' + suite(case("tests.test_a", "test_a")),
        "<testsuite>" * 100_000,
        "<html/>",
    ],
    ids=["truncated", "entities", "deep", "other"],
)
def test_a_bad_report_is_refused(tmp_path, report):
    """@evidence docs/rules/sources.md#test-report-unreadable what was read before the fault does not count"""
    assert judge(tmp_path, A, report)[:2] == ("unverified", ["test-report-unreadable"])


def test_a_rebuild_follows_the_report_as_it_comes_and_goes(site):
    site.write("evidence.toml", 'test-results = ["out/*.xml"]')
    site.write("tests/test_a.py", PYTHON)
    site.page("a", claim(id="a", test=A))
    assert site.build().claims["a"]["rating"] == "plausible"
    site.write("out/j.xml", suite(case("tests.test_a", "test_a")))
    assert "passed on 2126-11-30" in site.build().text("a")
    site.write("out/j.xml", suite(case("tests.test_a", "test_a", "<failure/>")))
    assert site.build().rules == ["test-failed"]
    (site.source / "out/j.xml").unlink()
    assert site.build().claims["a"]["rating"] == "plausible"


def test_a_rebuild_notices_a_new_file_of_a_go_package(site):
    site.write("q/a.go", "package q\nvar N = 3\n")
    site.page("a", claim("It is 3.", source="/q/a.go#N"))
    assert site.build().rules == []
    site.write("q/b.go", "package q\nfunc init() { N = 4 }\n")
    assert site.build().rules == ["value-unknown"]


def test_a_title_that_is_filled_in_does_not_take_another_tests_result(tmp_path):
    files = {"a.js": "test.each([1])('adds %i', f); test('adds nothing', f)"}
    assert judge(tmp_path, "/a.js::adds %i", suite(case("a.js", "adds nothing")), files)[1] == [
        "test-skipped"
    ]


def test_a_tests_address_is_told_by_convention():
    tests = (A, "a.test.ts#q > adds 1.5", "a_test.go#TestA", "ATest.java#ATest.a", "a.rs#tests::a")
    others = (f"{A}@3fa9c1d2", "tests/test_a.py#LIMIT", "a.py#test_mode", "a.test.ts#LIMIT", "a.test.ts#n=3")
    assert all(map(is_test_address, tests))
    assert not any(map(is_test_address, others))


@pytest.mark.parametrize(
    ("source", "listed"),
    [
        ("@pytest.mark.parametrize('n', range(3))\ndef test_a(n): ...", 3),
        ("@pytest.mark.parametrize(argnames='n', argvalues=[1, 2, *more])\ndef test_a(n): ...", 2),
        ("pytestmark = [pytest.mark.parametrize('n', (1, 2))]\ndef test_a(n, db): ...", 4),
        ("@pytest.mark.parametrize('db', [1, 2, 3])\ndef test_a(db): ...", 3),
        ("@pytest.fixture\ndef db(): ...\ndef test_a(db): ...", 1),
        ("@pytest.mark.parametrize('n', found())\ndef test_a(n): ...", 1),
    ],
)
def test_the_cases_that_python_lists_are_counted(tmp_path, source, listed):
    files = {"test_a.py": source, "conftest.py": "@pytest.fixture(params=['a', 'b'])\ndef db(): ..."}
    cases = [case("test_a", f"test_a[{number}]@group") for number in range(listed)]
    assert judge(tmp_path, "/test_a.py::test_a", suite(*cases), files)[0] == "verified"
    assert judge(tmp_path, "/test_a.py::test_a", suite(*cases[1:]), files)[1] == ["test-skipped"]


def test_a_folder_is_not_taken_for_a_prefix(tmp_path):
    files = {"tests/test_a.py": PYTHON, "old/tests/test_a.py": PYTHON, ".gitignore": "old"}
    assert judge(tmp_path, A, suite(case("old.tests.test_a", "test_a")), files)[1] == ["test-skipped"]
    assert judge(tmp_path, A, suite(case("py3.12.tests.test_a", "test_a")), files)[0] == "verified"


def test_a_title_may_end_as_a_given_name_does(tmp_path):
    files = {"a.js": """test('logs in', f); test('logs in as "root"', f)"""}
    report = suite(case("a.js", "logs in as &quot;root&quot;"), case("a.js", "root", "<failure/>"))
    assert judge(tmp_path, '/a.js::logs in as "root"', report, files)[0] == "verified"


def test_the_rows_of_a_go_table_are_counted(tmp_path):
    source = (
        "package q\nfunc TestA(t *testing.T) {\nrows := []struct{ n string }{{`x`}, {`y`}}\n"
        "for _, row := range rows { t.Run(row.n, f) }\nfor {}\n}"
    )
    cases = [case("example.org/m/q", name) for name in ("TestA", "TestA/x", "TestA/y")]
    files = FILES | {"q/a_test.go": source}
    assert judge(tmp_path, "/q/a_test.go::TestA", suite(*cases), files)[0] == "verified"
    assert judge(tmp_path, "/q/a_test.go::TestA", suite(*cases[:2]), files)[1] == ["test-skipped"]
