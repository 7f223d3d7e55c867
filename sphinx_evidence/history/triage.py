"""The workflow behind ``review``: what needs a person, and writing down what that person decides."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from sphinx_evidence.claims import rewrite
from sphinx_evidence.claims.evidence import decisions_of, dependants, live_sources
from sphinx_evidence.claims.model import Claim
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.spelling import in_address, literal_value
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.history.changed_evidence import ChangedEvidence, changed_evidence, declarations
from sphinx_evidence.history.old_values import constant_given, text_given, value_given
from sphinx_evidence.history.past import Tree, history_of
from sphinx_evidence.history.repair import name_still_given
from sphinx_evidence.sources.local import file_of
from sphinx_evidence.sources.model import Quote
from sphinx_evidence.sources.nearest import source_text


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
    findings = defaultdict(list)
    for item in project.findings:
        if item.claim and (item.severity != "info" or item.rule == "overdue"):
            findings[item.claim.anchor].append(item)
    items = []
    for subject in dict.fromkeys([*lost, *waiting]):
        place = subject.claim.place if subject.claim else lost[subject][0].quote.place
        items.append(Item(subject, place, lost.get(subject, []), findings[subject.anchor]))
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


def evidence_of(items: Sequence[Item], project: Project) -> list[list[ChangedEvidence]]:
    """For each item, what happened to each of its lost sources."""
    with history_of(project.config) as history:
        return [
            [changed_evidence(item.subject, source, project, history) for source in item.lost]
            for item in items
        ]


def resting_on(item: Item, project: Project) -> tuple[list[Subject], list[str]]:
    """The claims, and the pages of decision records."""
    claims = dependants([item.subject])
    return claims, decisions_of([item.subject, *claims], project)


def confirm(item: Item, project: Project) -> list[str]:
    """The reviewer has read the new evidence, and the statement holds. Gives what was written."""
    corrections = {source.quote: _confirmed(item, source, project) for source in item.lost}
    if item.findings and not (corrections or item.subject.reworded):
        raise EvidenceError(f"`{item.name}` has no changed evidence to confirm")
    targets = (
        ((link, project.index.named.get(link.target)) for link in item.claim.links)
        if item.subject.reworded
        else ()
    )
    pins = {
        link: target.fingerprint for link, target in targets if link.pin and target in item.subject.reworded
    }
    return rewrite.renew(item.place, corrections, pins)


def _confirmed(item: Item, source: CheckedQuote, project: Project) -> Quote:
    """The source as it must be written to hold again."""
    checker, claim = project.index.checker, item.subject.claim
    quote, named = source.quote, parse_address(source.quote.address)
    check = checker.check_in_full(quote)
    fact, path = check.code, file_of(quote, project.config.root)
    if (fact and fact.is_private) or (path and checker.is_ignored(path)):
        raise EvidenceError(
            f"git ignores the file, so its text is not copied into a page; edit `{item.name}` by hand"
        )
    if fact and fact.rule == "code-changed":
        right = replace(quote, address=f"{quote.address.rpartition('@')[0]}@{fact.pin}")
    elif fact and named and fact.value and named.value is not None:
        right = replace(quote, address=f"{named.bare}={in_address(fact.value.data)}")
    elif check.diff and not (fact and fact.rule) and not (claim and claim.marked):
        right = replace(quote, excerpt=source_text(check.diff))
    else:
        raise EvidenceError(f"`{item.name}` cannot be confirmed as it is written: {source.check.reason}")
    if checker.check(right).lost:
        raise EvidenceError("the nearest passage is no exact quote; choose one with `sphinx-evidence cite`")
    # New evidence under a statement that still gives the old value would only hide the change.
    if given := _old_value_given(item, source, right, project):
        raise EvidenceError(
            f"the statement still says {given}, and the evidence no longer does; edit it first"
        )
    return right


def _old_value_given(item: Item, source: CheckedQuote, right: Quote, project: Project) -> str | None:
    statement, checker = item.subject.wording, project.index.checker
    quote, named, fact = source.quote, parse_address(source.quote.address), source.check.code
    if right.excerpt != quote.excerpt:
        return text_given(statement, quote.excerpt, right.excerpt)
    assert named and fact
    if named.value is not None and fact.value:
        return value_given(statement, named.name[-1], literal_value(named.value), fact.value.data)
    now = Tree(project.config)
    with history_of(project.config) as history:
        then = history.last_held(item.subject, source, checker.consulted(quote)) if history else None
        if then is None:
            return None
        given = constant_given(statement, source, then.code, now.code)
        return given or text_given(statement, declarations(source, then), declarations(source, now))


def set_source(item: Item, address: str, project: Project) -> tuple[str, str | None]:
    """Put an address in the place of the item's lost one.

    Returns what was written, and any name of the old address that the statement still gives.
    """
    missing = [
        source for source in item.lost if source.check.code and source.check.code.rule == "name-missing"
    ]
    lost = missing or item.lost
    if len(lost) != 1 or lost[0].quote.form == "absence":
        problem = "several lost sources" if len(lost) > 1 else "no lost address"
        raise EvidenceError(f"`{item.name}` has {problem}; edit {shown_path(item.place.file)} by hand")
    quote = lost[0].quote
    old, right = (
        parse_address(quote.address),
        replace(quote, address=_as_from_page(address.strip(), quote, project)),
    )
    new = parse_address(right.address)
    if old and new and not (new.ending or quote.form):  # a pin or a value must not be dropped by a slip
        right = replace(right, address=right.address + old.ending)
    check = project.index.checker.check(right)
    is_there = check.found or (check.code.rule != "name-missing" if check.code else check.diff or check.link)
    if not is_there:
        raise EvidenceError(f"`{address}` cannot be the source: {check.reason}")
    (written,) = rewrite.renew(item.place, {quote: right}, {})
    return written, name_still_given(item.subject, old.name, new.name) if old and new else None


def _as_from_page(address: str, quote: Quote, project: Project) -> str:
    """An address that was typed from the working folder, as the page must spell it."""
    root, as_typed = project.config.root, replace(quote, address=address)
    from_page, from_here = (
        file_of(replace(as_typed, place=place), root) for place in (quote.place, Place(str(Path.cwd() / "-")))
    )
    if (from_page and from_page.exists()) or not (from_here and from_here.exists()):
        return address
    rest = address[len(re.split("#|::", address)[0]) :]
    return f"/{from_here.relative_to(root).as_posix()}{rest}"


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
    rewrite.set_statement(claim, statement)
    return statement
