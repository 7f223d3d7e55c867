"""Computing each claim's rating, and which claims and map nodes have fallen."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from sphinx_evidence.claims.decisions.log import Decision
from sphinx_evidence.claims.model import Rating, Translation
from sphinx_evidence.claims.subjects import CheckedSource, Fall, Subject
from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.i18n import _
from sphinx_evidence.english.amounts import has_other_figures, has_rival_figures
from sphinx_evidence.evidence.problems import FileMissing, NotCheckedYet
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.model import Status, Weakness


def rate(
    subjects: Sequence[Subject], decisions: Mapping[str, Decision], today: date
) -> Iterator[tuple[Subject, Finding]]:
    """Set ``falls``, ``rating``, ``reason`` and ``overdue``; yield each attempt to raise a rating."""
    for subject in subjects:
        subject.may_supersede = subject.page not in decisions or decisions[subject.page].took_effect
    for subject in subjects:
        successors = subject.incoming.get("supersedes", ())
        subject.falls = [Fall("superseded", by) for by in successors if by.may_supersede]
    for subject in subjects:
        subject.falls += (*subject.standing, *_falls(subject))
        subject.rating, subject.reason = _own_rating(subject)
    _spread_support(subjects)

    for subject in subjects:
        claim = subject.claim
        if claim is None:
            continue
        subject.overdue = subject.live and claim.review_by is not None and claim.review_by < today
        if claim.rating is None:
            continue
        # `verified` is reported even while it is earned, or the passing of time would start a warning.
        if claim.rating is Rating.VERIFIED or claim.rating.height > subject.rating.height:
            message = f"`:rating: {claim.rating}` is ignored: a rating is computed, and can only be lowered"
            yield subject, finding("rating-raised", claim.place, message)
        elif claim.rating is not subject.rating:
            subject.rating, subject.reason = claim.rating, _("lowered by the author")
            if claim.rating in (Rating.DISPUTED, Rating.FABRICATION_RISK):
                subject.falls.append(Fall(claim.rating.value))


def _falls(subject: Subject) -> list[Fall]:
    statuses = {quote.verdict.status for quote in subject.sources}
    falls = [
        Fall("disputed", by)
        for by in subject.incoming.get("contradicts", ())
        if by.live and not any(quote.verdict.lost for quote in by.sources)
    ]
    if Status.NOT_FOUND in statuses:
        falls.append(Fall("fabrication-risk"))
    if Status.CHANGED in statuses:
        falls.append(Fall("changed"))
    if subject.in_retired_record:
        falls.append(Fall("retired"))
    return falls


def _own_rating(subject: Subject) -> tuple[Rating, str]:
    kinds = {fall.kind for fall in subject.falls}
    if "fabrication-risk" in kinds:
        return Rating.FABRICATION_RISK, _("the source was read, and the quote has never been found in it")
    if "disputed" in kinds:
        names = [fall.by.label for fall in subject.falls if fall.kind == "disputed" and fall.by]
        listed = ", ".join(names[:3]) + (", …" if len(names) > 3 else "")
        return Rating.DISPUTED, _("contradicted by {names}", names=listed)
    if "changed" in kinds:
        lost = next(quote.verdict for quote in subject.sources if quote.verdict.status is Status.CHANGED)
        if isinstance(lost.problem, FileMissing):
            return Rating.UNVERIFIED, _("the file that it cites is missing")
        has_own_words = lost.problem and lost.problem.rule
        return Rating.UNVERIFIED, lost.reason if has_own_words else _("the quote is no longer in its source")
    if subject.translation is Translation.DIFFERS:
        return Rating.UNVERIFIED, _("the translation gives another figure")
    if not subject.sources:
        return Rating.UNVERIFIED, _("no source is given")
    statement = subject.claim.checked_words if subject.claim else ""
    # The best source decides, unless one disagrees with the statement.
    deciding = [source for source in subject.sources if _disagrees(source, statement)] or subject.sources
    # Each mark in an outline's item stands for other words, so there the worst one does.
    rating, reason = (min if subject.node else max)(
        (_quote_rating(each, statement) for each in deciding), key=lambda rated: rated[0].height
    )
    if subject.translation is Translation.UNSURE and rating is not Rating.UNVERIFIED:
        return Rating.PLAUSIBLE, ", ".join([reason, _("but the translation's figures could not be compared")])
    return rating, reason


def _disagrees(source: CheckedSource, statement: str) -> bool:
    verdict = source.verdict
    is_overwritten = verdict.weakness == Weakness.OVERWRITTEN
    return verdict.found and (is_overwritten or has_rival_figures(statement, source.evidence.excerpt))


def weakness_words(weakness: str) -> str:
    words: dict[str, str] = {
        Weakness.COMMENT: _("in a comment, which nothing compares with the code"),
        Weakness.REPEATED: _("in more than one place"),
        Weakness.LOOKALIKE: _("while another place gives another value"),
        Weakness.NO_HEADING: _("but not under the heading that is cited"),
        Weakness.ONE_WORD: _("but it is a single word"),
        Weakness.NEGATED: _("after a negation"),
        Weakness.SPACING: _("with other spaces in the PDF"),
        Weakness.EXISTS: _("and nothing more is checked"),
        Weakness.NO_RESULT: _("but no test report gives its result"),
        Weakness.RIVALS: _("but the statement could as well give another value"),
        Weakness.OTHER_UNIT: _("but the code does not give its unit"),
        Weakness.OLD_PIN: _("but that pin does not cover the code that it uses"),
        Weakness.OVERWRITTEN: _("but other code overwrites it"),
        Weakness.UNUSED: _("but nothing reads it"),
        Weakness.PHRASE: _("but one of its words is"),
        Weakness.FIGURES: _("with other figures than the statement"),
    }
    return words.get(weakness, weakness)


def summary_words(check: Verdict) -> str:
    """Return what a check found, for readers who have never heard of a pin."""
    if check.found and check.seen and check.seen.pin:
        return _("`{name}` has not changed since it was cited", name=check.seen.name)
    return check.summary


def _quote_rating(quote: CheckedSource, statement: str) -> tuple[Rating, str]:
    check = quote.verdict
    if not check.found:
        if quote.recorded:
            return Rating.PLAUSIBLE, _("check recorded in the map on {date}, not by us", date=quote.recorded)
        if check.status is Status.UNREACHABLE:
            return Rating.UNVERIFIED, _("the source could not be read: {reason}", reason=check.reason)
        if isinstance(check.problem, NotCheckedYet):
            return Rating.UNVERIFIED, _("not checked yet, run `verify`")
        return Rating.UNVERIFIED, _("not checked: {reason}", reason=check.reason)
    day = check.last_matched or check.checked
    found = _("quote found {date}", date=day)
    if check.summary:
        found = summary_words(check)
    elif check.archived:
        found = _("quote found in an archived copy {date}", date=day)
    doubts = (
        quote.kind != "primary" and _("in a secondary source"),
        check.gapped and _("with words left out"),
        check.status is Status.MOVED and not check.only_line_shifted and _("outside its locator"),
        check.weakness and weakness_words(check.weakness),
        has_other_figures(statement, quote.evidence.excerpt) and weakness_words(Weakness.FIGURES),
        quote.verdict.is_stale and _("too long ago to count as verified"),
    )
    weaknesses = [doubt for doubt in doubts if doubt and isinstance(doubt, str)]
    return Rating.PLAUSIBLE if weaknesses else Rating.VERIFIED, ", ".join([found, *weaknesses])


def _spread_support(subjects: Sequence[Subject]) -> None:
    """Support passes only from live claims whose own rating, lowered or not, is at least plausible."""

    def lends(subject: Subject) -> bool:
        ratings = (subject.rating, subject.claim and subject.claim.rating)
        return subject.live and all(r.height >= Rating.PLAUSIBLE.height for r in ratings if r)

    queue = deque(subject for subject in subjects if "supports" in subject.outgoing and lends(subject))
    while queue:
        giver = queue.popleft()
        for taker in giver.outgoing.get("supports", ()):
            is_wrong = taker.translation is Translation.DIFFERS or any(q.verdict.lost for q in taker.sources)
            if taker.rating is Rating.UNVERIFIED and not is_wrong:
                taker.rating, taker.reason = Rating.PLAUSIBLE, _("supported by {name}", name=giver.label)
                if lends(taker):
                    queue.append(taker)
