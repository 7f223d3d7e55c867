"""The second and third layers: finding sources for each statement, and challenging it with them.

The order is the statement's own links and references, the project's sources and named documents, then a
search. It stops at the first of these that settles the matter.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import finding
from sphinx_evidence.english.references import Reference, is_publishers, references
from sphinx_evidence.features.audit.citations import citation_flags, stale_version
from sphinx_evidence.features.audit.compare import Comparison, closeness, compare, proposition
from sphinx_evidence.features.audit.config import audit_table
from sphinx_evidence.features.audit.judge import Judge
from sphinx_evidence.features.audit.model import (
    RISKS,
    Evidence,
    Flag,
    Layer,
    Progress,
    Report,
    Stance,
    Statement,
)
from sphinx_evidence.features.audit.opener import SourceOpener
from sphinx_evidence.features.audit.passages import OpenedSource, Passage, PassageIndex
from sphinx_evidence.features.audit.rating import rate
from sphinx_evidence.features.audit.registries import NAMES, Registries, RegistryRecord, public_address
from sphinx_evidence.features.audit.review import Reviewer
from sphinx_evidence.features.audit.search import EnginesDown, Search, kind_of, queries
from sphinx_evidence.sources.address import is_web, without_credentials, without_fragment
from sphinx_evidence.sources.lock import read_lock

_PASSAGES, _PAGES_PER_QUERY = 3, 3
_MOST_FAILURES = 3
_RELEVANT = 0.4
"""The share of its words that a passage must have in common with a statement that does not cite it."""
_WITHIN_A_SOURCE = (Stance.SUPPORTS, Stance.LEANS, Stance.CONTRADICTS, Stance.UNDECIDED)
"""A source that says it in one place and something else in another is telling of two cases."""


@dataclass(frozen=True)
class ResearchOptions:
    """What a run may use beside the pages themselves."""

    places: Sequence[Path] = ()
    online: bool = False
    allow_private: bool = False
    judge: Judge | None = None
    reviewer: Reviewer | None = None
    progress: Progress = lambda items, total, what: items


@dataclass
class _Case:
    statement: Statement
    passages: list[Passage] = field(default_factory=list)
    awaits_search: bool = False

    @property
    def settled(self) -> bool:
        return any(
            item.stance is Stance.CONTRADICTS or (item.stance is Stance.SUPPORTS and item.kind == "primary")
            for item in self.statement.evidence
        )


class Research:
    def __init__(self, report: Report, config: Config, options: ResearchOptions) -> None:
        self._report, self._config, self._options = report, config, options
        self._opener = SourceOpener(config, report.files, allow_private=options.allow_private)
        search = audit_table(config).search
        self._search = Search(search, config) if options.online and search else None
        self._cases = [_Case(statement) for statement in report.statements]

    def run(self) -> None:
        options, layers = self._options, self._report.layers
        looks = bool(options.places or options.online)
        if looks:
            self._own_links()
            if options.online:
                self._registries()
            self._documents()
        if self._search:
            self._web_search(self._search)
        if options.judge:
            layers["judge"] = Layer("judge", True, options.judge.name)
        for case in self._each(self._cases, "Reviewing") if options.reviewer else self._cases:
            believed = self._review(case, options.reviewer) if options.reviewer else False
            _note_dispute(case.statement, self._config)
            rate(case.statement, self._config, searched=looks and not case.awaits_search, believed=believed)
        if options.reviewer:
            layers["review"] = options.reviewer.layer

    def _each(self, cases: Sequence[_Case], what: str) -> Iterable[_Case]:
        return self._options.progress(cases, len(cases), what)

    def _fetch(self, addresses: Iterable[str]) -> None:
        wanted = set(filter(is_web, addresses))
        for _ in self._options.progress(self._opener.fetch(sorted(wanted)), len(wanted), "Opening sources"):
            pass

    def _links_of(self, statement: Statement) -> list[str]:
        # A link to a registry's entry is looked up exactly, instead.
        links = (link for link in statement.links if not references("", [link]) or _dois_in([link]))
        resolved = filter(None, (self._opener.resolve(link, statement.place.file) for link in links))
        return [address for address in dict.fromkeys(resolved) if self._options.online or not is_web(address)]

    def _own_links(self) -> None:
        links = {id(case): self._links_of(case.statement) for case in self._cases}
        self._fetch(address for addresses in links.values() for address in addresses)
        unread = set()
        for case in self._each([case for case in self._cases if links[id(case)]], "Reading links"):
            statement = case.statement
            for address in links[id(case)]:
                kind = kind_of(address, statement.text, self._config, cited=True)
                library, shown = self._opener.library(address, "link", kind), without_credentials(address)
                if isinstance(library, Unreadable):
                    unread.add(address)
                    statement.evidence.append(Evidence(shown, "link", kind=kind, note=str(library)))
                    message = f"cannot read {shown_path(shown)}: {library}"
                    self._report.problems.append(finding("source-unreachable", statement.place, message))
                elif not self._weigh(case, library, 0):
                    statement.evidence.append(Evidence(shown, "link", Stance.UNDECIDED, kind))
        if self._options.online:
            note = f"links that could not be read: {len(unread)}" if unread else ""
            self._report.layers["links"] = Layer("links", True, note=note)

    def _registries(self) -> None:
        wanted = list(dict.fromkeys(ref for case in self._cases for ref in case.statement.references))
        outcomes = dict(
            self._options.progress(Registries(self._config).look_up(wanted), len(wanted), "Looking up")
        )
        opened = {
            ref: self._opener.of_record(r) for ref, r in outcomes.items() if isinstance(r, RegistryRecord)
        }
        libraries = {reference: PassageIndex(source) for reference, source in opened.items()}
        for case in self._cases:
            for reference in case.statement.references:
                record = outcomes[reference]
                if isinstance(record, RegistryRecord):
                    self._check_record(case, reference, record, opened[reference], libraries[reference])
                else:
                    _note_unconfirmed(case.statement, reference, record)
        failed = Counter(NAMES[ref.registry] for ref, got in outcomes.items() if isinstance(got, Unreadable))
        note = ", ".join(f"{count} at {name}" for name, count in failed.items())
        self._report.layers["registries"] = Layer("registries", True, note=note and f"not looked up: {note}")

    def _check_record(
        self,
        case: _Case,
        reference: Reference,
        record: RegistryRecord,
        source: OpenedSource,
        library: PassageIndex,
    ) -> None:
        statement = case.statement
        flags = list(citation_flags(statement, reference, record, source))
        statement.flags += flags
        listed = Evidence(record.address, "registry", Stance.UNDECIDED, title=record.title)
        wrong = (flag.message for flag in flags if flag.rule in ("wrong-association", "fabricated-citation"))
        if conflict := stale_version(statement, record) or next(wrong, ""):
            statement.evidence.append(replace(listed, stance=Stance.CONTRADICTS, note=conflict))
        elif not self._weigh(case, library, 0.2):
            statement.evidence.append(listed)

    def _documents(self) -> None:
        """The project's own sources are those that its claims cite, as ``evidence.lock`` lists them."""
        locked = read_lock(self._config.lock_path).records if self._options.online else {}
        cited = sorted({without_fragment(key.address) for key in locked if is_web(key.address)})
        self._fetch(cited)
        files = self._opener.files_in(self._options.places)
        sources = dict.fromkeys(cited, "project") | dict.fromkeys(files, "folder")
        library, unread = PassageIndex(), []
        for address in self._options.progress(sources, len(sources), "Reading documents"):
            document = self._opener.document(address)
            if isinstance(document, Unreadable):
                unread.append(f"{shown_path(address, self._config.root)} ({document})")
            else:
                kind = kind_of(address, "", self._config, cited=True)
                library.add(OpenedSource(address, sources[address], document, kind))
        if sources or self._options.places:
            for case in self._each([case for case in self._cases if not case.settled], "Searching documents"):
                self._weigh(case, library, _RELEVANT)
            note = f"documents not read ({len(unread)}): {'; '.join(unread[:5])}" if unread else ""
            note = note if sources else "there is no document other than the audited pages"
            self._report.layers["documents"] = Layer("documents", True, note=note)

    def _web_search(self, search: Search) -> None:
        """Only for statements at some risk, the riskiest first: queries cost money and disclose the text."""
        cases = [case for case in self._cases if case.statement.risk != "low" and not case.settled]
        cases.sort(key=lambda case: RISKS.index(case.statement.risk))
        failure, in_a_row = "", 0
        for case in cases:
            case.awaits_search = True
        for case in self._each(cases, "Searching the web"):
            try:
                self._search_for(case, search)
                case.awaits_search, in_a_row = False, 0
            except Unreadable as error:
                failure, in_a_row = str(error), in_a_row + 1
                if not isinstance(error, EnginesDown) or in_a_row == _MOST_FAILURES:
                    break
        done = sum(not case.awaits_search for case in cases)
        note = failure and f"{failure}; statements not searched for: {len(cases) - done}"
        self._report.layers["search"] = Layer("search", done > 0 or not note, search.service, note)

    def _search_for(self, case: _Case, search: Search) -> None:
        text = case.statement.text
        down: EnginesDown | None = None
        for query in queries(proposition(text)):
            if search.left <= 0:
                raise Unreadable("`max-queries` is used up")
            known = {item.address for item in case.statement.evidence}
            try:
                pages = [without_fragment(page) for page in search.pages(query)]
            except EnginesDown as error:
                down = error
                continue
            kinds = {
                page: kind_of(page, text, self._config, cited=False) for page in pages if page not in known
            }
            chosen = sorted(kinds, key=lambda page: kinds[page] != "primary")[:_PAGES_PER_QUERY]
            for _ in self._opener.fetch(chosen):
                pass
            for page in chosen:
                library = self._opener.library(page, "search", kinds[page])
                if not case.settled and not isinstance(library, Unreadable):
                    self._weigh(case, library, _RELEVANT)
            if any(
                e.origin == "search" and e.stance in _WITHIN_A_SOURCE[:3] for e in case.statement.evidence
            ):
                return
        if down:
            raise down

    def _weigh(self, case: _Case, library: PassageIndex, at_least: float) -> bool:
        """Record the best passage of each source that has one, and say whether any does."""
        statement, said = case.statement, proposition(case.statement.text)
        known = {item.address for item in statement.evidence}
        best: dict[str, Comparison] = {}
        for passage in library.nearest(said, _PASSAGES):
            address = passage.source.address
            if address in known or closeness(said, passage.text) < at_least:
                continue
            if address not in best or best[address].evidence.stance is not Stance.SUPPORTS:
                case.passages.append(passage)
                found = compare(statement.text, passage, self._options.judge)
                best[address] = min(best.get(address, found), found, key=_preference)
        for found in _telling(best.values()):
            statement.evidence.append(found.evidence)
            statement.flags += found.flags
        return bool(best)

    def _review(self, case: _Case, reviewer: Reviewer) -> bool:
        statement = case.statement
        if case.settled or (statement.risk == "low" and not case.passages):
            return False
        opinion = reviewer.challenge(statement.text, case.passages[: 2 * _PASSAGES])
        statement.opinion = opinion.reason
        if opinion.flag and all(flag.rule != opinion.flag.rule for flag in statement.flags):
            statement.flags.append(opinion.flag)
        if found := opinion.comparison:
            others = (item for item in statement.evidence if item.address != found.evidence.address)
            statement.evidence = [found.evidence, *others]
            statement.flags += found.flags
        return opinion.believed


