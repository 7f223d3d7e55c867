"""Carrying the news of a fallen claim to everything that depends on it.

Each claim's causes are a set of bits, and only a few are spelt out as chains, shortened in the middle.
That keeps a chain of thousands of claims, all fallen, close to linear.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.links import follow
from sphinx_evidence.claims.model import Acceptance
from sphinx_evidence.claims.subjects import CHAIN_END, Risk, Subject
from sphinx_evidence.core.digraph import components

MOST_CAUSES = 5


@dataclass
class _Exposure:
    needs: Sequence[Subject] = ()
    every: int = 0
    open: int = 0
    accepted: dict[Subject, Acceptance] = field(default_factory=dict)


class Risks:
    """Sets ``risks`` and ``risk_count`` on every live claim and map node."""

    def __init__(self, index: Index, subjects: Sequence[Subject]) -> None:
        self._index = index
        self._causes: list[Subject] = []
        self._bit: dict[Subject, int] = {}
        self._exposure: dict[Subject, _Exposure] = {}
        self._traced: dict[tuple[Subject, Subject], Risk] = {}
        self.loops: list[list[Subject]] = []
        """Each group of claims that all depend on each other."""
        for group in components(subjects, follow("depends-on")):
            self.loops += [group] if len(group) > 1 else []
            # Links inside a loop, which is an error of its own, are left out: their ends are not done yet.
            needs = [[n for n in follow("depends-on")(member) if n in self._exposure] for member in group]
            for subject, its_needs in zip(group, needs, strict=True):
                self._assess(subject, its_needs if subject.live else [])

    def is_cause(self, cause: Subject, subject: Subject) -> bool:
        return bool(self._exposure[subject].every & self._bit.get(cause, 0))

    def _assess(self, subject: Subject, needs: Sequence[Subject]) -> None:
        if subject.falls:
            self._bit[subject] = 1 << len(self._causes)
            self._causes.append(subject)
        exposure = self._exposure[subject] = _Exposure(needs)
        for need in needs:
            exposure.every |= self._exposure[need].every | self._bit.get(need, 0)
            exposure.open |= self._exposure[need].open | self._bit.get(need, 0)
        if not exposure.every:
            return
        for acceptance in subject.acceptances:
            cause = self._index.named.get(acceptance.target)
            if cause and self.is_cause(cause, subject) and acceptance.pin in ("", cause.fall_fingerprint):
                exposure.accepted[cause] = acceptance
                exposure.open &= ~self._bit[cause]

        direct = (need for need in needs if exposure.open & self._bit.get(need, 0))
        ordered = chain(
            direct, self._members(exposure.open), exposure.accepted, self._members(exposure.every)
        )
        causes = list(dict.fromkeys(islice(ordered, 4 * MOST_CAUSES)))[:MOST_CAUSES]
        subject.risks = [self._trace(subject, cause) for cause in causes]
        subject.risk_count = exposure.every.bit_count()

    def _members(self, bits: int) -> Iterator[Subject]:
        while bits:
            lowest = bits & -bits
            yield self._causes[lowest.bit_length() - 1]
            bits ^= lowest

    def _trace(self, start: Subject, cause: Subject) -> Risk:
        path = [start]
        while path[-1] is not cause and (path[-1], cause) not in self._traced:
            path.append(self._step(path[-1], cause))
        below = path.pop()
        risk = self._traced.get((below, cause), Risk((), 0, None, None))
        for subject in reversed(path):
            links = (below, *risk.chain)
            if len(links) > 2 * CHAIN_END:
                risk = replace(risk, skipped=risk.skipped + 1)
                links = links[:CHAIN_END] + links[-CHAIN_END:]
            risk = replace(risk, chain=links)
            if acceptance := self._exposure[subject].accepted.get(cause):
                risk = replace(risk, acceptance=acceptance, accepted_by=subject)
            self._traced[subject, cause] = risk
            below = subject
        return risk

    def _step(self, subject: Subject, cause: Subject) -> Subject:
        """The next link toward ``cause``, by a way that nobody has acknowledged if there is one."""
        needs, bit = self._exposure[subject].needs, self._bit[cause]
        if cause in needs:
            return cause
        ways = [need for need in needs if self._exposure[need].every & bit]
        return next((need for need in ways if self._exposure[need].open & bit), ways[0])
