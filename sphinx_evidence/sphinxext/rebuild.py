"""Bringing the last build's outcome up to date, by analysing only the pages that an edit can reach.

The analysis is the same as that of a whole project. It is given fewer pages: enough that what it says of
the wanted ones is what it would say with all.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import count

from sphinx_evidence.claims.decisions.log import matches
from sphinx_evidence.core.cache import digest_of
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.render.badge import badge
from sphinx_evidence.sphinxext.analysis import Analysis
from sphinx_evidence.sphinxext.context import BuildContext
from sphinx_evidence.sphinxext.kept import Outcome, Watch
from sphinx_evidence.sphinxext.summary import muted_records
from sphinx_evidence.sphinxext.survey import Survey
from sphinx_evidence.sphinxext.ties import Ties

_MOST_TRIES = 3
"""An edit that is still spreading after so many analyses of a part gets one of the whole."""
_MOST_STEPS = 8
"""Each step follows an edit over one more link, in a pass over all pages. After these, all have changed."""


def rebuild(context: BuildContext, earlier: Outcome | None, changed: set[str]) -> Outcome:
    """``changed`` holds the pages that are new or gone, or whose own inputs are not what they were."""
    return _Rebuild(context, earlier, changed).outcome()


class _Rebuild:
    def __init__(self, context: BuildContext, earlier: Outcome | None, changed: set[str]) -> None:
        self._context, self._pages = context, set(context.records)
        self._earlier = earlier.facts if earlier else {}
        self._shown = earlier.shown if earlier else {}
        self._facts = {page: facts for page, facts in self._earlier.items() if page in self._pages}
        self._ties = Ties(self._earlier)
        # The ties that an edit has cut count as well as those that it has made.
        self._changed = self._ties.tied_to(changed) & self._pages
        gone = (facts for page, facts in self._earlier.items() if page not in self._pages)
        if earlier is None or earlier.is_tangled or any(facts.trails for facts in gone):
            self._changed = set(self._pages)
        self._wanted = self._changed | (self._ties.showing(changed) & self._pages)
        self._keys: dict[str, str] = {}
        self._scopes: dict[tuple[str, ...], list[str]] = {}

    def outcome(self) -> Outcome:
        analysis, survey = self._settle()
        project = analysis.project
        project.other_names = {
            name: own for page in self._pages - analysis.loaded for name, own in self._gives(page) if own
        }
        shown = {}
        for page in sorted(self._pages, key=lambda page: (project.is_retired(page), page)):
            is_kept = self._is_kept(page)
            shown[page] = self._shown[page] if is_kept else survey.shown(page, self._keys[page])
        lock = str(project.config.lock_path)
        outcome = Outcome(
            self._facts,
            shown,
            list(project.decisions),
            muted_records(project),
            {lock: self._context.ask(lock)},
            survey.messages(""),
            survey.findings(""),
            has_features=analysis.has_features,
            is_tangled=survey.is_tangled(self._wanted),
            badge=b"",
        )
        counts = Counter(errors=sum(item.severity is Severity.ERROR for item in outcome.all_messages()))
        for each in shown.values():
            counts.update(each.counts)
        return outcome._replace(badge=badge(counts))

    def _gives(self, page: str) -> Iterable[tuple[str, str]]:
        return self._facts[page].footprint.gives.items()

    def _settle(self) -> tuple[Analysis, Survey]:
        """Widen the analysis until it holds all that the wanted pages need."""
        needed = self._needed()
        for tries in count(1):
            analysis = Analysis(self._context, needed if tries <= _MOST_TRIES else self._pages)
            survey = Survey(analysis)
            needed = analysis.loaded | self._survey(analysis, survey)
            if needed == analysis.loaded:
                break
        return analysis, survey

    def _survey(self, analysis: Analysis, survey: Survey) -> set[str]:
        """Take the facts of wanted pages until no more are wanted, or one needs what is not loaded."""
        self._changed |= {page for page, it in self._facts.items() if it.standing != survey.standing(page)}
        self._wanted |= self._changed | analysis.annotated
        surveyed: set[str] | None = None
        steps = 0
        while (needed := self._needed()) <= analysis.loaded and surveyed != self._wanted:
            for page in self._wanted - (surveyed or set()):
                self._facts[page] = survey.facts(page, self._earlier.get(page))
            surveyed = set(self._wanted)
            self._spread(analysis.annotated)
            steps += 1
            # An id may be unknown only because its page is not loaded yet.
            is_tangled = self._needed() <= analysis.loaded and survey.is_tangled(surveyed)
            if is_tangled or steps == _MOST_STEPS:
                self._changed, self._wanted = set(self._pages), set(self._pages)
        return needed

    def _spread(self, annotated: set[str]) -> None:
        """Want each page that the facts found so far can have changed."""
        self._ties = Ties(self._facts)
        self._changed = self._ties.tied_to(self._changed)
        for page in self._changed:
            if self._facts[page].trails != (self._earlier[page].trails if page in self._earlier else ""):
                self._changed = set(self._pages)
                break
        watched = {watch for facts in self._facts.values() for watch in facts.watches}
        digests = {watch: self._watched(watch) for watch in watched}
        for page, facts in self._facts.items():
            near = [(other, self._facts[other].detail) for other in self._ties.shown_on(page)]
            key = digest_of((facts.private, near, [digests[watch] for watch in facts.watches]))
            self._keys[page] = "" if facts.is_volatile or page in annotated else key
        self._wanted |= self._changed | {page for page in self._pages if not self._is_kept(page)}

    def _is_kept(self, page: str) -> bool:
        return bool(self._keys[page]) and page in self._shown and self._shown[page].key == self._keys[page]

    def _needed(self) -> set[str]:
        if self._wanted == self._pages:
            return self._pages
        shown = set(self._wanted)
        # A view of many pages is made again only if its key has changed, and only then needs them.
        for page in (page for page in self._wanted if self._keys and not self._is_kept(page)):
            watches = (watch for watch in self._facts[page].watches if watch.aspect != "outline")
            shown.update(other for watch in watches for other in self._scope(watch.globs))
        always = {page for page, facts in self._facts.items() if facts.is_needed_by_all}
        loops = self._ties.in_loops_with(self._changed)
        return (self._ties.needed_for(shown) | always | loops) & self._pages

    def _watched(self, watch: Watch) -> str:
        pages = self._scope(watch.globs)
        return digest_of([(page, getattr(self._facts[page], watch.aspect)) for page in pages])

    def _scope(self, globs: tuple[str, ...]) -> list[str]:
        if globs not in self._scopes:
            self._scopes[globs] = sorted(page for page in self._pages if not globs or matches(page, globs))
        return self._scopes[globs]
