"""The state of a page's subjects as plain values, which differ whenever any view of them would.

A view also shows the subjects at the other end of their links, which have states of their own. Anything
further off appears only by name or, as the cause of a risk, with its words and how it fell.
"""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from functools import cache
from operator import attrgetter

from sphinx_evidence.claims.model import Citation
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.core.cache import digest
from sphinx_evidence.core.findings import Place

_SPELT_OUT = ("claim", "rating", "sources", "outgoing", "incoming", "reworded", "falls", "standing", "risks")
_NOT_SHOWN = ("place", "links", "link_places", "in_map", "same_as")
_POSITIONS = ("last_line", "option_places")
_other_fields = attrgetter(*(f.name for f in fields(Subject) if f.name not in _SPELT_OUT + _NOT_SHOWN))
_quoted = attrgetter("address", "locator", "excerpt", "archive", "companion")
_described = attrgetter(
    *(f.name for f in fields(CheckedSource) if f.name not in ("evidence", "verdict", "statement"))
)


def without_positions(value: object) -> object:
    """So that an edit to prose, which moves the claims below it, changes nothing for other pages."""
    if isinstance(value, tuple):
        return [without_positions(item) for item in value]
    if isinstance(value, Place):
        return value.file
    kind: type = type(value)
    names = _field_names(kind)
    return [without_positions(getattr(value, name)) for name in names] if names else value


@cache
def _field_names(kind: type) -> list[str]:
    return (
        [field.name for field in fields(kind) if field.name not in _POSITIONS] if is_dataclass(kind) else []
    )


def standing(project: Project, page: str) -> object:
    decision = project.decisions.get(page)
    if decision is None:
        return None
    later = (*decision.superseded_by, *decision.amended_by, *decision.partly_superseded_by)
    return decision, [project.pages[other].title for other in later]


def counted(subject: Subject) -> object:
    """What counts and notices say of a claim that is in no trouble."""
    checks = ((source, source.verdict) for source in subject.sources)
    return (
        subject.page,
        str(subject.rating),
        [
            (
                str(c.status),
                c.local,
                c.checked,
                c.last_matched,
                bool(c.seen),
                bool(s.evidence.excerpt),
                s.verdict.is_stale,
                s.uncommitted,
            )
            for s, c in checks
        ],
    )


class SubjectStates:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._checks: dict[int, str] = {}
        """A digest for each check by its identity, since most quotes share a few."""

    def of_page(self, name: str, subjects: list[Subject]) -> object:
        project = self._project
        index, page = project.index, project.pages[name]
        maps = project.maps_on(name)
        aliases = (alias for subject in subjects if subject.claim for alias in subject.claim.aliases)
        return (
            page.title,
            [(serial, index.anchors.get((name, serial))) for serial in page.entries],
            [_name(index.named.get(e.target)) for e in page.entries.values() if isinstance(e, Citation)],
            [_name(index.named[alias]) for alias in aliases],
            [(_name(it.subject), it.cited, it.acknowledged) for it in project.page_risks.get(name, ())],
            [(m.page, m.anchor, m.trail, *map(self._quote, m.sources.values())) for m in maps],
            [self._subject(subject) for subject in subjects],
        )

    def _subject(self, subject: Subject) -> object:
        return (
            _other_fields(subject),
            str(subject.rating),
            [self._quote(source) for source in subject.sources],
            [(relation, *map(_name, others)) for relation, others in subject.outgoing.items()],
            [(relation, *map(_name, others)) for relation, others in subject.incoming.items()],
            [
                (by.text, by.may_supersede)
                for r in ("contradicts", "supersedes")
                for by in subject.incoming.get(r, ())
            ],
            [*map(_name, subject.reworded)],
            _falls(subject),
            [
                (
                    *map(_name, (*risk.chain, risk.accepted_by)),
                    risk.skipped,
                    risk.acceptance and risk.acceptance.reason,
                    _falls(risk.cause),
                    [link.text for link in risk.chain],
                    risk.credits,
                )
                for risk in subject.risks
            ],
        )

    def _quote(self, source: CheckedSource) -> object:
        if id(source.verdict) not in self._checks:
            self._checks[id(source.verdict)] = digest(repr(source.verdict).encode())
        # A map lends its quotes, and a component's are in no entry, so their words are part of the state.
        return self._checks[id(source.verdict)], _quoted(source.written), _described(source)


def _falls(subject: Subject) -> object:
    lost = [
        (bool(q.verdict.seen), q.verdict.reason) for q in subject.sources if subject.falls and q.verdict.lost
    ]
    falls = [(f.kind, _name(f.by), f.by and (f.by.text, f.by.page_name)) for f in subject.falls]
    return falls and (subject.text, lost, falls, subject.foreign)


def _name(subject: Subject | None) -> object:
    return subject and (subject.name or (subject.text,), subject.page, subject.anchor)
