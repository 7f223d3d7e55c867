"""A whole project as versions, with what only a full reading knows: ratings, checks and risks."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sphinx_evidence.claims.collect import read_map
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.rules import how_fallen
from sphinx_evidence.claims.subjects import CHAIN_END, ProjectMap, Risk, Subject
from sphinx_evidence.history.versions import SourceVersion, Version, claim_version, map_version, plain
from sphinx_evidence.maps.document import MapDocument

OPEN, ACKNOWLEDGED = "open", "acknowledged"


@dataclass(frozen=True)
class Remark:
    """What explains a fact, or where it is written. Remarks are not compared."""

    text: str = ""
    line: int = 0


Remarks = dict[tuple[str, str], Remark]


@dataclass
class Snapshot:
    source: str = ""
    """The folder with ``conf.py``, from the top of the repository."""
    versions: dict[Version, Remarks] = field(default_factory=dict)


def snapshot(project: Project, source: Path, top: Path) -> Snapshot:
    def named(file: str | Path) -> str:
        return Path(os.path.relpath(file, top)).as_posix()

    taken = [_claim(s, named(s.claim.place.file)) for s in project.index.claims if s.claim]
    for shown in project.index.maps.values():
        # A map whose file is gone is a deleted map, even though a page still asks for it.
        if not any(item.rule == "missing-map" for item in shown.validation.findings):
            taken.append(_map(shown, named(shown.entry.file or shown.entry.place.file)))
    taken += (_page(project, name, named(page.file)) for name, page in project.pages.items())
    return Snapshot(named(source), dict(taken))


def _claim(subject: Subject, file: str) -> tuple[Version, Remarks]:
    assert subject.claim
    version = claim_version(subject.claim, file)
    standing = "superseded" if subject.superseded else "retired" if subject.history else "live"
    facts = {**version.facts, ("rating", ""): subject.rating.value, ("standing", ""): standing}
    remarks = {("rating", ""): Remark(plain(subject.reason))}
    for risk in subject.risks:
        key = ("risk", risk.cause.name)
        facts[key] = ACKNOWLEDGED if risk.acceptance else OPEN
        remarks[key] = Remark(plain(_chain(risk)))
    for item in subject.claim.acceptances:
        remarks["acknowledgement", item.target] = Remark(line=item.place.line)
    checks = (quote.check.status.value for quote in subject.quotes)
    sources = (replace(source, check=check) for source, check in zip(version.sources, checks, strict=False))
    return replace(version, facts=facts, sources=tuple(sources)), remarks


def _chain(risk: Risk) -> str:
    names = [link.label for link in risk.chain]
    if risk.skipped:
        names.insert(CHAIN_END, f"… {risk.skipped} more …")
    words = f"depends on {' → '.join(names)}, which {how_fallen(risk.cause)}".replace("`", "")
    return f"{words}; acknowledged: {risk.acceptance.reason}" if risk.acceptance else words


def _map(shown: ProjectMap, file: str) -> tuple[Version, Remarks]:
    entry = shown.entry
    document = read_map(entry)
    version = map_version(document, entry.name, file, whole_file=entry.file is not None)
    remarks = dict(_lines(document))
    for first in shown.validation.findings[:1]:
        remarks["validity", ""] = Remark(plain(first.message.replace("`", "")), first.line)

    def checked(source: SourceVersion) -> SourceVersion:
        quote = shown.quotes.get(source.id)
        return replace(source, check=quote.check.status.value) if quote else source

    return replace(version, sources=tuple(map(checked, version.sources))), remarks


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
