"""How alike a candidate and the components of a base are, and whether it is a duplicate."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from sphinx_evidence.features.knowledge.index import SearchIndex, exact_keys
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.taxonomy import RELATES, possible
from sphinx_evidence.features.knowledge.terms import conflict, terms, title_key

_WEIGHTS = {"title": 0.45, "description": 0.25, "tags": 0.2, "type": 0.1}
_SHARED_BONUS = 0.15
_OVERLAPPING = 0.6
_LEAST_SCORE, _MOST_FOR_ONE = 0.35, 5
BULK = 12
"""Components compared with each candidate when there are many candidates."""


class Likeness(NamedTuple):
    component: Component
    score: float
    signals: Mapping[str, float]
    relations: list[str]
    """As seen from the candidate."""

    def as_json(self) -> dict[str, Any]:
        signals = {name: round(value, 3) for name, value in self.signals.items()}
        return self.component.brief() | {
            "score": round(self.score, 3),
            "signals": signals,
            "suggested_relationships": self.relations,
        }


class Verdict(NamedTuple):
    word: str
    """``same``, ``overlapping`` or ``new``."""
    reason: str
    other: Component | None = None


_NEW = Verdict("new", "no component has a like title, summary or quote")


def _likeness(ours: Collection[str], theirs: Collection[str]) -> float:
    """Halfway between the share of the shorter that is common, and the share of both."""
    one, other = set(ours), set(theirs)
    common = len(one & other)
    return (common / min(len(one), len(other)) + 2 * common / (len(one) + len(other))) / 2 if common else 0.0


def _word_signals(candidate: Component, other: Component) -> dict[str, float]:
    signals = {"description": _likeness(*(terms(f"{c.title} {c.summary}") for c in (candidate, other)))}
    if candidate.title:
        signals["title"] = max(
            _likeness(terms(candidate.title), terms(other.title)), float(candidate.title == other.title)
        )
    if candidate.tags and other.tags:
        signals["tags"] = _likeness(*({title_key(tag) for tag in c.tags} for c in (candidate, other)))
    if not (candidate.title or candidate.summary):
        del signals["description"]
    return signals


def compare(candidate: Component, other: Component, meaning: float = 0) -> Likeness:
    """A candidate's code may be only its type's, or empty. A signal that one side lacks does not count."""
    signals = _word_signals(candidate, other)
    is_alike = any(signals.values())
    relations = possible(candidate.code, other.code) if candidate.code else []
    if candidate.code:
        signals["type"] = 1 if relations else 0.8 if candidate.code[:2] == other.code[:2] else 0.2
    total = sum(map(_WEIGHTS.__getitem__, signals))
    score = sum(_WEIGHTS[name] * value for name, value in signals.items()) / total if is_alike else 0
    shared = _likeness(
        *([*(k.code for k in c.links), *(s.url for s in c.sources)] for c in (candidate, other))
    )
    signals |= {name: value for name, value in (("shared", shared), ("meaning", meaning)) if value}
    return Likeness(
        other, min(max(score, meaning) + _SHARED_BONUS * shared, 1), signals, relations or [RELATES.name]
    )


def matches(
    indexes: Iterable[SearchIndex],
    candidate: Component,
    pool: int,
    meanings: Mapping[str, float] | None = None,
) -> list[Likeness]:
    """The best first. ``meanings`` has a likeness by code, from embeddings."""
    meanings, found = meanings or {}, dict[tuple[object, str], Component]()
    words = terms(f"{candidate.title} {' '.join(candidate.tags)} {candidate.summary}")
    for index in indexes:
        near = (
            index.candidates(words, pool) if pool <= BULK else [c for c, _score in index.search(words, pool)]
        )
        near += (c for key in exact_keys(candidate)[:6] for c in index.with_key(key, min(pool, BULK)))
        near += filter(None, map(index.get, meanings))
        found |= {(index.root, c.file): c for c in near if c.file != candidate.file and not c.broken}
    compared = (compare(candidate, other, meanings.get(other.code, 0)) for other in found.values())
    return sorted(compared, key=lambda m: (-round(m.score, 6), not m.component.sources, m.component.code))


def _difference(candidate: Component, other: Component, *, same_title: bool) -> str:
    if differs := conflict(candidate.title, other.title):
        return differs
    if not same_title:
        return ""
    # A title that was cut short, or a fact's heading, may stand over two different statements.
    if candidate.title.endswith("…") and title_key(candidate.summary) != title_key(other.summary):
        return "their summaries differ"
    if other.code[:2] == "FA" and candidate.summary and other.summary:
        return conflict(candidate.summary, other.summary)
    return ""


def judge(candidate: Component, match: Likeness) -> Verdict:
    other = match.component
    same_type = candidate.code[:2] in ("", other.code[:2])
    same_title = title_key(candidate.title) == title_key(other.title)
    alike = max(match.signals.get(name, 0) for name in ("title", "description", "meaning"))
    same_quote = any(key[:6] == "quote " for key in {*exact_keys(candidate)} & {*exact_keys(other)})
    if not (same_title or same_quote or alike >= _OVERLAPPING):
        return _NEW
    differs = _difference(candidate, other, same_title=same_title)
    if same_title and same_type and not differs:
        return Verdict("same", "the titles have the same words", other)
    if same_type and same_quote and not differs:
        if match.signals.get("title", 0) >= _OVERLAPPING:
            return Verdict("same", "they quote the same words, under like titles", other)
        return Verdict("overlapping", "they quote the same words", other)
    if same_title and not same_type:
        return Verdict("overlapping", f"a {other.type.name} has the same title", other)
    if same_type and alike >= _OVERLAPPING:
        by_meaning = alike == match.signals.get("meaning")
        shared = "their meanings are close" if by_meaning else "they share most of their words"
        return Verdict("overlapping", f"{shared}, but {differs}" if differs else shared, other)
    return _NEW


def verdicts(
    indexes: Iterable[SearchIndex], candidate: Component, meanings: Mapping[str, float] | None = None
) -> list[Verdict]:
    """The same ones first, then those that overlap; or one verdict of ``new``."""
    judged = [judge(candidate, match) for match in matches(indexes, candidate, BULK, meanings)]
    found = sorted(
        (verdict for verdict in judged if verdict.other), key=lambda verdict: verdict.word != "same"
    )
    return found or [_NEW]


def suggestions(
    indexes: Iterable[SearchIndex], component: Component, linked: Collection[str], least: float
) -> list[tuple[Likeness, str]]:
    """Links worth making, each with a relation. Words in common do not show which side something is on."""
    found = []
    for match in matches(indexes, component, BULK):
        if (
            match.score >= least
            and match.component.code not in (*linked, component.code)
            and match.component.is_live
        ):
            is_plain = match.relations in (["addresses"], ["addressed_by"])
            found.append((match, match.relations[0] if is_plain else RELATES.name))
    return found


def missing_links(index: SearchIndex, components: Iterable[Component]) -> list[dict[str, Any]]:
    """Links that only one of two files has, and links between components that are alike."""
    found: dict[frozenset[str], dict[str, Any]] = {}
    for component in components:
        ties = index.ties(component)
        links = [
            (
                t.code,
                t.name if t.way > 0 else t.label.lower().replace(" ", "_"),
                "only one of the two files has it",
            )
            for t in ties
            if t.relation and not t.mutual and (t.line or t.way)
        ]
        alike = (
            suggestions([index], component, [tie.code for tie in ties], _LEAST_SCORE)[:_MOST_FOR_ONE]
            if component.is_live
            else []
        )
        links += (
            (match.component.code, relation, f"they are alike ({match.score:.2f})")
            for match, relation in alike
        )
        for other, relation, reason in links:
            found.setdefault(
                frozenset((component.code, other)),
                {"from": component.code, "relation": relation, "to": other, "reason": reason},
            )
    return list(found.values())


def duplicates(
    components: Iterable[Component], judged: Callable[[Component], list[Verdict]]
) -> list[dict[str, Any]]:
    """Each pair once, those that are the same first."""
    pairs: dict[frozenset[str], dict[str, Any]] = {}
    for component in components:
        for verdict in judged(component):
            if verdict.other:
                pair = {
                    "codes": [component.code, verdict.other.code],
                    "verdict": verdict.word,
                    "reason": verdict.reason,
                }
                pairs.setdefault(frozenset((component.file, verdict.other.file)), pair)
    return sorted(pairs.values(), key=lambda pair: pair["verdict"] != "same")
