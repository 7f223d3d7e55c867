"""From concerns to problems, goals and a plan. A number comes from a sourced fact, or is left blank."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.english.figures import figures
from sphinx_evidence.features.knowledge.index import SearchIndex
from sphinx_evidence.features.knowledge.match import matches
from sphinx_evidence.features.knowledge.model import BLANK, Component
from sphinx_evidence.features.knowledge.proposal import Proposal
from sphinx_evidence.features.knowledge.query import on_topic
from sphinx_evidence.features.knowledge.taxonomy import RELATES, canonical
from sphinx_evidence.features.knowledge.terms import conflict
from sphinx_evidence.features.knowledge.text import capitalised, clean, escaped, shortened

if TYPE_CHECKING:
    from sphinx_evidence.features.knowledge.model import LanguageModel

_SAME_CONCERN, _MOST_RELATED = 0.7, 3
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_INSTRUCTION = (
    "Write an objective that would resolve this problem, and two to four measurable key results. Give "
    'no number that the material lacks. Answer as {"objective": "…", "key_results": ["…"]}.'
)


class _Problem(NamedTuple):
    key: str
    title: str
    known: Component | None
    related: Sequence[Component]
    """The other problems, and the solutions, facts, claims and arguments, that have most of its words."""


def plan(proposal: Proposal, concerns: Sequence[str], title: str, endpoint: LanguageModel | None) -> None:
    index = proposal.index
    problems = list(
        {p.key: p for p in (_problem(proposal, c) for c in dict.fromkeys(map(clean, concerns)))}.values()
    )
    goals = [_goal(proposal, problem, endpoint) for problem in problems]
    lines, parts = list[str](), list[str]()
    for number, (problem, goal) in enumerate(zip(problems, goals, strict=True), 1):
        solutions = _solutions(index, [problem.known] if problem.known else [])
        others = [c for c in problem.related if c.code[:2] == "PR"]
        near = [*_solutions(index, others), *(c for c in problem.related if c.code[:2] == "SO")]
        means = _listed(solutions) or f"{BLANK}: solution]"
        lines.append(f"{number}. [{problem.key}] is measured by [{goal}], and answered by {means}.")
        candidates = list({c.code: c for c in near if c not in solutions}.values())
        background = [c for c in problem.related if c.code[:2] not in ("PR", "SO")]
        for label, found in (
            ("Related problem", others),
            ("Solution to consider", candidates),
            ("Background", background),
        ):
            lines += (f"   - {label}: {_listed([each])}" for each in found)
        for other in others:
            proposal.link(problem.key, RELATES.name, other.code)
        parts += (solution.code for solution in solutions)
    names = "; ".join(problem.title for problem in problems)
    key = proposal.add(
        "PL",
        title or shortened(f"Plan for: {names}", 100),
        escaped(f"A plan to resolve: {names}."),
        details="\n".join(lines),
        status="proposed",
    )
    for problem, goal in zip(problems, goals, strict=True):
        proposal.link(key, "addresses", problem.key)
        proposal.link(key, "measured_by", goal)
        proposal.link(goal, RELATES.name, problem.key)
    for code in dict.fromkeys(parts):
        proposal.link(key, "contains", code)


def _solutions(index: SearchIndex, problems: Sequence[Component]) -> list[Component]:
    return [s for problem in problems for s in index.answers(problem) if s.is_live and s.code[:2] == "SO"]


def _listed(components: Sequence[Component]) -> str:
    return ", ".join(f"[{c.code}] “{escaped(c.title)}”" for c in components)


def _related(index: SearchIndex, words: str, own: str = "") -> list[Component]:
    found = (
        [c for c in on_topic(index, words, kinds.split()) if c.is_live and c.code != own]
        for kinds in ("PR", "SO", "FA", "CL AR")
    )
    return [component for some in found for component in some[:_MOST_RELATED]]


def _problem(proposal: Proposal, concern: str) -> _Problem:
    if canonical(concern):
        known = proposal.index.require(concern, "PR")
        return _Problem(known.code, known.title, known, _related(proposal.index, known.title, known.code))
    title = shortened(capitalised(concern).rstrip("."), 100)
    for match in matches([proposal.index], Component("", "PR", concern), 30):
        known = match.component
        if (
            known.code[:2] == "PR"
            and known.is_live
            and match.signals["title"] >= _SAME_CONCERN
            and not conflict(concern, known.title)
        ):
            proposal.notes.append(f"“{title}” was taken to be {known.code}, “{known.title}”.")
            return _Problem(known.code, known.title, known, _related(proposal.index, concern, known.code))
    return _Problem(
        proposal.add("PR", title, escaped(concern)), title, None, _related(proposal.index, concern)
    )


def _has_measure(fact: Component) -> bool:
    """A version or a date is a number too, but nothing to move."""
    return bool(fact.sources) and any(
        figure.is_quantity and figure.unit for figure in figures(fact.summary or fact.title)
    )


def _baselines(index: SearchIndex, problem: Component) -> list[Component]:
    facts = filter(
        None,
        (
            index.get(code)
            for code in dict.fromkeys(t.code for t in index.ties(problem) if t.code[:2] == "FA")
        ),
    )
    return [c for c in (*facts, problem) if c.is_live and c.sources and _NUMBER.search(c.summary or c.title)][
        :3
    ]


def _goal_by_model(endpoint: LanguageModel, material: str) -> tuple[str, list[str]]:
    """The objective and key results, or empty ones. A number that the material lacks becomes a blank."""
    answer = endpoint.ask(_INSTRUCTION, material)
    if not isinstance(answer, dict):
        return "", []
    objective, listed = answer.get("objective"), answer.get("key_results")
    if not (isinstance(objective, str) and isinstance(listed, list) and listed):
        return "", []
    known = set(_NUMBER.findall(material))

    def blanked(text: str) -> str:
        return _NUMBER.sub(lambda number: number[0] if number[0] in known else f"{BLANK}: number]", text)

    written = [
        blanked(escaped(result)) for result in listed[:6] if isinstance(result, str) and result.strip()
    ]
    results = [r if BLANK in r or _NUMBER.search(r) else f"{r.rstrip('.')} {BLANK}: target]" for r in written]
    return blanked(clean(objective)), results


def _goal(proposal: Proposal, problem: _Problem, endpoint: LanguageModel | None) -> str:
    facts = _baselines(proposal.index, problem.known) if problem.known else []
    facts = facts or [c for c in problem.related if c.code[:2] == "FA" and _has_measure(c)]
    objective, target = f"Resolve: {problem.title}", f"to {BLANK}: target] by {BLANK}: date]"
    results = [
        f"Move from “{escaped(shortened(f.summary or f.title, 200))}” ([{f.code}]) {target}" for f in facts
    ]
    results = results or [f"Move {BLANK}: measure] from {BLANK}: baseline] {target}"]
    if endpoint:
        material = "\n".join(
            [problem.title, *(f"{c.title}. {c.summary}" for c in (problem.known, *facts) if c)]
        )
        its_objective, its_results = _goal_by_model(endpoint, material)
        objective, results = its_objective or objective, its_results or results
    details = "\n".join(
        [
            f"**Objective**: {escaped(objective)}",
            "",
            "**Key results**:",
            "",
            *(f"- {result}" for result in results),
        ]
    )
    return proposal.add(
        "GO", shortened(objective, 100), escaped(objective), details=details, status="proposed"
    )
