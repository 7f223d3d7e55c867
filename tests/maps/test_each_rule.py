"""The contract's rules that test_rules.py leaves to the conformance cases, which a checkout may lack."""

import pytest

from sphinx_evidence.maps.validate import validate_map
from tests.maps.samples import changed, check_text, edge, node, pairs, record_for, sample, source


def breaches(where, value):
    return pairs(validate_map(changed(where, value)).findings)


def test_a_map_is_an_object_with_nodes_and_edges():
    """
    @evidence docs/rules/map-contract.md#map-type A list is refused.
    @evidence docs/rules/map-contract.md#required-nodes An empty list of nodes is refused.
    @evidence docs/rules/map-contract.md#required-edges Edges that are no list are refused.
    """
    assert pairs(check_text("[]").findings) == [("map-type", "$")]
    assert ("required-nodes", "$.nodes") in breaches("nodes", [])
    assert ("required-edges", "$.edges") in breaches("edges", {})


def test_each_item_is_an_object_with_an_id_of_its_own():
    """
    @evidence docs/rules/map-contract.md#node-id An empty id is reported at that node.
    @evidence docs/rules/map-contract.md#edge-type An edge that is a string is reported.
    @evidence docs/rules/map-contract.md#source-type A source that is a string is reported.
    @evidence docs/rules/map-contract.md#source-id An id that is a number is reported at that source.
    @evidence docs/rules/map-contract.md#duplicate-source The second source with an id is reported.
    @evidence docs/rules/map-contract.md#source-field An empty publisher is reported.
    """
    assert ("node-id", "$.nodes[4].id") in breaches("nodes.4.id", "")
    assert breaches("edges.4", "a to b") == [("edge-type", "$.edges[4]")]
    assert breaches("sources.2", "a book") == [("source-type", "$.sources[2]")]
    assert ("source-id", "$.sources[0].id") in breaches("sources.0.id", 7)
    assert breaches("sources.2", sample()["sources"][0]) == [("duplicate-source", "$.sources[2].id")]
    assert breaches("sources.0.publisher", "") == [("source-field", "$.sources[0].publisher")]


def test_a_sources_dates_are_real_and_in_order():
    """
    @evidence docs/rules/map-contract.md#future-source-date A day after `updatedAt` is reported.
    @evidence docs/rules/map-contract.md#retrieval-date A timestamp with an offset is reported.
    @evidence docs/rules/map-contract.md#retrieval-before-source
    A retrieval on the day before publication is reported.
    """
    at = "$.sources[0].retrievedAt"
    assert ("future-source-date", "$.sources[0].date") in breaches("sources.0.date", "2026-03-02")
    assert breaches("sources.0.retrievedAt", "2026-02-01T09:30:00+01:00") == [("retrieval-date", at)]
    assert breaches("sources.0.retrievedAt", "2026-01-04") == [("retrieval-before-source", at)]


@pytest.mark.parametrize(
    ("key", "value", "rule"),
    [
        ("status", "failed", "verification-status"),
        ("method", "by-eye", "verification-method"),
        ("checkedAt", "yesterday", "verification-time"),
        ("contentSha256", "A" * 64, "verification-digest"),
        ("locatorStatus", "moved", "verification-locator"),
        ("finalUrl", "somewhere", "verification-url"),
        ("checkedAt", "2026-02-02T09:30:00.000Z", "verification-retrieval-mismatch"),
    ],
)
def test_each_field_of_a_verification_is_checked(key, value, rule):
    """
    @evidence docs/rules/map-contract.md#verification-status Any status but `verified` is refused.
    @evidence docs/rules/map-contract.md#verification-method Another method is refused.
    @evidence docs/rules/map-contract.md#verification-time A time that is no timestamp is refused.
    @evidence docs/rules/map-contract.md#verification-digest A digest in capitals is refused.
    @evidence docs/rules/map-contract.md#verification-locator A third locator status is refused.
    @evidence docs/rules/map-contract.md#verification-url A final address that is no address is refused.
    @evidence docs/rules/map-contract.md#verification-retrieval-mismatch A check on another day is refused.
    """
    record = record_for(sample()["sources"][0]["excerpt"])
    assert breaches("sources.0.verification", record) == []
    assert [found for found, _ in breaches("sources.0.verification", record | {key: value})] == [rule]


def test_evidence_joins_a_source_to_the_argument():
    """
    @evidence docs/rules/map-contract.md#unsourced-evidence
    A claim turned into evidence has no source, and is reported.
    @evidence docs/rules/map-contract.md#unused-evidence Evidence with no edge is reported.
    @evidence docs/rules/map-contract.md#unused-source A source that no evidence cites is reported.
    """
    assert breaches("nodes.1.type", "evidence") == [("unsourced-evidence", "$.nodes[1].sourceId")]
    assert ("unused-evidence", "$.nodes[5]") in breaches(
        "nodes.5", node("idle", "evidence", sourceId="bench")
    )
    spare = source("spare", "Us", sample()["sources"][0]["excerpt"])
    assert breaches("sources.2", spare) == [("unused-source", "$.sources[2]")]


def test_some_edge_leads_to_the_position():
    """@evidence docs/rules/map-contract.md#unsupported-position
    A position that edges only leave is reported.
    """
    assert ("unsupported-position", "$.nodes[0]") in breaches("edges", [edge("cache", "latency")])
