"""Telling that a page of claims shows what it did, without making its view.

Such a page shows its own claims, those that it cites and those at the other end of their links. Its key
covers the whole state of each page that holds one of them. Anything further off appears only by name
or, as the cause of a risk, with its words and how it fell.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import fields
from itertools import chain
from operator import attrgetter

from sphinx_evidence.claims.model import Citation, ClaimEntry
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.cache import digest

_IN_THE_RECORD = ("claim", "wording")
_SPELT_OUT = ("rating", "quotes", "outgoing", "incoming", "reworded", "falls", "risks")
_other_fields = attrgetter(*(f.name for f in fields(Subject) if f.name not in _IN_THE_RECORD + _SPELT_OUT))


def page_keys(project: Project, records: Mapping[str, bytes], remote: str) -> dict[str, str]:
    """A page has no key if it, or a page that it shows a part of, holds more than claims and their roles.

    ``remote`` is the address that links to files take from git.
    """
    checks: dict[int, str] = {}
    states = {
        name: digest(records[name] + repr((remote, _page_state(project, name, checks))).encode())
        for name in project.pages
        if _is_plain(project, name)
    }
    keys = {}
    for name, state in states.items():
        shown = list(_shown(project, name))
        if all(subject.claim and subject.page in states for subject in shown):
            pages = sorted({subject.page for subject in shown})
            keys[name] = digest(" ".join([state, *map(states.__getitem__, pages)]).encode())
    return keys


def _is_plain(project: Project, page: str) -> bool:
    return all(
        isinstance(entry, ClaimEntry) or (isinstance(entry, Citation) and not entry.is_map)
        for entry in project.pages[page].entries.values()
    )


def _shown(project: Project, page: str) -> Iterator[Subject]:
    yield from project.cited_on(page)
    for subject in project.claims_on(page):
        yield subject
        yield from chain(*subject.outgoing.values(), *subject.incoming.values())


def _page_state(project: Project, name: str, checks: dict[int, str]) -> object:
    index, page, decision = project.index, project.pages[name], project.decisions.get(name)
    claims = project.claims_on(name)
    return (
        decision and (decision, [project.pages[other].title for other in decision.superseded_by]),
        [(serial, index.anchors.get((name, serial))) for serial in page.entries],
        [_name(index.named.get(e.target)) for e in page.entries.values() if isinstance(e, Citation)],
        [_name(index.named[alias]) for subject in claims if subject.claim for alias in subject.claim.aliases],
        [(_name(risk.subject), risk.cited, risk.acknowledged) for risk in project.page_risks.get(name, ())],
        [_subject_state(subject, checks) for subject in claims],
    )


def _subject_state(subject: Subject, checks: dict[int, str]) -> object:
    """``checks`` holds a digest for each check by its identity, since most quotes share a few."""
    for source in subject.quotes:
        if id(source.check) not in checks:
            checks[id(source.check)] = digest(repr(source.check).encode())
    return (
        _other_fields(subject),
        str(subject.rating),
        [
            (checks[id(source.check)], source.stale, source.recorded, source.page, source.lines)
            for source in subject.quotes
        ],
        [(relation, *map(_name, others)) for relation, others in subject.outgoing.items()],
        [(relation, *map(_name, others)) for relation, others in subject.incoming.items()],
        [*map(_name, subject.reworded)],
        _falls(subject),
        [
            (
                *map(_name, (*risk.chain, risk.accepted_by)),
                risk.skipped,
                risk.acceptance,
                _falls(risk.cause),
                risk.accepted_by and risk.accepted_by.credits,
            )
            for risk in subject.risks
        ],
    )


def _falls(subject: Subject) -> object:
    lost = [(bool(q.check.code), q.check.reason) for q in subject.quotes if subject.falls and q.check.lost]
    falls = [(f.kind, _name(f.by), f.by and (f.by.text, f.by.page_name)) for f in subject.falls]
    return falls and (subject.text, lost, falls, subject.foreign)


def _name(subject: Subject | None) -> object:
    return subject and (subject.name or (subject.text,), subject.page, subject.anchor)
