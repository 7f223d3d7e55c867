"""A whole project as versions, with what only a full reading knows: ratings, checks and risks."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sphinx_evidence.claims.collect import read_map
from sphinx_evidence.claims.evidence import decisions_of, dependants, short_title
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.rules import how_fallen
from sphinx_evidence.claims.subjects import CHAIN_END, CheckedSource, ProjectMap, Risk, Subject
from sphinx_evidence.core.findings import Place
from sphinx_evidence.evidence.model import Part
from sphinx_evidence.history.versions import (
    Lines,
    SourceVersion,
    Version,
    acknowledgements,
    claim_version,
    map_version,
    plain,
)
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.sources.nearest import source_text

OPEN, ACKNOWLEDGED = "open", "acknowledged"
MAP_CONTRACT, EVERY_RULE = "the map contract", "every rule"


@dataclass(frozen=True)
class Remark:
    """What explains a fact, or where it is written. Remarks are not compared."""

    text: str = ""
    line: int = 0


Remarks = dict[tuple[str, str], Remark]
_Describe = Callable[[SourceVersion, CheckedSource], SourceVersion]


@dataclass(frozen=True)
class Reach:
    """What rests on a claim or a map."""

    claims: tuple[str, ...] = ()
    decisions: tuple[str, ...] = ()

    def __str__(self) -> str:
        names = [*self.claims, *self.decisions]
        more = f" and {len(names) - 10} more" if len(names) > 10 else ""
        return f"resting on it: {', '.join(names[:10])}{more}" if names else ""


@dataclass
class Snapshot:
    source: str = ""
    """The folder with ``conf.py``, from the top of the repository."""
    versions: dict[Version, Remarks] = field(default_factory=dict)
    reach: dict[Version, Callable[[], Reach]] = field(default_factory=dict)
    """Worked out only for what has changed, since along a chain it grows with the square."""
    severities: dict[str, tuple[str, Place]] = field(default_factory=dict)
    """What the settings make of a rule, or of several, and where they do."""


def snapshot(project: Project, source: Path, top: Path) -> Snapshot:
    def named(file: str | Path) -> str:
        return Path(os.path.relpath(file, top)).as_posix()

    def described(version: SourceVersion, source: CheckedSource) -> SourceVersion:
        evidence, verdict, files = source.evidence, source.verdict, project.index.checker.files

        def lines(part: Part) -> Lines:
            shows_code = bool(verdict.seen and verdict.seen.snippet) and not files.snapshot.is_ignored(
                part.file
            )
            return Lines(
                named(part.file), part.first, part.name, part.text, shows_code or bool(evidence.excerpt)
            )

        return replace(
            version,
            check=verdict.status.value,
            reason=plain(verdict.reason.replace("`", "")),
            now_says=plain(source_text(verdict.diff)),
            meaning=plain(evidence.meaning(files)),
            value=verdict.seen.assignment if verdict.seen else "",
            parts=tuple(map(lines, evidence.places(verdict, files))),
            written=replace(source.written, place=Place(named(source.written.place.file))),
        )

    def reach(subjects: list[Subject]) -> Reach:
        resting = dependants(subjects)
        pages = decisions_of([*subjects, *resting], project)
        claims = [subject for subject in resting if subject.claim or subject.is_position]
        return Reach(
            tuple(plain(s.label) for s in claims), tuple(plain(short_title(p, project)) for p in pages)
        )

    taken = Snapshot(named(source))
    for subject in project.index.claims:
        assert subject.claim
        version, remarks = _claim(subject, named(subject.claim.place.file), described)
        taken.versions[version], taken.reach[version] = remarks, partial(reach, [subject])
    for shown in project.index.maps.values():
        # A map whose file is gone is a deleted map, even though a page still asks for it.
        if not any(item.rule == "missing-map" for item in shown.validation.findings):
            version, remarks = _map(shown, named(shown.entry.file or shown.entry.place.file), described)
            fallen = [node for node in shown.nodes.values() if node.falls]
            taken.versions[version], taken.reach[version] = remarks, partial(reach, fallen)
    taken.versions.update(_page(project, name, named(page.file)) for name, page in project.pages.items())
    taken.severities = {
        name: (level, replace(place, file=named(place.file)))
        for name, level, place in _severities(project, source)
    }
    return taken


def _severities(project: Project, source: Path) -> Iterator[tuple[str, str, Place]]:
    config = project.config
    yield from ((rule, level, config.places["severity"]) for rule, level in config.severity.items())
    if config.preview:
        yield MAP_CONTRACT, "warning", config.places["preview"]
    conf = config.conf_folder(source)
    for kind, _, rule in (name.partition(".") for name in project.suppressed):
        if kind == "evidence":
            yield EVERY_RULE if rule in ("", "*") else rule, "off", Place(str(conf / "conf.py"))


def _claim(subject: Subject, file: str, described: _Describe) -> tuple[Version, Remarks]:
    assert subject.claim
    version = claim_version(subject.claim, file)
    standing = "superseded" if subject.superseded else "retired" if subject.in_retired_record else "live"
    facts = {**version.facts, ("rating", ""): subject.rating.value, ("standing", ""): standing}
    remarks = {("rating", ""): Remark(plain(subject.reason))}
    _add_risks(subject, facts, remarks)
    facts["tags", ""] = plain(", ".join(sorted(subject.claim.tags)))
    facts["category", ""], facts["body", ""] = plain(subject.claim.category), subject.claim.body
    sources = map(described, version.sources, subject.sources)
    return replace(version, facts=facts, sources=tuple(sources)), remarks


def _add_risks(subject: Subject, facts: dict[tuple[str, str], str], remarks: Remarks) -> None:
    for risk in subject.risks:
        key = ("risk", risk.cause.name)
        facts[key] = ACKNOWLEDGED if risk.acceptance else OPEN
        remarks[key] = Remark(plain(_chain(risk)))
    for item in subject.acceptances:
        if subject.place and item.place.file == subject.place.file:  # a map file's are in its page
            remarks["acknowledgement", item.target] = Remark(line=item.place.line)


def _chain(risk: Risk) -> str:
    names = [link.label for link in risk.chain]
    if risk.skipped:
        names.insert(CHAIN_END, f"… {risk.skipped} more …")
    words = f"depends on {' → '.join(names)}, which {how_fallen(risk.cause)}".replace("`", "")
    return f"{words}; risk accepted: {risk.acceptance.reason}" if risk.acceptance else words


def _map(shown: ProjectMap, file: str, described: _Describe) -> tuple[Version, Remarks]:
    entry = shown.entry
    document = read_map(entry)
    version = map_version(document, entry.name, file, whole_file=entry.file is not None)
    remarks = dict(_lines(document))
    for first in shown.validation.findings[:1]:
        remarks["validity", ""] = Remark(plain(first.message.replace("`", "")), first.line)

    def checked(source: SourceVersion) -> SourceVersion:
        quote = shown.sources.get(source.id)
        return described(source, quote) if quote else source

    facts = {**version.facts, **acknowledgements(entry.acceptances)}
    if shown.position:
        _add_risks(shown.position, facts, remarks)
    return replace(version, facts=facts, sources=tuple(map(checked, version.sources))), remarks


def _lines(document: MapDocument) -> Iterator[tuple[tuple[str, str], Remark]]:
    data = document.data if isinstance(document.data, dict) else {}
    for key in ("title", "question", "verdict"):
        yield (key, ""), Remark(line=document.place((key,)).line)
    for array, aspects in (
        ("nodes", ("node", "unknown", "counterevidence")),
        ("sources", ("source", "check")),
    ):
        items: Sequence[object] = data[array] if isinstance(data.get(array), list) else ()
        for index, item in enumerate(items):
            if isinstance(item, dict):
                remark = Remark(line=document.place((array, index)).line)
                yield from (((aspect, plain(item.get("id"))), remark) for aspect in aspects)


def _page(project: Project, name: str, file: str) -> tuple[Version, Remarks]:
    facts, remarks = {}, {}
    if decision := project.decisions.get(name):
        facts["status", ""] = plain(decision.retired_as or decision.status.lower()) or "not stated"
        if decision.superseded_by:
            remarks["status", ""] = Remark(plain(f"by {', '.join(decision.superseded_by)}"))
    if risks := project.page_risks.get(name):
        facts["risk", ""] = ACKNOWLEDGED if project.is_acknowledged(name) else OPEN
        first = min(risks, key=lambda risk: risk.acknowledged)
        words = (
            f"{'cites' if first.cited else 'holds'} {first.subject.label}, which {how_fallen(first.subject)}"
        )
        remarks["risk", ""] = Remark(plain(words.replace("`", "")))
    return Version("page", name, plain(project.pages[name].title), file, facts=facts), remarks
