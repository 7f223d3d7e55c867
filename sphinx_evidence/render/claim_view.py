"""One claim as readers see it: a paragraph with a mark, a card, marked words, or a mention of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import ProjectMap, Subject, anchor
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.i18n import _
from sphinx_evidence.render import trouble, words
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Para,
    Span,
    Target,
    coded,
    filled,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.quotes import source_card, source_line


@dataclass(frozen=True)
class Sign:
    """A claim's whole state in one small mark."""

    shape: str
    """``verified``, ``plausible``, ``unverified``, ``history`` or ``trouble``."""
    tone: str
    words: str


@dataclass(frozen=True)
class Card:
    """What surrounds the author's own statement and body."""

    anchor: str
    tone: str
    before: tuple[Block, ...]
    """Always in view: a full card's rating, or what is wrong with a claim that is a paragraph."""
    after: tuple[Block, ...]
    old_anchors: tuple[str, ...]
    sign: Sign | None = None
    """With one the claim is a paragraph, and ``after`` is folded behind it."""
    statement: str = ""


@dataclass(frozen=True)
class Mention:
    """What a role adds to its link."""

    target: Target | str
    tags: tuple[Span, ...]
    tip: tuple[Block, ...]
    sign: Sign | None = None
    """Stands for the tags while all is well."""


@dataclass(frozen=True)
class MarkedWords:
    """What a claim in running text adds to its words."""

    anchor: str
    sign: Sign
    printed: str
    """Today's value, which takes the place of the words."""
    tags: tuple[Span, ...]
    """None while all is well."""
    tip: tuple[Block, ...]


def sign(subject: Subject) -> Sign:
    said = ", ".join(tag.text for tag in state_tags(subject))
    if subject.in_retired_record:
        return Sign("history", "plain", said)
    if (subject.falls and subject.live) or subject.open_risk:
        return Sign("trouble", "bad", said)
    if subject.falls or subject.risks or subject.overdue or subject.reworded:
        return Sign("trouble", "warn", said)
    return Sign(subject.rating.value, words.RATING_TONES[subject.rating], said)


def marked_words(subject: Subject, anchor: str, config: Config) -> MarkedWords:
    mark = sign(subject)
    tags = (tag(words.rating_word(subject.rating), mark.tone),) if mark.shape == "trouble" else ()
    sources = (source_card(source, config, brief=True) for source in subject.sources)
    tip = group(rating_line(subject), *sources).blocks
    return MarkedWords(anchor, mark, subject.printed, tags, tip)


def name_link(subject: Subject) -> Span:
    return Span(subject.label, "code" if subject.name else "", trouble.link_to(subject))


def history_anchor(item: Subject | ProjectMap) -> str:
    return anchor("history", item.anchor)


def history_link(item: Subject | ProjectMap) -> Span | None:
    return Span(_("History"), link=Target(item.trail[0], history_anchor(item))) if item.trail else None


def rating_tone(subject: Subject) -> str:
    """A claim in trouble never looks green, however good its quote."""
    tone = words.RATING_TONES[subject.rating]
    return "plain" if tone != "bad" and (subject.risks or subject.falls) else tone


def state_tags(subject: Subject) -> list[Span]:
    """A claim's rating and flags. Anything else has a rating only when something is wrong with it."""
    if subject.foreign:
        return _foreign_tags(subject)
    tags = [tag(words.rating_word(subject.rating), rating_tone(subject))]
    is_wrong = any(fall.kind in ("disputed", "changed", "fabrication-risk") for fall in subject.falls)
    if subject.node and not is_wrong:
        tags = [tag(words.type_word(subject.node.type), "plain")]
    elif subject.kind:
        tags = [tag(subject.kind, "plain"), *(tags if is_wrong else ())]
    if subject.deprecated:
        tags.append(tag(_("deprecated"), "warn"))
    if subject.in_retired_record:
        tags.append(tag(_("history"), "plain"))
    if subject.superseded:
        tags.append(tag(_("superseded"), "warn"))
    if subject.risks:
        tags.append(risk_tag(acknowledged=not subject.open_risk))
    if subject.overdue:
        tags.append(tag(_("overdue"), "warn"))
    return tags


def _foreign_tags(subject: Subject) -> list[Span]:
    """We checked nothing, so the rating is theirs, and is never green."""
    assert subject.foreign
    rating = _("{rating}, says {site}", rating=words.rating_word(subject.rating), site=subject.page_name)
    tags = [] if "gone" in subject.foreign.fallen else [tag(rating, "plain")]
    if subject.foreign.fallen:
        tags.append(tag(_("fallen"), "bad"))
    return [*tags, risk_tag(acknowledged=False)] if subject.foreign.at_risk else tags


def risk_tag(*, acknowledged: bool) -> Span:
    return tag(_("accepted risk"), "warn") if acknowledged else tag(_("at risk"), "bad")


def rating_line(subject: Subject) -> Para:
    rating, *flags = state_tags(subject)
    reason = subject.reason if subject.claim or subject.foreign else ""
    if subject.sources and all(source.verdict.local for source in subject.sources):
        # The day of this build is said once, at the foot of the page.
        reason = reason.replace(
            _("quote found {date}", date=subject.sources[0].verdict.checked), _("quote found")
        )
    return para(rating, " ", *coded(reason, "muted"), " ", *joined(flags, " "), role="check")


