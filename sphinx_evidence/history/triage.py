"""The workflow behind ``review``: what needs a person, and writing down what that person decides."""

from __future__ import annotations

import contextlib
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
from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Finding, Place
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.model import Case, Unsure
from sphinx_evidence.evidence.moves import name_still_given
from sphinx_evidence.evidence.problems import FileMissing, NameMissing, NotChecked
from sphinx_evidence.history.past import History, history_of
from sphinx_evidence.sources.model import Weakness, WrittenSource


@dataclass
class Item:
    """One claim or map node, with all that is wrong with it."""

    subject: Subject
    place: Place
    lost: list[CheckedSource]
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
            raise EvidenceError(f"`{self.name}` is a node of a map; edit that by hand")
        return self.subject.claim


@dataclass(frozen=True)
class ChangedEvidence:
    address: str
    before: str
    after: str
    """The lines that differ, the cited value, or the quote and the passage in its place."""
    commit: str
    """The last at which the source held, if git knows one."""
    candidates: tuple[str, ...]
    """For a name that is gone, the addresses that may have replaced it."""


def items_of(project: Project) -> list[Item]:
    """Causes come before what rests on them, since mending one may mend the rest."""
    lost: dict[Subject, list[CheckedSource]] = {}
    with history_of(project) as history:
        for subject, source in live_sources(project):
            if source.verdict.lost or _changed_unseen(subject, source, history):
                lost.setdefault(subject, []).append(source)
    findings = defaultdict(list)
    for item in project.findings:
        if item.claim and (item.severity != "info" or item.rule == "overdue"):
            findings[item.claim.anchor].append(item)
    waiting = [s for s in project.index.claims if s.live and (s.open_risk or s.overdue or s.reworded)]
    # Of the nodes that are at risk, only those need an answer that a finding is about.
    waiting += (s for s in _nodes(project) if (s.open_risk or s.reworded) and s.anchor in findings)
    waiting.sort(
        key=lambda subject: max((len(risk.chain) + risk.skipped for risk in subject.risks), default=0)
    )
    items = []
    for subject in dict.fromkeys([*lost, *waiting]):
        place = subject.place or lost[subject][0].written.place
        items.append(Item(subject, place, lost.get(subject, []), findings[subject.anchor]))
    return items


def _nodes(project: Project) -> list[Subject]:
    return [node for shown in project.index.maps.values() for node in shown.nodes.values() if node.live]


def _changed_unseen(subject: Subject, source: CheckedSource, history: History) -> bool:
    """Whether a source holds only because its old pin, or its loose wording, does not show a change."""
    if source.verdict.weakness not in Weakness.unrecorded():
        return False
    return source.evidence.has_changed_since_written(history.case(subject, source, source.verdict))


def find_item(project: Project, name: str, *, is_answered: bool = False) -> Item:
    """By id, or as ``FILE:LINE``. One that ``is_answered`` in part may by now need nothing."""
    items = items_of(project)
    if is_answered:
        waiting = {item.subject for item in items}
        subjects = (*project.index.claims, *_nodes(project))
        items += (Item(s, s.place, [], []) for s in subjects if s.place and s not in waiting)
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
    places = (source.written.place for source in item.lost if source.written.place.file == item.place.file)
    last = item.subject.claim.last_line if item.subject.claim else max((at.line for at in places), default=0)
    return os.path.realpath(item.place.file) == file and item.place.line <= line <= max(last, item.place.line)


def evidence_of(items: Sequence[Item], project: Project) -> list[list[ChangedEvidence]]:
    """For each item, what happened to each of its lost sources."""
    with history_of(project) as history:
        return [[_changed(item, source, project, history) for source in item.lost] for item in items]


def _changed(item: Item, source: CheckedSource, project: Project, history: History) -> ChangedEvidence:
    evidence = source.evidence
    case = _case(item, source, project, history)
    if case is None:
        return ChangedEvidence(evidence.address, evidence.excerpt, "", "", ())
    commit = ""
    with contextlib.suppress(Unsure):
        commit = history.last_held(evidence, source.statement)
    before, after, candidates = evidence.change(case)
    return ChangedEvidence(evidence.address, before, after, commit, candidates)


def _case(item: Item, source: CheckedSource, project: Project, history: History) -> Case | None:
    """None if the source rests on a file that git ignores, of which nothing may be shown or copied."""
    checker, statement = project.index.checker, source.statement
    if checker.is_private(source.evidence, statement):
        return None
    case = history.case(item.subject, source, checker.check_in_full(source.evidence, statement))
    return replace(case, statement=replace(statement, text=statement.text or item.subject.wording))


