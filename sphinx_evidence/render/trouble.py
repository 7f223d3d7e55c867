"""In sentences: how a claim has fallen, what that puts at risk, and who accepted the risk."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sphinx_evidence.claims.project import PageRisk, Project
from sphinx_evidence.claims.subjects import CHAIN_END, Fall, Risk, Subject
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.render.blocks import Group, Para, Span, Target, coded, filled, group, joined, para
from sphinx_evidence.sources.site_records import SiteRecord

Words = list[Span | str]
_MOST_ON_BANNER = 8
_MOST_NAMED = 3
_LONGEST_QUOTED = 200


def link_to(subject: Subject) -> Target | str:
    return subject.foreign.link if subject.foreign else Target(subject.page, subject.anchor)


def said(subject: Subject) -> Span:
    """Its own words, as a link to it."""
    text = subject.text if len(subject.text) <= _LONGEST_QUOTED else subject.text[: _LONGEST_QUOTED - 1] + "…"
    stop = "" if text.endswith((".", "!", "?", "…", "。")) else "."
    return Span(_("“{words}”", words=text) + stop, "said", link_to(subject))


def page_link(project: Project, page: str) -> Span:
    return Span(project.pages[page].title, link=Target(page))


def _fall(subject: Subject, fall: Fall, quoting: bool) -> Words:
    if subject.foreign:
        return _elsewhere(subject, subject.foreign)
    if by := fall.by:
        name = _("Another claim") if by.page == subject.page else by.page_name
        who = Span(name, link=Target(by.page, by.anchor))
        if not quoting or by.text == name:
            short = _("{who} says otherwise.") if fall.kind == "disputed" else _("{who} replaces it.")
            return filled(short, who=who)
        long = (
            _("{who} says otherwise: {words}") if fall.kind == "disputed" else _("{who} replaces it: {words}")
        )
        return filled(long, who=who, words=said(by).text)
    if fall.kind == "changed" and subject.lacks_file:
        return [_("The file that it cites is missing.")]
    if fall.kind == "changed" and subject.is_undecided:
        return [_("What it cites could not be worked out from the code.")]
    if fall.kind == "changed" and subject.disagrees_with_code:
        return [_("It no longer agrees with the code.")]
    sentences = {
        "disputed": _("Its author marks it as disputed."),
        "fabrication-risk": _("It is rated a fabrication risk."),
        "changed": _("Its quote is no longer in its source."),
        "retired": _("Its decision record is retired."),
        "deprecated": _("It is deprecated."),
    }
    return [sentences[fall.kind]]


def _elsewhere(subject: Subject, record: SiteRecord) -> Words:
    def fell(how: tuple[str, ...]) -> str:
        words = {
            "disputed": _("is disputed"),
            "superseded": _("is superseded"),
            "changed": _("has evidence that changed"),
            "gone": _("is gone"),
        }
        return words.get(how[0] if how else "", _("has fallen"))

    site = subject.page_name
    if record.fallen:
        return [
            _("On the site {site}, it {state}.", site=site, state=fell(record.fallen)),
            " ",
            subject.reason,
        ]
    told: Words = [_("On the site {site}, it is at risk.", site=site), " "]
    for way in record.ways[:1]:
        cause = _("“{words}”", words=way.statement[:_LONGEST_QUOTED].rstrip(".")) if way.statement else ""
        told += (
            _(
                "It rests on {claim}, which {state}.",
                claim=cause or "".join(way.chain[-1:]),
                state=fell(way.how),
            ),
            " ",
        )
        told += (_("(By way of {chain}.)", chain=" → ".join([subject.name, *way.chain])), " ")
    return [*told, subject.reason]


def how_fallen(subject: Subject, *, quoting: bool = True) -> Words:
    """With ``quoting``, in the words of what overturned it."""
    named = subject.falls[:_MOST_NAMED]
    sentences = [_fall(subject, fall, quoting) for fall in named]
    if more := len(subject.falls) - len(named):
        sentences.append([_more_causes(more)])
    return [part for sentence in sentences for part in (" ", *sentence)][1:]


def code_now(subject: Subject) -> Words:
    """What the code has in place of what the claim says."""
    lost = (source.verdict for source in subject.sources if source.verdict.lost)
    reasons = [check.reason for check in lost if check.problem and check.problem.rule]
    return [*coded("".join(f" {reason[:1].upper()}{reason[1:]}." for reason in reasons))]


def _more_causes(count: int) -> str:
    return ngettext("And {n} more cause.", "And {n} more causes.", count)


def more_risks(subject: Subject) -> Para | None:
    more = subject.risk_count - len(subject.risks)
    return para(_more_causes(more)) if more else None


def _by_way_of(risk: Risk) -> Words:
    links: Words = [Span(link.label, link=link_to(link)) for link in risk.chain[:-1]]
    if risk.skipped:
        links.insert(CHAIN_END, _("… {n} more …", n=risk.skipped))
    return [" ", *filled(_("(By way of {chain}.)"), chain=joined(links, " → "))] if links else []


def rests_on(risk: Risk, *, quoting: bool = True) -> Words:
    lead = filled(_("It rests on {claim}"), claim=said(risk.cause))
    return [*lead, " ", *how_fallen(risk.cause, quoting=quoting), *_by_way_of(risk)]


def acceptance(risk: Risk) -> Para | None:
    if risk.acceptance is None:
        return None
    first, *later = risk.credits or [None]
    lead = _("Risk accepted by {who} on {date}:", who=first.who, date=first.when) if first else None
    edits = (_("(Reworded by {who} on {date}.)", who=edit.who, date=edit.when) for edit in later if edit)
    return para(*joined([Span(lead or _("Risk accepted:"), "strong"), risk.acceptance.reason, *edits], " "))


def causes(subject: Subject) -> Iterator[Para]:
    """Every way in which it has fallen or is at risk, told or counted."""
    if subject.falls:
        yield para(*how_fallen(subject))
    for risk in subject.risks:
        yield from filter(None, (para(*rests_on(risk, quoting=False)), acceptance(risk)))
    yield from filter(None, [more_risks(subject)])


def trouble(subject: Subject) -> Words:
    """The same on one line, without the acceptances."""
    told = [how_fallen(subject)] if subject.falls else []
    told += (rests_on(risk, quoting=False) for risk in subject.risks)
    told += [list(more.spans)] if (more := more_risks(subject)) else []
    return [part for sentence in told for part in (" ", *sentence)][1:]


def banner(project: Project, page: str) -> Group | None:
    """The first thing on a page that is history, or at risk."""
    decision = project.decisions.get(page)
    if decision and decision.retired:
        successors = joined((page_link(project, name) for name in decision.superseded_by), ", ")
        retired = para(
            Span(_("This record is retired ({status}).", status=decision.status), "strong"),
            " ",
            _("Its claims are history: they dispute nothing, and nothing should depend on them."),
            *((" ", _("See:"), " ", *successors) if successors else ()),
        )
        return group(retired, role="alert", tone="plain") if project.claims_on(page) else None
    risks = sorted(project.page_risks.get(page, ()), key=lambda risk: risk.acknowledged)
    if not risks:
        return None

    by_cause: dict[Subject, list[tuple[PageRisk, Risk | None]]] = {}
    for held in risks:
        if held.subject.falls:
            by_cause.setdefault(held.subject, []).append((held, None))
        for risk in held.subject.risks:
            by_cause.setdefault(risk.cause, []).append((held, risk))
    stories = [_story(cause, effects) for cause, effects in list(by_cause.items())[:_MOST_ON_BANNER]]
    # A claim spells out only its first few causes, and two claims may share those that they leave out.
    more = max(len(by_cause), *(held.subject.risk_count for held in risks)) - len(stories)
    rest = _more_causes(more) if more else None
    if any(held.subject.risk_count > len(held.subject.risks) for held in risks) and len(risks) > 1:
        rest = _("And at least {n} more.", n=more) if more else _("Each claim counts its further causes.")
    return group(
        para(Span(_("This decision is at risk.") if decision else _("This page is at risk."), "strong")),
        *stories,
        para(rest) if rest else None,
        role="alert",
        tone="warn" if risks[0].acknowledged else "bad",
    )


def _effect(subject: Subject, risk: Risk, named: set[Subject]) -> Para | None:
    """A way through a map is told step by step, but for the steps in ``named``, to which it adds."""
    steps = [*risk.chain[-2::-1], subject]
    if risk.skipped or not any(step.node for step in steps):
        return para(*filled(_("That puts in doubt {claim}"), claim=said(subject)), *_by_way_of(risk))
    told: Words = []
    for step in (step for step in steps if step not in named and not step.same_as):
        sentence = _("That puts in doubt {claim}") if step is steps[0] else _("On that rests {claim}")
        told += (" ", *filled(sentence, claim=said(step)))
    named.update(steps)
    return para(*told[1:]) if told else None


def _story(cause: Subject, effects: Sequence[tuple[PageRisk, Risk | None]]) -> Group:
    resting = [(held.subject, risk) for held, risk in effects if risk]
    if resting:
        lead = _("It assumes {claim}")
    else:
        lead = _("It cites {claim}") if effects[0][0].cited else _("It states {claim}")
    now = [] if resting else code_now(cause)
    lines: list[Para | None] = [para(*filled(lead, claim=said(cause)), " ", *how_fallen(cause), *now)]
    told = set()
    named: set[Subject] = set()
    resting.sort(key=lambda effect: not effect[0].is_position)
    for subject, risk in resting[:_MOST_NAMED]:
        lines.append(_effect(subject, risk, named))
        lines.append(None if risk.acceptance in told else acceptance(risk))
        told.add(risk.acceptance)
    if (more := len(resting) - _MOST_NAMED) > 0:
        lines.append(para(ngettext("And {n} more claim.", "And {n} more claims.", more)))
    return group(*lines, role="cause")
