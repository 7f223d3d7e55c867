"""Taking down, for each page of an analysis, what was found and what that rests on."""

from __future__ import annotations

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from sphinx_evidence.claims.model import Citation, ClaimEntry, Entry, FeatureEntry, MapEntry, ViewEntry
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import names_of
from sphinx_evidence.claims.sites.subjects import local_exports, names_used
from sphinx_evidence.claims.subjects import Subject
from sphinx_evidence.core.cache import digest_of
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Finding, settle
from sphinx_evidence.core.inputs import Leads, Question
from sphinx_evidence.core.reporters import describe, one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.graph import engine
from sphinx_evidence.render import badge, export
from sphinx_evidence.render.printable import printable
from sphinx_evidence.render.views import VIEWS
from sphinx_evidence.sphinxext import settings, states
from sphinx_evidence.sphinxext.analysis import Analysis, draws_graph
from sphinx_evidence.sphinxext.kept import Facts, Footprint, Listing, Message, Shown, Watch

_LOOSE = ("depends-on", "qualifies")
"""The relations that pass nothing on, at least while all is well."""
_TANGLES = ("unknown-id", "duplicate-id", "dependency-cycle")
_OTHER_SITES = "other sites:"
"""Given by every page that names one, since they all share its claims. No id has a space in it."""


