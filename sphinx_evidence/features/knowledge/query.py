"""Ranked search, and the trail of reasoning around what it finds."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from sphinx_evidence.features.knowledge.graph import Graph
from sphinx_evidence.features.knowledge.index import SearchIndex
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.taxonomy import canonical
from sphinx_evidence.features.knowledge.terms import terms

_UNSOURCED, _RETIRED = 0.8, 0.5
_NAMED = 3.0
"""Enough for a component that the query names by its code to come first, whatever else it is."""
_NAMING = 0.5
"""For one that links to that code, or mentions it."""
_POOL = 100


def search(
    index: SearchIndex, text: str, types: Collection[str] = (), meanings: Mapping[str, float] | None = None
) -> list[tuple[Component, float]]:
    """The best first, with scores from 0 to 1. What is unsourced, a stub or deprecated scores less."""
    tokens = [(token, canonical(token.strip("(),;:."))) for token in text.split()]
    codes = [code for _token, code in tokens if code]
    words = set(terms(" ".join(token for token, code in tokens if not code)))
    meanings = meanings if meanings and words else {}
    scored = _by_words(index, words, types)
    naming = [other for code in codes for other, _link in index.pointing_at(code)]
    naming += (c.code for c, _score in index.search([" ".join(terms(code)) for code in codes], _POOL, types))
    for code, score in {**meanings, **dict.fromkeys(naming, _NAMING), **dict.fromkeys(codes, _NAMED)}.items():
        if (found := index.get(code)) and not found.broken and (not types or code[:2] in types):
            scored[code] = found, max(scored[code][1] if code in scored else 0, score)
    ranked = [(component, _discounted(score, component)) for component, score in scored.values()]
    return sorted(ranked, key=lambda pair: (-round(pair[1], 6), pair[0].code))


def _by_words(
    index: SearchIndex, words: set[str], types: Collection[str]
) -> dict[str, tuple[Component, float]]:
    hits = index.search(sorted(words), _POOL, types)
    best = max((score for _component, score in hits), default=0) or 1
    scored: dict[str, tuple[Component, float]] = {}
    for component, score in hits:
        # BM25 gives next to nothing for a word that most components have, so the share of words counts too.
        own = terms(" ".join([component.title, component.summary, *component.tags]))
        scored[component.code] = component, (score / best + len(words.intersection(own)) / len(words)) / 2
    return scored


def _discounted(score: float, component: Component) -> float:
    return min(score * (1 if component.sources else _UNSOURCED) * (1 if component.is_live else _RETIRED), 1)


def on_topic(index: SearchIndex, text: str, types: Collection[str] = ()) -> list[Component]:
    """Those whose title, summary and tags have most of the words, the best first."""
    words, found = set(terms(text)), [component for component, _score in search(index, text, types)]
    shared = [len(words.intersection(terms(" ".join([c.title, c.summary, *c.tags])))) for c in found]
    least = min(len(words) // 2 + 1, 3)
    return [component for component, count in zip(found, shared, strict=True) if count >= least]


def trail(
    graph: Graph, hits: Sequence[Component], *, other_problems: bool = True
) -> dict[str, list[Component]]:
    """A solution may answer several problems. Without ``other_problems``, only those among the hits count."""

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
    problems = of("PR", near if other_problems else hits)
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
