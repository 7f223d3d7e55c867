import re

from sphinx_evidence.core.findings import Place, finding, settle
from sphinx_evidence.core.rules import RULES, rules_by_subject

CONTRACT_BREACH = finding("self-edge", Place("/a", 9), "loop")
ADVICE = finding("old-source", Place("/a", 2), "old")


def levels(*args, **kwargs):
    return [(item.rule, item.severity) for item in settle(*args, **kwargs)]


def test_findings_are_sorted_and_not_repeated():
    assert settle([CONTRACT_BREACH, ADVICE, CONTRACT_BREACH], {}) == [ADVICE, CONTRACT_BREACH]


def test_severity_can_be_raised_or_turned_off():
    assert levels([ADVICE], {"old-source": "error"}) == [("old-source", "error")]
    assert levels([ADVICE], {"old-source": "off"}) == []


def test_only_preview_lowers_the_contract():
    assert levels([CONTRACT_BREACH], {"self-edge": "off"}) == [("self-edge", "error")]
    assert levels([CONTRACT_BREACH], {}, preview=True) == [("self-edge", "warning")]


def test_every_rule_has_its_own_id_a_summary_and_a_fix():
    assert len(set(RULES)) == sum(map(len, rules_by_subject().values()))
    for rule in RULES.values():
        assert re.fullmatch(r"[a-z]+(-[a-z]+)*", rule.id)
        assert rule.summary.endswith(".")
        assert rule.fix.endswith(".")
