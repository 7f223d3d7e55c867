"""The verification table and the decision log."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sphinx_evidence.claims.decisions.log import Decision
from sphinx_evidence.claims.model import Rating, ViewEntry
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, Subject, anchor
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.render import quotes, words
from sphinx_evidence.render.blocks import (
    Block,
    Cell,
    Filter,
    Para,
    Span,
    Table,
    Target,
    cell,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.claim_view import rating_line, rating_tone, risk_tag
from sphinx_evidence.render.trouble import page_link
from sphinx_evidence.sources.model import Status


def select(project: Project, entry: ViewEntry) -> list[Subject]:
    """The claims that pass every filter. Within one filter, any of its values will do."""

    def passes(wanted: Sequence[str], values: Iterable[str]) -> bool:
        return not wanted or bool({w.casefold() for w in wanted} & {v.casefold() for v in values})

    pages = project.pages_for(entry)
    return [
        subject
        for subject in dict.fromkeys(subject for page in pages for subject in project.claims_on(page))
        if subject.claim
        and passes(entry.tags, subject.claim.tags)
        and passes(entry.categories, [subject.claim.category])
        and passes(entry.ratings, [subject.rating])
        and passes(entry.flags, subject.flags)
    ]


def claim_table(subjects: Sequence[Subject], project: Project, page: str, *, searchable: bool) -> Block:
    if not subjects:
        return para(_("No claim matches."), role="note")
    elsewhere = any(subject.page != page for subject in subjects)
    columns = ((_("Claim"), 33), (_("Rating"), 24), (_("Sources"), 25), (_("Page"), 18))
    rows = tuple(
        _claim_row(subject, project) + ((cell(para(page_link(project, subject.page))),) if elsewhere else ())
        for subject in subjects
    )
    narrow = tuple((title, share + 6) for title, share in columns[:3])
    filters = tuple(_filters(subjects)) if searchable else ()
    return Table(
        _("Claims and their checks"), columns if elsewhere else narrow, rows, "claims", searchable, filters
    )


def _filters(subjects: Sequence[Subject]) -> Iterator[Filter]:
    ratings = {rating.value: words.rating_word(rating) for rating in Rating}
    flags = {
        "at-risk": _("at risk"),
        "overdue": _("overdue"),
        "superseded": _("superseded"),
        "live": _("live"),
        "history": _("history"),
    }
    states = [[*s.flags, *["live"] * s.live, *["history"] * s.in_retired_record] for s in subjects]
    rated = [
        [s.rating.value] if s.rating is Rating.VERIFIED else [s.rating.value, "not-verified"]
        for s in subjects
    ]
    for name, label, named, rows in (
        ("rating", _("Ratings to show"), {"not-verified": _("anything not verified")} | ratings, rated),
        ("flag", _("Any state"), flags, states),
    ):
        used = {value for row in rows for value in row}
        choices = tuple(item for item in named.items() if item[0] in used)
        yield Filter(name, label, choices, tuple(map(" ".join, rows)), takes_several=name == "rating")


def _claim_row(subject: Subject, project: Project) -> tuple[Cell, ...]:
    assert subject.claim
    facts = joined([subject.name and Span(subject.name, "code"), subject.claim.category, *subject.claim.tags])
    sources = [
        block
        for source in subject.sources
        for block in (para(quotes.source_name(source, project.config)), _remarks(source, subject))
    ]
    return (
        cell(
            para(Span(subject.text, link=Target(subject.page, subject.anchor))),
            para(*facts, role="small") if facts else None,
        ),
        cell(rating_line(subject), sort_key=str(len(Rating) + subject.rating.height)),
        cell(*sources) if sources else cell(para(Span(_("none"), "muted"))),
    )


def _remarks(source: CheckedSource, subject: Subject) -> Para | None:
    """A check that says no more than the rating beside it is left out."""
    line = quotes.check_line(source)
    is_told = len(line.spans) <= 2 or (len(subject.sources) == 1 and source.verdict.local)
    return None if source.verdict.status is Status.MATCHED and is_told and not source.uncommitted else line


def rating_counts(subjects: Sequence[Subject], table: Target | None = None) -> list[Span]:
    """With a ``table``, each count links to its rows there."""
    counts = []
    for rating in Rating:
        if rated := [subject for subject in subjects if subject.rating is rating]:
            tones = set(map(rating_tone, rated))
            count = tag(
                f"{len(rated)} {words.rating_word(rating)}", "plain" if len(tones) > 1 else min(tones)
            )
            counts.append(replace(count, link=filtered(table, f"rating={rating}&flag=live")))
    return counts


def filtered(table: Target | None, query: str) -> Target | str:
    return replace(table, query=f"table={table.anchor}&{query}") if table else ""


def _whole_table(project: Project, page: str) -> ViewEntry | None:
    """The page's first table of every claim in the project."""
    views = (entry for entry in project.pages[page].entries.values() if isinstance(entry, ViewEntry))
    first = next((v for v in views if v.directive == "claim-table" and not v.is_filtered), None)
    return None if first is None or project.claims_on(page) else first


