"""The project's claims and map nodes as one graph. Each analysis derives all of it afresh."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sphinx_evidence.claims.model import Acceptance, Claim, Link, MapEntry, Rating, Translation, fingerprint
from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.evidence.model import Evidence, Statement
from sphinx_evidence.evidence.problems import FileMissing
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.maps.model import EvidenceMap, Node, Validation
from sphinx_evidence.sources.model import WrittenSource
from sphinx_evidence.sources.site_records import SiteRecord

_UNSAFE = re.compile(r"[^a-z0-9]+")


def anchor(kind: str, *names: str) -> str:
    """An id that is safe in HTML, LaTeX and EPUB, and differs whenever the names do."""
    slugs = [_UNSAFE.sub("-", name.lower()).strip("-")[:80] for name in names]
    plain = f"{kind}-{'--'.join(slugs)}"
    if slugs == list(names):
        return plain
    return f"{plain}-{hashlib.sha256(repr(names).encode()).hexdigest()[:6]}"


@dataclass(frozen=True, slots=True)
class CheckedSource:
    """A source of a claim or map, with its verdict."""

    evidence: Evidence
    verdict: Verdict
    title: str
    publisher: str
    published: str
    accessed: str
    kind: str = "primary"
    stake: str = ""
    recorded: str | None = None
    """The day on which the map itself says that it was verified."""
    page: str = ""
    """The page of this site that the source is."""
    lines: str = ""
    """A quote of code, as its file lays it out."""
    uncommitted: tuple[str, ...] = ()
    """The files under it that differ from the commit, from the project's root."""
    statement: Statement = field(default_factory=Statement)
    """What it was checked against. A map file and a component give no words to compare."""

    @property
    def written(self) -> WrittenSource:
        return self.evidence.written


@dataclass(eq=False)
class ProjectMap:
    entry: MapEntry
    page: str
    anchor: str
    validation: Validation
    in_retired_record: bool
    sources: dict[str, CheckedSource] = field(default_factory=dict)
    """By source id."""
    nodes: dict[str, Subject] = field(default_factory=dict)
    trail: tuple[str, Place] | None = None
    """The page and the directive that tell its history."""
    map: EvidenceMap | None = None
    """A valid map as readers see it: translated, and with today's values."""
    findings: list[Finding] = field(default_factory=list)
    """About its translation."""

    @property
    def position(self) -> Subject | None:
        return self.nodes[self.map.position.id] if self.map else None


@dataclass(frozen=True, slots=True)
class Fall:
    """One way in which something has fallen."""

    kind: str
    """``disputed``, ``superseded``, ``fabrication-risk``, ``changed``, ``retired`` or ``deprecated``;
    or ``elsewhere``, for any trouble with another site's claim."""
    by: Subject | None = None
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Risk:
    """One fallen thing that a claim rests on."""

    chain: tuple[Subject, ...]
    """From what the claim names in ``:depends-on:`` to the cause."""
    skipped: int
    """How many links of a long chain are left out, after its first ``CHAIN_END``."""
    acceptance: Acceptance | None
    accepted_by: Subject | None

    @property
    def cause(self) -> Subject:
        return self.chain[-1]

    @property
    def credits(self) -> tuple[Credit, ...]:
        """Who accepted it and then who last reworded the reason, as far as git shows."""
        return self.accepted_by.credits.get(self.cause.name, ()) if self.accepted_by else ()


CHAIN_END = 4


class Credit(NamedTuple):
    who: str
    when: str


