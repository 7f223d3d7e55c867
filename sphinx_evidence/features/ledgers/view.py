"""A claim ledger as readers see it: what checking did to each statement of the draft."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.i18n import _
from sphinx_evidence.features.ledgers.model import DISPOSITIONS, Ledger, Row
from sphinx_evidence.history.changes import word_steps
from sphinx_evidence.render import quotes
from sphinx_evidence.render.blocks import (
    Bullets,
    Fold,
    Group,
    Heading,
    Para,
    Span,
    group,
    joined,
    para,
)
from sphinx_evidence.render.claim_view import link_lines, rating_line, rating_tone
from sphinx_evidence.render.words import level_word


def ledger_view(
    ledger: Ledger,
    draft: str,
    subjects: Mapping[str, Subject],
    removed: Mapping[str, CheckedSource],
    anchors: Mapping[str, str],
    config: Config,
) -> Group:
    """``subjects`` and ``anchors`` are for kept claims, and ``removed`` has the others' sources, by id."""
    counts = Counter(row.disposition for row in ledger.rows)
    totals = [f"{counts[name]} {_disposition(name)}" for name in DISPOSITIONS if counts[name]]
    items = tuple(
        _row(row, subjects.get(row.id), removed.get(row.id), anchors.get(row.id, ""), config)
        for row in ledger.rows
    )
    reason = " ".join(ledger.data["activation"]["reason"].encode("utf-8", "replace").decode().split())
    return group(
        Heading(_("Claim ledger")),
        para(_("Compared by this build with {draft}.", draft=draft), " ", reason),
        para(_("As recorded by the author:"), " ", ", ".join(totals), role="small") if totals else None,
        Bullets(items, "reasons") if items else para(_("The author found no claim to check."), role="note"),
        role="ledger",
    )


def _disposition(name: str) -> str:
    return {
        "verified": _("verified"),
        "narrowed": _("narrowed"),
        "qualified": _("qualified"),
        "removed": _("removed"),
    }[name]


def _row(
    row: Row, subject: Subject | None, source: CheckedSource | None, anchor: str, config: Config
) -> Group:
    def labelled(label: str, *parts: Span | str) -> Para:
        return para(Span(label, "muted"), " ", *parts, role="check")

    sources = subject.sources if subject else [source] if source else []
    name = Span(subject.name if subject else row.id, "code")
    evidence = group(
        labelled(_("First wording:"), row.first) if row.kept and row.first != row.final else None,
        labelled(_("Final wording:"), row.final) if row.kept and row.first != row.final else None,
        *(quotes.source_card(each, config) for each in sources),
        labelled(_("Why a secondary source:"), row.secondary_reason) if row.secondary_reason else None,
        *(link_lines(subject) if subject else ()),
        para(*joined([name, row.category, None if sources else _("no source")]), role="small"),
    )
    is_wrong = bool(subject and (subject.falls or subject.risks))
    return group(
        para(*_diff(row.first, row.final)),
        labelled(
            _("Recorded by the author:"),
            Span(_disposition(row.disposition), "strong"),
            " · ",
            _("confidence: {level}", level=level_word(row.confidence)),
        ),
        labelled(_("Gap:"), row.gap) if row.gap else None,
        labelled(_("Computed rating:"), *rating_line(subject).spans) if subject else None,
        Fold((Span(_("Wording and sources")),), evidence.blocks, is_wrong or config.claim_display == "card"),
        role="reason",
        tone=rating_tone(subject) if subject else "plain",
        anchor=anchor,
    )


def _diff(first: str, final: str) -> list[Span | str]:
    spans = []
    for old, new in word_steps(first, final):
        spans += [Span(new)] if old == new else [Span(old, "removed"), Span(new, "added")]
    return joined((span for span in spans if span.text), " ")