class Survey:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._context = analysis, analysis.context
        self._project = project = analysis.project
        self._index = project.index
        self._surroundings = analysis.surroundings
        self._states = states.States(project)
        self._named: dict[str, dict[str, Subject]] = defaultdict(dict)
        for name, subject in self._index.named.items():
            self._named[subject.page][name] = subject
        self._components: dict[str, list[Subject]] = defaultdict(list)
        for subject in self._index.components:
            self._components[subject.page].append(subject)

    def standing(self, page: str) -> str:
        return digest_of(states.standing(self._project, page))

    def is_tangled(self, pages: Iterable[str]) -> bool:
        return any(item.rule in _TANGLES for page in ("", *pages) for item in self._project.found_on[page])

    def messages(self, page: str) -> list[Message]:
        config = self._project.config
        found = settle(self._project.found_on[page], config.severity, preview=config.preview)
        return [_message(item) for item in found]

    def findings(self, page: str) -> bytes:
        return pickle.dumps(self._project.found_on[page]) if self._context.only_reads else b""

    def facts(self, name: str, earlier: Facts | None) -> Facts:
        project, context, page = self._project, self._context, self._analysis.read[name]
        entries, subjects = list(page.entries.values()), self._subjects(name)
        views = [entry for entry in project.pages[name].entries.values() if isinstance(entry, ViewEntry)]
        has_features = any(isinstance(entry, FeatureEntry) for entry in entries)
        is_foreign = bool(names_used([page], project.config))

        written = sorted({*_files_written_in(entries), page.file})
        read = {q for file in self._citing_files(name, subjects) for q in self._index.checker.asked[file]}
        held = [entry.file for entry in entries if isinstance(entry, MapEntry) and entry.file]
        if is_foreign:
            held += map(str, (project.config.lock_path, *local_exports(project.config).values()))
        around = list(self._surroundings_of(page, subjects, views))
        questions = chain(map(Leads, written), read, held, around, _settings_asked(page))
        inputs = {question: context.ask(question) for question in questions}
        footprint = self._footprint(page, subjects, written, read, is_foreign=is_foreign)

        record = context.record_digest(name)
        if earlier and earlier.record == record and not has_features:
            wording = earlier.wording
        else:
            wording = digest_of(states.without_positions(tuple(entries)))
        standing = self.standing(name)
        state = self._states.of_page(name, subjects)
        detail = digest_of((wording, standing, state, [inputs[file] for file in held]))
        is_calm = not (footprint.is_troubled or name in project.page_risks) and _are_plain(entries, subjects)
        trails = [view for view in views if VIEWS[view.directive].reads_git and not self._is_own(name, view)]
        conditions = sorted(project.holding.intersection(chain(*page.conditions.values())))
        return Facts(
            record=record,
            inputs=inputs,
            # The fix for a missing map lists a folder.
            is_volatile=has_features or any(item.rule == "missing-map" for item in project.found_on[name]),
            is_needed_by_all=is_foreign or bool(trails) or inputs.get((engine.available,)) is False,
            footprint=footprint,
            watches=tuple(dict.fromkeys(watch for view in views for watch in self._watches(name, view))),
            messages=self.messages(name),
            findings=self.findings(name),
            standing=standing,
            trails=digest_of((trails, self._surroundings.has_history)) if trails else "",
            wording=wording,
            detail=detail,
            tally=digest_of((page.title, standing, *map(states.tally, subjects))) if is_calm else detail,
            outline=digest_of((footprint.gives, conditions)),
            private=digest_of((record, [inputs[question] for question in around])),
        )

    def shown(self, name: str, key: str) -> Shown:
        project, cache = self._project, self._context.cache
        page = self._analysis.read[name]
        writes = not self._context.only_reads
        shows_anything = page.entries or name in self._analysis.annotated
        view = printable(self._analysis.view(name)) if writes and shows_anything else None
        own = [subject for subject in self._subjects(name) if subject.page == name]
        maps = [m for m in project.maps_on(name) if m.page == name and self._index.maps[m.entry.name] is m]
        return Shown(
            key=key,
            digest=view.digest if view else "",
            view=cache.put(view) if view else "",
            rows=cache.put(export.rows(name, [s for s in own if s.claim], maps, project)) if writes else "",
            listing=pickle.dumps(self._listing(name, own, [(m.entry.name, m.anchor) for m in maps])),
            counts=badge.counts([s for s in own if s.claim], maps),
            has_graph=any(map(draws_graph, project.pages[name].entries.values())),
        )

    def _subjects(self, page: str) -> list[Subject]:
        nodes = (node for shown in self._project.maps_on(page) for node in shown.nodes.values())
        return [*self._project.claims_on(page), *nodes, *self._components.get(page, ())]

    def _citing_files(self, page: str, subjects: list[Subject]) -> set[str]:
        in_maps = (source for shown in self._project.maps_on(page) for source in shown.quotes.values())
        return {source.quote.place.file for source in chain(in_maps, *(s.quotes for s in subjects))}

    def _surroundings_of(
        self, page: Page, subjects: list[Subject], views: list[ViewEntry]
    ) -> Iterator[Question]:
        """What git and Graphviz add to a page's own view."""
        kinds = [VIEWS[view.directive] for view in views]
        if any(map(draws_graph, self._project.pages[page.name].entries.values())):
            yield (engine.available,)
        maps = self._project.maps_on(page.name)
        sources = chain(*(s.quotes for s in subjects), *(shown.quotes.values() for shown in maps))
        if kinds or any(map(self._surroundings.links_to_remote, sources)):
            yield self._context.checkout(authors=False)
        if any(kind.reads_git for kind in kinds) or any(r.accepted_by for s in subjects for r in s.risks):
            yield self._context.checkout(authors=True)

    def _footprint(
        self,
        page: Page,
        subjects: list[Subject],
        written: list[str],
        read: set[Question],
        *,
        is_foreign: bool,
    ) -> Footprint:
        inputs, entries = self._context.inputs, page.entries.values()
        gives = dict.fromkeys(names_of(entries), "")
        gives |= dict.fromkeys((subject.name or subject.anchor for subject in subjects), "")
        gives |= dict.fromkeys((inputs.ask(Leads(file)) for file in written), "")
        gives |= {_OTHER_SITES: ""} if is_foreign else {}
        gives |= {name: subject.name for name, subject in self._named[page.name].items()}

        def wanted(names: Iterable[str]) -> tuple[str, ...]:
            """A node is unknown in another way if its map is invalid, so the map is wanted too."""
            both = {part for name in names for part in (name, name.partition("#")[0])}
            return tuple(sorted(both - gives.keys()))

        links = [link for subject in subjects if subject.claim for link in subject.claim.links]
        files = {inputs.ask(question)[0] for question in read if isinstance(question, str)} - gives.keys()
        return Footprint(
            gives,
            ties=(*wanted(_names_tied(subjects)), *sorted(files)),
            needs=wanted(link.target for link in links if link.relation == "depends-on"),
            links=wanted(link.target for link in links),
            cites=wanted(_names_shown(entries, self._project.config)),
            is_troubled=any(subject.falls or subject.risks for subject in subjects),
        )

    def _is_own(self, page: str, view: ViewEntry) -> bool:
        """With no filter, a table or a trail is of its own page, if that has anything for it."""
        project, kind = self._project, VIEWS[view.directive]
        if view.is_filtered or view.targets:
            return False
        if kind.reads_git:
            return bool(project.written_on(page) or project.maps_on(page))
        return kind.lists_claims and bool(project.claims_on(page))

    def _watches(self, page: str, view: ViewEntry) -> Iterator[Watch]:
        kind = VIEWS[view.directive]
        if kind.reads_git:
            yield Watch("outline")
        if not (self._is_own(page, view) or (kind.reads_git and view.targets and not view.pages)):
            yield Watch("tally" if kind.only_counts else "detail", view.pages if kind.keeps_to_pages else ())

    def _listing(self, page: str, own: list[Subject], maps: list[tuple[str, str]]) -> Listing:
        named = [(name, "map", anchor, 1) for name, anchor in maps]
        for name, subject in self._named[page].items():
            kind = "claim" if subject.claim else "node" if subject.node else "component"
            rank = 1 if name == subject.name else -1  # an alias can be linked to, but is not listed
            named.append((" ".join(name.split()), kind, subject.anchor, rank))
        return printable(Listing(named, [(s.name, s.anchor, s.text, s.live) for s in own if s.claim]))


