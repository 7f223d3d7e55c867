"""Taking down, for each page of an analysis, what was found and what that rests on."""

from __future__ import annotations

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from sphinx_evidence.claims.model import Citation, ClaimEntry, Entry, FeatureEntry, MapEntry, ViewEntry
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import names_for_words, names_of
from sphinx_evidence.claims.sites.subjects import local_exports, names_used
from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.core.cache import digest, digest_of
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding, settle
from sphinx_evidence.core.reporters import describe, one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.core.snapshot import Dependency, States, file_state, files_among, resolved_path
from sphinx_evidence.graph import engine
from sphinx_evidence.history.checkout import commit_state, committed_state, log_state
from sphinx_evidence.history.cited import cited_files, deletions, reports_among
from sphinx_evidence.render import badge, export
from sphinx_evidence.render.printable import printable
from sphinx_evidence.render.views import VIEWS
from sphinx_evidence.sphinxext import settings
from sphinx_evidence.sphinxext.analysis import Analysis, draws_graph
from sphinx_evidence.sphinxext.rebuild import views_state
from sphinx_evidence.sphinxext.rebuild.kept import Listing, Message, PageNames, PageState, Shown, Watch

_LOOSE = ("depends-on", "qualifies")
"""The relations that pass nothing on, at least while all is well."""
_LINK_ERRORS = ("unknown-id", "duplicate-id", "dependency-cycle")
_OTHER_SITES = "other sites:"
"""Given by every page that names one, since they all share its claims. No id has a space in it."""


