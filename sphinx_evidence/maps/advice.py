"""What would make a map better, beyond the contract. None of it makes a map invalid."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.digraph import reachable
from sphinx_evidence.core.positioned import DataPath
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.fields import KNOWN_FIELDS, MAP_TEXTS, NODE_TEXTS, day
from sphinx_evidence.maps.hints import is_slip, shown
from sphinx_evidence.maps.rules.view import Item, MapView, Problem
from sphinx_evidence.maps.starter import PLACEHOLDERS
from sphinx_evidence.maps.walks import neighbours

# fmt: off
declare(
    __name__,
    Rule("one-sided-map", Severity.INFO,
         "A map has no `contradicts` edge and no unknown.",
         "Add the strongest evidence against the position, or what you could not find out."),
    Rule("claim-without-evidence", Severity.INFO,
         "No path leads from any evidence to a claim.",
         "Add evidence for or against the claim, or make it an `unknown`."),
    Rule("single-publisher", Severity.INFO,
         "A map has several sources, and all are from one publisher.",
         "Add an independent source."),
    Rule("old-source", Severity.INFO,
         "A source was published more than `old-source-days` before the map's `updatedAt`.",
         "Check that it still holds, or cite a newer one."),
    Rule("missing-edge-start", Severity.INFO,
         "A `missing` edge starts at a node that is not an unknown.",
         "Start it at an `unknown` node, or choose another relation."),
    Rule("placeholder-text", Severity.INFO,
         "A map or a decision record still has the placeholder text that it was started with.",
         "Put your own words in its place, or remove it."),
    Rule("misspelt-field", Severity.INFO,
         "A field is unknown to the format, and its name is very near that of a known one.",
         "Correct the name, or choose one that cannot be mistaken."),
    Rule("blank-text", Severity.INFO,
         "A text field holds only white space.",
         "Write the text."),
    Rule("duplicate-key", Severity.INFO,
         "An object has the same key twice. The last value counts.",
         "Remove one of them."),
    Rule("text-cut-short", Severity.WARNING,
         "In YAML, ` #` ends an unquoted excerpt, or other text in which it seems to be no comment.",
         "Put the text in double quotes."),
)
# fmt: on

_PROSE = {
    "map": MAP_TEXTS,
    "nodes": ("id", *NODE_TEXTS),
    "edges": ("note",),
    "sources": ("id", "title", "publisher"),
    "verification": (),
}


def on_writing(document: MapDocument, view: MapView) -> Iterator[Problem]:
    """Slips of the pen. They often explain a breach of the contract, so any map gets them."""
    yield from _syntax(document)
    for kind, path, item in _objects(view):
        for key in _PROSE[kind]:
            value = item.get(key)
            if isinstance(value, str) and value and not value.replace("\ufeff", "").strip():
                yield Problem("blank-text", (*path, key), f"`{key}` is only white space")
        for key in item:
            meant = None if key in KNOWN_FIELDS[kind] else view.field_spellers[kind].nearest(key)
            if meant and is_slip(key, meant):
                written = document.key_span((*path, key))
                message = f"{shown(key)} is not a field of the format, so it is ignored"
                fix = f"did you mean `{meant}`?"
                yield Problem("misspelt-field", (*path, key), message, fix, written and written.start)


def on_argument(view: MapView, old_source_days: int) -> Iterator[Problem]:
    """Weak points in the reasoning of a valid map."""
    yield from _placeholders(view)
    yield from _one_sided(view)
    yield from _claims_without_evidence(view)
    yield from _missing_edges(view)
    yield from _one_publisher(view)
    yield from _old_sources(view, old_source_days)


def _objects(view: MapView) -> Iterator[tuple[str, DataPath, Item]]:
    yield "map", (), view.data
    for kind, items in (("nodes", view.nodes), ("edges", view.edges), ("sources", view.sources)):
        for index, item in items:
            yield kind, (kind, index), item
    for index, source in view.sources:
        if isinstance(record := source.get("verification"), dict):
            yield "verification", ("sources", index, "verification"), record


def _syntax(document: MapDocument) -> Iterator[Problem]:
    if document.tree is None:
        return
    for path, earlier, later in document.tree.repeats:
        line = document.place_at(earlier).line
        message = f"the key {shown(path[-1])} is also on line {line}, and only the last value counts"
        yield Problem("duplicate-key", path, message, offset=later)
    for path, comment in document.tree.cut_short:
        # `# like this` is meant as a comment, and `#42` is not. A quote must be whole either way.
        if path[-1] == "excerpt" or document.decoded.text[comment + 1 : comment + 2].strip():
            message = "` #` starts a YAML comment, so the rest of the line is not part of this text"
            yield Problem("text-cut-short", path, message, offset=comment)


def _placeholders(view: MapView) -> Iterator[Problem]:
    for kind, path, item in _objects(view):
        if left := [key for key in _PROSE[kind] if item.get(key) in PLACEHOLDERS]:
            yield Problem("placeholder-text", (*path, left[-1]), f"“{item[left[-1]]}” is placeholder text")


def _one_sided(view: MapView) -> Iterator[Problem]:
    opposed = any(edge["relation"] == "contradicts" for _, edge in view.edges)
    if not opposed and all(node["type"] != "unknown" for _, node in view.nodes):
        yield Problem("one-sided-map", ("verdict",), "the map has no counterevidence and no unknown")


def _claims_without_evidence(view: MapView) -> Iterator[Problem]:
    evidence = [node["id"] for _, node in view.nodes if node["type"] == "evidence" or "claim" in node]
    grounded = reachable(evidence, neighbours(view.links))
    for index, node in view.nodes:
        if node["type"] == "claim" and node["id"] not in grounded:
            message = f"no evidence lies beneath the claim {shown(node['id'])}"
            yield Problem("claim-without-evidence", ("nodes", index), message)


def _missing_edges(view: MapView) -> Iterator[Problem]:
    types = {node["id"]: node["type"] for _, node in view.nodes}
    for index, edge in view.edges:
        if edge["relation"] == "missing" and (kind := types[edge["from"]]) != "unknown":
            message = f"a `missing` edge starts at the {kind} {shown(edge['from'])}, not at an unknown"
            yield Problem("missing-edge-start", ("edges", index, "from"), message)


def _one_publisher(view: MapView) -> Iterator[Problem]:
    publishers = [source["publisher"] for _, source in view.sources if "publisher" in source]
    if len(publishers) > 1 and len({" ".join(name.casefold().split()) for name in publishers}) == 1:
        message = f"all {len(publishers):,} sources are from {shown(publishers[0])}"
        yield Problem("single-publisher", ("sources",), message)


def _old_sources(view: MapView, days: int) -> Iterator[Problem]:
    """Age is counted to ``updatedAt``, not to today, so that the calendar never changes a result."""
    for index, source in view.sources:
        published = day(source.get("date"))
        if published and view.updated and (age := (view.updated - published).days) > days:
            message = f"the source {shown(source['id'])} was {age:,} days old when the map was updated"
            yield Problem("old-source", ("sources", index, "date"), message)