def _are_plain(entries: Iterable[Entry], subjects: Iterable[Subject]) -> bool:
    """Whether a summary of the site would only count them, and name none."""
    if not all(isinstance(entry, ClaimEntry | Citation) for entry in entries):
        return False
    return not any(s.overdue or s.reworded or "evidence" in s.outgoing for s in subjects)


def _names_shown(entries: Iterable[Entry], config: Config) -> Iterator[str]:
    for entry in entries:
        if isinstance(entry, Citation):
            yield entry.target
        elif isinstance(entry, ViewEntry):
            yield from entry.targets
            yield from config.withhold if VIEWS[entry.directive].reads_git else ()


def _names_tied(subjects: Iterable[Subject]) -> Iterator[str]:
    for subject in subjects:
        yield from (other.name for other in subject.reworded)
        if claim := subject.claim:
            yield from (link.target for link in claim.links if link.relation not in _LOOSE)
            yield from (acceptance.target for acceptance in claim.acceptances)


def _files_written_in(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        if isinstance(entry, ClaimEntry):
            yield entry.claim.place.file
        elif isinstance(entry, MapEntry):
            yield entry.file or entry.place.file


def _settings_asked(page: Page) -> Iterator[Question]:
    for conditions in page.conditions.values():
        yield from ((settings.holds, condition) for condition in conditions)
    for entry in page.entries.values():
        if isinstance(entry, Citation):
            yield settings.is_external, entry.target, entry.is_map


def _message(item: Finding) -> Message:
    has_path = item.severity is not Severity.INFO and item.path not in (None, "$")
    where = f"{item.path} (column {item.column}): " if has_path else ""
    text = where + one_line(describe(item))
    return Message(item.file, item.line, item.column, item.rule, item.message, item.severity, text)
