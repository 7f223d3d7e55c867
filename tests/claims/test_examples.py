"""The examples that `explain` and the rule reference show."""

import pytest

from sphinx_evidence.claims.examples import CODE, EXAMPLES
from tests.command import run


@pytest.mark.parametrize("rule", EXAMPLES)
def test_the_bad_example_is_reported_and_the_good_one_passes(site, rule):
    bad, good = EXAMPLES[rule]
    site.write("limits.py", CODE)
    site.page("a", f"\n{bad}\n")
    assert site.build("dummy").rules == [rule]
    site.page("a", f"\n{good}\n")
    assert site.build("dummy").log == ""
    assert good.splitlines()[-2] in run("explain", rule).stdout