def mention(subject: Subject, config: Config) -> Mention:
    mark, target = sign(subject), trouble.link_to(subject)
    tip = (
        para(subject.text),
        rating_line(subject),
        *(source_line(source, config) for source in subject.sources),
        *([para(*trouble.trouble(subject), role="small")] if mark.shape == "trouble" else ()),
        para(Span(subject.page_name, link=target), role="small"),
    )
    is_quiet = subject.claim and mark.shape not in ("trouble", "history")
    return Mention(target, tuple(state_tags(subject)), tip, mark if is_quiet else None)


def card(subject: Subject, anchor: str, old_anchors: tuple[str, ...], project: Project) -> Card:
    claim = subject.claim
    assert claim
    facts = [
        claim.category,
        claim.owner and _("owner: {owner}", owner=claim.owner),
        _("tags: {tags}", tags=", ".join(claim.tags)) if claim.tags else None,
        _("review by {date}", date=claim.review_by) if claim.review_by else None,
        history_link(subject),
    ]
    sources = [source_card(source, project.config) for source in subject.sources]
    last = [*link_lines(subject), para(*joined(facts), role="small") if any(facts) else None]
    if subject.name:
        address = Span(f"{subject.name}@{subject.fingerprint}", "code", Target("", anchor))
        last.append(
            para(*filled(_("Its id, with a checksum of this wording: {id}"), id=address), role="small")
        )
    if (claim.display or project.config.claim_display) == "card":
        after = group(*sources, *_alerts(subject), *last)
        tone = rating_tone(subject) if not subject.risks else sign(subject).tone
        return Card(anchor, tone, (rating_line(subject),), after.blocks, old_anchors)
    mark = sign(subject)
    after = group(rating_line(subject), *sources, *map(trouble.acceptance, subject.risks), *last)
    wrong = (
        (group(*_what_is_wrong(subject), role="wrong", tone=mark.tone),) if mark.shape == "trouble" else ()
    )
    return Card(anchor, mark.tone, wrong, after.blocks, old_anchors, mark, subject.text)


def _led(lead: str, *rest: Span | str) -> Para:
    return para(Span(lead, "strong"), " ", *rest)


def _review(subject: Subject) -> Para:
    reworded = joined(map(name_link, subject.reworded), ", ")
    return _led(_("Needs review."), _("Reworded since this was written:"), " ", *reworded)


def _what_is_wrong(subject: Subject) -> Iterator[Para | None]:
    """In few words: the page's banner and the claim's fold have the rest."""
    if subject.falls:
        leads = {Rating.DISPUTED: _("Disputed."), Rating.FABRICATION_RISK: _("Do not rely on this.")}
        lead = _("Superseded.") if subject.superseded else leads.get(subject.rating, _("Out of date."))
        yield _led(lead, *trouble.how_fallen(subject), *trouble.code_now(subject))
    for risk in subject.risks:
        lead = _("Accepted risk.") if risk.acceptance else _("At risk.")
        yield _led(lead, *trouble.rests_on(risk, quoting=False))
    yield trouble.more_risks(subject)
    if subject.overdue and subject.claim:
        yield _led(_("Overdue."), _("It was to be reviewed by {date}.", date=subject.claim.review_by))
    if subject.reworded:
        yield _review(subject)


def _alerts(subject: Subject) -> Iterator[Block | None]:
    for risk in subject.risks:
        told = _led(_("At risk."), *trouble.rests_on(risk))
        yield group(told, trouble.acceptance(risk), role="alert", tone="warn" if risk.acceptance else "bad")
    yield trouble.more_risks(subject)
    if subject.reworded:
        yield group(_review(subject), role="alert", tone="warn")


def _link_tag(start: Subject, relation: str, *, inverse: bool) -> Span:
    if relation == "supersedes" and not start.may_supersede:
        return tag(_("would be superseded by") if inverse else _("would supersede"), "plain")
    return words.relation_tag(relation, inverse=inverse)


def is_shown_by_map(subject: Subject, other: Subject) -> bool:
    """Whether a link is an edge of one map, or only says that a node is a claim."""
    if subject.in_map and subject.in_map is other.in_map:
        return True
    return other.same_as is subject or subject.same_as is other


def link_lines(subject: Subject) -> list[Block]:
    """Every link at this end, in the other claim's own words, so that a dispute shows both sides."""
    lines = [
        group(
            para(
                _link_tag(other if inverse else subject, relation, inverse=inverse),
                " ",
                Span(other.text, link=trouble.link_to(other)),
                " ",
                *joined(state_tags(other), " "),
                Span(f" {other.reason}", "muted") if other.foreign else "",
            )
        )
        for inverse, links in ((False, subject.outgoing), (True, subject.incoming))
        for relation in words.RELATION_LOOKS
        for other in links.get(relation, ())
        if not is_shown_by_map(subject, other) and (inverse or not subject.node)
    ]
    return [Bullets(tuple(lines), "links")] if lines else []
