"""The real models, which `nox -s judge` installs and downloads."""

import os

import pytest

from sphinx_evidence.features.audit.config import MODELS
from tests.audit.support import layer

# Loading the hub's client now keeps its models in the user's cache, and not in each test's empty one.
if os.environ.get("EVIDENCE_REQUIRE_JUDGE"):
    import huggingface_hub.constants  # noqa: F401
else:
    pytest.skip("run `nox -s judge`", allow_module_level=True)

NOTES = """\
Every accepted webhook is flushed to disk before the sender gets its answer.

Compression lowered the latency of large uploads.

The dashboard lists failed deliveries.
"""
PAGE = """\
An accepted webhook is written to disk before the sender receives a reply.

Compression raised the latency of large uploads.

The dashboard exports failed deliveries as spreadsheets.
"""


def test_the_models_verify_dispute_and_abstain(project):
    project.write("papers/notes.txt", NOTES)
    assert project.report(PAGE, "--sources", "papers")["counts"]["verified"] == 0
    report = project.report(PAGE, "--sources", "papers", "--judge")
    assert [claim["rating"] for claim in report["claims"]] == ["verified", "disputed", "unverified"]
    assert report["claims"][0]["sources"][0]["judge"] == layer(report, "judge")["model"] == " + ".join(MODELS)
    assert report["claims"][2]["sources"][0]["passage"] == "The dashboard lists failed deliveries."


def test_a_folder_that_holds_no_model_is_refused(project):
    project.write("evidence.toml", '[audit]\njudge-models = ["papers"]')
    project.write("papers/notes.txt", NOTES)
    project.write("page.md", PAGE)
    result = project.run("page.md", "--sources", "papers", "--judge")
    assert (result.exit_code, "cannot load the model" in result.stderr) == (2, True)
