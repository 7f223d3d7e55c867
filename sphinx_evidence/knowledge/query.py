"""Ranked search, and the trail of reasoning around what it finds."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from sphinx_evidence.knowledge.graph import Graph
from sphinx_evidence.knowledge.index import Index
from sphinx_evidence.knowledge.model import Component
from sphinx_evidence.knowledge.taxonomy import canonical
from sphinx_evidence.knowledge.terms import terms

_SOURCED, _RETIRED = 1.25, 0.5
_POOL = 100


def search(
    index: Index, text: str, types: Collection[str] = (), meanings: Mapping[str, float] | None = None
) -> list[tuple[Component, float]]:
    """The best first, with scores from 0 to 1. What is unsourced, a stub or deprecated scores less."""
    words, meanings = set(terms(text)), meanings or {}
    hits = index.search(sorted(words), _POOL, types)
    best = max((score for _component, score in hits), default=0) or 1
    found = {component.code: component for component, _score in hits}
    # BM25 gives next to nothing for a word that most components have, so a small base needs the second part.
    scores = {
        c.code: (score / best + len(words & {*terms(" ".join([c.title, c.summary, *c.tags]))}) / len(words))
        / 2
        for c, score in hits
    }
    for code, likeness in (
        *meanings.items(),
        *((code, 2) for code in map(canonical, text.split()) if code),
    ):
        if (component := index.get(code)) and not component.broken and (not types or code[:2] in types):
            found[code], scores[code] = component, max(scores.get(code, 0), likeness)
    ranked = [
        (c, min(scores[code] * (1 if c.sources else 1 / _SOURCED) * (1 if c.is_live else _RETIRED), 1))
        for code, c in found.items()
    ]
    return sorted(ranked, key=lambda pair: (-round(pair[1], 6), pair[0].code))


def trail(graph: Graph, hits: Sequence[Component]) -> dict[str, list[Component]]:
    def of(prefixes: str, components: Iterable[Component]) -> list[Component]:
        return list({c.code: c for c in components if c.code[:2] in prefixes.split()}.values())

    upward = (
        ("addresses", 1),
        ("supports", 1),
        ("contradicts", 1),
        ("supported_by", -1),
        ("argued_by", -1),
        ("evidence", -1),
    )
    near = [*hits, *(other for hit in hits for other in graph.neighbours(hit, *upward)[:_POOL])]
    problems = of("PR", near)
    solutions = of("SO PL", [*near, *(answer for problem in problems for answer in graph.answers(problem))])
    claims = of("CL", near)
    argued = [*problems, *solutions, *claims]
    pro, con = (
        of("AR", (a for each in argued for a in way(each))) for way in (graph.arguments_for, graph.against)
    )
    evidence = of(
        "FA DS", [*hits, *(fact for each in (*argued, *pro, *con) for fact in graph.evidence_for(each))]
    )
    return {
        "problems": problems,
        "solutions": solutions,
        "claims": claims,
        "evidence": evidence,
        "arguments_for": pro,
        "arguments_against": con,
    }
