"""What differs between two versions of one claim, map or page."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from sphinx_evidence.core.digraph import reachable
from sphinx_evidence.history.pairing import Pairing
from sphinx_evidence.history.versions import Facts, SourceVersion, Version
from sphinx_evidence.maps.model import Edge, Node
from sphinx_evidence.maps.walks import neighbours

_NAMING = ("acknowledgement", "risk")
"""The facts whose part is the name of another claim."""
_LONGEST_COMPARED = 2000
_ARROW = " → "
_TURNED_FROM = {"link-added": "counterevidence-removed", "node-added": "unknown-removed"}


@dataclass(frozen=True, slots=True)
class Change:
    aspect: str
    part: str
    """Which node, edge, source or link; empty for an aspect that there is only one of."""
    before: str
    after: str
    now: str = ""
    """What removed counterevidence or a removed unknown has been turned into."""

    @property
    def action(self) -> str:
        if not self.after:
            return "removed"
        return "changed" if self.before else "added"

    @property
    def kind(self) -> str:
        return f"{self.aspect}-{self.action}"

    @property
    def start(self) -> str:
        """The node that an edge starts from, or else the part itself."""
        return self.part.partition(_ARROW)[0]


Naming = Callable[[str], str]
"""Gives the present name for a link's target, so that renaming a claim changes no link to it."""


def compare(old: Version, new: Version, naming: Naming) -> list[Change]:
    return without_echoes(differences(old, new, naming))


def differences(old: Version, new: Version, naming: Naming) -> list[Change]:
    """Every difference, also those that follow from another."""
    changes = [Change("file", "", old.file, new.file)]
    if new.kind == "claim" or (old.name and new.name):
        changes.append(Change("id", "", old.name, new.name))
    if not (old.readable and new.readable):
        changes.append(Change("validity", "", old.facts["validity", ""], new.facts["validity", ""]))
    else:
        changes.append(Change("question" if new.kind == "map" else "wording", "", old.wording, new.wording))
        if (old.facts, old.links) != (new.facts, new.links):
            changes += _between(_facts(old, new.wording, naming), _facts(new, new.wording, naming))
        if (old.nodes, old.edges) != (new.nodes, new.edges):
            changes += _argument(old, new)
        if old.sources != new.sources:
            changes += _sources(old.sources, new.sources)
    return [change for change in changes if change.before != change.after]


def _goes_with_node(change: Change, whole: set[str], counter: set[tuple[str, str]]) -> bool:
    """``whole`` has the nodes that came or went, and ``counter`` those whose counterevidence did."""
    if change.aspect == "link":
        return _ARROW in change.part and change.start in whole
    if change.aspect == "node":
        return (change.action, change.part) in counter
    return change.aspect in ("note", "node-source") and change.action != "changed"


def without_echoes(changes: Sequence[Change]) -> list[Change]:
    """Say each thing once: a node goes with its edges, and a turned edge is not also a new one."""
    by_key = {(change.kind, change.part): change for change in changes}
    whole = {c.part for c in changes if c.aspect in ("node", "unknown") and c.action != "changed"}
    counter = {(c.action, c.start) for c in changes if c.aspect == "counterevidence"}
    kept = []
    for change in changes:
        if change.kind == "counterevidence-removed" and (turned := by_key.get(("link-added", change.part))):
            change = replace(change, now=turned.after)
        elif change.kind == "unknown-removed" and ("node-added", change.part) in by_key:
            change = replace(change, now="node")
        elif (_TURNED_FROM.get(change.kind), change.part) in by_key or _goes_with_node(
            change, whole, counter
        ):
            continue
        kept.append(change)
    return kept


def _between(old: Facts, new: Facts) -> Iterator[Change]:
    for key in {**old, **new}:
        if (before := old.get(key, "")) != (after := new.get(key, "")):
            yield Change(*key, before, after)


def _facts(version: Version, wording: str, naming: Naming) -> Facts:
    facts = {(a, naming(part) if a in _NAMING else part): value for (a, part), value in version.facts.items()}
    relations = defaultdict[str, set[str]](set)
    for relation, target in version.links:
        relations[naming(target)].add(relation)
    for target, named in relations.items():
        facts |= _related(target, named, wording)
    return facts