def resting_on(item: Item, project: Project) -> tuple[list[Subject], list[str]]:
    """The claims, and the pages of decision records."""
    claims = dependants([item.subject])
    return claims, decisions_of([item.subject, *claims], project)


def confirm(item: Item, project: Project) -> list[str]:
    """The reviewer has read the new evidence, and the statement holds. Gives what was written."""
    corrections = {source.written: _confirmed(item, source, project) for source in item.lost}
    if item.findings and not (corrections or item.subject.reworded):
        raise EvidenceError(f"`{item.name}` has no changed evidence to confirm")
    targets = ((link, project.index.named.get(link.target)) for link in item.subject.links)
    pins = {
        link: target.fingerprint for link, target in targets if link.pin and target in item.subject.reworded
    }
    return rewrite.renew(item.place, corrections, pins)


def _confirmed(item: Item, source: CheckedSource, project: Project) -> WrittenSource:
    """The source as it must be written to hold again."""
    with history_of(project) as history:
        case = _case(item, source, project, history)
        try:
            if case is None:
                raise Unsure("git ignores the file, so its text is not copied into a page")
            return source.evidence.confirmed(case)
        except (Unsure, Unknown) as reason:
            raise EvidenceError(f"`{item.name}` cannot be confirmed as it is written: {reason}") from None


def set_source(item: Item, address: str, project: Project) -> tuple[str, str | None]:
    """Put an address in the place of the item's lost one.

    Returns what was written, and any name of the old address that the statement still gives.
    """
    lost = [source for source in item.lost if isinstance(source.verdict.problem, NameMissing)] or item.lost
    if len(lost) != 1 or not lost[0].evidence.path:
        problem = "several lost sources" if len(lost) > 1 else "no lost address"
        raise EvidenceError(f"`{item.name}` has {problem}; edit {shown_path(item.place.file)} by hand")
    quote, checker = lost[0].written, project.index.checker
    right = replace(quote, address=_as_from_page(address.strip(), quote, checker.files))
    old, new = parse_address(quote.address), parse_address(right.address)
    if old and new and not new.ending:  # a pin or a value must not be dropped by a slip
        right = replace(right, address=right.address + old.ending)
    verdict = checker.check(parse_source(right))
    is_absent = isinstance(verdict.problem, NameMissing | FileMissing | NotChecked)
    if is_absent or (verdict.lost and not (verdict.seen or verdict.diff)):
        raise EvidenceError(f"`{address}` cannot be the source: {verdict.reason}")
    (written,) = rewrite.renew(item.place, {quote: right}, {})
    return written, name_still_given(lost[0].statement, old.name, new.name) if old and new else None


def _as_from_page(address: str, quote: WrittenSource, files: ProjectFiles) -> str:
    """An address that was typed from the working folder, as the page must spell it."""
    path = re.split("#|::", address)[0]
    from_page, from_here = (files.find(path, citing) for citing in (quote.place.file, str(Path.cwd() / "-")))
    if (from_page and files.exists(from_page)) or not (from_here and files.exists(from_here)):
        return address
    return f"/{from_here.relative_to(files.root).as_posix()}{address.removeprefix(path)}"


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
    holder = item.subject.in_map.entry if item.subject.in_map else item.claim
    rewrite.accept_risk(holder, chosen[0].name, chosen[0].fall_fingerprint, reason)
    return f":accept-risk: {chosen[0].name}@{chosen[0].fall_fingerprint} {reason}"


def postpone(item: Item, day: date, project: Project) -> str:
    if day < project.today:
        raise EvidenceError(f"{day} is in the past")
    rewrite.set_review_date(item.claim, str(day))
    return f":review-by: {day}"


def reword(item: Item, statement: str) -> str:
    """Of a claim in running text, or of evidence in an outline, the marked words."""
    subject, statement = item.subject, " ".join(statement.split())
    if not statement:
        raise EvidenceError("the statement cannot be empty")
    marks = [source.written for source in item.lost or subject.sources]
    if subject.in_map is None:
        rewrite.set_statement(item.claim, statement)
    elif subject.in_map.entry.outline is None and not subject.same_as:
        rewrite.set_node_text(subject, statement)
    elif subject.in_map.entry.outline and len(marks) == 1:
        rewrite.set_marked_words(marks[0], statement)
    else:
        where = f"{shown_path(item.place.file)}:{item.place.line}"
        raise EvidenceError(f"`{item.name}` has no one piece of evidence to reword; edit {where} by hand")
    return statement
