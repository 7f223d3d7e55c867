"""Gathering the pages' claims and maps into one index, with each quote checked."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.claims.map_nodes import add_nodes
from sphinx_evidence.claims.model import Claim, ClaimEntry, ClaimSource, MapEntry
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.subjects import CheckedSource, ProjectMap, Subject, anchor
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.model import Statement
from sphinx_evidence.maps.model import Validation

if TYPE_CHECKING:
    from sphinx_evidence.maps.document import MapDocument
    from sphinx_evidence.sources.site_records import SiteRecord

Slot = tuple[str, int]
"""A page's name and an entry's serial number."""


def read_map(entry: MapEntry) -> MapDocument:
    from sphinx_evidence.maps.read import load_map, parse_map

    if entry.outline:
        return entry.outline
    if entry.file is None:
        return parse_map(entry.inline, entry.origin or entry.place)
    return load_map(entry.file)


def checked_source(source: ClaimSource, checker: Checker, statement: Statement) -> CheckedSource:
    details = (source.title, source.publisher, source.published, source.accessed, source.kind, source.stake)
    verdict = checker.check(source.evidence, statement)
    return CheckedSource(source.evidence, verdict, *details, statement=statement)


@dataclass
class Index:
    config: Config
    checker: Checker
    claims: list[Subject] = field(default_factory=list)
    maps: dict[str, ProjectMap] = field(default_factory=dict)
    components: list[Subject] = field(default_factory=list)
    named: dict[str, Subject] = field(default_factory=dict)
    """Claims by id and alias, map nodes by ``map#node``, and components by code."""
    claim_at: dict[Slot, Subject] = field(default_factory=dict)
    map_at: dict[Slot, ProjectMap] = field(default_factory=dict)
    anchors: dict[Slot, str] = field(default_factory=dict)
    """Unique in the project. Only the first showing of a claim or map has the plain anchor."""
    findings: list[Finding] = field(default_factory=list)
    site_records: dict[tuple[str, str], SiteRecord] = field(default_factory=dict)
    """What is known of other sites' claims: from the lock, or from a site that is in the project."""
    _validations: dict[object, Validation] = field(default_factory=dict)
    _seen: dict[Place, Subject] = field(default_factory=dict)
    """By place, which is far quicker to hash than a claim, and nearly always tells claims apart."""
    _sharing_a_place: dict[Claim, Subject] = field(default_factory=dict)

    def add_pages(self, pages: Iterable[Page], retired: Collection[str]) -> None:
        # Live pages go first: what an old record and a current page both show is not history.
        for page in sorted(pages, key=lambda page: (page.name in retired, page.name)):
            for serial, entry in page.entries.items():
                if isinstance(entry, ClaimEntry):
                    self._add_claim((page.name, serial), entry, page.name in retired)
                elif isinstance(entry, MapEntry):
                    self._add_map((page.name, serial), entry, page.name in retired)
            slots = (
                (self.claim_at.get((page.name, serial)), entry) for serial, entry in page.entries.items()
            )
            _print_values(
                [(s, e) for s, e in slots if s and isinstance(e, ClaimEntry) and s.claim is e.claim]
            )

    def written_lines(self, pages: Iterable[Page]) -> Iterator[tuple[str, int, int]]:
        """The file, first line and last line of each claim, and of each excerpt of a map or a ledger."""
        for entry in (entry for page in pages for entry in page.entries.values()):
            quotes = []
            if isinstance(entry, ClaimEntry) and entry.claim.last_line:
                yield entry.claim.place.file, entry.claim.place.line, entry.claim.last_line
            elif isinstance(entry, ClaimEntry) and not entry.claim.marked:
                quotes = [source.written for source in entry.claim.sources]
            elif isinstance(entry, MapEntry) and entry.outline:
                yield entry.place.file, entry.place.line, entry.last_line
            elif isinstance(entry, MapEntry) and (valid := self.validate(entry).map):
                quotes = [source.quote for source in valid.sources]
            yield from ((quote.place.file, quote.place.line, 0) for quote in quotes)

    def validate(self, entry: MapEntry) -> Validation:
        key = _origin(entry)
        if key not in self._validations:
            self._validations[key] = self._validate(entry)
        validation = self._validations[key]
        if validation.valid or validation.findings[0].rule != "missing-map":
            return validation
        # With no file to edit, the place to report is each page that names it.
        at = entry.place
        moved = replace(validation.findings[0], file=at.file, line=at.line, column=at.column)
        return replace(validation, findings=(moved,))

    def _validate(self, entry: MapEntry) -> Validation:
        from sphinx_evidence.maps.validate import validate_map

        if entry.file and not self.checker.tree.resolve(Path(entry.file))[0].is_relative_to(self.config.root):
            message = f"`{Path(entry.file).name}` is outside the project root, so it is not read"
            fix = "Move the map into the project, or put an `evidence.toml` in a folder that holds both."
            return Validation(False, None, {}, (finding("missing-map", entry.place, message, fix=fix),))
        return validate_map(read_map(entry), old_source_days=self.config.old_source_days)

    def _add_claim(self, slot: Slot, entry: ClaimEntry, is_retired: bool) -> None:
        claim = entry.claim
        subject = Subject(claim.id or "", entry.shown, claim.statement, slot[0], "", is_retired, claim)
        subject.place, subject.links = claim.place, claim.links
        earlier = self._seen.setdefault(claim.place, subject)
        if earlier is not subject and earlier.claim != claim:
            earlier = self._sharing_a_place.setdefault(claim, subject)
        earlier.translation = max(earlier.translation, entry.translation)
        if earlier is not subject:  # an included file is read once for each page that includes it
            self.claim_at[slot], self.anchors[slot] = earlier, anchor("claim", slot[0], str(slot[1]))
            return
        for name in dict.fromkeys(filter(None, (claim.id, *claim.aliases))):
            first = self.named.setdefault(name, subject)
            if first.claim and first is not subject:
                self._duplicate(f"the claim id `{name}`", claim.place, first.claim.place)
            elif name == claim.id:
                subject.anchor = anchor("claim", name)
        subject.anchor = subject.anchor or anchor("claim", slot[0], str(slot[1]))
        statement = claim.as_statement
        subject.sources += (checked_source(source, self.checker, statement) for source in claim.sources)
        if claim.prints and (seen := subject.sources[0].verdict.seen):
            subject.printed = seen.printed
        self.claims.append(subject)
        self.claim_at[slot] = subject
        self.anchors[slot] = subject.anchor

    def _add_map(self, slot: Slot, entry: MapEntry, is_retired: bool) -> None:
        validation = self.validate(entry)
        shown = ProjectMap(entry, slot[0], anchor("map", entry.name), validation, is_retired)
        first = self.maps.setdefault(entry.name, shown)
        if first is not shown:
            shown = replace(shown, anchor=anchor("copy", slot[0], str(slot[1])))
        self.map_at[slot], self.anchors[slot] = shown, shown.anchor
        if first is not shown and _origin(first.entry) == _origin(entry):
            self.map_at[slot] = first
            return
        if first is not shown:
            self._duplicate(f"the map name `{entry.name}`", entry.place, first.entry.place)
        add_nodes(shown, self.checker)
        if first is shown:
            self.named.update((node.name, node) for node in shown.nodes.values())

    def _duplicate(self, what: str, place: Place, first: Place) -> None:
        where = f"{shown_path(first.file, self.config.root)}:{first.line}"
        self.findings.append(finding("duplicate-id", place, f"{what} is already used at {where}"))


def _print_values(claims: Sequence[tuple[Subject, ClaimEntry]]) -> None:
    """Put today's values in the sentences of a page's claims. Several claims may share one sentence."""
    sentences: list[list[tuple[Subject, ClaimEntry]]] = []
    last: Claim | None = None
    for subject, entry in claims:
        if marked := entry.claim.marked:
            if not (last and last.statement == entry.claim.statement and (last.marked or marked) < marked):
                sentences.append([])
            sentences[-1].append((subject, entry))
            last = entry.claim
    for marks in sentences:
        values = [(subject.printed, entry) for subject, entry in marks if subject.printed]
        for subject, own in marks:
            subject.wording = _filled(subject.wording, [(e.claim.marked, value) for value, e in values])
            subject.text = _filled(subject.text, [(e.marked, v) for v, e in values if e.shown == own.shown])


def _filled(sentence: str, values: Sequence[tuple[tuple[int, int] | None, str]]) -> str:
    for (start, end), value in sorted(((span, value) for span, value in values if span), reverse=True):
        sentence = sentence[:start] + value + sentence[end:]
    return sentence


def _origin(entry: MapEntry) -> object:
    return entry.file or (entry.origin, entry.inline)
