"""Rules about one node."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.maps.fields import NODE_TEXTS
from sphinx_evidence.maps.hints import Speller, kind_of, shown
from sphinx_evidence.maps.javascript import truthy
from sphinx_evidence.maps.model import NODE_TYPES
from sphinx_evidence.maps.rules.view import MapView, Problem, is_text

# fmt: off
declare(
    __name__,
    Rule("node-type", Severity.ERROR,
         "A node is not an object, or its `type` is not `position`, `claim`, `evidence` or `unknown`.",
         "Give the node one of the four types, in lower case."),
    Rule("node-copy", Severity.ERROR,
         "A node's `label` or `text` is missing, empty or not a string.",
         "Give the node a `label` of a few words and a `text` that states it in full."),
    Rule("false-precision", Severity.ERROR,
         "A node has a `confidence`.",
         "Remove it, and state the doubt as an `unknown` node or a `qualifies` edge."),
    Rule("unsourced-evidence", Severity.ERROR,
         "An evidence node has no `sourceId`.",
         "Name the source that it quotes, or make the node a `claim`."),
    Rule("unknown-source", Severity.ERROR,
         "A node's `sourceId` is not the id of a source.",
         "Name a source of this map, or add the source."),
    in_contract=True,
)
# fmt: on


def fields(view: MapView) -> Iterator[Problem]:
    for index, node in view.nodes:
        if node.get("type") not in NODE_TYPES:
            yield view.not_one_of("node-type", ("nodes", index, "type"), node, NODE_TYPES)
        for key in NODE_TEXTS:
            if not is_text(node.get(key)):
                yield view.not_text("node-copy", ("nodes", index, key), node)
        if node.get("confidence") is not None:
            message = "`confidence` suggests a precision that quoted evidence cannot give"
            yield Problem("false-precision", ("nodes", index, "confidence"), message)


def citations(view: MapView) -> Iterator[Problem]:
    """Evidence names a source, and whichever node names one names a source of this map."""
    speller = Speller(view.source_index)
    for index, node in view.nodes:
        path, name = ("nodes", index, "sourceId"), node.get("sourceId")
        if not truthy(name):
            if node.get("type") == "evidence":
                message = "this evidence has no `sourceId`"
                yield Problem("unsourced-evidence", path, message, view.misspelling(path, node))
        elif not isinstance(name, str):
            message = f"`sourceId` must be the id of one source, not {kind_of(name)}"
            yield Problem("unknown-source", path, message)
        elif name not in view.source_index:
            yield Problem("unknown-source", path, f"no source has the id {shown(name)}", speller.fix(name))
