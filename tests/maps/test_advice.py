import pytest

from sphinx_evidence.maps.validate import validate_map
from tests.maps.samples import RECEIPT, as_text, changed, check_text, edge, node, pairs, sample


@pytest.mark.parametrize(
    ("where", "value", "rule", "path"),
    [
        ("edges.1.to", "cache", "claim-without-evidence", "$.nodes[1]"),
        ("edges.0.relation", "missing", "missing-edge-start", "$.edges[0].from"),
        ("sources.1.publisher", "platform  TEAM", "single-publisher", "$.sources"),
        ("sources.0.date", "2019-01-01", "old-source", "$.sources[0].date"),
        ("nodes.1.source_id", "bench", "misspelt-field", "$.nodes[1].source_id"),
        ("sources.0.archiveURL", "x", "misspelt-field", "$.sources[0].archiveURL"),
        ("sources.0.verifcation", {}, "misspelt-field", "$.sources[0].verifcation"),
        ("nodes.1.label", " \u00a0", "blank-text", "$.nodes[1].label"),
    ],
)
def test_advice_leaves_a_map_valid(where, value, rule, path):
    """
    @evidence docs/rules/map-advice.md#claim-without-evidence A claim whose evidence points elsewhere.
    @evidence docs/rules/map-advice.md#missing-edge-start A `missing` edge from a claim.
    @evidence docs/rules/map-advice.md#single-publisher One publisher in two spellings.
    @evidence docs/rules/map-advice.md#old-source A source that is seven years old.
    @evidence docs/rules/map-advice.md#misspelt-field Three near misses of known fields.
    @evidence docs/rules/map-advice.md#blank-text A label of white space.
    """
    result = validate_map(changed(where, value))
    assert (result.valid, result.findings) == (True, ())
    assert pairs(result.advice) == [(rule, path)]
    assert result.advice[0].severity == "info"


@pytest.mark.parametrize(
    "where", ["$schema", "owner", "nodes.0.tags", "sources.0.archiveUrl", "sources.0.uid"]
)
def test_known_fields_and_fields_of_ones_own_get_no_advice(where):
    assert validate_map(changed(where, "x")).advice == ()


def test_one_sided_means_neither_counterevidence_nor_an_unknown():
    """@evidence docs/rules/map-advice.md#one-sided-map It fires only when both are lacking."""
    data = changed("edges.2.relation", "supports")
    assert validate_map(data).advice == ()
    del data["nodes"][4], data["edges"][3]
    assert pairs(validate_map(data).advice) == [("one-sided-map", "$.verdict")]


def test_evidence_counts_however_far_beneath_a_claim():
    data = changed("edges.0.to", "upper")
    data["nodes"].append(node("upper"))
    data["edges"].append(edge("upper", "cache"))
    assert validate_map(data).advice == ()


@pytest.mark.parametrize(("days", "count"), [(54, 2), (55, 0)])
def test_age_is_counted_to_the_maps_own_date(days, count):
    assert len(validate_map(sample(), old_source_days=days).advice) == count


def test_last_duplicate_key_wins():
    """@evidence docs/rules/map-advice.md#duplicate-key
    The later key is reported, with the line of the earlier.
    """
    result = check_text(as_text(sample()).replace("{", '{\n  "verdict": "No.",', 1))
    (item,) = result.advice
    assert (result.receipt, item.rule, item.line, item.column) == (RECEIPT, "duplicate-key", 5, 3)
    assert "line 2" in item.message


@pytest.mark.parametrize(
    ("line", "warned"),
    [
        ("excerpt: it was fixed in # 42", True),
        ("note: it was fixed in #42", True),
        ("note: it was fixed  # a comment", False),
        ('excerpt: "it was fixed in #42"  # a comment', False),
    ],
)
def test_yaml_comment_that_takes_part_of_a_text(line, warned):
    """@evidence docs/rules/map-advice.md#text-cut-short
    Text that ` #` cuts warns, and a true comment does not.
    """
    advice = check_text(f"sources:\n- {line}\n").advice
    assert [(item.rule, item.line) for item in advice] == [("text-cut-short", 2)] * warned