class Survey:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._context = analysis, analysis.context
        self._project = project = analysis.project
        self._index, self._writes = project.index, not analysis.context.only_reads
        self._surroundings = analysis.surroundings
        self._states = views_state.SubjectStates(project)
        self._named: dict[str, dict[str, Subject]] = defaultdict(dict)
        for name, subject in self._index.named.items():
            self._named[subject.page][name] = subject
        self._components: dict[str, list[Subject]] = defaultdict(list)
        for subject in self._index.components:
            self._components[subject.page].append(subject)

    def standing(self, page: str) -> str:
        return digest_of(views_state.standing(self._project, page))

    def has_link_errors(self, pages: Iterable[str]) -> bool:
        return any(
            item.rule in _LINK_ERRORS for page in ("", *pages) for item in self._project.found_on[page]
        )

    def messages(self, page: str) -> list[Message]:
        config = self._project.config
        found = settle(self._project.found_on[page], config.severity, preview=config.preview)
        return [_message(item) for item in found]

    def findings(self, page: str) -> bytes:
        return pickle.dumps(self._project.found_on[page]) if self._context.only_reads else b""

    def page_state(self, name: str, earlier: PageState | None) -> PageState:
        project, page = self._project, self._analysis.read[name]
        entries, subjects = list(page.entries.values()), self._subjects(name)
        views = [entry for entry in project.pages[name].entries.values() if isinstance(entry, ViewEntry)]
        has_features = any(isinstance(entry, FeatureEntry) for entry in entries)
        names_other_sites = bool(names_used([page], self._index))

        own_files = self._states_of(Dependency(resolved_path, file) for file in _files_written_in(page))
        evidence = self._evidence_states(name, subjects)
        shown_files = self._states_of(self._files_shown(entries, names_other_sites=names_other_sites))
        sources = self._sources(name, subjects) if self._writes else []
        cited = sorted({file for source in sources for file in cited_files(source, self._index.checker)})
        tools = self._states_of(self._tools_used(page, subjects, views))
        tools |= self._states_of(self._git_used(name, sources, cited))
        uncommitted = self._surroundings.uncommitted(name) if self._writes else []
        names = self._names(page, subjects, own_files, evidence, names_other_sites=names_other_sites)

        record, standing = self._context.record_digest(name), self.standing(name)
        if earlier and earlier.record_digest == record and not has_features:
            wording = earlier.wording_digest
        else:
            wording = digest_of(views_state.without_positions(tuple(entries)))
        detail = digest_of((wording, standing, self._states.of_page(name, subjects), [*shown_files.values()]))
        counts = detail
        if not (names.is_troubled or name in project.page_risks) and _are_only_counted(entries, subjects):
            counts = digest_of((page.title, standing, *map(views_state.counted, subjects)))
        trails = [view for view in views if VIEWS[view.directive].reads_git and not self._is_own(name, view)]
        conditions = sorted(project.holding.intersection(chain(*page.conditions.values())))
        # The fix for a missing map lists a folder, which is not among the page's dependencies.
        lacks_map = any(item.rule == "missing-map" for item in project.found_on[name])
        return PageState(
            record_digest=record,
            dependencies=own_files | evidence | shown_files | tools | self._states_of(_settings_used(page)),
            is_always_changed=has_features or lacks_map,
            is_needed_by_all=names_other_sites or bool(trails) or tools.get(_HAS_LAYOUT) is False,
            names=names,
            watches=tuple(dict.fromkeys(watch for view in views for watch in self._watches(name, view))),
            messages=self.messages(name),
            findings=self.findings(name),
            standing_digest=standing,
            trails_digest=digest_of((trails, self._surroundings.has_history)) if trails else "",
            wording_digest=wording,
            detail_digest=detail,
            counts_digest=counts,
            names_digest=digest_of((names.defined, conditions)),
            own_digest=digest_of((record, [*tools.values()], uncommitted)),
            cited=tuple(cited),
            uncommitted=(*uncommitted, *(file for source in sources for file in source.uncommitted)),
            reports=tuple(shown_path(file, project.config.root) for file in reports_among(evidence)),
        )

    def _states_of(self, dependencies: Iterable[Dependency]) -> dict[Dependency, object]:
        return {dependency: self._context.state_of(dependency) for dependency in dependencies}

    def _evidence_states(self, page: str, subjects: list[Subject]) -> dict[Dependency, object]:
        """All that the checks of the page's claims and maps have read."""
        states: dict[Dependency, object] = {}
        for file in {source.written.place.file for source in self._sources(page, subjects)}:
            states |= self._index.checker.dependencies_of(file)
        return states

    def _files_shown(self, entries: list[Entry], *, names_other_sites: bool) -> Iterator[Dependency]:
        """The files whose content the page shows: its maps, and what is known of other sites."""
        config = self._project.config
        files = [entry.file for entry in entries if isinstance(entry, MapEntry) and entry.file]
        if names_other_sites:
            files += map(str, (config.lock_path, *local_exports(config).values()))
        return (Dependency(file_state, file) for file in files)

    def shown(self, name: str, key: str) -> Shown:
        project, cache = self._project, self._context.cache
        page = self._analysis.read[name]
        has_status = page.has_front_matter_status and name in project.decisions
        shows_anything = page.entries or has_status or name in self._analysis.annotated
        view = self._analysis.view(name) if self._writes and shows_anything else None
        its_repr = repr(view)
        own = [subject for subject in self._subjects(name) if subject.page == name]
        maps = [m for m in project.maps_on(name) if m.page == name and self._index.maps[m.entry.name] is m]
        rows = (
            export.rows(name, own, maps, project, self._surroundings.uncommitted(name))
            if self._writes
            else None
        )
        return Shown(
            key=key,
            digest=digest(its_repr.encode()) if view else "",
            view=cache.put(printable(view, its_repr)) if view else "",
            rows=cache.put(rows) if rows else "",
            listing=pickle.dumps(self._listing(name, own, [(m.entry.name, m.anchor) for m in maps])),
            counts=badge.counts([s for s in own if s.claim], maps),
            has_graph=any(map(draws_graph, project.pages[name].entries.values())),
        )

    def _subjects(self, page: str) -> list[Subject]:
        nodes = (node for shown in self._project.maps_on(page) for node in shown.nodes.values())
        return [*self._project.claims_on(page), *nodes, *self._components.get(page, ())]

    def _sources(self, page: str, subjects: list[Subject]) -> list[CheckedSource]:
        in_maps = (source for shown in self._project.maps_on(page) for source in shown.sources.values())
        return list(chain(in_maps, *(subject.sources for subject in subjects)))

    def _tools_used(
        self, page: Page, subjects: list[Subject], views: list[ViewEntry]
    ) -> Iterator[Dependency]:
        """What git's log and Graphviz add to a page's own view."""
        kinds = [VIEWS[view.directive] for view in views]
        if any(map(draws_graph, self._project.pages[page.name].entries.values())):
            yield _HAS_LAYOUT
        if any(kind.reads_git for kind in kinds) or any(r.accepted_by for s in subjects for r in s.risks):
            yield Dependency(log_state, str(self._context.app.srcdir))

    def _git_used(self, page: str, sources: list[CheckedSource], cited: list[str]) -> Iterator[Dependency]:
        """The commit that the page's foot names, and whether the page and its evidence are in it."""
        if not self._writes:
            return
        yield Dependency(commit_state)
        yield from (
            Dependency(committed_state, file) for file in (*self._surroundings.own_files(page), *cited)
        )
        yield from (each for source in sources for each in deletions(source, self._index.checker))

    def _names(
        self,
        page: Page,
        subjects: list[Subject],
        own_files: States,
        evidence: States,
        *,
        names_other_sites: bool,
    ) -> PageNames:
        entries = page.entries.values()
        defined = dict.fromkeys(names_of(entries), "")
        shown = self._project.pages[page.name].entries
        defined |= dict.fromkeys(names_for_words(e for at, e in page.entries.items() if at not in shown), "")
        defined |= dict.fromkeys((subject.name or subject.anchor for subject in subjects), "")
        defined |= dict.fromkeys(map(str, own_files.values()), "")
        if names_other_sites:
            defined[_OTHER_SITES] = ""
        defined |= {name: subject.name for name, subject in self._named[page.name].items()}

        def elsewhere(names: Iterable[str]) -> tuple[str, ...]:
            """Those that are not defined here. A node brings its map, since an invalid map has no nodes."""
            both = {part for name in names for part in (name, name.partition("#")[0])}
            return tuple(sorted(both - defined.keys()))

        links = [link for subject in subjects for link in subject.links]
        return PageNames(
            defined,
            coupled=(*elsewhere(_names_coupled(subjects)), *sorted(files_among(evidence) - defined.keys())),
            depended_on=elsewhere(link.target for link in links if link.relation == "depends-on"),
            stood_for=elsewhere(link.target for node in subjects if node.node for link in node.links),
            linked=elsewhere(link.target for link in links),
            cited=elsewhere(_names_shown(entries, self._project.config)),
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
            yield Watch("names_digest")
        if not (self._is_own(page, view) or (kind.reads_git and view.targets and not view.pages)):
            yield Watch(
                "counts_digest" if kind.only_counts else "detail_digest",
                view.pages if kind.keeps_to_pages else (),
            )

    def _listing(self, page: str, own: list[Subject], maps: list[tuple[str, str]]) -> Listing:
        named = [(name, "map", anchor, 1) for name, anchor in maps]
        for name, subject in self._named[page].items():
            kind = "claim" if subject.claim else "node" if subject.node else "component"
            rank = 1 if name == subject.name else -1  # an alias can be linked to, but is not listed
            named.append((" ".join(name.split()), kind, subject.anchor, rank))
        return printable(Listing(named, [(s.name, s.anchor, s.text, s.live) for s in own if s.claim]))


def _are_only_counted(entries: Iterable[Entry], subjects: Iterable[Subject]) -> bool:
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


def _names_coupled(subjects: Iterable[Subject]) -> Iterator[str]:
    for subject in subjects:
        yield from (other.name for other in subject.reworded)
        # A node that is a claim shows that claim's words, and can give it reasons.
        yield from (link.target for link in subject.links if subject.node or link.relation not in _LOOSE)
        yield from (acceptance.target for acceptance in subject.acceptances)


def _files_written_in(page: Page) -> list[str]:
    """The page's own file, and those in which its claims and maps stand."""
    files = {page.file}
    for entry in page.entries.values():
        if isinstance(entry, ClaimEntry):
            files.add(entry.claim.place.file)
        elif isinstance(entry, MapEntry):
            files.add(entry.file or entry.place.file)
    return sorted(files)


def _settings_used(page: Page) -> Iterator[Dependency]:
    for conditions in page.conditions.values():
        yield from (Dependency(settings.holds, condition) for condition in conditions)
    for entry in page.entries.values():
        if isinstance(entry, Citation):
            yield Dependency(settings.is_external, (entry.target, entry.is_map))


def _has_layout(_tree: object, _subject: None) -> bool:
    return engine.available()


_HAS_LAYOUT = Dependency(_has_layout)


def _message(item: Finding) -> Message:
    has_path = item.severity is not Severity.INFO and item.path not in (None, "$")
    where = f"{item.path} (column {item.column}): " if has_path else ""
    text = where + one_line(describe(item))
    return Message(item.file, item.line, item.column, item.rule, item.message, item.severity, text)
