"""Bringing the last build's outcome up to date, by analysing only the pages that an edit can reach.

The analysis is the same as that of a whole project. It is given fewer pages: enough that what it says of
the wanted ones is what it would say with all.
"""

from __future__ import annotations

from collections import Counter
from itertools import count

from sphinx_evidence.claims.decisions.log import matches
from sphinx_evidence.core.cache import digest_of
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.core.snapshot import Dependency, file_state
from sphinx_evidence.render.badge import badge
from sphinx_evidence.sphinxext.analysis import Analysis
from sphinx_evidence.sphinxext.commands.summary import muted_records
from sphinx_evidence.sphinxext.context import BuildContext
from sphinx_evidence.sphinxext.rebuild.kept import Outcome, Watch
from sphinx_evidence.sphinxext.rebuild.page_graph import PageGraph
from sphinx_evidence.sphinxext.rebuild.survey import Survey

_MOST_TRIES = 3
"""An edit that is still spreading after so many analyses of a part gets one of the whole."""
_MOST_STEPS = 8
"""Each step follows an edit over one more link, in a pass over all pages. After these, all have changed."""


def rebuild(context: BuildContext, earlier: Outcome | None, changed: set[str]) -> Outcome:
    """``changed`` holds the pages that are new or gone, or whose own dependencies are not what they were."""
    return _Rebuild(context, earlier, changed).outcome()


class _Rebuild:
    def __init__(self, context: BuildContext, earlier: Outcome | None, changed: set[str]) -> None:
        self._context, self._pages = context, set(context.records)
        self._earlier = earlier.pages if earlier else {}
        self._shown = earlier.shown if earlier else {}
        self._states = {page: state for page, state in self._earlier.items() if page in self._pages}
        self._graph = PageGraph(self._earlier)
        # The links that an edit has cut count as well as those that it has made.
        self._changed = self._graph.coupled_to(changed) & self._pages
        gone = (state for page, state in self._earlier.items() if page not in self._pages)
        if earlier is None or earlier.has_link_errors or any(state.trails_digest for state in gone):
            self._changed = set(self._pages)
        self._wanted = self._changed | (self._graph.showing(changed) & self._pages)
        self._keys: dict[str, str] = {}
        self._scopes: dict[tuple[str, ...], list[str]] = {}

    def outcome(self) -> Outcome:
        analysis, survey = self._settle()
        project = analysis.project
        shown = {}
        for page in sorted(self._pages, key=lambda page: (project.is_retired(page), page)):
            is_kept = self._is_kept(page)
            shown[page] = self._shown[page] if is_kept else survey.shown(page, self._keys[page])
        lock = Dependency(file_state, str(project.config.lock_path))
        outcome = Outcome(
            self._states,
            shown,
            list(project.decisions),
            muted_records(project),
            {lock: self._context.state_of(lock)},
            survey.messages(""),
            survey.findings(""),
            has_features=analysis.has_features,
            has_link_errors=survey.has_link_errors(self._wanted),
            badge=b"",
        )
        counts = Counter(errors=sum(item.severity is Severity.ERROR for item in outcome.all_messages()))
        for each in shown.values():
            counts.update(each.counts)
        return outcome._replace(badge=badge(counts))

    def _defined(self, page: str) -> dict[str, str]:
        return self._states[page].names.defined

    def _settle(self) -> tuple[Analysis, Survey]:
        """Widen the analysis until it holds all that the wanted pages need."""
        needed = self._needed()
        for tries in count(1):
            analysis = Analysis(self._context, needed if tries <= _MOST_TRIES else self._pages, self._defined)
            survey = Survey(analysis)
            needed = analysis.loaded | self._survey(analysis, survey)
            if needed == analysis.loaded:
                break
        return analysis, survey

    def _survey(self, analysis: Analysis, survey: Survey) -> set[str]:
        """Take the state of wanted pages until no more are wanted, or one needs what is not loaded."""
        self._changed |= {
            page for page, it in self._states.items() if it.standing_digest != survey.standing(page)
        }
        self._wanted |= self._changed | analysis.annotated
        surveyed: set[str] | None = None
        steps = 0
        while (needed := self._needed()) <= analysis.loaded and surveyed != self._wanted:
            for page in self._wanted - (surveyed or set()):
                self._states[page] = survey.page_state(page, self._earlier.get(page))
            surveyed = set(self._wanted)
            self._spread(analysis.annotated)
            steps += 1
            # An id may be unknown only because its page is not loaded yet.
            has_link_errors = self._needed() <= analysis.loaded and survey.has_link_errors(surveyed)
            if has_link_errors or steps == _MOST_STEPS:
                self._changed, self._wanted = set(self._pages), set(self._pages)
        return needed

    def _spread(self, annotated: set[str]) -> None:
        """Want each page that the state found so far can have changed."""
        self._graph = PageGraph(self._states)
        self._changed = self._graph.coupled_to(self._changed)
        for page in self._changed:
            if self._states[page].trails_digest != (
                self._earlier[page].trails_digest if page in self._earlier else ""
            ):
                self._changed = set(self._pages)
                break
        watched = {watch for state in self._states.values() for watch in state.watches}
        digests = {watch: self._watched(watch) for watch in watched}
        for page, state in self._states.items():
            near = [(other, self._states[other].detail_digest) for other in self._graph.shown_on(page)]
            key = digest_of((state.own_digest, near, [digests[watch] for watch in state.watches]))
            self._keys[page] = "" if state.is_always_changed or page in annotated else key
        self._wanted |= self._changed | {page for page in self._pages if not self._is_kept(page)}

    def _is_kept(self, page: str) -> bool:
        return bool(self._keys[page]) and page in self._shown and self._shown[page].key == self._keys[page]

    def _needed(self) -> set[str]:
        if self._wanted == self._pages:
            return self._pages
        shown = set(self._wanted)
        # A view of many pages is made again only if its key has changed, and only then needs them.
        for page in (page for page in self._wanted if self._keys and not self._is_kept(page)):
            watches = (watch for watch in self._states[page].watches if watch.digest != "names_digest")
            shown.update(other for watch in watches for other in self._scope(watch.globs))
        always = {page for page, state in self._states.items() if state.is_needed_by_all}
        loops = self._graph.in_loops_with(self._changed)
        return (self._graph.needed_for(shown) | always | loops) & self._pages

    def _watched(self, watch: Watch) -> str:
        pages = self._scope(watch.globs)
        return digest_of([(page, getattr(self._states[page], watch.digest)) for page in pages])

    def _scope(self, globs: tuple[str, ...]) -> list[str]:
        if globs not in self._scopes:
            self._scopes[globs] = sorted(page for page in self._pages if not globs or matches(page, globs))
        return self._scopes[globs]
