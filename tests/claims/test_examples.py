"""The examples that `explain` and the rule reference show."""

import json
import textwrap

import pytest

from sphinx_evidence.claims.examples import EXAMPLES, FILES
from sphinx_evidence.core.rules import RULES, Severity
from tests.command import run

ALSO_REPORTED = {"unknown-node": {"unsupported-position"}}


@pytest.mark.parametrize("rule", EXAMPLES)
def test_the_bad_example_is_reported_and_the_good_one_passes(site, rule):
    def reported(text):
        """The errors and warnings, and this rule even if it is only advice."""
        site.page("a", f"\n{text}\n")
        findings = json.loads(run("check", site.source, "--advice", "--json").stdout)["findings"]
        names = {item["rule"] for item in findings}
        return {name for name in names if name == rule or RULES[name].severity is not Severity.INFO}

    for name, (_language, text) in FILES.items():
        site.write(name, text)
    bad, good = EXAMPLES[rule]
    assert reported(bad) == {rule, *ALSO_REPORTED.get(rule, ())}
    assert reported(good) == set()
    assert textwrap.indent(good, "    ") in run("explain", rule).stdout
