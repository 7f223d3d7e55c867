import json

import pytest

from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.core.reporters import report


@pytest.fixture
def findings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = Place(str(tmp_path / "docs" / "a, b.json"), 3, 7), Place(str(tmp_path / "c.json"))
    return [
        finding("unknown-node", first, "no `x`", fix="did you mean `y`?", path="$.edges[0].to"),
        finding("old-source", second, "100%\n::error::\x1b[2J", fix="Check it."),
    ]


def test_text_has_one_line_for_each(findings):
    assert report(findings, "text").split("\n") == [
        "docs/a, b.json:3:7: error: $.edges[0].to: no `x`; did you mean `y`? [unknown-node]",
        "c.json:1:1: info: 100%\\n::error::\\x1b[2J. Check it. [old-source]",
    ]


def test_github_escapes_properties_and_data(findings):
    assert report(findings, "github").split("\n") == [
        "::error file=docs/a%2C b.json,line=3,col=7,title=unknown-node::"
        "$.edges[0].to: no `x`; did you mean `y`?",
        "::notice file=c.json,line=1,col=1,title=old-source::100%25%0A::error::\\x1b[2J. Check it.",
    ]


def test_json(findings):
    entry = {"path": "$.edges[0].to", "rule": "unknown-node", "message": "no `x`", "file": "docs/a, b.json"}
    entry |= {"line": 3, "column": 7, "severity": "error", "fix": "did you mean `y`?"}
    assert json.loads(report(findings[:1], "json")) == {"version": 1, "findings": [entry]}


def test_sarif(findings, tmp_path):
    outside = tmp_path.parent / "x.json"
    log = json.loads(report([*findings, finding("map-type", Place(str(outside)), "no")], "sarif"))
    (run,) = log["runs"]
    results, rules = run["results"], run["tool"]["driver"]["rules"]
    assert log["version"] == "2.1.0"
    assert [rules[r["ruleIndex"]]["id"] for r in results] == [r["ruleId"] for r in results]
    assert [r["level"] for r in results] == ["error", "note", "error"]
    places = [r["locations"][0]["physicalLocation"] for r in results]
    assert [p["artifactLocation"]["uri"] for p in places] == [
        "docs/a%2C%20b.json",
        "c.json",
        outside.as_uri(),
    ]
    assert places[0]["region"] == {"startLine": 3, "startColumn": 7, "endLine": 3, "endColumn": 8}


def test_no_findings():
    assert report([], "text") == report([], "github") == ""
    assert json.loads(report([], "sarif"))["runs"][0]["results"] == []


def test_paths_for_github_start_at_the_top_of_the_repository(tmp_path, monkeypatch):
    for name in (".git", "docs"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "docs")
    found = [finding("map-type", Place(str(tmp_path / "docs/a.json")), "no {0}")]
    assert report(found, "text").startswith("a.json:1")
    assert "file=docs/a.json," in report(found, "github")
    (run,) = json.loads(report(found, "sarif"))["runs"]
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "docs/a.json"
    assert run["results"][0]["message"]["text"].startswith("no {{0}}")
    assert {"shortDescription", "fullDescription", "help"} <= run["tool"]["driver"]["rules"][0].keys()


@pytest.mark.parametrize(("count", "lines"), [(10, 10), (11, 12)])
def test_github_is_told_when_it_will_hide_some_annotations(count, lines):
    printed = report([finding("map-type", Place("a", line), "no") for line in range(count)], "github")
    assert (len(printed.splitlines()), "All 11 are in this step's log" in printed) == (lines, count > 10)
