"""One claim as readers see it: its card, a mention of it, and the warning on a page that it puts at risk."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CHAIN_END, Fall, Risk, Subject
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.render import words
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Group,
    Para,
    Span,
    Target,
    coded,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.quotes import source_card

_MOST_ON_BANNER = 8


@dataclass(frozen=True)
class Card:
    """What surrounds the author's own statement and body."""

    anchor: str
    tone: str
    before: tuple[Block, ...]
    after: tuple[Block, ...]
    old_anchors: tuple[str, ...]


@dataclass(frozen=True)
class Mention:
    """What a role adds to its link."""

    target: Target
    tags: tuple[Span, ...]
    tip: str


@dataclass(frozen=True)
class MarkedWords:
    """What a claim in running text adds to its words."""

    anchor: str
    tone: str
    printed: str
    """Today's value, which takes the place of the words."""
    tags: tuple[Span, ...]
    """None while all is well."""
    tip: str


def marked_words(subject: Subject, anchor: str) -> MarkedWords:
    is_well = subject.rating in (Rating.VERIFIED, Rating.PLAUSIBLE) or not subject.live
    tip = f"{words.rating_word(subject.rating)}: {subject.reason.replace('`', '')}"
    tags = () if is_well else (words.rating_tag(subject.rating),)
    return MarkedWords(anchor, words.RATING_TONES[subject.rating], subject.printed, tags, tip)


def name_link(subject: Subject) -> Span:
    return Span(subject.label, "code" if subject.name else "", Target(subject.page, subject.anchor))


def page_link(project: Project, page: str) -> Span:
    return Span(project.pages[page].title, link=Target(page))


def state_tags(subject: Subject) -> list[Span]:
    """A claim's rating and flags. Anything else has a rating only when something is wrong with it."""
    tags = [words.rating_tag(subject.rating)]
    is_wrong = any(fall.kind in ("disputed", "changed", "fabrication-risk") for fall in subject.falls)
    if subject.node and not is_wrong:
        tags = [tag(words.type_word(subject.node.type), "plain")]
    elif subject.kind:
        tags = [tag(subject.kind, "plain"), *(tags if is_wrong else ())]
    if subject.deprecated:
        tags.append(tag(_("deprecated"), "warn"))
    if subject.history:
        tags.append(tag(_("history"), "plain"))
    if subject.superseded:
        tags.append(tag(_("superseded"), "warn"))
    if subject.risks:
        tags.append(risk_tag(acknowledged=not subject.open_risk))
    if subject.overdue:
        tags.append(tag(_("overdue"), "warn"))
    return tags


def risk_tag(*, acknowledged: bool) -> Span:
    return tag(_("at risk, acknowledged"), "warn") if acknowledged else tag(_("at risk"), "bad")


def rating_line(subject: Subject) -> Para:
    rating, *flags = state_tags(subject)
    reason = coded(subject.reason, "muted") if subject.claim else []
    return para(rating, " ", *reason, " ", *joined(flags, " "), role="check")


def mention(subject: Subject) -> Mention:
    rated = (
        f" ({words.rating_word(subject.rating)}: {subject.reason.replace('`', '')})" if subject.claim else ""
    )
    return Mention(Target(subject.page, subject.anchor), tuple(state_tags(subject)), subject.text + rated)


def card(subject: Subject, anchor: str, old_anchors: tuple[str, ...], project: Project) -> Card:
    claim = subject.claim
    assert claim
    reworded = joined(map(name_link, subject.reworded), ", ")
    review = para(
        Span(_("Needs review."), "strong"), " ", _("Reworded since this was written:"), " ", *reworded
    )
    facts = [
        Span(f"{subject.name}@{subject.fingerprint}", "code", Target("", anchor)) if subject.name else None,
        claim.category,
        claim.owner and _("owner: {owner}", owner=claim.owner),
        _("tags: {tags}", tags=", ".join(claim.tags)) if claim.tags else None,
        _("review by {date}", date=claim.review_by) if claim.review_by else None,
    ]
    after = group(
        *(source_card(source, project.config) for source in subject.quotes),
        *(_risk_box(subject, risk) for risk in subject.risks),
        _more_risks(subject),
        group(review, role="alert", tone="warn") if reworded else None,
        *link_lines(subject),
        para(*joined(facts), role="small") if any(facts) else None,
    )
    tone = words.RATING_TONES[subject.rating] if subject.live else "plain"
    return Card(anchor, tone, (rating_line(subject),), after.blocks, old_anchors)


