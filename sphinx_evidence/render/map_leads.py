"""Which counterevidence and which unknown lead a map. The order of its lists plays no part."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Collection, Mapping

from sphinx_evidence.maps.model import Edge, EvidenceMap

_SIGNS = {"supports": 1, "contradicts": -1}


def _distances(shown: EvidenceMap) -> Mapping[tuple[str, int], int]:
    """By node and sign: 1 where it weighs for the position, -1 against it, and 0 where it does neither."""
    reasons = defaultdict(list)
    for edge in shown.edges:
        reasons[edge.end].append(edge)
    found = {(shown.position.id, 1): 0}
    queue = deque(found)
    while queue:
        name, sign = here = queue.popleft()
        for edge in reasons[name]:
            if (there := (edge.start, sign * _SIGNS.get(edge.relation, 0))) not in found:
                found[there] = found[here] + 1
                queue.append(there)
    return found


def strongest_counterevidence(shown: EvidenceMap, lost: Collection[str]) -> Edge | None:
    """``lost`` has the nodes whose quotes are not in their sources."""
    distances = _distances(shown)
    evidence = {node.id for node in shown.nodes if node.type == "evidence"}
    return min(
        (edge for edge in shown.edges if edge.relation == "contradicts" and (edge.end, 1) in distances),
        key=lambda e: (e.start in lost, distances[e.end, 1], e.start not in evidence, e.start, e.end, e.note),
        default=None,
    )


def main_unknown(shown: EvidenceMap) -> Edge | None:
    nearest: dict[str, int] = {}
    for (name, _sign), distance in _distances(shown).items():
        nearest.setdefault(name, distance)
    unknowns = {node.id for node in shown.nodes if node.type == "unknown"}
    return min(
        (edge for edge in shown.edges if edge.start in unknowns and edge.end in nearest),
        key=lambda edge: (nearest[edge.end], edge.start, edge.end, edge.note),
        default=None,
    )