@dataclass(eq=False)
class Subject:
    """What a link can name: a claim here or on another site, a map node, or a component."""

    name: str
    """``id`` or ``map#node``; empty for a claim with no id."""
    text: str
    wording: str
    """What the fingerprint is taken from."""
    page: str
    anchor: str
    in_retired_record: bool
    claim: Claim | None = None
    node: Node | None = None
    sources: list[CheckedSource] = field(default_factory=list)
    outgoing: dict[str, list[Subject]] = field(default_factory=dict, repr=False)
    incoming: dict[str, list[Subject]] = field(default_factory=dict, repr=False)
    rating: Rating = Rating.UNVERIFIED
    reason: str = ""
    translation: Translation = Translation.AGREES
    """The worst on any page that shows it."""
    overdue: bool = False
    may_supersede: bool = True
    """False in a decision record that has not been accepted."""
    reworded: list[Subject] = field(default_factory=list, repr=False)
    """What it links to with a pin that no longer fits."""
    falls: list[Fall] = field(default_factory=list, repr=False)
    risks: list[Risk] = field(default_factory=list, repr=False)
    """The first few causes, those not yet acknowledged first."""
    risk_count: int = 0
    kind: str = ""
    """For a component, the reader's word for its type."""
    standing: list[Fall] = field(default_factory=list, repr=False)
    """How a component has fallen inside its own base."""
    foreign: SiteRecord | None = None
    """For a claim of another site, what the lock says of it."""
    printed: str = ""
    """The value that a claim with no words of its own shows."""
    page_name: str = ""
    """What a sentence calls its page. This and the next two are set only when pages are written."""
    trail: tuple[str, Place] | None = None
    """The page and the directive that tell its history."""
    credits: dict[str, tuple[Credit, ...]] = field(default_factory=dict)
    """By the name of each cause that it accepts: who did so, then who last reworded the reason."""
    place: Place | None = None
    """Where a claim or a node is written."""
    links: tuple[Link, ...] = ()
    """As written. A node's only one names the claim that it is."""
    link_places: dict[tuple[str, Subject], Place] = field(default_factory=dict, repr=False)
    """Where each of ``outgoing`` is written."""
    in_map: ProjectMap | None = field(default=None, repr=False)
    same_as: Subject | None = field(default=None, repr=False)
    """For a node, the claim that it is."""

    @property
    def acceptances(self) -> tuple[Acceptance, ...]:
        """A map's count for all its nodes."""
        holder = self.in_map.entry if self.in_map else self.claim
        return holder.acceptances if holder else ()

    @property
    def is_position(self) -> bool:
        return self.node is not None and self.node.type == "position"

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.wording)

    @property
    def fall_fingerprint(self) -> str:
        """Changes when this is reworded or falls in another way. Stored by authors, like ``fingerprint``."""
        ways = sorted(f"{fall.kind}:{fall.by.fingerprint if fall.by else fall.detail}" for fall in self.falls)
        return fingerprint(" ".join([self.fingerprint, *ways]))

    @property
    def label(self) -> str:
        """The shortest words that identify it."""
        return self.name or (self.text if len(self.text) <= 48 else self.text[:47] + "…")

    @property
    def disagrees_with_code(self) -> bool:
        return any(
            each.verdict.lost and each.verdict.seen and not each.verdict.is_undecided for each in self.sources
        )

    @property
    def lacks_file(self) -> bool:
        return any(isinstance(each.verdict.problem, FileMissing) for each in self.sources)

    @property
    def is_undecided(self) -> bool:
        """All that is wrong with its evidence is that some could not be worked out."""
        lost = [each.verdict for each in self.sources if each.verdict.lost]
        return bool(lost) and all(verdict.is_undecided for verdict in lost)

    @property
    def superseded(self) -> bool:
        return bool(self.falls) and any(fall.kind == "superseded" for fall in self.falls)

    @property
    def deprecated(self) -> bool:
        return bool(self.standing) and any(fall.kind == "deprecated" for fall in self.standing)

    @property
    def live(self) -> bool:
        return not (self.in_retired_record or self.superseded or self.deprecated)

    @property
    def open_risk(self) -> bool:
        return any(risk.acceptance is None for risk in self.risks)

    @property
    def flags(self) -> list[str]:
        states = {"superseded": self.superseded, "overdue": self.overdue, "at-risk": bool(self.risks)}
        return [flag for flag, applies in states.items() if applies]
