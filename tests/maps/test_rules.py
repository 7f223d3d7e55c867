import pytest

from sphinx_evidence.maps.fields import is_bounded
from sphinx_evidence.maps.validate import validate_map
from tests.maps.samples import RECEIPT, as_text, changed, check_text, edge, node, pairs, record_for, sample

# fmt: off
BREACHES = [
    ("title", 7, "required-field", "$.title", "double quotes"),
    ("updatedAt", "2026/3/1", "map-date", "$.updatedAt", "did you mean `2026-03-01`?"),
    ("updatedAt", "01/03/2026", "map-date", "$.updatedAt", "Write the day"),
    ("nodes.1.type", "Claim", "node-type", "$.nodes[1].type", "did you mean `claim`?"),
    ("nodes.1.type", "position", "position-count", "$.nodes", "one position"),
    ("nodes.1.confidence", 0, "false-precision", "$.nodes[1].confidence", "`unknown`"),
    ("nodes.1.sourceId", "bnech", "unknown-source", "$.nodes[1].sourceId", "did you mean `bench`?"),
    ("nodes.1.sourceId", [], "unknown-source", "$.nodes[1].sourceId", "Name a source"),
    ("nodes.5", node("latency"), "duplicate-node", "$.nodes[5].id", "Rename"),
    ("nodes.5", node("stray"), "disconnected-node", "$.nodes[5]", "Add an edge"),
    ("nodes.5", [], "node-type", "$.nodes[5]", "as an object"),
    ("edges.4", edge("timing", "latancy"), "unknown-node", "$.edges[4].to", "did you mean `latency`?"),
    ("edges.4", edge("timing", "latency"), "duplicate-edge", "$.edges[4]", "Merge"),
    ("edges.4", edge("timing", "timing"), "self-edge", "$.edges[4]", "remove it"),
    ("edges.0.relation", "support", "edge-relation", "$.edges[0].relation", "did you mean `supports`?"),
    ("edges.0.note", "", "edge-note", "$.edges[0].note", "why"),
    ("sources.0.date", "2026-02-30", "source-date", "$.sources[0].date", "Write the day"),
    ("sources.0.retrievedAt", "2026-03-02", "future-retrieval", "$.sources[0].retrievedAt", "`updatedAt`"),
    ("sources.0.url", "notes/a.md", "source-url", "$.sources[0].url", "did you mean `./notes/a.md`?"),
    ("sources.0.url", "example.org/a", "source-url", "$.sources[0].url", "`https://example.org/a`"),
    ("sources.0.url", "HTTP://example.org", "source-url", "$.sources[0].url", "`http://example.org`"),
    ("sources.0.url", "javascript:alert(1)", "source-url", "$.sources[0].url", "Start it with"),
    ("sources.0.locator", "pp. 7-9", "source-locator", "$.sources[0].locator", "did you mean `page 7-9`?"),
    ("sources.0.locator", "4:10", "source-locator", "$.sources[0].locator", "did you mean `04:10`?"),
    ("sources.0.locator", "Section 2.1", "source-locator", "$.sources[0].locator", "did you mean `§ 2.1`?"),
    ("sources.0.excerpt", "abcdef" + "x" * 33 + "\ufeff", "thin-excerpt", "$.sources[0].excerpt", "Quote"),
    ("sources.0.excerpt", "abcdefg" + "😀" * 247, "oversized-excerpt", "$.sources[0].excerpt", "split"),
    ("sources.0.excerpt", "abcdeABCDE_" * 5, "low-information-excerpt", "$.sources[0].excerpt", "filler"),
    ("sources.0.verification", False, "verification-type", "$.sources[0].verification", "verify"),
    ("sources.0.verification", record_for("other words"), "verification-excerpt-mismatch",
     "$.sources[0].verification.excerptSha256", "verify"),
]
# fmt: on


def test_sample_is_valid():
    result = validate_map(sample())
    assert (result.valid, result.receipt, result.findings, result.advice) == (True, RECEIPT, (), ())
    assert result.metrics == {"claims": 1, "contradictions": 1, "evidence": 2, "sources": 2, "unknowns": 1}


