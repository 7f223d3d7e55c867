import copy
import json
import subprocess

import pytest
from jsonschema import Draft202012Validator, FormatChecker

from tests.command import run
from tests.ledgers.samples import FINAL, FIRST, ledger, row, source
from tests.site import REPOSITORY, SHARED

SCHEMA = Draft202012Validator(
    json.loads((REPOSITORY / "sphinx_evidence/schemas/ledger.schema.json").read_text("utf-8")),
    format_checker=FormatChecker(),
)
CASES = SHARED / "conformance/ledgers.jsonl"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def check(data, draft=None, *flags, encoding="utf-8"):
        (tmp_path / "l.json").write_bytes(
            (data if type(data) is str else json.dumps(data, indent=1)).encode(encoding)
        )
        (tmp_path / "a.md").write_bytes((draft or "").encode(encoding))
        return run("ledger", "--ledger", "l.json", *(() if draft is None else ("--artifact", "a.md")), *flags)

    return check


def rules(result):
    found = [item["rule"] for item in json.loads(result.stdout)["findings"]]
    assert result.exit_code == bool(found)
    return found


@pytest.mark.skipif(not CASES.exists(), reason="the conformance cases are not beside the checkout")
def test_conformance(check):
    cases = [json.loads(line) for line in CASES.read_text("utf-8").splitlines()]
    assert {c["name"]: check(c["text"], c["artifact"]).exit_code for c in cases} == {
        c["name"]: c["exit"] for c in cases
    }
    for case in cases:
        if case["artifact"] is None and case["name"] not in ("duplicate id", "not JSON"):
            assert SCHEMA.is_valid(json.loads(case["text"])) == (case["exit"] == 0), case["name"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_summary_is_sorted_json(check, encoding):
    assert check(ledger(row()), FINAL.upper().replace(" ", "\r\n"), encoding=encoding).stdout == (
        '{"artifact": "a.md", "claims": 1, "decision": "activate", "defects": [], '
        '"dispositions": {"narrowed": 1}, "findings": [], "ledger": "l.json", "ok": true}\n'
    )


@pytest.mark.parametrize(
    ("data", "rule"),
    [
        (ledger(row(category="gossip")), "ledger-field"),
        (ledger(row(source=source(accessed="2026-02-30"))), "ledger-field"),
        (ledger(), "ledger-activation"),
        (ledger(row(), decision="skip"), "ledger-activation"),
        (ledger(row(), row()), "ledger-duplicate-id"),
        (ledger(row(source=source(url=" "))), "ledger-source"),
        (ledger(row(source=source(kind="secondary"), confidence="low")), "ledger-source"),
        (ledger(row(source=source(kind="secondary", secondary_reason="x"))), "ledger-overstated"),
        (ledger(row(source={"kind": "none"}, confidence="low")), "ledger-overstated"),
        (ledger(row(disposition="verified", confidence="low")), "ledger-overstated"),
        (ledger(row(gap=" ")), "ledger-gap"),
        (ledger(row(disposition="removed")), "ledger-wording"),
        (ledger(row(final_wording="")), "ledger-wording"),
        (ledger(row(final_wording="It has offices.")), "ledger-undated"),
        (ledger(row(source=source(published=None))), "ledger-undated"),
    ],
)
def test_each_defect_has_its_rule_and_the_schema_agrees(check, data, rule):
    """
    @evidence docs/rules/ledgers.md#ledger-field A value outside its list, and a date that is not real.
    @evidence docs/rules/ledgers.md#ledger-activation Both mismatches.
    @evidence docs/rules/ledgers.md#ledger-duplicate-id The same claim twice.
    @evidence docs/rules/ledgers.md#ledger-source No address, and no reason for a secondary source.
    @evidence docs/rules/ledgers.md#ledger-overstated Each kind of source.
    @evidence docs/rules/ledgers.md#ledger-gap A blank gap.
    @evidence docs/rules/ledgers.md#ledger-wording Both mismatches.
    @evidence docs/rules/ledgers.md#ledger-undated No "as of", and no date.
    """
    assert rules(check(data)) == [rule]
    assert SCHEMA.is_valid(data) == (rule == "ledger-duplicate-id")


def test_a_defect_is_at_its_line(check):
    result = check(ledger(row(confidence="total")), None, "--format", "text")
    assert result.stdout.startswith(
        "l.json:19:18: error: $.claims[0].confidence: `confidence` must be one of"
    )


def test_any_value_in_any_field_gives_the_schemas_verdict(check):
    sound = ledger(row(source=source(locator="L1", excerpt="x", secondary_reason=None)))
    holders = [
        lambda d: d,
        lambda d: d["activation"],
        lambda d: d["claims"][0],
        lambda d: d["claims"][0]["source"],
    ]
    for holder in holders:
        for key in holder(sound):
            for value in (None, True, 1, 1e308, "", "\ud800", [], ["primary"], {}, {"kind": []}):
                data = copy.deepcopy(sound)
                holder(data)[key] = value
                assert (rules(check(data)) == []) == SCHEMA.is_valid(data), (key, value)
                assert check(data, FINAL).exit_code in (0, 1)


REMOVED = row(disposition="removed", final_wording="")


@pytest.mark.parametrize(
    ("data", "draft", "found"),
    [
        (ledger(row()), "Nothing.", ["draft-lacks-wording"]),
        (ledger(row()), FINAL.replace("100", "**100**"), ["draft-lacks-wording"]),
        (ledger(row(final_wording="As of now, 10")), "As of now, 100", ["draft-lacks-wording"]),
        (ledger(row()), f"{FINAL} {FIRST}", ["draft-keeps-wording"]),
        (ledger(row(disposition="verified")), f"{FINAL} {FIRST}", ["draft-keeps-wording"]),
        (ledger(row(disposition="verified", claim=FINAL)), FINAL, []),
        (ledger(REMOVED), FIRST, ["draft-keeps-wording"]),
        (ledger(row(claim="The API allows 100")), FINAL, []),
        (ledger(row(claim="The API allows 100")), f"{FINAL} The API allows 100!", ["draft-keeps-wording"]),
        (ledger(decision="skip"), "See <https://example.org/a>.", ["draft-cites-outside"]),
        (ledger(decision="skip"), "See docs/a.md.", []),
        (ledger(row(gap="")), "Nothing.", ["ledger-gap"]),
    ],
)
def test_the_draft_is_compared_as_written(check, data, draft, found):
    """
    @evidence docs/rules/ledgers.md#draft-lacks-wording Absent, marked up, or only part of a number.
    @evidence docs/rules/ledgers.md#draft-keeps-wording First wordings and removed claims.
    @evidence docs/rules/ledgers.md#draft-cites-outside A skip over an outside link.
    """
    assert rules(check(data, draft)) == found


def test_a_skip_may_cite_its_own_repository(check):
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "remote", "add", "origin", "git@github.com:us/tool.git"], check=True)
    skip = ledger(decision="skip")
    assert rules(check(skip, "https://github.com/us/tool/issues/3 and https://github.com/us/tool.")) == []
    assert rules(check(skip, "https://github.com/us/tool-other")) == ["draft-cites-outside"]


@pytest.mark.parametrize("text", ["", '{"a": 1,}', "[" * 5000])
def test_a_ledger_that_is_not_json_exits_2(check, text):
    result = check(text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("error: cannot read l.json:1: ")


def test_a_missing_or_oversized_file_is_named(check, tmp_path):
    check(ledger(row()))
    with (tmp_path / "huge.md").open("wb") as stream:
        stream.truncate(2**30)
    for name, reason in (("gone.md", "no such file"), ("huge.md", "it is larger than the limit of 16 MiB")):
        result = run("ledger", "--ledger", "l.json", "--artifact", name)
        assert result.exit_code == 2
        assert f"cannot read {name}: {reason}" in result.stderr
