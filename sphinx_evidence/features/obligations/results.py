"""What a run found: each obligation, and how each of its units is answered."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.features.obligations.library import Library
from sphinx_evidence.features.obligations.model import Tag, Unit
from sphinx_evidence.features.obligations.references.base import Population
from sphinx_evidence.features.obligations.settings import Declaration, Reference


class State(StrEnum):
    """From the most urgent."""

    MISSING = "missing"
    UNKNOWN = "unknown"
    """Only a tag that could not be read or followed seems to answer it."""
    EXPIRED = "review-expired"
    UNREVIEWED = "review-missing"
    EXCLUDED = "excluded"
    ANSWERED = "answered"


@dataclass(slots=True, eq=False)
class Answer:
    """A citation or exclusion that an obligation has accepted."""

    tag: Tag
    host: Unit
    target: Unit
    review: Tag | None = None
    fingerprint: str = ""
    """What a current review states. It is worked out only where there is a review, or must be one."""

    @property
    def review_state(self) -> str:
        if not (self.review and self.review.fingerprint):
            return "none"
        return "current" if self.review.fingerprint == self.fingerprint else "expired"

    @property
    def trouble(self) -> Subject | None:
        """The claim that it cites, if that has fallen or is at risk."""
        subject = self.target.detail
        troubled = isinstance(subject, Subject) and (subject.falls or subject.risks)
        return subject if troubled and not self.tag.excludes else None


@dataclass(slots=True)
class Row:
    unit: Unit
    target: str
    state: State
    answers: list[Answer]
    owing: list[Unit]
    """In a checklist, the hosts that have not answered."""


@dataclass(eq=False)
class Obligation:
    entry: Declaration
    reference: Reference
    hosts: Population
    units: Population
    answers: dict[Unit, list[Answer]] = field(default_factory=dict)
    """By the unit that each one names."""
    doubtful: set[Unit] = field(default_factory=set)
    """What tags seem to name in files that do not parse, or through imports that lead nowhere."""
    doubtful_hosts: set[Unit] = field(default_factory=set)
    """Those with a tag that links through such an import."""

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def complete(self) -> bool:
        """False when its counts cannot be trusted."""
        read = not self.hosts.problems and not self.units.problems and not self.doubtful_hosts
        return read and bool(self.hosts.hosts and self.units.units)

    def covering(self, unit: Unit) -> list[Answer]:
        answers = [*self.answers.get(unit, ())]
        if unit.parent:
            for above in unit.parent.lineage():
                inherited = self.answers.get(above, ())
                answers += [a for a in inherited if a.tag.excludes] if self.reference.checklist else inherited
        return answers

    @cached_property
    def rows(self) -> list[Row]:
        return [self._row(unit) for unit in self.units.units]

    def _row(self, unit: Unit) -> Row:
        answers, owing = self.covering(unit), []
        if self.reference.checklist:
            answering = {answer.host for answer in answers}
            owing = [host for host in self.hosts.hosts if host not in answering]
        reviews = {answer.review_state for answer in answers} if self.reference.require_review else set()
        if self.reference.plain_review and not all(answer.review for answer in answers):
            reviews.add("none")
        if owing or not answers:
            state = State.MISSING if owing or self.doubtful.isdisjoint(unit.lineage()) else State.UNKNOWN
        elif reviews - {"current"}:
            state = State.EXPIRED if "expired" in reviews else State.UNREVIEWED
        else:
            state = State.EXCLUDED if all(answer.tag.excludes for answer in answers) else State.ANSWERED
        return Row(unit, self.units.name(unit), state, answers, owing)

    @property
    def counts(self) -> dict[State, int]:
        counts = Counter(row.state for row in self.rows)
        return {state: counts[state] for state in reversed(State) if counts[state]}


@dataclass
class Trace:
    library: Library
    obligations: list[Obligation] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """With the rules' default severities."""

    def find(self, target: str) -> list[tuple[Obligation, Unit]]:
        """What a target names, as findings give it or as any tag spells it."""
        citing = str(self.library.config.root / "evidence.toml")
        found = [(o, unit) for o in self.obligations for unit in o.units.find(target, citing)]
        return [(o, unit) for o, unit in found if unit in o.units.sizes] or [
            (o, unit)
            for o in self.obligations
            for unit, answers in o.answers.items()
            if any(answer.tag.target == target for answer in answers)
        ]

    def where(self, thing: Unit | Tag) -> str:
        return f"{self.library.shown(thing.place.file)}:{thing.place.line}"