@pytest.mark.parametrize(("where", "value", "rule", "path", "fix"), BREACHES)
def test_one_fault_gives_one_finding_with_a_fix(where, value, rule, path, fix):
    """
    @evidence docs/rules/map-contract.md#required-field A title that is a number.
    @evidence docs/rules/map-contract.md#map-date A date in another order, or with slashes.
    @evidence docs/rules/map-contract.md#node-type A type with a capital, and a node that is a list.
    @evidence docs/rules/map-contract.md#position-count A second position.
    @evidence docs/rules/map-contract.md#false-precision A `confidence` of zero.
    @evidence docs/rules/map-contract.md#unknown-source A misspelt `sourceId`.
    @evidence docs/rules/map-contract.md#duplicate-node A second node with the same id.
    @evidence docs/rules/map-contract.md#disconnected-node A node with no edge.
    @evidence docs/rules/map-contract.md#unknown-node An edge to a misspelt id.
    @evidence docs/rules/map-contract.md#duplicate-edge The same edge twice.
    @evidence docs/rules/map-contract.md#self-edge An edge from a node to itself.
    @evidence docs/rules/map-contract.md#edge-relation A misspelt relation.
    @evidence docs/rules/map-contract.md#edge-note An empty note.
    @evidence docs/rules/map-contract.md#source-date The thirtieth of February.
    @evidence docs/rules/map-contract.md#future-retrieval A retrieval on the day after `updatedAt`.
    @evidence docs/rules/map-contract.md#source-url Bare paths and hosts, and a script's address.
    @evidence docs/rules/map-contract.md#source-locator Three near misses, each told the right form.
    @evidence docs/rules/map-contract.md#thin-excerpt An excerpt of 39 characters.
    @evidence docs/rules/map-contract.md#oversized-excerpt An excerpt of 501 UTF-16 units.
    @evidence docs/rules/map-contract.md#low-information-excerpt An excerpt of five different letters.
    @evidence docs/rules/map-contract.md#verification-type A verification that is `false`.
    @evidence docs/rules/map-contract.md#verification-excerpt-mismatch A record made for other words.
    """
    result = validate_map(changed(where, value))
    assert pairs(result.findings) == [(rule, path)]
    assert fix in result.findings[0].fix
    assert (result.valid, result.receipt, result.map) == (False, None, None)


@pytest.mark.parametrize(
    "locator", ["P7", "page 7–9", "§ é", "l12", "lines 1-2", "1:04:10", "Section: 😀", "ép 7"]
)
def test_bounded_locators(locator):
    assert is_bounded(locator)


@pytest.mark.parametrize(
    "locator", ["p. ٧", "p\x857", "L12a", "§ _", "Section: A", "Section: A\nB", "ſection: Ab"]
)
def test_unbounded_locators(locator):
    assert not is_bounded(locator)


def test_missing_field_points_at_its_object_and_names_the_misspelling():
    """@evidence docs/rules/map-contract.md#node-copy A missing label is reported at its node."""
    text = as_text(sample()).replace('"label": "Latency"', '"lable": "Latency"')
    (item,) = check_text(text).findings
    assert (item.rule, item.path, item.line, item.column) == ("node-copy", "$.nodes[1].label", 13, 5)
    assert item.fix == "did you mean `label` where it says `lable`?"


def test_ids_that_look_the_same_are_explained():
    data = changed("nodes.5", node("café"))
    data["edges"] += [edge("café", "cache"), edge("timing", "cafe\u0301")]
    (item,) = validate_map(data).findings
    assert item.fix == "did you mean `café`, whose accents are encoded another way?"


@pytest.mark.parametrize("value", [7, "text", {"a": 1}, True])
def test_sources_of_the_wrong_type_are_a_finding(value):
    """@evidence docs/rules/map-contract.md#required-sources
    Four kinds of value that are no list are refused.
    """
    assert ("required-sources", "$.sources") in pairs(validate_map(changed("sources", value)).findings)


@pytest.mark.parametrize(
    ("start", "end", "same"), [(7, 7.0, True), (1, True, False), ([], [], False), (0, 0, False)]
)
def test_ends_are_compared_as_in_javascript(start, end, same):
    found = pairs(validate_map(changed("edges.4", edge(start, end))).findings)
    assert (("self-edge", "$.edges[4]") in found) == same


def test_every_node_of_overlapping_loops_is_named():
    """@evidence docs/rules/map-contract.md#reasoning-cycle
    Each node of two loops is reported, and no other.
    """
    data = sample()
    data["nodes"] += map(node, "abc")
    data["edges"] += [edge(*ends) for ends in ("ab", "ba", "ac", "cb", ("a", "cache"))]
    assert pairs(validate_map(data).findings) == [("reasoning-cycle", f"$.nodes[{n}]") for n in (5, 6, 7)]


def test_messages_stay_on_one_short_line():
    (item,) = validate_map(changed("nodes.1.sourceId", "\x1b[2J\n\ud800" + "x" * 10_000)).findings
    assert item.message.isprintable()
    assert len(item.message) < 150
