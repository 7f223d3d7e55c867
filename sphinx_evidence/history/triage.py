"""The workflow behind ``review``: what needs a person, and writing down what that person decides."""

from __future__ import annotations

import contextlib
import os
from dataclasses import dataclass, replace
from datetime import date

from sphinx_evidence.claims import rewrite
from sphinx_evidence.claims.evidence import decisions_of, dependants, live_sources, parts_of
from sphinx_evidence.claims.model import Claim
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.spelling import in_address
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.english.amounts import not_quoted
from sphinx_evidence.history.past import History, history_of
from sphinx_evidence.sources.local import file_of
from sphinx_evidence.sources.model import Quote
from sphinx_evidence.sources.nearest import source_text
from sphinx_evidence.sources.relocate import relocate


@dataclass
class Item:
    """One claim or map node, with all that is wrong with it."""

    subject: Subject
    place: Place
    lost: list[CheckedQuote]
    findings: list[Finding]

    @property
    def name(self) -> str:
        return self.subject.name or f"{shown_path(self.place.file)}:{self.place.line}"

    @property
    def causes(self) -> list[Subject]:
        return [risk.cause for risk in self.subject.risks if risk.acceptance is None]

    @property
    def claim(self) -> Claim:
        if self.subject.claim is None:
            raise EvidenceError(f"`{self.name}` is not a claim; edit its file by hand")
        return self.subject.claim


@dataclass(frozen=True)
class BeforeAndAfter:
    address: str
    before: str
    after: str
    commit: str = ""
    """The last at which the source held, if git knows one."""


def items_of(project: Project) -> list[Item]:
    """Causes come before what rests on them, since mending one may mend the rest."""
    lost: dict[Subject, list[CheckedQuote]] = {}
    for subject, source in live_sources(project):
        if source.check.lost:
            lost.setdefault(subject, []).append(source)
    waiting = [s for s in project.index.claims if s.live and (s.open_risk or s.overdue or s.reworded)]
    waiting.sort(
        key=lambda subject: max((len(risk.chain) + risk.skipped for risk in subject.risks), default=0)
    )
    items = []
    for subject in dict.fromkeys([*lost, *waiting]):
        place = subject.claim.place if subject.claim else lost[subject][0].quote.place
        about = [item for item in project.findings if item.claim and item.claim.anchor == subject.anchor]
        shown = [item for item in about if item.severity != "info" or item.rule == "overdue"]
        items.append(Item(subject, place, lost.get(subject, []), shown))
    return items


def find_item(project: Project, name: str, *, is_answered: bool = False) -> Item:
    """By id, or as ``FILE:LINE``. One that ``is_answered`` in part may by now need nothing."""
    items = items_of(project)
    if is_answered:
        waiting = {item.subject for item in items}
        items += (
            Item(s, s.claim.place, [], []) for s in project.index.claims if s.claim and s not in waiting
        )
    file, _, line = name.rpartition(":")
    found = [item for item in items if item.subject is project.index.named.get(name)]
    if not found and line.isdecimal():
        found = [item for item in items if _stands_at(item, os.path.realpath(file), int(line))]
    if len(found) > 1:
        raise EvidenceError(f"{len(found)} claims on that line need review; run `review` on a terminal")
    if not found:
        hint = did_you_mean(name, [item.name for item in items]) or "`sphinx-evidence review` lists what does"
        raise EvidenceError(f"nothing called `{name}` needs review; {hint}")
    return found[0]


def _stands_at(item: Item, file: str, line: int) -> bool:
    last = item.subject.claim.last_line if item.subject.claim else 0
    return os.path.realpath(item.place.file) == file and item.place.line <= line <= max(last, item.place.line)


def evidence_of(item: Item, project: Project) -> list[BeforeAndAfter]:
    with history_of(project.config) as history:
        return [_before_and_after(item.subject, source, project, history) for source in item.lost]


def _before_and_after(
    subject: Subject, source: CheckedQuote, project: Project, history: History | None
) -> BeforeAndAfter:
    quote, checker = source.quote, project.index.checker
    path, named = file_of(quote, project.config.root), parse_address(quote.address)
    parts = parts_of(source, checker.code)
    after = "\n".join(part.text for part in parts) if parts else source_text(source.check.diff)
    told = BeforeAndAfter(quote.address, source.quoted_words, after)
    then = (
        history.last_held(subject, source, checker.consulted(quote))
        if history and path and not quote.form
        else None
    )
    if not then:
        return told
    if named and not quote.excerpt:
        with contextlib.suppress(Unknown):
            told = replace(told, before="\n".join(part.text for part in parts_of(source, then.code)))
    return replace(told, commit=then.commit)


