"""From the pages as read to a whole project: checked, rated, and with all its findings."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import chain
from pathlib import Path

from sphinx_evidence.claims.collect import Index
from sphinx_evidence.claims.decisions.log import Decision, decision_log, matches
from sphinx_evidence.claims.decisions.numbers import same_numbers
from sphinx_evidence.claims.details import with_details
from sphinx_evidence.claims.links import Resolver, connect, cycles
from sphinx_evidence.claims.map_links import connect_nodes, resolve_claims
from sphinx_evidence.claims.model import Citation, ClaimEntry, Entry, MapEntry, ViewEntry
from sphinx_evidence.claims.page import Condition, Page
from sphinx_evidence.claims.rating import rate
from sphinx_evidence.claims.risk import Risks
from sphinx_evidence.claims.rules import claim_findings, how_fallen, map_findings
from sphinx_evidence.claims.sites.subjects import add_foreign, names_used
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding, Place, finding, settle
from sphinx_evidence.core.rules import RULES, Severity
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.findings import findings_of, never_checked
from sphinx_evidence.evidence.model import Evidence
from sphinx_evidence.maps.checks import evidence_in


@dataclass(frozen=True)
class PageRisk:
    """A fallen or at-risk claim that a page holds or cites."""

    subject: Subject
    cited: bool
    acknowledged: bool


@dataclass
class Project:
    config: Config
    today: date
    pages: dict[str, Page]
    """With only the entries that this build shows."""
    decisions: dict[str, Decision]
    index: Index
    page_risks: dict[str, list[PageRisk]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    """All of it, also what this build leaves out."""
    live_evidence: list[Evidence] = field(default_factory=list)
    complete: bool = True
    """False when an invalid map or a broken directive may be hiding quotes."""
    hidden: set[str] = field(default_factory=set)
    """The ids of claims and the names of maps that this build leaves out."""
    foreign_names: dict[str, Place] = field(default_factory=dict)
    """Each `site:id` that a page names, also in what this build leaves out."""
    found_on: dict[str, list[Finding]] = field(default_factory=dict)
    """``findings`` before the settings are applied, by page. Those about no one page are under ``""``."""
    holding: set[Condition] = field(default_factory=set)
    """The conditions of its pages that hold in this build."""
    other_names: dict[str, str] = field(default_factory=dict)
    """In a rebuild, the names on the pages that were not loaded, with the ids that they stand for, if any."""
    cache: Cache | None = None
    """Where what is derived from it may be kept for the next build."""
    suppressed: Sequence[str] = ()
    """Sphinx's ``suppress_warnings``."""
    page_name: Callable[[Path, Sequence[str]], str] = lambda file, also_excluded: ""
    """Gives the name that a file has as a page, or would have if it still existed."""

    def settle(self) -> None:
        findings = chain.from_iterable(self.found_on.values())
        self.findings = settle(findings, self.config.severity, preview=self.config.preview)

    def own_name(self, name: str) -> str | None:
        """Of whatever answers to this id or alias."""
        return self.index.named[name].name if name in self.index.named else self.other_names.get(name) or None

    def is_defined(self, name: str) -> bool:
        """Whether a claim or a map has this name, even one that this build leaves out."""
        return (
            name in self.hidden
            or name in self.index.maps
            or name in self.index.named
            or name in self.other_names
        )

    def trails(self) -> list[tuple[str, ViewEntry]]:
        """Return each directive that shows a trail, with its page."""
        return [
            (name, entry)
            for name, page in self.pages.items()
            for entry in page.entries.values()
            if isinstance(entry, ViewEntry) and entry.directive == "evidence-trail"
        ]

    def unplaced_withholds(self) -> list[str]:
        """Return the keys of the ``withhold`` setting that name no claim, map or page of today."""
        names = (name for name in self.config.withhold if not self.is_defined(name))
        return [name for name in names if not any(matches(page, [name]) for page in self.pages)]

    def claims_on(self, page: str) -> list[Subject]:
        slots = ((page, serial) for serial in self.pages[page].entries)
        return list(dict.fromkeys(self.index.claim_at[slot] for slot in slots if slot in self.index.claim_at))

    def written_on(self, page: str) -> list[Subject]:
        """The claims with a directive of their own, which leaves out a ledger's."""
        entries, at = self.pages[page].entries.items(), self.index.claim_at
        slots = ((page, serial) for serial, e in entries if isinstance(e, ClaimEntry) and e.written)
        return list(dict.fromkeys(at[slot] for slot in slots if slot in at))

    def maps_on(self, page: str) -> list[ProjectMap]:
        slots = ((page, serial) for serial in self.pages[page].entries)
        return list(dict.fromkeys(self.index.map_at[slot] for slot in slots if slot in self.index.map_at))

    def cited_on(self, page: str) -> list[Subject]:
        entries = self.pages[page].entries.values()
        names = (entry.target for entry in entries if isinstance(entry, Citation) and not entry.is_map)
        return list(dict.fromkeys(self.index.named[name] for name in names if name in self.index.named))

    def is_acknowledged(self, page: str) -> bool:
        """For a page at risk: every one of its risks is acknowledged."""
        return all(risk.acknowledged for risk in self.page_risks[page])

    def pages_for(self, entry: ViewEntry) -> list[str]:
        return [page for page in self.pages if not entry.pages or matches(page, entry.pages)]

    def is_retired(self, page: str) -> bool:
        return page in self.decisions and self.decisions[page].retired


