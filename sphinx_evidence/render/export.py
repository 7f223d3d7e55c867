"""The project as data: ``evidence.json``, ``evidence.csv`` and the badge."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import date
from html import escape
from typing import Any, NamedTuple

from sphinx_evidence.claims.decisions.log import Decision
from sphinx_evidence.claims.model import Rating
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedQuote, ProjectMap, Subject
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.graph.text import measure
from sphinx_evidence.render.quotes import address_shown
from sphinx_evidence.render.words import PALETTE
from sphinx_evidence.sources.model import CodeFact
from sphinx_evidence.sources.site_records import Way

VERSION = 1
Json = dict[str, Any]


class Rows(NamedTuple):
    """Some claims as their part of each file, which a rebuild can keep."""

    json: bytes
    csv: bytes


def claim_rows(subjects: Iterable[Subject], project: Project) -> Rows:
    claims = [_claim(subject, project) for subject in subjects]
    items = _json_text(claims).removeprefix("[").removesuffix("\n]").replace("\n", "\n ") if claims else ""
    return Rows(_encoded(items), _encoded(_csv_text(map(_csv_row, claims))))


def files(project: Project, rows: Sequence[Rows]) -> dict[str, bytes]:
    """By name. ``rows`` holds all the claims in order, and none of them is empty."""
    before, opening, after = _encoded(_json_text(_frame(project)) + "\n").partition(b'"claims": [')
    claims = [piece for part in rows for piece in (b",", part.json)][1:]
    # The byte order mark is for Excel, which otherwise misreads UTF-8.
    heading = _encoded("\ufeff" + _csv_text([[*_COLUMNS, "sources", "checks"]]))
    return {
        "evidence.json": b"".join([before, opening, *claims, b"\n " if rows else b"", after]),
        "evidence.csv": b"".join([heading, *(part.csv for part in rows)]),
        "evidence-badge.svg": _encoded(badge(project)),
    }


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _json_text(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False)


def _frame(project: Project) -> Json:
    """What ``schemas/evidence.schema.json`` describes, less the claims. Keys may be added, never changed."""
    return {
        "version": VERSION,
        "date": str(project.today),
        "claims": [],
        "maps": [_map(shown, project) for shown in project.index.maps.values()],
        "decisions": [decision_json(decision, project) for decision in project.decisions.values()],
        "pages_at_risk": [
            {"page": page, "acknowledged": project.is_acknowledged(page)} for page in project.page_risks
        ],
    }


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
        "rating": subject.rating.value,
        "reason": subject.reason,
        "flags": subject.flags,
        "live": subject.live,
        "fallen": [{"how": fall.kind, "by": fall.by.label if fall.by else None} for fall in subject.falls],
        "category": claim.category or None,
        "tags": list(claim.tags),
        "owner": claim.owner or None,
        "review_by": _day(claim.review_by),
        "sources": [_source(source, project) for source in subject.quotes],
        "in_running_text": claim.marked is not None,
        "links": [
            {"relation": relation, "target": target.name}
            for relation, targets in subject.outgoing.items()
            for target in targets
        ],
        "risks": [
            {
                "cause": risk.cause.name,
                "chain": [link.name for link in risk.chain],
                "chain_length": len(risk.chain) + risk.skipped,
                "acknowledged": risk.acceptance.reason if risk.acceptance else None,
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


def _source(source: CheckedQuote, project: Project) -> Json:
    check = source.check
    return {
        "address": address_shown(source, project.config),
        "title": source.title or None,
        "publisher": source.publisher or None,
        "published": source.published or None,
        "accessed": source.accessed or None,
        "kind": source.kind,
        "stake": source.stake or None,
        "locator": source.quote.locator or None,
        "excerpt": source.quoted_words or None,
        "status": check.status.value,
        "reason": check.reason or None,
        "checked": _day(check.checked),
        "last_matched": _day(check.last_matched),
        "stale": source.stale,
        "archived": check.archived,
        "recorded_in_map": source.recorded,
        "weakness": check.weakness or None,
        "code": _code(check.code) if check.code else None,
    }


def _code(fact: CodeFact) -> Json:
    return {
        "kind": fact.kind,
        "name": fact.name,
        "file": fact.file or None,
        "line": fact.first or None,
        "last_line": fact.last or None,
        "value": fact.shown if fact.value else None,
        "is_default": bool(fact.value and fact.value.is_default),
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
        "updated": valid.updated_at,
        "metrics": shown.validation.metrics,
        "nodes": [
            {
                "id": node.id,
                "type": node.type,
                "label": node.label,
                "text": node.text,
                "source": node.source_id,
                "anchor": shown.nodes[node.id].anchor,
                "fingerprint": shown.nodes[node.id].fingerprint,
            }
            for node in valid.nodes
        ],
        "edges": [
            {"from": e.start, "to": e.end, "relation": e.relation, "note": e.note} for e in valid.edges
        ],
        "sources": [{"id": name, **_source(source, project)} for name, source in shown.quotes.items()],
    }


_COLUMNS = ("id", "statement", "page", "rating", "reason", "flags", "category", "tags", "owner", "review_by")


def _csv_row(claim: Json) -> list[str]:
    def text(value: list[str] | str | None) -> str:
        words = " ".join(value) if isinstance(value, list) else value or ""
        return f"'{words}" if words.lstrip()[:1] in tuple("=+-@") else words  # never a formula

    sources = ([source[key] for source in claim["sources"]] for key in ("address", "status"))
    return list(map(text, [*(claim[column] for column in _COLUMNS), *sources]))


def _csv_text(rows: Iterable[list[str]]) -> str:
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue()


def badge(project: Project) -> str:
    label, (message, tone) = _("evidence"), _headline(project)
    left, right = (round(measure(words, 11) * 1.05) + 14 for words in (label, message))
    title = escape(f"{label}: {message}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" '
        f'aria-label="{title}"><title>{title}</title>'
        f'<rect width="{left + right}" height="20" rx="3" fill="#{PALETTE[tone]}"/>'
        f'<path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z" fill="#3a3f45"/>'
        '<g fill="#fff" font-family="Arial,Helvetica,sans-serif" font-size="11" text-anchor="middle">'
        f'<text x="{left / 2}" y="14">{escape(label)}</text>'
        f'<text x="{left + right / 2}" y="14">{escape(message)}</text></g></svg>\n'
    )


def _headline(project: Project) -> tuple[str, str]:
    """The worst news first."""
    live = [subject for subject in project.index.claims if subject.live]
    nodes = [node for shown in project.index.maps.values() for node in shown.nodes.values() if node.live]
    if errors := sum(item.severity is Severity.ERROR for item in project.findings):
        return ngettext("{n} error", "{n} errors", errors), "bad"
    if trouble := _trouble(live, [*live, *nodes]):
        return trouble
    if not live:
        return _("no claims"), "plain"
    verified = sum(subject.rating is Rating.VERIFIED for subject in live)
    tone = "good" if verified == len(live) else "info"
    return _("{n} of {total} verified", n=verified, total=len(live)), tone


def _trouble(claims: Sequence[Subject], subjects: Sequence[Subject]) -> tuple[str, str] | None:
    parts = []
    if fallen := sum(bool(subject.falls) for subject in subjects):
        parts.append(_("{n} fallen", n=fallen))
    if risky := sum(bool(claim.risks) for claim in claims):
        parts.append(_("{n} at risk", n=risky))
    if not parts:
        return None
    urgent = any(s.open_risk or any(q.check.lost for q in s.quotes) for s in subjects)
    return ", ".join(parts), "bad" if urgent else "warn"