def link_lines(subject: Subject) -> list[Block]:
    """Every link at this end, with the other claim's own words, so that a dispute shows both sides."""
    lines = [
        group(
            para(
                words.relation_tag(relation, inverse=inverse),
                " ",
                name_link(other),
                " ",
                *joined(state_tags(other), " "),
            ),
            para(other.text, role="small") if other.text != other.label else None,
        )
        for inverse, links in ((False, subject.outgoing), (True, subject.incoming))
        for relation in words.RELATION_LOOKS
        for other in links.get(relation, ())
    ]
    return [Bullets(tuple(lines), "links")] if lines else []


def how_fallen(subject: Subject) -> list[Span | str]:
    def phrase(fall: Fall) -> Iterator[Span | str]:
        if fall.by:
            yield from (_("disputed by") if fall.kind == "disputed" else _("superseded by"), " ")
            yield name_link(fall.by)
        elif fall.kind == "changed" and subject.disagrees_with_code:
            yield _("it no longer agrees with the code")
        else:
            yield {
                "disputed": _("disputed"),
                "fabrication-risk": _("fabrication risk"),
                "changed": _("its quote has changed"),
                "retired": _("its decision record is retired"),
                "deprecated": _("deprecated"),
            }[fall.kind]

    parts: list[Span | str] = []
    for fall in subject.falls:
        parts += ("; " if parts else "", *phrase(fall))
    return parts


def chain_spans(subject: Subject, risk: Risk) -> list[Span | str]:
    links: list[Span | str] = [name_link(link) for link in (subject, *risk.chain)]
    if risk.skipped:
        links.insert(CHAIN_END + 1, _("… {n} more …", n=risk.skipped))
    return [*joined(links, " → "), " (", *how_fallen(risk.cause), ")"]


def acknowledgement(subject: Subject, risk: Risk) -> Para | None:
    if not (risk.acceptance and risk.accepted_by):
        return None
    where = () if risk.accepted_by is subject else (" (", name_link(risk.accepted_by), ")")
    return para(Span(_("Acknowledged:"), "strong"), " ", risk.acceptance.reason, *where)


def _risk_box(subject: Subject, risk: Risk) -> Group:
    chain = para(Span(_("At risk:"), "strong"), " ", *chain_spans(subject, risk))
    return group(
        chain, acknowledgement(subject, risk), role="alert", tone="warn" if risk.acceptance else "bad"
    )


def _more_risks(subject: Subject) -> Para | None:
    more = subject.risk_count - len(subject.risks)
    return para(ngettext("And {n} more cause.", "And {n} more causes.", more), role="small") if more else None


def trouble(subject: Subject) -> list[Span | str]:
    """In one line, how something has fallen or why it is at risk."""
    if subject.falls:
        return [name_link(subject), " (", *how_fallen(subject), ")"]
    return chain_spans(subject, subject.risks[0])


def banner(project: Project, page: str) -> Group | None:
    """The first thing on a page that is history, or at risk."""
    decision = project.decisions.get(page)
    if decision and decision.retired:
        if not project.claims_on(page):
            return None
        successors = joined((page_link(project, name) for name in decision.superseded_by), ", ")
        return group(
            para(
                Span(_("This record is retired ({status}).", status=decision.status), "strong"),
                " ",
                _("Its claims are history: they dispute nothing, and nothing should depend on them."),
                *((" ", _("See:"), " ", *successors) if successors else ()),
            ),
            role="alert",
            tone="plain",
        )
    risks = sorted(project.page_risks.get(page, ()), key=lambda risk: risk.acknowledged)
    if not risks:
        return None
    title = _("This decision is at risk.") if decision else _("This page is at risk.")
    items = [
        group(
            para(_("It cites") if risk.cited else _("It holds"), " ", *trouble(risk.subject)),
            acknowledgement(risk.subject, risk.subject.risks[0]) if risk.subject.risks else None,
        )
        for risk in risks[:_MOST_ON_BANNER]
    ]
    more = len(risks) - len(items)
    return group(
        para(Span(title, "strong")),
        Bullets(tuple(items)),
        para(_("And {n} more.", n=more)) if more else None,
        role="alert",
        tone="warn" if risks[0].acknowledged else "bad",
    )