def analyse(
    read: Mapping[str, Page],
    config: Config,
    today: date,
    *,
    holds: Callable[[Condition], bool],
    is_external: Callable[[Citation], bool],
    checker: Checker | None = None,
    earlier: Iterable[Finding] = (),
    extend: Callable[[Index], None] = lambda index: None,
) -> Project:
    """``holds`` decides ``only`` and ``ifconfig``; ``is_external`` knows the claims of other sites.

    ``extend`` may add to the index before links are resolved.
    """
    conditions = {it for page in read.values() for needs in page.conditions.values() for it in needs}
    holding = set(filter(holds, conditions))
    pages, hidden = _shown_and_hidden(read, holding)

    texts = {name: page.decision for name, page in pages.items() if page.decision}
    decisions = decision_log(texts, config.decisions)
    index = Index(config, checker or Checker(config, today))
    index.checker.leave_out(index.written_lines(read.values()))
    index.add_pages(pages.values(), {name for name, decision in decisions.items() if decision.retired})
    extend(index)
    project = Project(config, today, pages, decisions, index, holding=holding)
    project.hidden = set(names_of(entry for _page, entry in hidden))
    project.hidden.update(names_for_words(entry for _page, entry in hidden))
    project.foreign_names = names_used(read.values(), index)
    add_foreign(index, project.foreign_names, today)
    resolver = Resolver(index, project.hidden)

    maps = [shown for shown in index.maps.values() if shown.map]
    about_claims, risks = assess(resolver, maps, decisions, today)
    about_claims += ((s, item) for s in index.claims for item in claim_findings(s, resolver, risks))
    about_claims += (found for shown in maps for found in map_findings(shown, resolver, risks))
    project.page_risks = {name: risk for name in pages if (risk := _page_risks(project, name))}

    found_on = project.found_on = {name: [] for name in pages}
    found_on[""] = [*earlier, *index.findings, *_lock_findings(index), *cycles(index, risks.loops)]
    found_on[""] += _number_findings(project)
    for subject, item in about_claims:
        if subject.live or _is_error(item):
            found_on[subject.page].append(with_details(item, subject, index.checker.files))
    _add_page_findings(project, hidden, resolver, is_external)
    project.settle()
    _list_evidence(project, read)
    return project


def assess(
    resolver: Resolver, maps: list[ProjectMap], decisions: Mapping[str, Decision], today: date
) -> tuple[list[tuple[Subject, Finding]], Risks]:
    """Link and rate all claims and nodes, and trace their risks. Return what was found wrong on the way."""
    index = resolver.index
    subjects = [*index.claims, *(node for shown in maps for node in shown.nodes.values())]
    resolve_claims(resolver, maps)
    found = list(connect(resolver, subjects))
    for shown in maps:
        connect_nodes(shown)
    found += rate([*subjects, *index.components], decisions, today)
    for node in subjects:
        if node.same_as and not node.falls:
            node.rating, node.reason = node.same_as.rating, node.same_as.reason
    return found, Risks(index, subjects)


def _lock_findings(index: Index) -> list[Finding]:
    files = index.checker.files
    return files.lock.findings if files.snapshot.resolve(index.config.lock_path)[1] else []


def _number_findings(project: Project) -> Iterator[Finding]:
    for later, earlier, number in same_numbers(project.decisions.values()):
        files = [project.pages[decision.page].file for decision in (later, earlier)]
        one, other = (shown_path(file, project.config.root) for file in files)
        yield finding("duplicate-number", Place(files[0]), f"`{one}` and `{other}` are both number {number}")


def _shown_and_hidden(
    read: Mapping[str, Page], holding: set[Condition]
) -> tuple[dict[str, Page], list[tuple[str, Entry]]]:
    pages, hidden = {}, list[tuple[str, Entry]]()
    for name, page in sorted(read.items()):
        left_out = {serial for serial, needs in page.conditions.items() if not holding.issuperset(needs)}
        shown = {serial: entry for serial, entry in page.entries.items() if serial not in left_out}
        pages[name] = replace(page, entries=shown) if left_out else page
        hidden += ((name, entry) for serial, entry in page.entries.items() if serial in left_out)
    return pages, hidden


def _add_page_findings(
    project: Project,
    hidden: Iterable[tuple[str, Entry]],
    resolver: Resolver,
    is_external: Callable[[Citation], bool],
) -> None:
    for name, page in project.pages.items():
        found = _page_findings(project, page, resolver, is_external)
        project.found_on[name] += (item for item in found if not project.is_retired(name) or _is_error(item))
    for name, entry in hidden:
        if isinstance(entry, MapEntry):
            project.found_on[name] += project.index.validate(entry).findings


