"""All that rests on a unit: what answers it, what answers that in turn, and so on down the chain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.claims.impact import Target
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.findings import Place
from sphinx_evidence.features.obligations.model import Unit
from sphinx_evidence.features.obligations.results import Answer, Obligation, Trace
from sphinx_evidence.features.obligations.settings import read_entries
from sphinx_evidence.features.obligations.trace import trace_obligations


@dataclass(frozen=True, slots=True)
class Step:
    depth: int
    """1 for what rests on the unit directly."""
    unit: Unit
    obligation: Obligation | None
    answer: Answer | None
    """Both are None for a claim that depends on the one above."""


def impact(trace: Trace, start: Unit) -> list[Step]:
    """Depth first. What is reached twice is listed twice, and followed once."""
    within: dict[Unit, list[tuple[Obligation, Answer]]] = {}
    claims: dict[Subject, Unit] = {}
    for obligation in trace.obligations:
        claims |= {u.detail: u for u in obligation.units.sizes if isinstance(u.detail, Subject)}
        for target, answers in obligation.answers.items():
            for above in list(target.lineage())[1:]:
                within.setdefault(above, []).extend((obligation, answer) for answer in answers)

    def resting_on(unit: Unit, depth: int) -> Iterator[Step]:
        covering = [(o, answer) for o in trace.obligations for answer in o.covering(unit)]
        once = {(answer.tag, answer.host): (o, answer) for o, answer in (*covering, *within.get(unit, ()))}
        yield from (Step(depth, answer.host, o, answer) for o, answer in once.values())
        if isinstance(unit.detail, Subject):
            yield from (Step(depth, claim, None, None) for claim in _dependants(unit.detail, claims))

    steps, followed = [], {start}
    pending = list(resting_on(start, 1))[::-1]
    while pending:
        steps.append(step := pending.pop())
        if step.unit not in followed and not (step.answer and step.answer.tag.excludes):
            followed.add(step.unit)
            pending += list(resting_on(step.unit, step.depth + 1))[::-1]
    return steps


def _dependants(subject: Subject, known: dict[Subject, Unit]) -> Iterator[Unit]:
    """The nearest claims that depend on it and that some obligation counts."""
    pending, seen = [subject], {subject}
    for current in pending:
        for other in (
            s for relation in ("depends-on", "evidence") for s in current.incoming.get(relation, ())
        ):
            if other not in seen:
                seen.add(other)
                if other in known:
                    yield known[other]
                else:
                    pending.append(other)


def resting_on_code(project: Project, target: Target, claims: Sequence[Subject]) -> list[tuple[Place, str]]:
    """For ``impact``: the tags on this code, those that cite it, and those that answer these claims."""
    entries, _faults = read_entries(project.config)
    wanted, found = set(claims), {}

    def is_touched(unit: Unit) -> bool:
        if isinstance(unit.detail, Subject):
            return unit.detail in wanted
        spans = unit.spans or [(unit.line, unit.line)]
        return any(target.covers(Path(unit.place.file), first, last) for first, last in spans)

    for obligation in trace_obligations(project.config, entries, project).obligations if entries else ():
        for answer in (answer for answers in obligation.answers.values() for answer in answers):
            if not answer.tag.excludes and (is_touched(answer.host) or is_touched(answer.target)):
                words = f"`{answer.host.title}` answers `{answer.tag.target}` ({obligation.entry.name})"
                found[answer.tag.place] = words
    return sorted(found.items())
