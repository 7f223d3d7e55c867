"""The limitation notice. Its facts are computed; only the closing caveat is the project's to reword."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from sphinx_evidence.claims.subjects import CheckedSource, ProjectMap, Subject
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.render.blocks import Bullets, Group, Heading, Para, Span, coded, filled, group, para
from sphinx_evidence.render.words import is_missing
from sphinx_evidence.sources.model import Status

_MOST_FINDINGS = 50


def invalid(title: str, findings: Sequence[Finding], config: Config, *anchors: str) -> Group:
    """What stands in the place of anything that must not be shown as if it were sound."""
    items = [
        group(
            para(Span(f"{shown_path(f.file, config.root)}:{f.line}", "code"), " ", *coded(f.message)),
            para(Span(f.rule, "code"), " ", *coded(f.fix), role="small"),
        )
        for f in findings[:_MOST_FINDINGS]
    ]
    more = len(findings) - len(items)
    return group(
        Heading(title, depth=0),
        Bullets(tuple(items)),
        para(_("And {n} more.", n=more)) if more else None,
        *(group(anchor=anchor) for anchor in anchors[1:]),
        role="alert",
        tone="bad",
        anchor=anchors[0] if anchors else "",
    )


def _map_limit() -> str:
    return _("A valid map is not a proven one: nothing checked that the quotes bear out the reasoning.")


def map_notice(quotes: Iterable[CheckedSource], receipt: str, config: Config) -> Group:
    facts = [_("The map’s structure was validated."), *_quote_facts(quotes)]
    label = para(_("Its receipt changes with any edit:"), role="small")
    return _notice(facts, _map_limit(), config, label, para(Span(receipt, "code"), role="small"))


def page_notice(subjects: Sequence[Subject], maps: Sequence[ProjectMap], config: Config) -> Group:
    claims = [subject for subject in subjects if subject.claim]
    facts, limits = [], []
    if claims:
        facts.append(
            ngettext("The ratings here cover {n} claim.", "The ratings here cover {n} claims.", len(claims))
        )
    if bare := sum(not claim.sources for claim in claims):
        facts.append(ngettext("{n} has no source of its own.", "{n} have no source of their own.", bare))
    if subjects:
        limits.append(
            _(
                "Only a statement’s figures and values were compared with its evidence, "
                "and the rest of this page was not checked."
            )
        )
    if maps:
        many = _("The structure of each map was validated.")
        facts.append(many if len(maps) > 1 else _("The map’s structure was validated."))
        limits.append(_map_limit())
    quotes = [source for subject in subjects for source in subject.sources]
    facts += _quote_facts([*quotes, *(source for shown in maps for source in shown.sources.values())])
    receipt = _("The receipt of the map “{name}” changes with any edit: {receipt}")
    receipts = (
        para(
            *filled(receipt, name=m.entry.name, receipt=Span(m.validation.receipt or "", "code")),
            role="small",
        )
        for m in maps
    )
    return _notice(facts, " ".join(limits), config, *receipts)


def component_notice(subjects: Sequence[Subject], config: Config) -> Group:
    facts = list(_quote_facts(quote for subject in subjects for quote in subject.sources))
    if len(subjects) > 1 and (bare := sum(not subject.sources for subject in subjects)):
        facts.append(ngettext("{n} entry has no source.", "{n} entries have no source.", bare))
    limit = _(
        "Types, links and confidence are the authors’ own, and no statement was compared with its quote."
    )
    return _notice(facts, limit, config)


def _notice(facts: Sequence[str], limit: str, config: Config, *after: Para) -> Group:
    caveat = config.notice or _(
        "A quote that was found shows what a source says, not that it is true. "
        "A quote that could not be checked is not thereby wrong."
    )
    return notice(facts, f"{limit} {caveat}", *after)


def notice(facts: Sequence[str], limits: str, *after: Para) -> Group:
    heading = Heading(_("What was checked, and what was not"))
    return group(heading, para(" ".join(facts)), para(limits), *after, role="notice")


def _quote_facts(sources: Iterable[CheckedSource]) -> Iterator[str]:
    quotes = list({source.written: source for source in sources}.values())
    in_code = [source.verdict for source in quotes if source.verdict.seen and not source.evidence.excerpt]
    quotes = [source for source in quotes if source.evidence.excerpt or not source.verdict.seen]
    yield from _code_facts(in_code)
    checks = [source.verdict for source in quotes]
    if not in_code and not any(check.found or check.lost for check in checks):
        yield _("No quote was checked against its source.")
    if here := [check.checked for check in checks if check.found and check.local]:
        yield ngettext(
            "{n} quote was found in the project’s own files by this build ({when}).",
            "{n} quotes were found in the project’s own files by this build ({when}).",
            len(here),
            when=period(here),
        )
    if there := [check.last_matched for check in checks if check.found and not check.local]:
        yield ngettext(
            "{n} quote was found in an outside source when last checked ({when}).",
            "{n} quotes were found in outside sources when last checked ({when}).",
            len(there),
            when=period(there),
        )
    yield from _shortcomings(quotes)


def _code_facts(in_code: Sequence[Verdict]) -> Iterator[str]:
    if holding := [check.checked for check in in_code if check.found]:
        yield ngettext(
            "{n} fact was read from the project’s code by this build ({when}).",
            "{n} facts were read from the project’s code by this build ({when}).",
            len(holding),
            when=period(holding),
        )
    if n := sum(check.lost and not check.is_undecided for check in in_code):
        yield ngettext("{n} no longer agrees with the code.", "{n} no longer agree with the code.", n)
    if n := sum(check.is_undecided for check in in_code):
        yield ngettext("{n} fact could not be worked out.", "{n} facts could not be worked out.", n)


def _shortcomings(quotes: Sequence[CheckedSource]) -> Iterator[str]:
    count = Counter(source.verdict.status for source in quotes)
    if n := count[Status.MOVED]:
        yield ngettext(
            "{n} of those is not at the place cited.", "{n} of those are not at the place cited.", n
        )
    if n := sum(source.verdict.is_stale for source in quotes):
        yield ngettext("{n} check is out of date.", "{n} checks are out of date.", n)
    if missing := sum(is_missing(source.verdict) for source in quotes):
        yield ngettext("{n} quoted file is missing.", "{n} quoted files are missing.", missing)
    if n := count[Status.CHANGED] - missing:
        yield ngettext(
            "{n} quote is no longer in its source.", "{n} quotes are no longer in their sources.", n
        )
    if n := count[Status.NOT_FOUND]:
        yield ngettext(
            "{n} quote was never found in its source.", "{n} quotes were never found in their sources.", n
        )
    if n := count[Status.UNREACHABLE]:
        yield ngettext("{n} source could not be read.", "{n} sources could not be read.", n)
    if (n := count[Status.UNCHECKED]) and n < len(quotes):
        yield ngettext("{n} source has not been checked.", "{n} sources have not been checked.", n)
    if n := sum(bool(s.recorded) and not (s.verdict.found or s.verdict.lost) for s in quotes):
        yield ngettext(
            "{n} check is only recorded in a map, where anyone can type it.",
            "{n} checks are only recorded in a map, where anyone can type them.",
            n,
        )


def period(days: Iterable[date | None]) -> str:
    known = sorted({str(day) for day in days if day})
    return _("{first} to {last}", first=known[0], last=known[-1]) if len(known) > 1 else "".join(known)
