"""The project as data: ``evidence.json`` and ``evidence.csv``."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import date
from typing import Any, NamedTuple

from sphinx_evidence.claims.decisions.log import Decision
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, ProjectMap, Subject
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.evidence.verdict import Seen
from sphinx_evidence.history.checkout import checkout_at
from sphinx_evidence.render.printable import printable
from sphinx_evidence.render.quotes import address_shown
from sphinx_evidence.sources.site_records import Way

VERSION = 1
Json = dict[str, Any]


class Rows(NamedTuple):
    """One page's part of each list in the files, which a rebuild can keep."""

    page: str
    claims: bytes
    maps: bytes
    components: bytes
    decisions: bytes
    pages_at_risk: bytes
    csv: bytes


def rows(
    page: str,
    subjects: Sequence[Subject],
    maps: Sequence[ProjectMap],
    project: Project,
    edited: Sequence[str],
) -> Rows:
    """``edited`` has the page's own files that differ from the commit."""
    claims = [_claim(subject, project) for subject in subjects if subject.claim]
    decision, is_at_risk = project.decisions.get(page), page in project.page_risks
    commit = checkout_at(project.config.root).commit
    return Rows(
        page,
        _items(claims),
        _items([_map(shown, project) for shown in maps]),
        _items([_component(subject, project) for subject in subjects if subject.kind]),
        _items([decision_json(decision, project)] if decision else []),
        _items([{"page": page, "acknowledged": project.is_acknowledged(page)}] if is_at_risk else []),
        _encoded(_csv_text(_csv_row(claim, commit, edited) for claim in claims)),
    )


class Files:
    """Puts the rows together piece by piece, since those of a large site take much memory."""

    def __init__(self, build: Json, decisions: Sequence[str]) -> None:
        self._build, self._decisions = build, decisions
        self._rest: dict[str, Rows] = {}

    def json(self, pages: Iterable[Rows]) -> Iterator[bytes]:
        """What ``schemas/evidence.schema.json`` describes. Keys may be added, never changed."""
        yield f'{{\n "version": {VERSION},\n "date": "{self._build["date"]}"'.encode()
        yield from _list("claims", map(self._take_claims, pages))
        yield from _list("maps", (part.maps for part in self._rest.values()))
        yield from _list("decisions", (self._rest[page].decisions for page in self._decisions))
        yield from _list("pages_at_risk", (self._rest[page].pages_at_risk for page in sorted(self._rest)))
        yield from _list("components", (part.components for part in self._rest.values()))
        # Last, since it can be long, and our exports are recognised by how they start.
        build = json.dumps(self._build, indent=1, ensure_ascii=False).replace("\n", "\n ")
        yield _encoded(f',\n "build": {build}\n}}\n')

    def csv(self) -> Iterator[bytes]:
        """Of the pages that ``json`` was given."""
        # The byte order mark is for Excel, which otherwise misreads UTF-8.
        yield _encoded("\ufeff" + _csv_text([[*_COLUMNS, "sources", "checks", "commit", "uncommitted"]]))
        yield from (part.csv for part in self._rest.values())

    def _take_claims(self, part: Rows) -> bytes:
        self._rest[part.page] = part._replace(claims=b"")
        return part.claims


def _list(key: str, parts: Iterable[bytes]) -> Iterator[bytes]:
    yield f',\n "{key}": ['.encode()
    comma = b""
    for part in filter(None, parts):
        yield comma + part
        comma = b","
    yield b"\n ]" if comma else b"]"


def _items(items: list[Json]) -> bytes:
    """As they stand in a list of the file: one on each line, since `json` is slow when it indents."""
    return _encoded(",".join(f"\n  {json.dumps(item, ensure_ascii=False)}" for item in items))


def _encoded(text: str) -> bytes:
    return printable(text).encode()


def decision_json(decision: Decision, project: Project) -> Json:
    return {
        "page": decision.page,
        "title": project.pages[decision.page].title,
        "status": decision.retired_as or decision.status.lower() or None,
        "date": _day(decision.date),
        "retired": decision.retired,
        "superseded_by": decision.superseded_by,
        "partly_superseded_by": decision.partly_superseded_by,
        "amended_by": decision.amended_by,
        "at_risk": decision.page in project.page_risks,
    }


def _day(day: date | None) -> str | None:
    return str(day) if day else None


def _claim(subject: Subject, project: Project) -> Json:
    claim = subject.claim
    assert claim
    return {
        "id": claim.id,
        "aliases": list(claim.aliases),
        "statement": subject.wording,
        "fingerprint": subject.fingerprint,
        "page": subject.page,
        "anchor": subject.anchor,
        "file": shown_path(claim.place.file, project.config.root),
        "line": claim.place.line,
        **_standing(subject),
        "category": claim.category or None,
        "tags": list(claim.tags),
        "owner": claim.owner or None,
        "review_by": _day(claim.review_by),
        "sources": [_source(source, project) for source in subject.sources],
        "in_running_text": claim.marked is not None,
        "links": [
            {"relation": relation, "target": target.name}
            for relation, targets in subject.outgoing.items()
            for target in targets
        ],
        **_risks(subject),
    }


