import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from sphinx_evidence.cli import main
from tests.maps.samples import RECEIPT, as_text, changed, sample


@pytest.fixture(autouse=True)
def maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old, bad = changed("sources.0.date", "2019-01-01"), changed("nodes.1.type", "clam")
    for name, data in {"good": sample(), "old": old, "bad": bad}.items():
        Path(f"{name}.json").write_text(as_text(data), encoding="utf-8")


def validate(*args):
    return CliRunner().invoke(main, ["validate", *args], catch_exceptions=False)


def test_valid():
    result = validate("good.json")
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        f"VALID {RECEIPT} good.json",
        "  1 claim, 1 contradiction, 2 evidence, 2 sources, 1 unknown",
    ]


def test_invalid():
    result = validate("bad.json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.splitlines() == [
        "INVALID bad.json (1 finding)",
        "bad.json:15:15: error: $.nodes[1].type: `type` is `clam`, and must be `position`, `claim`, "
        "`evidence` or `unknown`; did you mean `claim`? [node-type]",
    ]


@pytest.mark.parametrize("flags", [["--json"], ["--format", "json"]])
def test_json_has_one_line_for_each_file_even_after_a_missing_one(flags):
    result = validate("absent.json", "bad.json", "good.json", *flags)
    absent, bad, good = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 2
    assert absent["findings"][0]["rule"] == "missing-map"
    assert (bad["valid"], bad["receipt"], bad["findings"][0]["line"]) == (False, None, 15)
    assert list(good) == ["file", "valid", "receipt", "metrics", "findings"]
    assert (good["file"], good["receipt"], good["findings"]) == ("good.json", RECEIPT, [])


def test_sarif_is_one_document_for_all_files():
    result = validate("bad.json", "good.json", "bad.json", "--format", "sarif")
    assert (result.exit_code, len(json.loads(result.stdout)["runs"][0]["results"])) == (1, 2)


def test_github():
    assert validate("bad.json", "--format", "github").stdout.startswith("::error file=bad.json,line=15,")
    assert validate("good.json", "--format", "github").output == ""


@pytest.mark.parametrize("args", [[], ["good.json", "--json", "--format", "sarif"]])
def test_usage_errors(args):
    assert validate(*args).exit_code == 2


def test_advice_only_on_request():
    assert "old-source" not in validate("old.json").output + validate("old.json", "--json").output
    result = validate("old.json", "--advice")
    assert (result.exit_code, "[old-source]" in result.stdout) == (0, True)
    line = json.loads(validate("old.json", "--advice", "--json").stdout)
    assert (line["findings"], [item["rule"] for item in line["advice"]]) == ([], ["old-source"])


@pytest.mark.parametrize("setting", ["old-source-days = 9000", 'severity = {old-source = "off"}'])
def test_advice_follows_the_projects_settings(setting):
    Path("evidence.toml").write_text(setting)
    result = validate("old.json", "--advice")
    assert (result.exit_code, "old-source" in result.output) == (0, False)


def test_nothing_heavy_is_imported():
    command = [sys.executable, "-X", "importtime", "-m", "sphinx_evidence", "validate", "good.json"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"sphinx", "docutils", "yaml", "jsonschema", "rapidfuzz", "requests", "rich"}