def _is_error(item: Finding) -> bool:
    """History raises no warnings, but it must still be well formed."""
    return RULES[item.rule].severity is Severity.ERROR


def names_of(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        if isinstance(entry, MapEntry):
            yield entry.name
        elif isinstance(entry, ClaimEntry):
            yield from filter(None, (entry.claim.id, *entry.claim.aliases))


def name_for_words(statement: str) -> str:
    """Return a name by which a claim with no id is known, whatever its markup. No id has a space in it."""
    return " ".join(["words:", *re.findall(r"[^\W_]+", statement)])


def names_for_words(entries: Iterable[Entry]) -> Iterator[str]:
    claims = (entry.claim for entry in entries if isinstance(entry, ClaimEntry))
    return (name_for_words(claim.written or claim.statement) for claim in claims)


def _page_risks(project: Project, page: str) -> list[PageRisk]:
    if project.is_retired(page):
        return []
    held = project.claims_on(page)
    held += filter(None, (shown.position for shown in project.maps_on(page)))
    # A page is not put at risk by the very claim that it overturns.
    overturned = {t for s in held for r in ("contradicts", "supersedes") for t in s.outgoing.get(r, ())}
    here = set(held)
    accepted = {risk.cause for subject in held for risk in subject.risks if risk.acceptance}
    return [
        PageRisk(s, s not in here, not s.open_risk and (not s.falls or s in accepted))
        for s in dict.fromkeys([*held, *project.cited_on(page)])
        if (s.falls or s.risks) and not (s in overturned and (s not in here or s.superseded))
    ]


def _page_findings(
    project: Project, page: Page, resolver: Resolver, is_external: Callable[[Citation], bool]
) -> Iterator[Finding]:
    is_record = page.name in project.decisions
    yield from (item for item in page.findings if is_record or item.rule != "placeholder-text")
    index = project.index
    risky = {risk.subject for risk in project.page_risks.get(page.name, ()) if not risk.acknowledged}
    for serial, entry in page.entries.items():
        if isinstance(entry, MapEntry):
            shown = index.map_at[page.name, serial]
            validation = index.validate(entry)
            yield from (*validation.findings, *validation.advice)
            yield from _map_source_findings(shown, index.checker.files)
        elif isinstance(entry, ViewEntry):
            yield from _view_findings(project, entry, resolver)
        elif isinstance(entry, Citation):
            if entry.is_map:
                if entry.target not in index.maps and not is_external(entry):
                    yield from resolver.unknown(entry.target, entry.place, "map", index.maps)
                continue
            subject = resolver.lookup(entry.target)
            if subject or entry.target in project.foreign_names or not is_external(entry):
                yield from resolver.problems(entry.target, entry.pin, entry.place)
            elif entry.pin:
                message = f"the pin on `{entry.target}` is not checked: intersphinx gives only a link"
                yield finding("pin-not-checked", entry.place, message)
            if subject and subject in risky:
                message = f"this page cites `{entry.target}`, which {how_fallen(subject)}"
                yield finding("page-at-risk", entry.place, message)


def _view_findings(project: Project, entry: ViewEntry, resolver: Resolver) -> Iterator[Finding]:
    index = project.index
    for glob in entry.pages:
        if not any(matches(name, [glob]) for name in project.pages):
            yield finding("unknown-page", entry.place, f"no page matches `{glob}`")
    for name in entry.targets:
        if name not in index.maps and name not in index.named:
            yield from resolver.unknown(name, entry.place, "claim or map", [*index.named, *index.maps])


def _map_source_findings(shown: ProjectMap, files: ProjectFiles) -> Iterator[Finding]:
    nodes = {source.written: node for node in shown.nodes.values() for source in node.sources}
    yield from shown.findings
    for source in shown.sources.values():
        found = list(findings_of(source.evidence, source.verdict))
        # A map file may come from elsewhere, and cite what only its author has.
        found += never_checked(source.evidence, source.verdict) if shown.entry.outline else ()
        node = nodes.get(source.written)
        yield from (with_details(item, node, files) if node else item for item in found)


def _list_evidence(project: Project, read: Mapping[str, Page]) -> None:
    """A source may be listed more than once, as it is when two pages include it."""
    for name, page in sorted(read.items()):
        project.complete &= page.whole and not any(map(_is_error, page.findings))
        for serial, entry in page.entries.items():
            quotes = []
            if isinstance(entry, ClaimEntry):
                quotes = [source.evidence for source in entry.claim.sources]
            elif isinstance(entry, MapEntry):
                valid = project.index.validate(entry).map
                project.complete &= valid is not None
                quotes = [evidence_in(source.quote)[-1] for source in valid.sources] if valid else []
            project.evidence += quotes
            subject = project.index.claim_at.get((name, serial))
            if subject.live if subject else not project.is_retired(name):
                project.live_evidence += quotes
