"""What lies around one component, and what is missing there."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from sphinx_evidence.features.knowledge.graph import Graph
from sphinx_evidence.features.knowledge.match import matches
from sphinx_evidence.features.knowledge.model import STUB, Component
from sphinx_evidence.features.knowledge.proposal import Proposal
from sphinx_evidence.features.knowledge.taxonomy import TYPES
from sphinx_evidence.features.knowledge.text import clean, escaped, shortened

if TYPE_CHECKING:
    from sphinx_evidence.features.knowledge.model import LanguageModel

_INSTRUCTION = (
    "A knowledge base has this entry, and lacks {what} for it. Write the one question that "
    'a researcher should answer to fill that gap. State no fact. Answer as {{"question": "…"}}.'
)


class Need(NamedTuple):
    what: str
    wanted: str
    """The type that would meet it."""
    relation: str
    """As seen from the component that has the need."""
    met_by: tuple[tuple[str, int], ...]


NEEDS = {
    "PR": [Need("a solution", "SO", "addressed_by", (("addresses", -1),))],
    "SO": [Need("a problem that it addresses", "PR", "addresses", (("addresses", 1),))],
    "CL": [Need("a fact", "FA", "supported_by", (("supported_by", 1),))],
    "AR": [
        Need(
            "a claim that it bears on",
            "CL",
            "argues",
            (("supports", 1), ("contradicts", 1), ("contradicts", 0), ("argued_by", -1)),
        )
    ],
    "PL": [
        Need("a goal to measure it by", "GO", "measured_by", (("measured_by", 1), ("drives", -1))),
        Need("a problem that it addresses", "PR", "addresses", (("addresses", 1),)),
    ],
    "GO": [Need("a plan", "PL", "drives", (("drives", 1), ("measured_by", -1), ("addresses", -1)))],
    "PJ": [Need("an owner", "OR", "owned_by", (("owns", -1), ("leads", -1)))],
    "PE": [Need("an organization", "OR", "belongs_to", (("belongs_to", 1), ("leads", 1)))],
}


def around(graph: Graph, start: Component, depth: int) -> Iterator[tuple[Component, int, dict[str, str]]]:
    """Each component within reach, the nearest first, with its distance and the link that leads to it."""
    seen, edge = {start.code}, [start]
    yield start, 0, {}
    for distance in range(1, depth + 1):
        reached = []
        for component in edge:
            for tie in graph.ties(component):
                if tie.code not in seen and (other := graph.get(tie.code)) and not other.broken:
                    seen.add(tie.code)
                    reached.append(other)
                    yield other, distance, {"from": component.code, "label": tie.label}
        if not (edge := reached):
            return


def unmet(graph: Graph, component: Component) -> list[Need]:
    needs = NEEDS.get(component.code[:2], ()) if component.is_live and component.status != "resolved" else ()
    return [
        need
        for need in needs
        if not any(other.is_live for other in graph.neighbours(component, *need.met_by))
    ]


def expand(
    proposal: Proposal,
    start: Component,
    depth: int,
    *,
    stubs: bool,
    level: Callable[[str], str],
    endpoint: LanguageModel | None,
) -> dict[str, Any]:
    index, linked, missing = proposal.index, [], list[dict[str, Any]]()
    for component, distance, via in around(index, start, depth):
        linked.append(component.brief() | {"depth": distance, **via})
        for need in unmet(index, component):
            found = (
                m
                for m in matches([index], component, 30)
                if m.component.code[:2] == need.wanted and m.component.is_live
            )
            candidates = [match.component.code for match in found if match.score >= 0.3][:3]
            missing.append(
                {
                    "code": component.code,
                    "lacks": need.what,
                    "type": TYPES[need.wanted].name,
                    "candidates": candidates,
                }
            )
            if stubs and not any(other.is_stub for other in index.neighbours(component, *need.met_by)):
                _stub(proposal, component, need, level(need.wanted) == "strict", endpoint)
        if component.is_live and not component.sources and level(component.code[:2]) != "relaxed":
            missing.append({"code": component.code, "lacks": "a source", "type": None, "candidates": []})
    return {"component": linked[0], "linked": linked[1:], "missing": missing}


def _stub(
    proposal: Proposal, component: Component, need: Need, is_strict: bool, endpoint: LanguageModel | None
) -> None:
    summary = f"[{component.code}] lacks {need.what}. Replace this stub, and remove its `{STUB}` tag."
    if endpoint:
        answer = endpoint.ask(_INSTRUCTION.format(what=need.what), f"{component.title}\n{component.summary}")
        question = clean(str(answer.get("question") or "")) if isinstance(answer, dict) else ""
        summary += f" To find out: {escaped(shortened(question, 300))}" if question.endswith("?") else ""
    note = "This type needs a source: write the entry, add `sources`, and remove `skip`." if is_strict else ""
    title = shortened(f"{TYPES[need.wanted].name} wanted for {component.code}: {component.title}", 100)
    key = proposal.add(need.wanted, title, summary, status="proposed", tags=[STUB], skip=is_strict, note=note)
    proposal.link(component.code, need.relation, key)
