"""Obligations as readers see them: the traceability matrix, and what answers a section or claim."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import Subject, anchor
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.features.obligations.model import Tag, Unit
from sphinx_evidence.features.obligations.results import Answer, Obligation, Row, State, Trace
from sphinx_evidence.features.obligations.view_places import Places
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Cell,
    Fold,
    Group,
    Heading,
    Para,
    Span,
    Table,
    Target,
    cell,
    coded,
    filled,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.claim_view import risk_tag
from sphinx_evidence.render.links import file_link, file_span
from sphinx_evidence.render.notice import invalid, notice
from sphinx_evidence.render.trouble import said, trouble

_Part = TypeVar("_Part")
_MOST = 20
_SEARCH_FROM = 9


def state_tag(state: State, count: int | None = None) -> Span:
    word, tone = {
        State.MISSING: (_("missing"), "bad"),
        State.UNKNOWN: (_("not checked"), "plain"),
        State.EXPIRED: (_("review expired"), "warn"),
        State.UNREVIEWED: (_("review missing"), "warn"),
        State.EXCLUDED: (_("excluded"), "plain"),
        State.ANSWERED: (_("answered"), "good"),
    }[state]
    return tag(word if count is None else f"{count} {word}", tone)


def _more(count: int) -> Para | None:
    return para(_("And {n} more.", n=count - _MOST), role="small") if count > _MOST else None


class TraceView:
    def __init__(self, trace: Trace, project: Project) -> None:
        self._trace, self._config = trace, project.config
        self.places, self._ignored = Places(project), project.index.checker.tree.ignored
        self._homes: dict[str, tuple[str, object, Row]] = {}
        """By anchor, the first page and directive that show a row."""
        self._rows: dict[tuple[str, int, str], Target] = {}

    def note_rows(self, page: str, directive: object, rows: Iterable[Row]) -> None:
        for row in rows:
            at, unit = anchor("unit", row.target), row.unit
            if at not in self._homes:
                self._homes[at] = page, directive, row
                self._rows.setdefault((str(unit.source.file), unit.line, unit.title), Target(page, at))

    def _host(self, unit: Unit) -> Span:
        """What gives an answer. Code links to its own row, where the site has one."""
        title = self._title(unit)
        if title.style != "code":
            return title
        row = self._rows.get((str(unit.source.file), unit.line, unit.title))
        called = "()" if {"function", "method"} & set(unit.kinds) else ""
        return Span(title.text + called, "code", row or title.link)

    def _link(self, unit: Unit) -> Target | str:
        return self.places.target(unit) or file_link(self._config, unit.source.file, unit.line)

    def _is_private(self, unit: Unit) -> bool:
        """Generated files may be units, but nothing of a file that git ignores is published."""
        return Path(unit.source.file) in self._ignored

    def _title(self, unit: Unit) -> Span:
        if self._is_private(unit):
            return Span(_("in a file that git ignores"), "muted")
        is_name = unit.source.type in ("python", "typescript", "prisma")
        return Span(unit.title, "code" if is_name else "", self._link(unit))

    def _file(self, place: Place) -> Span:
        return file_span(self._config, place.file, place.line)

    def _answer(self, answer: Answer, *lead: Span, through: bool = False) -> Group:
        review, subject = answer.review, answer.trouble
        if self._is_private(answer.host):
            return group(para(*joined([*lead, self._title(answer.host)], " ")))
        marks = [
            {"current": tag(_("reviewed"), "info"), "expired": state_tag(State.EXPIRED)}.get(
                answer.review_state
            ),
            risk_tag(acknowledged=not subject.falls and not subject.open_risk) if subject else None,
        ]
        where: list[Span | str] = [self._file(answer.tag.place)]
        where += (", ", _("as part of"), " ", self._title(answer.target)) if through else ()
        return group(
            para(*joined([*lead, self._host(answer.host), *marks], " ")),
            para(*coded(answer.tag.reason), " (", *where, ")", role="small"),
            self._review(review) if review else None,
        )

    def _review(self, review: Tag) -> Para:
        lead = filled(_("Review, from an unsigned note ({place}):"), place=self._file(review.place))
        return para(*lead, " ", *coded(review.reason), role="small")

    def answers(self, answers: Sequence[Answer]) -> Group:
        """What stands among a cited claim's evidence."""
        items = (self._answer(a, Span(self._verb(a), "muted")) for a in answers[:_MOST])
        return group(Bullets(tuple(items), "links"), _more(len(answers)))

    def _verb(self, answer: Answer) -> str:
        if answer.tag.excludes:
            return _("Needs no implementation, says")
        return _("Implemented in") if self._title(answer.host).style == "code" else _("Answered by")

    def line(self, answers: Sequence[Answer]) -> Group:
        """What ends a cited section or page: the names, and their reasons one step away."""
        by_verb: dict[str, list[Span]] = {}
        for answer in answers[:_MOST]:
            by_verb.setdefault(self._verb(answer), []).append(self._host(answer.host))
        names = (para(verb, " ", *joined(dict.fromkeys(hosts), ", ")) for verb, hosts in by_verb.items())
        is_wrong = any(answer.trouble or answer.review_state == "expired" for answer in answers)
        return group(*names, Fold((Span(_("How")),), (self.answers(answers),), is_wrong), role="answers")

    def within(self, part: _Part, additions: dict[str, list[Answer]]) -> _Part:
        """``part`` with answers under each map node or ledger claim in it. They leave ``additions``."""
        if isinstance(part, Bullets):
            return replace(part, items=tuple(self.within(item, additions) for item in part.items))
        if isinstance(part, Fold):
            return replace(part, blocks=tuple(self.within(block, additions) for block in part.blocks))
        if not isinstance(part, Group):
            return part
        own = [self.answers(additions.pop(part.anchor))] if part.anchor in additions else []
        inner = [self.within(block, additions) for block in part.blocks]
        # The answers go before the reasons that hang under a node, not after all of them.
        at = len(inner) - (bool(inner) and isinstance(inner[-1], Bullets))
        return replace(part, blocks=(*inner[:at], *own, *inner[at:]))

    def docstring(self, tags: Iterable[tuple[bool, str, str, Unit | None]]) -> Block:
        """Each tag as whether it excludes, its target, its reason and the unit that it names."""
        items = []
        for excludes, target, reason, unit in tags:
            verb = tag(_("excludes"), "plain") if excludes else tag(_("answers"), "good")
            name = (self._title(unit), " ") if unit and unit.title != target else ()
            spelt = Span(target, "code", self._link(unit) if unit and not name else "")
            items.append(group(para(verb, " ", *name, spelt), para(*coded(reason), role="small")))
        return Bullets(tuple(items), "links")

    def coverage(
        self, obligations: Sequence[Obligation], states: Sequence[str], here: tuple[str, object]
    ) -> Group:
        blocks: list[Block] = []
        for name, named in groupby(obligations, key=lambda obligation: obligation.name):
            blocks += (Heading(name, depth=0), *(b for o in named for b in self._obligation(o, states, here)))
        units = sum(len(obligation.rows) for obligation in obligations)
        facts = [
            ngettext(
                "This build looked for an answer to {n} unit.",
                "This build looked for an answer to {n} units.",
                units,
            )
        ]
        limits = _(
            "“Answered” means that a tag names the unit and gives a reason. Nothing checked that the reason "
            "is true, or that the code works. A review says that someone read the unit as it now stands."
        )
        return group(self._at_risk(obligations), *blocks, notice(facts, limits), role="coverage")

    def _at_risk(self, obligations: Sequence[Obligation]) -> Group | None:
        risky: dict[object, tuple[Answer, Subject]] = {
            answer.tag: (answer, subject)
            for obligation in obligations
            for answers in obligation.answers.values()
            for answer in answers
            if (subject := answer.trouble)
        }
        items = [
            group(
                para(self._host(answer.host), " (", self._file(answer.tag.place), ")"),
                para(
                    *filled(_("It cites {claim}"), claim=said(subject)), " ", *trouble(subject), role="small"
                ),
            )
            for answer, subject in risky.values()
        ]
        is_open = any(subject.falls or subject.open_risk for _answer, subject in risky.values())
        title = para(Span(_("Code at risk") + f" ({len(items)})", "strong"))
        return (
            group(title, Bullets(tuple(items)), role="alert", tone="bad" if is_open else "warn")
            if items
            else None
        )

    def _obligation(
        self, obligation: Obligation, states: Sequence[str], here: tuple[str, object]
    ) -> Iterator[Block]:
        hosts, units = obligation.entry.hosts, obligation.reference.selection
        title = obligation.name
        sides = (Span(hosts.label, "code"), " ", _("must answer"), " ", Span(units.label, "code"))
        mode = " (" + _("checklist") + ")" if obligation.reference.checklist else None
        yield group(para(*sides, mode, role="small"), role="story")
        if not obligation.complete:
            empty = (f for f in self._trace.findings if Place(f.file, f.line) in (hosts.place, units.place))
            problems = list(dict.fromkeys([*obligation.hosts.problems, *obligation.units.problems, *empty]))
            yield invalid(_("This obligation could not be checked in full"), problems, self._config)
        if not obligation.rows:
            return
        yield para(*joined((state_tag(*item) for item in obligation.counts.items()), " "), role="check")
        rows = tuple(self._row(row, here) for row in obligation.rows if not states or row.state in states)
        columns = ((_("Unit"), 33), (_("State"), 20), (_("Answers"), 47))
        yield (
            Table(title, columns, rows, "matrix", len(rows) >= _SEARCH_FROM)
            if rows
            else para(_("No unit matches."), role="note")
        )

    def _row(self, row: Row, here: tuple[str, object]) -> tuple[Cell, ...]:
        at = anchor("unit", row.target)
        page, directive, first = self._homes[at]
        is_home = page == here[0] and directive is here[1] and first is row
        answers = [
            self._answer(
                a,
                *([tag(_("not needed, says"), "plain")] if a.tag.excludes else []),
                through=a.target is not row.unit,
            )
            for a in row.answers[:_MOST]
        ]
        state, is_private = state_tag(row.state), self._is_private(row.unit)
        if row.state is State.ANSWERED and any(answer.trouble for answer in row.answers):
            state = replace(state, tone="plain")
        owing = joined(map(self._title, row.owing[:_MOST]), ", ")
        return (
            cell(
                group(
                    para(self._title(row.unit)),
                    None if is_private else para(Span(row.target, "code"), role="small"),
                    anchor=at if is_home and not is_private else "",
                )
            ),
            cell(para(state, role="check"), sort_key=str(list(State).index(row.state))),
            cell(
                para(Span(_("Not answered by:"), "strong"), " ", *owing) if owing else None,
                _more(len(row.owing)),
                Bullets(tuple(answers), "reasons") if answers else None,
                _more(len(row.answers)),
                None if answers or owing else para(Span(_("none"), "muted")),
            ),
        )
