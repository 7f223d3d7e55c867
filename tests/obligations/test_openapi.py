"""OpenAPI 3.1: webhooks, and what an operation refers to without a JSON pointer."""

import json

import pytest

from sphinx_evidence.features.obligations.readers.swagger import SwaggerSource
from tests.obligations.support import entry, function, side

API = """\
openapi: 3.1.0
info: {title: Pets}
security: [{key: []}]
webhooks:
  born: {post: {summary: A birth}}
paths:
  /pets:
    get:
      x-body: {discriminator: {propertyName: kind, mapping: {cat: Cat}}}
  /dogs:
    get:
      security: []
      x-body: {$ref: "#dog"}
components:
  schemas:
    Cat: {maximum: 9}
    Dog: {$anchor: dog, maximum: 4}
"""


def test_webhooks_are_counted_on_request(repo):
    """@evidence docs/rules/obligations.md#uncounted-webhooks A description with one webhook."""
    repo.write("api.yaml", API)
    assert repo.refer(side("swagger", file="api.yaml"), "GET:/pets", "GET:/dogs").status == 0
    assert [f["rule"] for f in json.loads(repo.run("--json", "--advice").stdout)["findings"]] == [
        "uncounted-webhooks"
    ]
    webhooks = side("swagger", file="api.yaml", symbol="webhook")
    assert repo.refer(webhooks, "POST:born").states() == {"POST:born": "answered"}
    repo.replace("api.yaml", "{post: {summary: A birth}}", "3")
    assert repo.refer(webhooks).rules == ["unparsed-file"]
    assert repo.refer(side("swagger", file="api.yaml"), "GET:/pets", "GET:/dogs").status == 0


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("key: []", "token: []", ["GET:/pets", "POST:born"]),
        ("9", "8", ["GET:/pets"]),
        ("4", "5", ["GET:/dogs"]),
        ("Pets", "Zoo", []),
    ],
)
def test_a_fingerprint_covers_what_the_operation_depends_on(old, new, changed):
    before, after = (
        SwaggerSource("api.yaml", text, lambda file: "").units for text in (API, API.replace(old, new))
    )
    assert [
        a.detail[0] for a, b in zip(before, after, strict=True) if a.fingerprint != b.fingerprint
    ] == changed


@pytest.mark.parametrize(("target", "stored"), [("GET:/pets", "127e2fcd2981"), ("GET:/dogs", "fe2d6667915d")])
def test_a_review_from_release_44b21cf_stays_current(repo, target, stored):
    repo.write("api.yaml", API)
    repo.write(
        "src/a.py", function("a", f"@evidence {target} Why.", f"@evidenceReview {target} #{stored} Read.")
    )
    repo.configure(entry("python", side("swagger", file="api.yaml", require_review=True)))
    assert repo.check().states()[target] == "answered"
    repo.replace("api.yaml", "x-body", "x-other")
    assert repo.check().states()[target] == "review-expired"
