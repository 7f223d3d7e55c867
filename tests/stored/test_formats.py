"""What users have stored stays readable. Each folder is a project as one release wrote it.

Never edit or regenerate a sample: when a format gets a new version, add a folder.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.command import run
from tests.history.support import git


@pytest.fixture
def stored(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1798156800")  # 2026-12-25
    shutil.rmtree(site.source)
    shutil.copytree(Path(__file__).with_name("1"), site.source)
    monkeypatch.chdir(site.source)
    return site


def contains(new, old):
    """Keys may have been added."""
    if isinstance(old, dict):
        return all(key in new and contains(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) >= len(old) and all(map(contains, new, old))
    return new == old


def test_the_lock_map_pins_ledger_baseline_and_review_still_hold(stored):
    built = stored.build(strict=True)
    assert (built.status, built.log) == (0, "")
    assert [built.claims[name]["rating"] for name in ("limit", "later#C1")] == ["verified", "verified"]
    assert built.claims["file"]["risks"][0]["acknowledged"] == "Each host has its own."
    assert contains(built.data, json.loads((stored.source / "exported.json").read_bytes()))
    assert "73% of developers" in built.text("later", ".evidence")
    assert run("check", "--fail-on", "audit-outdated").exit_code == 0


@pytest.mark.parametrize("file", ["audit-baseline.json", "pacing.py"])
def test_the_sample_needs_what_it_stores(stored, file):
    with (stored.source / "evidence.toml").open("a") as settings:  # these rules warned in its release
        settings.write('[severity]\nunsourced-precision = "warning"\nborrowed-authority = "warning"\n')
    assert stored.build(strict=True).status == 0
    (stored.source / file).unlink()
    assert stored.build(strict=True).status == 1


def test_the_base_needs_no_repair_and_its_proposal_applies(stored):
    for command in (["maintain", "--fix"], ["apply", "proposal.yaml"]):
        result = run("kb", *command, "--json")
        assert (result.exit_code, json.loads(result.stdout)["changed"]) == (0, [])
    assert "41 minutes" in run("kb", "query", "broker").stdout


def test_a_record_of_names_still_shows_what_is_gone(site, monkeypatch):
    shutil.rmtree(site.source)
    shutil.copytree(Path(__file__).with_name("names-1"), site.source)
    monkeypatch.chdir(site.source)
    assert run("check", "--fix").stdout == ""
    assert (site.source / "evidence.names").read_text() == Path(__file__).with_name("names-1").joinpath(
        "evidence.names"
    ).read_text()
    code = (site.source / "kiln.py").read_text()
    site.write("kiln.py", code.replace("KILN_HOME", "OVEN").replace("--fuel", "--gas").replace("30", "45"))
    (site.source / "data/cones.csv").unlink()
    assert sorted(site.build().rules) == ["code-disagrees", "name-gone", "name-gone", "option-unknown"]


def test_a_lock_with_another_site_s_claim_still_holds(site):
    shutil.rmtree(site.source)
    shutil.copytree(Path(__file__).with_name("2"), site.source)
    built = site.build()
    assert (built.rules, "it rests on `host`, which is disputed" in built.log) == (["at-risk"], True)


def pinned(site, version):
    shutil.rmtree(site.source)
    shutil.copytree(Path(__file__).with_name(f"pins-{version}"), site.source)
    return site


def ratings(built):
    assert (built.status, built.log, len(built.claims)) == (0, "", 9)
    return {claim["rating"] for claim in built.claims.values()}


def test_pins_of_version_2_hold_in_every_language(site):
    assert ratings(pinned(site, 2).build(strict=True)) == {"verified"}


def test_pins_of_version_1_hold_and_migrate(site, monkeypatch):
    assert "plausible" in ratings(pinned(site, 1).build(strict=True))
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        git(site.source, *command)
    monkeypatch.chdir(site.source)
    assert run("check", "--fix").exit_code == 0
    assert (site.source / "index.md").read_text() == (Path(__file__).parent / "pins-2/index.md").read_text()


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_pin_notices_a_change(site, version):
    for file in (pinned(site, version).source / "code").iterdir():
        file.write_text(
            re.sub(r"\b[246]\d?\b|<=", lambda old: "<" if old[0] == "<=" else "7", file.read_text())
        )
    assert site.build().rules == ["code-changed"] * 9