def resting_on(item: Item, project: Project) -> tuple[list[Subject], list[str]]:
    """The claims, and the pages of decision records."""
    claims = dependants([item.subject])
    return claims, decisions_of([item.subject, *claims], project)


def confirm(item: Item, project: Project) -> list[str]:
    """The reviewer has read the new evidence, and the statement holds. Gives what was written."""
    corrections = {source.quote: _confirmed(item, source, project) for source in item.lost}
    if item.findings and not (corrections or item.subject.reworded):
        raise EvidenceError(f"`{item.name}` has no changed evidence to confirm")
    written = []
    for link in item.claim.links if item.subject.reworded else ():
        target = project.index.named.get(link.target)
        if target in item.subject.reworded and link.pin:
            written.append(f"{link.target}@{target.fingerprint}")
            rewrite.replace_words(item.claim, f"{link.target}@{link.pin}", written[-1])
    done = relocate(corrections, project.quotes)
    for reason in done.refused.values():
        raise EvidenceError(f"cannot edit {shown_path(item.place.file)}: {reason}")
    return written + [
        new.address if new.address != old.address else new.excerpt for old, new in done.fixed.items()
    ]


def _confirmed(item: Item, source: CheckedQuote, project: Project) -> Quote:
    quote, fact, named = source.quote, source.check.code, parse_address(source.quote.address)
    claim = item.subject.claim
    stem = quote.address[: max(quote.address.rfind("@"), 0)]
    if fact and named and fact.rule == "code-changed":
        return replace(quote, address=f"{stem}@{fact.pin}")
    if fact and named and fact.value and named.value is not None:
        right = replace(quote, address=f"{named.bare}={in_address(fact.value.data)}")
    elif source.check.diff and not (fact and fact.rule) and not (claim and claim.marked):
        right = replace(quote, excerpt=source_text(source.check.diff))
    else:
        raise EvidenceError(f"`{item.name}` cannot be confirmed as it is written: {source.check.reason}")
    _refuse_other_figures(item, source, right, project)
    return right


def _refuse_other_figures(item: Item, source: CheckedQuote, right: Quote, project: Project) -> None:
    """New evidence under a statement that still gives the old figure would only hide the change."""
    check = project.index.checker.check(right)
    if check.lost:
        raise EvidenceError("the nearest passage is no exact quote; choose one with `sphinx-evidence cite`")
    words = item.subject.claim.checked_words if item.subject.claim else item.subject.text
    named = parse_address(source.quote.address)
    old = source.quote.excerpt or (named and named.value) or ""
    new = right.excerpt or (check.code.shown if check.code else "")
    newly_missing = set(not_quoted(words, new)) - set(not_quoted(words, old))
    if newly_missing:
        figure = min(amount.text for amount in newly_missing)
        raise EvidenceError(
            f"the statement still says {figure}, and the evidence no longer does; edit it first"
        )


def accept(item: Item, reason: str, cause: str | None) -> str:
    chosen = [each for each in item.causes if cause in (None, each.name)]
    if len(chosen) != 1:
        names = ", ".join(f"`{each.name}`" for each in item.causes)
        raise EvidenceError(
            f"name one cause with --cause: {names}" if names else f"`{item.name}` is not at risk"
        )
    reason = " ".join(reason.split())
    if not reason:
        raise EvidenceError("say why the risk is acceptable")
    rewrite.accept_risk(item.claim, chosen[0].name, chosen[0].fall_fingerprint, reason)
    return f":accept-risk: {chosen[0].name}@{chosen[0].fall_fingerprint} {reason}"


def postpone(item: Item, day: date, project: Project) -> str:
    if day < project.today:
        raise EvidenceError(f"{day} is in the past")
    rewrite.set_review_date(item.claim, str(day))
    return f":review-by: {day}"


def reword(item: Item, statement: str) -> str:
    """Of a claim in running text, the marked words."""
    claim, statement = item.claim, " ".join(statement.split())
    if not statement:
        raise EvidenceError("the statement cannot be empty")
    rewrite.replace_words(claim, claim.written or claim.checked_words, statement)
    return statement
