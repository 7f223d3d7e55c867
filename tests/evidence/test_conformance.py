"""The shared cases: `--fix` makes each claim verified, and then an edit to the code is judged rightly."""

import pytest

from sphinx_evidence.history.repair import plan_repairs
from tests.sources.changes import project_with, warnings
from tests.sources.test_worth import conformance


def outcome(root, statement, options):
    project = project_with(root, statement, **options)
    is_verified = project.index.claims[0].rating == "verified"
    return ("fails" if warnings(project) else "holds" if is_verified else "weak"), project


def before_and_after(root, file, before, after, statement, options):
    """How the edit is judged once `--fix` has run, and as the claim was first written."""
    path = root / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(before, "utf-8")
    fixed = dict(options)
    for right in plan_repairs(outcome(root, statement, options)[1], naming=True).fixed.values():
        fixed |= {"source": right.address, "excerpt": right.excerpt}
    result, project = outcome(root, statement, fixed)
    assert result == "holds", (fixed, project.index.claims[0].reason)
    path.write_text(after, "utf-8")
    return outcome(root, statement, fixed)[0], outcome(root, statement, options)[0]


@pytest.mark.parametrize("case", conformance("meaning-changes.jsonl"))
def test_meaning(tmp_path, case):
    given = (case[key] for key in ("file", "before", "after", "statement", "options"))
    fixed, as_written = before_and_after(tmp_path, *given)
    assert fixed in (("fails", "weak") if case["expect"] == "not-verified" else (case["expect"],))
    assert case["expect"] == "holds" or as_written != "holds"
