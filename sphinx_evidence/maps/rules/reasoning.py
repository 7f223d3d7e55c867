"""Rules about the argument as a whole."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sphinx_evidence.core.digraph import reachable
from sphinx_evidence.core.positioned import DataPath
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.maps.hints import shown
from sphinx_evidence.maps.javascript import identity, truthy
from sphinx_evidence.maps.rules.view import MapView, Problem
from sphinx_evidence.maps.walks import loops, neighbours

# fmt: off
declare(
    __name__,
    Rule("unused-evidence", Severity.ERROR,
         "No edge starts at an evidence node.",
         "Add an edge from it to what it bears on, or remove it."),
    Rule("position-count", Severity.ERROR,
         "The map does not have exactly one node of type `position`.",
         "Make the answer to the question the one position, and its rivals claims."),
    Rule("unsupported-position", Severity.ERROR,
         "No edge leads to the position.",
         "Add an edge from a reason to the position; edges point toward it."),
    Rule("disconnected-node", Severity.ERROR,
         "No path of edges leads from a node to the position.",
         "Add an edge from it toward the position, or turn round one that points away."),
    Rule("reasoning-cycle", Severity.ERROR,
         "A node is on a loop of edges, so it is one of its own reasons.",
         "Remove or turn round an edge of the loop."),
    in_contract=True,
)
# fmt: on

_NAMED_IN_MESSAGE = 5


def evidence_is_used(view: MapView) -> Iterator[Problem]:
    starts = {identity(edge.get("from")) for _, edge in view.edges}
    for index, node in view.nodes:
        name = node.get("id")
        if node.get("type") == "evidence" and truthy(name) and identity(name) not in starts:
            yield Problem(
                "unused-evidence", ("nodes", index), f"no edge starts at the evidence {shown(name)}"
            )


def all_lead_to_one_position(view: MapView) -> Iterator[Problem]:
    """Each step presumes the one before, so that one fault is not reported on every node."""
    positions = [(index, node) for index, node in view.nodes if node.get("type") == "position"]
    if len(positions) != 1:
        names = _some([node.get("id") for _, node in positions])
        count = f"{len(positions)} positions ({names})" if positions else "no position"
        yield Problem("position-count", ("nodes",), f"the map has {count}, and needs exactly one")
        return
    index, position = positions[0]
    goal = position.get("id")
    if not view.has_node(goal) or all(edge.get("to") != goal for _, edge in view.edges):
        yield Problem("unsupported-position", ("nodes", index), "no edge leads to the position")
        return
    connected = reachable([position["id"]], neighbours((end, start) for start, end in view.links))
    for index, node in view.nodes:
        name = node.get("id")
        if truthy(name) and not (isinstance(name, str) and name in connected):
            message = f"no path leads from {shown(name)} to the position, {shown(goal)}"
            yield Problem("disconnected-node", ("nodes", index), message)


def no_cycles(view: MapView) -> Iterator[Problem]:
    for loop in loops(view.links):
        loop.sort(key=view.node_index.__getitem__)
        yield from (on_loop(name, loop, ("nodes", view.node_index[name])) for name in loop)


def on_loop(name: str, loop: Sequence[str], path: DataPath) -> Problem:
    return Problem("reasoning-cycle", path, f"{shown(name)} is on a loop of edges among {_some(loop)}")


def _some(names: Sequence[object]) -> str:
    """The first few names, so that a message stays short however many there are."""
    listed = ", ".join(map(shown, names[:_NAMED_IN_MESSAGE]))
    rest = len(names) - _NAMED_IN_MESSAGE
    return f"{listed} and {rest:,} more" if rest > 0 else listed