def table_of_all(project: Project) -> Target | None:
    return next((Target(p, anchor("table", p)) for p in project.pages if _whole_table(project, p)), None)


def claim_table_view(project: Project, page: str, entry: ViewEntry) -> tuple[Block, list[Subject]]:
    """With no filter, the page's own claims if it has any."""
    subjects = ([] if entry.is_filtered else project.claims_on(page)) or select(project, entry)
    table = claim_table(subjects, project, page, searchable=True)
    if isinstance(table, Table) and entry is _whole_table(project, page):
        table = replace(table, anchor=anchor("table", page))
    return table, subjects


def decision_log_view(project: Project, _page: str, entry: ViewEntry) -> tuple[Block, list[Subject]]:
    decisions = logged(project, entry)
    rated = [claim for d in decisions if not d.retired for claim in project.claims_on(d.page)]
    return decision_table(decisions, project), rated


def logged(project: Project, entry: ViewEntry) -> list[Decision]:
    pages = set(project.pages_for(entry))
    return [decision for decision in project.decisions.values() if decision.page in pages]


def decision_table(decisions: Sequence[Decision], project: Project) -> Block:
    if not decisions:
        return para(_("No decision records were found."), role="note")
    columns = ((_("Decision"), 36), (_("Status"), 22), (_("Date"), 16), (_("Evidence"), 26))
    rows = tuple(_decision_row(decision, project) for decision in decisions)
    return Table(_("Decision log"), columns, rows, "decisions", searchable=True)


def status_line(project: Project, page: str) -> Para | None:
    """Return a record's status and date, if the page itself would not show them."""
    decision = project.decisions.get(page)
    if decision is None or not project.pages[page].has_front_matter_status:
        return None
    status = [_("Status: {status}", status=decision.status)] if decision.status else []
    later = [part for words in _later_records(decision, project) for part in (" ", *words)]
    day = [" · " if status else "", _("Date: {date}", date=decision.date)] if decision.date else []
    return para(*status, *later, *day, role="small") if status or day else None


def _later_records(decision: Decision, project: Project) -> Iterator[list[Span | str]]:
    later = {
        _("by"): decision.superseded_by,
        _("partly superseded by"): decision.partly_superseded_by,
        _("amended by"): decision.amended_by,
    }
    for lead, pages in later.items():
        if pages:
            yield [lead, " ", *joined((page_link(project, page) for page in pages), ", ")]


def _decision_row(decision: Decision, project: Project) -> tuple[Cell, ...]:
    stated = decision.status[:1].upper() + decision.status[1:]
    status = Span(stated) if stated else Span(_("not stated"), "muted")
    successors = (para(*words, role="small") for words in _later_records(decision, project))
    health, urgency = decision_health(decision, project)
    return (
        cell(para(page_link(project, decision.page)), sort_key=decision.page),
        cell(para(status), *successors),
        cell(para(str(decision.date or "–"))),
        cell(para(*joined(health, " "), role="check"), sort_key=str(urgency)),
    )


def decision_health(decision: Decision, project: Project) -> tuple[list[Span], int]:
    page = decision.page
    claims, maps = project.claims_on(page), project.maps_on(page)
    if decision.retired and (claims or maps):
        return [tag(_("history"), "plain")], 4
    health, urgency = rating_counts(claims), 2
    if valid := sum(shown.validation.valid for shown in maps):
        health.append(tag(ngettext("{n} map", "{n} maps", valid), "plain"))
    if page in project.page_risks:
        acknowledged = project.is_acknowledged(page)
        health, urgency = [risk_tag(acknowledged=acknowledged), *health], int(acknowledged)
    if valid < len(maps):
        health, urgency = [tag(_("invalid map"), "bad"), *health], 0
    return (health, urgency) if health else ([Span(_("no claims"), "muted")], 3)
