"""Reports that real runners wrote for the project in ``road``, less their stack traces and host names.

They are from pytest, Node 20.20 and 26.10, Vitest 3, jest-junit, gotestsum 1.8, cargo-nextest 0.9.132,
Gradle 9.3 and Surefire 2.22.
"""

import os
import re
import shutil
from pathlib import Path

import pytest

from sphinx_evidence.core.config import Config
from tests.sources.changes import project_with

GATE, TOLL = (f"/src/test/java/road/{name}.java::{name}" for name in ("GateTest", "TollTest"))
PYTEST, NODE, SCRIPT, GO = (
    "/tests/test_gate.py",
    "/web/node.test.mjs",
    "/web/gate.test.js",
    "/gate/gate_test.go",
)


@pytest.fixture
def road(tmp_path):
    shutil.copytree(Path(__file__).with_name("road"), tmp_path, dirs_exist_ok=True)
    for file in tmp_path.rglob("*"):
        if file.suffix != ".xml":
            os.utime(file, (10**9, 10**9))
    return tmp_path


def outcome(road, runner, test):
    project = project_with(road, config=Config(road, test_results=[f"reports/{runner}.xml"]), test=test)
    rules = [item.rule.removeprefix("test-") for item in project.findings if item.rule != "unverified"]
    return rules[0] if rules else project.index.claims[0].rating


@pytest.mark.parametrize(
    ("runners", "test", "expected"),
    [
        ("pytest pytest-prefix", f"{PYTEST}::TestWood::test_opens", "verified"),
        ("pytest pytest-prefix", f"{PYTEST}::TestIron::test_opens", "failed"),
        ("pytest pytest-prefix", f"{PYTEST}::TestIron::test_lanes", "verified"),
        ("pytest pytest-prefix", f"{PYTEST}::test_tolls", "verified"),
        ("pytest pytest*", f"{PYTEST}::test_sizes", "verified"),
        ("pytest-prefix", f"{PYTEST}::test_sizes", "skipped"),
        ("pytest-prefix", f"{PYTEST}::test_sizes[van]", "verified"),
        ("node-26", f"{NODE}::gate > opens", "verified"),
        ("node-26", f"{NODE}::Gate.name > has a name", "verified"),
        ("node-26", f"{NODE}::toll > is paid", "verified"),
        ("node-20", f"{NODE}::gate > opens", "no-result"),
        ("node-20", f'{NODE}::toll > is paid as "test::is paid"', "verified"),
        ("node-20 node-26", f"{NODE}::at night > opens", "failed"),
        ("node-20 node-26", f"{NODE}::ferry", "failed"),
        # The first threw and the second skipped itself, and neither report shows that.
        ("node-20 node-26", f"{NODE}::bridge", "no-result"),
        ("node-20 node-26", f"{NODE}::tunnel", "no-result"),
        ("vitest jest", f"{SCRIPT}::opens", "verified"),
        ("vitest jest", f"{SCRIPT}::is 100%% of %i", "verified"),
        ("vitest jest", f"{SCRIPT}::lets a $size pass", "verified"),
        ("vitest jest", f"{SCRIPT}::is free", "verified"),
        ("vitest jest", f"{SCRIPT}::costs $toll", "verified"),
        ("vitest jest", f"{SCRIPT}::is paved", "failed"),
        ("gotestsum", f"{GO}::TestGate", "skipped"),
        ("gotestsum", f"{GO}::TestGate/opens at dawn", "verified"),
        ("gotestsum", f"{GO}::TestGate/opens", "skipped"),
        ("gotestsum", f"{GO}::TestToll", "failed"),
        ("gotestsum", f"{GO}::TestToll/car", "verified"),
        ("gotestsum", f"{GO}::TestFerry", "skipped"),
        ("nextest", "/src/lane.rs::tests::opens", "verified"),
        ("nextest", "/src/main.rs::opens", "verified"),
        ("nextest", "/src/bin/gate.rs::opens", "verified"),
        ("nextest", "/tests/long.rs::shuts", "verified"),
        ("nextest", "/tests/api/fares.rs::shuts", "verified"),
        ("nextest", "/tools/booth.rs::opens", "failed"),
        *(
            ("gradle-* surefire-*", f"{GATE}.{method}", "verified")
            for method in ("opens", "shuts", "counts", "charges", "swings", "Night.locks")
        ),
        ("gradle-* surefire-*", f"{GATE}.jams", "failed"),
        ("gradle-* surefire-*", f"{TOLL}.is_paid_once", "verified"),
        ("surefire-*", f"{TOLL}.rises", "verified"),
        ("gradle-*", f"{TOLL}.rises", "no-result"),
        ("gradle-*", f'{TOLL}.rises as "[*] 1"', "verified"),
        ("gradle-*", f'{TOLL}.rises as "[1] 4"', "skipped"),
    ],
)
def test_a_real_report_gives_the_real_result(road, runners, test, expected):
    assert {outcome(road, runner, test) for runner in runners.split()} == {expected}


@pytest.mark.parametrize(
    ("report", "test", "case"),
    [
        ("pytest", f"{PYTEST}::test_tolls", "test_tolls[sun-2-1]"),
        ("pytest", f"{PYTEST}::TestWood::test_lanes", "test_lanes[2]"),
        ("vitest", f"{SCRIPT}::is free", "south lane &gt; is free"),
        ("jest", f"{SCRIPT}::costs $toll", " costs 4"),
        ("gradle-GateTest", f"{GATE}.counts", "[2] 5"),
        ("surefire-GateTest", f"{GATE}.charges", "charges{String, int}[1]"),
        ("surefire-GateTest", f"{GATE}.swings", "swings[2]"),
        ("gotestsum", f"{GO}::TestGate", "TestGate/windows"),
    ],
)
def test_a_case_that_the_source_lists_must_be_in_the_report(road, report, test, case):
    file = road / f"reports/{report}.xml"
    element = rf'<testcase [^>]*\bname="{re.escape(case)}"(?:[^>]*/>|.*?</testcase>)'
    text, count = re.subn(element, "", file.read_text("utf-8"), flags=re.DOTALL)
    file.write_text(text, "utf-8")
    assert count
    assert outcome(road, report, test) == "skipped"
