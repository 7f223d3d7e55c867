"""Rules about one edge."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.maps.hints import Speller, shown
from sphinx_evidence.maps.javascript import identity, to_string, truthy
from sphinx_evidence.maps.model import RELATIONS
from sphinx_evidence.maps.rules.view import Item, MapView, Problem, is_text

# fmt: off
declare(
    __name__,
    Rule("unknown-node", Severity.ERROR,
         "An edge's `from` or `to` is not the id of a node.",
         "Name a node of this map, or add the node."),
    Rule("self-edge", Severity.ERROR,
         "An edge starts and ends at the same node.",
         "Point it at the node that it bears on, or remove it."),
    Rule("duplicate-edge", Severity.ERROR,
         "An edge has the same ends and relation as an earlier one.",
         "Merge the two notes into one edge."),
    Rule("edge-relation", Severity.ERROR,
         "An edge's `relation` is not `supports`, `contradicts`, `qualifies` or `missing`.",
         "Give the edge one of the four relations, in lower case."),
    Rule("edge-note", Severity.ERROR,
         "An edge's `note` is missing, empty or not a string.",
         "Say in `note` why the one node bears on the other."),
    in_contract=True,
)
# fmt: on


def fields(view: MapView) -> Iterator[Problem]:
    for index, edge in view.edges:
        if edge.get("relation") not in RELATIONS:
            yield view.not_one_of("edge-relation", ("edges", index, "relation"), edge, RELATIONS)
        if not is_text(edge.get("note")):
            yield view.not_text("edge-note", ("edges", index, "note"), edge)


def ends(view: MapView) -> Iterator[Problem]:
    """An edge joins two different nodes of this map."""
    if len(view.links) == len(view.edges):
        return
    speller = Speller(view.node_index)
    for index, edge in view.edges:
        for key in ("from", "to"):
            name = edge.get(key)
            if view.has_node(name):
                continue
            path = ("edges", index, key)
            if is_text(name):
                yield Problem("unknown-node", path, f"no node has the id {shown(name)}", speller.fix(name))
            else:
                yield view.not_text("unknown-node", path, edge)
        start = edge.get("from")
        if truthy(start) and identity(start) == identity(edge.get("to")):
            yield Problem("self-edge", ("edges", index), f"the edge leads from {shown(start)} to itself")


def repeats(view: MapView) -> Iterator[Problem]:
    first: dict[str, int] = {}
    for index, edge in view.edges:
        earlier = first.setdefault(signature(edge), index)
        if earlier != index:
            message = f"the edge has the same ends and relation as `$.edges[{earlier}]`"
            yield Problem("duplicate-edge", ("edges", index), message)


def signature(edge: Item) -> str:
    """What makes two edges the same. The format compares the parts as text, so 7 equals "7"."""
    try:
        return "\0".join((edge["from"], edge["to"], edge["relation"]))
    except (KeyError, TypeError):
        return "\0".join([to_string(edge.get(key, "undefined")) for key in ("from", "to", "relation")])
