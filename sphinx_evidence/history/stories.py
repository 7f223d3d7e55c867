"""All that a trail may tell of one item: its own edits, and what other claims and the lock did to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from sphinx_evidence.claims.decisions.log import record_keys
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.cache import digest
from sphinx_evidence.history.changes import Change
from sphinx_evidence.history.events import Event
from sphinx_evidence.history.lock_changes import LockChange
from sphinx_evidence.history.log import Commit
from sphinx_evidence.history.trail import Item, RecordPage, Trail
from sphinx_evidence.history.withheld import WITHHELD, Withholding, without_earlier_texts
from sphinx_evidence.sources.address import without_fragment
from sphinx_evidence.sources.lock import Key
from sphinx_evidence.sources.normalise import one_line

_OVERTURNING = ("contradicts", "supersedes")
_NAMING = ("link", "counterevidence", "acknowledgement")


class Overturn(NamedTuple):
    """Another claim or record began, or ceased, to contradict or supersede the item."""

    relation: str
    by: Item
    begins: bool


class Moment(NamedTuple):
    commit: Commit
    event: Event | None
    """What the commit did to the item's own text."""
    news: list[Overturn | LockChange]


class Stories:
    def __init__(self, project: Project, trail: Trail, items: Sequence[Item]) -> None:
        """A dispute that has ended is told only if its other side is among ``items``."""
        self._project, self._trail, self._withholding = project, trail, Withholding(project, trail)
        self._linking: dict[str, list[Item]] = defaultdict(list)
        for item in (item for item in items if not isinstance(item, RecordPage)):
            links = (link for event in trail.events.get(item, ()) for link in event.version.links)
            for target in {target for relation, target in links if relation in _OVERTURNING}:
                self._linking[project.own_name(target) or target].append(item)
        self._in_lock: dict[tuple[str, str], list[LockChange]] = defaultdict(list)
        for change in trail.lock_changes:
            self._in_lock[change.address, change.excerpt_sha256].append(change)

    def own_events(self, item: Item) -> list[Event]:
        """Return them newest first, without the texts and names that must not be published."""
        told = []
        for event in without_earlier_texts(
            self._trail.events.get(item, ()), self._withholding.last_day(item)
        ):
            changes = [change for change in event.changes if self._is_told(change, event.version.kind)]
            if changes or event.what != "changed":
                told.append(replace(event, changes=tuple(changes)))
        return told

    def _is_told(self, change: Change, kind: str) -> bool:
        if kind == "page":
            return change.aspect == "status"
        # A link is told only if this build shows its other end, whose very name may be private.
        return kind != "claim" or change.aspect not in _NAMING or bool(self._project.own_name(change.part))

    def moments(self, item: Item) -> list[Moment]:
        """Return them newest first."""
        found = {event.commit: Moment(event.commit, event, []) for event in self.own_events(item)}
        caused: list[tuple[Commit, Overturn | LockChange]] = [
            *self._overturns(item),
            *self._lock_changes(item),
        ]
        for commit, news in caused:
            found.setdefault(commit, Moment(commit, None, [])).news.append(news)
        return sorted(found.values(), key=lambda moment: self._trail.ages[moment.commit.id])

    def _overturns(self, item: Item) -> Iterator[tuple[Commit, Overturn]]:
        others: list[Item]
        if isinstance(item, RecordPage):
            names = record_keys(item.page)
            others = [RecordPage(page) for page in self._project.decisions[item.page].superseded_by]
        elif isinstance(item, ProjectMap):
            return
        else:
            name, incoming = (item.name, item.incoming) if isinstance(item, Subject) else (item.last.name, {})
            names, others = {name}, [by for relation in _OVERTURNING for by in incoming.get(relation, ())]
            others += self._linking.get(name, ())
        for by in dict.fromkeys(others):
            for relation in _OVERTURNING:
                yield from self._turns(by, relation, names)

    def _turns(self, by: Item, relation: str, names: set[str]) -> Iterator[tuple[Commit, Overturn]]:
        """Yield each commit in which ``by`` began or ceased to have that relation to one of the names."""
        events = list(self._trail.events.get(by, ()))
        if relation == "supersedes" and not isinstance(by, RecordPage) and by.page in self._project.decisions:
            events += self._trail.events.get(RecordPage(by.page), ())
        # With no status to go by, as when a folder's records state none, the record stands as it does today.
        record = self._project.decisions.get(by.page)
        is_accepted = relation != "supersedes" or record is None or record.took_effect
        is_linked = was_in_force = False
        events.sort(key=lambda event: (-self._trail.ages[event.commit.id], event.version.kind != "page"))
        for commit, own in groupby(events, lambda event: event.commit):
            for event in own:
                version = event.version
                if version.kind == "page" and version.facts["status", ""]:
                    is_accepted = bool(version.facts["accepted", ""])
                if version.kind == "claim" or isinstance(by, RecordPage):
                    targets = (target for kind, target in version.links if kind == relation)
                    is_named = any(names & {target, self._project.own_name(target)} for target in targets)
                    is_linked = is_named and event.what != "removed"
            if (is_linked and is_accepted) != was_in_force:
                was_in_force = not was_in_force
                if event.what != "oldest":  # it may have begun before this clone does
                    yield commit, Overturn(relation, by, was_in_force)

    def _lock_changes(self, item: Item) -> Iterator[tuple[Commit, LockChange]]:
        if not self._in_lock:
            return
        sources = item.sources if isinstance(item, Subject) else []
        sources = list(item.sources.values()) if isinstance(item, ProjectMap) else sources
        current = {Key.of(source.written).words for source in sources}
        cited = {
            (without_fragment(source.address), digest(one_line(source.excerpt).encode(errors="replace")))
            for event in self._trail.events.get(item, ())
            for source in event.version.sources
        }
        for key in sorted(current | cited):
            is_shown = key in current or not self._withholding.last_day(item)
            for change in self._in_lock.get(key, ()):
                # The record of a quote that is no longer cited is pruned, which is not good news.
                if change.status or key in current:
                    yield change.commit, change if is_shown else change._replace(address=WITHHELD)
