import pytest
from click.testing import CliRunner

from sphinx_evidence.cli import main
from sphinx_evidence.core.rules import RULES
from tests.command import run


def explain(*args):
    return CliRunner().invoke(main, ["explain", *args], catch_exceptions=False)


def test_lists_every_rule():
    rows = [line.split()[0] for line in explain().stdout.splitlines() if line.startswith("  ")]
    assert rows == list(RULES)


def test_describes_every_rule():
    for rule in RULES.values():
        text = explain(rule.id).stdout
        assert text.startswith(f"{rule.id} ({rule.severity})")
        assert rule.summary in text
        assert rule.fix in text


@pytest.mark.parametrize("written", ["[evidence.self-edge]", "SELF_EDGE"])
def test_id_as_pasted_from_a_log(written):
    assert explain(written).stdout == explain("self-edge").stdout


@pytest.mark.parametrize(
    ("written", "hint"), [("unknwon-node", "`unknown-node`?"), ("zzz", "lists them all")]
)
def test_unknown_rule(written, hint):
    result = explain(written)
    assert (result.exit_code, hint in result.stderr) == (2, True)


def test_help_groups_the_commands_by_task():
    sections = {part.partition(":")[0]: part for part in run("--help").stdout.split("\n\n")}
    assert "\n  audit " in sections["Check docs, and keep them true"]
    assert all(
        f"\n  {name} " in sections["Separate tools"] for name in ("ledger", "contracts", "obligations", "kb")
    )
