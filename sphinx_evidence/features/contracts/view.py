"""External contracts as readers see them: one record, and the project's register."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.features.contracts.model import Record
from sphinx_evidence.features.contracts.rules import Checker
from sphinx_evidence.render.blocks import (
    Block,
    Cell,
    Group,
    Span,
    Table,
    Target,
    cell,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.links import file_link, file_span
from sphinx_evidence.render.notice import notice
from sphinx_evidence.sources.address import is_web, without_credentials, without_fragment


def record_view(record: Record, checker: Checker, config: Config, anchor: str) -> Group:
    fields = record.fields
    return group(
        para(Span(_("External contract"), "strong"), role="label"),
        para(fields["purpose"]),
        para(*joined([_source(fields["source"]), *_basis(record)]), role="small"),
        para(*joined([*_age(record, checker), *_reverify(record, checker, config)]), role="small"),
        para(_("Recorded by the author. The build checked its form, not the behaviour."), role="small"),
        role="lead",
        tone="warn" if checker.is_stale(record) else "plain",
        anchor=anchor,
    )


def register(
    records: Sequence[tuple[Record, Target | None]], malformed: int, checker: Checker, config: Config
) -> Group:
    """``records`` are the well-formed ones, each with its place in the site if it has one."""
    by_source = defaultdict(list)
    for record, target in records:
        by_source[without_fragment(record.fields["source"])].append(_row(record, target, checker, config))
    columns = ((_("Relied on"), 46), (_("Verified"), 22), (_("Where"), 32))
    blocks: list[Block | None] = [
        group(para(_source(source), role="heading"), Table(without_credentials(source), columns, tuple(rows)))
        for source, rows in sorted(by_source.items())
    ]
    facts = [
        ngettext(
            "This build checked the form of {n} record.",
            "This build checked the form of {n} records.",
            len(records),
        )
    ]
    if stale := sum(checker.is_stale(record) for record, _target in records):
        facts.append(ngettext("{n} is stale.", "{n} are stale.", stale))
    if malformed:
        facts.append(
            ngettext(
                "{n} more is malformed, and is not shown.",
                "{n} more are malformed, and are not shown.",
                malformed,
            )
        )
    limits = _("The dates are the authors’ own. No source was opened, and no test was run.")
    return group(
        *blocks or [para(_("No external contract was found."), role="note")],
        notice(facts, limits),
        role="register",
    )


def _row(record: Record, target: Target | None, checker: Checker, config: Config) -> tuple[Cell, ...]:
    where = file_span(config, record.place.file, record.place.line)
    source = record.fields["source"]
    part = Span("#" + source.partition("#")[2], link=_source(source).link) if "#" in source else None
    reverify = _reverify(record, checker, config)
    return (
        cell(para(record.fields["purpose"]), para(*joined([*_basis(record), part]), role="small")),
        cell(para(*joined(_age(record, checker)), role="check"), sort_key=str(record.verified)),
        cell(
            para(Span(where.text, "code", target) if target else where, role="check"),
            para(*reverify, role="small") if reverify else None,
        ),
    )


def _source(address: str) -> Span:
    address = without_credentials(address)
    return Span(address.partition("://")[2], link=address) if is_web(address) else Span(address, "code")


def _basis(record: Record) -> list[str]:
    fields = record.fields
    words = {
        "documentation": _("from documentation"),
        "specification": _("from a specification"),
        "empirical": _("from observation"),
    }
    return [
        _("version {version}", version=fields["version"]),
        words[fields["evidence"]],
        fields.get("capability", ""),
    ]


def _age(record: Record, checker: Checker) -> list[Span | str | None]:
    days = record.age(checker.today) or 0
    age = ngettext("{n} day ago", "{n} days ago", days) if days else _("today")
    return [str(record.verified), age, tag(_("stale"), "warn") if checker.is_stale(record) else None]


def _reverify(record: Record, checker: Checker, config: Config) -> list[Span]:
    target = record.fields.get("reverify", "")
    path = checker.locate(target.partition("::")[0])
    return [Span(target, "code", file_link(config, path, 1))] if path else []