def _component(subject: Subject, project: Project) -> Json:
    return {
        "id": subject.name,
        "statement": subject.wording,
        "page": subject.page,
        "anchor": subject.anchor,
        **_standing(subject),
        "sources": [_source(source, project) for source in subject.sources],
    }


def _standing(subject: Subject) -> Json:
    return {
        "rating": subject.rating.value,
        "reason": subject.reason,
        "flags": subject.flags,
        "live": subject.live,
        "fallen": [{"how": fall.kind, "by": fall.by.label if fall.by else None} for fall in subject.falls],
    }


def _risks(subject: Subject) -> Json:
    return {
        "risks": [
            {
                "cause": risk.cause.name,
                "chain": [link.name for link in risk.chain],
                "chain_length": len(risk.chain) + risk.skipped,
                "acknowledged": risk.acceptance.reason if risk.acceptance else None,
                "accepted_by": risk.credits[0].who if risk.credits else None,
                "accepted_on": risk.credits[0].when if risk.credits else None,
            }
            | ({"beyond": _beyond(risk.cause)} if risk.cause.foreign else {})
            for risk in subject.risks
        ],
        "risk_count": subject.risk_count,
    }


def _beyond(cause: Subject) -> list[Json]:
    """How a risk goes on in other sites, for a site that depends on ours."""
    record, border = cause.foreign, f"{cause.name}@{cause.fingerprint}"
    assert record
    own = [Way((), record.statement, record.fallen)] if record.fallen or not record.ways else []
    return [asdict(replace(way, borders=(border, *way.borders))) for way in (*own, *record.ways)]


def _source(source: CheckedSource, project: Project) -> Json:
    check = source.verdict
    return {
        "address": address_shown(source, project.config),
        "title": source.title or None,
        "publisher": source.publisher or None,
        "published": source.published or None,
        "accessed": source.accessed or None,
        "kind": source.kind,
        "stake": source.stake or None,
        "locator": source.written.locator or None,
        "excerpt": source.evidence.excerpt or None,
        "status": check.status.value,
        "reason": check.reason or None,
        "checked": _day(check.checked),
        "last_matched": _day(check.last_matched),
        "stale": source.verdict.is_stale,
        "archived": check.archived,
        "recorded_in_map": source.recorded,
        "weakness": check.weakness or None,
        "code": _code(check.seen) if check.seen else None,
        "uncommitted": list(source.uncommitted),
    }


def _code(fact: Seen) -> Json:
    return {
        "kind": fact.kind,
        "name": fact.name,
        "file": fact.file or None,
        "line": fact.first or None,
        "last_line": fact.last or None,
        "value": fact.value or None,
        "is_default": fact.is_default,
        "pin": fact.pin or None,
    }


def _map(shown: ProjectMap, project: Project) -> Json:
    valid, entry = shown.validation.map, shown.entry
    data: Json = {
        "name": entry.name,
        "page": shown.page,
        "anchor": shown.anchor,
        "file": shown_path(entry.file or entry.place.file, project.config.root),
        "valid": valid is not None,
        "receipt": shown.validation.receipt,
    }
    if valid is None:
        return data
    return data | {
        "title": valid.title,
        "question": valid.question,
        "verdict": valid.verdict,
        "updated": valid.updated_at or None,
        "metrics": shown.validation.metrics,
        "nodes": list(map(_node, shown.nodes.values())),
        "edges": [
            {"from": e.start, "to": e.end, "relation": e.relation, "note": e.note} for e in valid.edges
        ],
        "sources": [{"id": name, **_source(source, project)} for name, source in shown.sources.items()],
    }


def _node(subject: Subject) -> Json:
    node = subject.node
    assert node
    return {
        "id": node.id,
        "type": node.type,
        "label": node.label,
        "text": subject.wording,
        "source": node.source_id,
        "anchor": subject.anchor,
        "fingerprint": subject.fingerprint,
        "claim": subject.same_as.name if subject.same_as else None,
        **_standing(subject),
        **_risks(subject),
    }


_COLUMNS = ("id", "statement", "page", "rating", "reason", "flags", "category", "tags", "owner", "review_by")


def _csv_row(claim: Json, commit: str, edited: Sequence[str]) -> list[str]:
    def text(value: list[str] | str | None) -> str:
        words = " ".join(value) if isinstance(value, list) else value or ""
        return f"'{words}" if words.lstrip()[:1] in tuple("=+-@") else words  # never a formula

    sources = ([source[key] for source in claim["sources"]] for key in ("address", "status"))
    uncommitted = {file for source in claim["sources"] for file in source["uncommitted"]}
    uncommitted |= {claim["file"]}.intersection(edited)
    return list(map(text, [*(claim[column] for column in _COLUMNS), *sources, commit, sorted(uncommitted)]))


def _csv_text(rows: Iterable[list[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()