def _related(part: str, relations: set[str], words: str) -> Facts:
    """A link is known by its relation, and counterevidence by what it says."""
    return {
        ("counterevidence", part): words if "contradicts" in relations else "",
        ("link", part): ", ".join(sorted(relations - {"contradicts"})),
    }


def _argument(old: Version, new: Version) -> Iterator[Change]:
    pairing = Pairing(old.nodes, new.nodes)
    pairing.by(lambda node: node.id)
    pairing.by(lambda node: node.text)
    renamed = {old.nodes[i].id: new.nodes[j].id for j, i in pairing.pairs.items()}
    yield from (Change("node-id", after, before, after) for before, after in renamed.items())
    nodes = [replace(node, id=renamed.get(node.id, node.id)) for node in old.nodes]
    edges = [
        replace(edge, start=renamed.get(edge.start, edge.start), end=renamed.get(edge.end, edge.end))
        for edge in old.edges
    ]
    gone = {node.id for node in pairing.old.values()} & _backing_opposition(edges)
    for change in _between(_graph_facts(nodes, edges), _graph_facts(new.nodes, new.edges)):
        yield (
            replace(change, aspect="counterevidence")
            if change.aspect == "node" and change.part in gone
            else change
        )


def _graph_facts(nodes: Sequence[Node], edges: Sequence[Edge]) -> Facts:
    words = {node.id: ": ".join(filter(None, (node.label, node.text))) or node.id for node in nodes}
    facts = {("unknown" if node.type == "unknown" else "node", node.id): words[node.id] for node in nodes}
    facts |= {("node-source", node.id): node.source_id or node.claim for node in nodes}
    joining = defaultdict[tuple[str, str], list[Edge]](list)
    for edge in edges:
        if edge.start in words:  # an edge left behind by a deleted node says nothing
            joining[edge.start, edge.end].append(edge)
    for ends, same in joining.items():
        part = _ARROW.join(ends)
        facts |= _related(part, {edge.relation for edge in same}, words[ends[0]])
        facts["note", part] = " ".join(sorted(edge.note for edge in same))
    return facts


def _backing_opposition(edges: Sequence[Edge]) -> set[str]:
    """The nodes that support, however far away, a node that contradicts something."""
    supporters = neighbours((edge.end, edge.start) for edge in edges if edge.relation == "supports")
    opposing = {edge.start for edge in edges if edge.relation == "contradicts"}
    return reachable(opposing, supporters) - opposing


def _sources(old: Sequence[SourceVersion], new: Sequence[SourceVersion]) -> Iterator[Change]:
    pairing = Pairing(old, new)
    pairing.by(lambda source: source.id)
    pairing.by(lambda source: source.words)
    pairing.by(lambda source: source.excerpt)
    pairing.by_any(lambda source: (source.target, source.address))
    yield from (Change("source", source.id, source.words, "") for source in pairing.old.values())
    for position, after in enumerate(new):
        if position not in pairing.pairs:
            yield Change("source", after.id, "", after.words)
            continue
        before = old[pairing.pairs[position]]
        if before.target == after.target:
            before = replace(before, address=after.address)
        yield Change("source", after.id, before.words, after.words)
        yield Change("check", after.id or after.address, before.check, after.check)


Runs = list[tuple[str, bool]]
"""A text in runs of words, each with whether the other text lacks it."""


def word_steps(before: str, after: str) -> list[tuple[str, str]]:
    """Both texts in pairs of runs, alike or not. Texts with little in common make one pair."""
    old, new = before.split(), after.split()
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    if len(old) + len(new) > _LONGEST_COMPARED or matcher.ratio() < 0.4:
        return [(before, after)]
    return [(" ".join(old[a:b]), " ".join(new[c:d])) for _step, a, b, c, d in matcher.get_opcodes()]


def changed_words(before: str, after: str) -> tuple[Runs, Runs]:
    """Nothing is marked in texts that have little in common, where marks would be noise."""
    steps = word_steps(before, after)
    if len(steps) == 1:
        return [(before, False)], [(after, False)]
    return (
        [(old, old != new) for old, new in steps if old],
        [(new, old != new) for old, new in steps if new],
    )