def _preference(found: Comparison) -> tuple[int, float]:
    """A contradiction outweighs a passage that merely leans, if it is the closer of the two."""
    stance = found.evidence.stance
    rank = _WITHIN_A_SOURCE.index(Stance.LEANS if stance is Stance.CONTRADICTS else stance)
    return rank, -found.closeness


def _telling(found: Iterable[Comparison]) -> Iterator[Comparison]:
    """Of the passages that settle nothing, a reader needs only the best."""
    for index, item in enumerate(sorted(found, key=_preference)):
        if index == 0 or item.evidence.stance is not Stance.UNDECIDED:
            yield item


def _dois_in(links: Iterable[str]) -> list[Reference]:
    """Those that are read out of a publisher's address."""
    return [found for found in references("", filter(is_publishers, links)) if found.registry == "doi"]


def _note_unconfirmed(statement: Statement, reference: Reference, failure: Unreadable | None) -> None:
    name = NAMES[reference.registry]
    note = f"cannot ask {name}: {failure}" if failure else f"{name} does not know {reference}"
    statement.evidence.append(
        Evidence(public_address(reference), "registry", title=str(reference), note=note)
    )
    is_a_guess = reference in _dois_in(statement.links)
    if (
        failure is None
        and not is_a_guess
        and not any(str(reference) in flag.message for flag in statement.flags)
    ):
        statement.flags.append(Flag("fabricated-citation", note))


def _note_dispute(statement: Statement, config: Config) -> None:
    against = next((item for item in statement.evidence if item.stance is Stance.CONTRADICTS), None)
    if against is None or any(flag.message == against.note for flag in statement.flags):
        return
    place = " ".join(
        filter(None, (shown_path(against.address, config.root), against.locator and f"({against.locator})"))
    )
    reason = against.note or f"“{against.passage[:200]}”"
    statement.flags.append(Flag("source-disagrees", f"{place} disagrees: {reason}"))
