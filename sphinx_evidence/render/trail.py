"""The audit trail: for each claim and map, the commits that made it what it is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sphinx_evidence.claims.model import Rating, ViewEntry
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.i18n import _, ngettext
from sphinx_evidence.history.changes import Change, Runs, changed_words
from sphinx_evidence.history.events import Event
from sphinx_evidence.history.lock_changes import LockChange
from sphinx_evidence.history.log import Commit
from sphinx_evidence.history.stories import Moment, Overturn, Stories
from sphinx_evidence.history.trail import UNCOMMITTED, Item, RecordPage, Removed, Trail, pages_told, trail_of
from sphinx_evidence.history.versions import plain
from sphinx_evidence.history.withheld import WITHHELD
from sphinx_evidence.render import words
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Fold,
    Group,
    Para,
    Span,
    Target,
    group,
    joined,
    para,
    tag,
)
from sphinx_evidence.render.claim_view import history_anchor
from sphinx_evidence.render.trouble import page_link
from sphinx_evidence.sources.address import without_credentials

_MOST_EVENTS = 100
_MOST_CHANGES = 30
_PIN = re.compile(r"\(@(\w+)\)$")
_SHORT = (
    "status",
    "id",
    "node-id",
    "node-source",
    "file",
    "receipt",
    "link",
    "lowered-rating",
    "review-date",
    "owner",
)
"""Aspects whose values fit on the line that names the change."""
_TONES = {"counterevidence-removed": "bad", "unknown-removed": "bad", "verdict-changed": "warn"}


def trail_view(project: Project, page: str, entry: ViewEntry) -> tuple[Block, list[Subject]]:
    return trail(project, page, entry), []


def trail(project: Project, page: str, entry: ViewEntry) -> Block:
    history, is_told = trail_of(project), pages_told(project, page, entry)
    items: list[Item] = [RecordPage(name) for name in project.decisions if is_told(name)]
    items += select(project, page, entry)
    # Those that are on one page stand together, under its record.
    if not entry.targets:
        items.sort(key=lambda item: item.page)
    items += (item for item in history.removed if is_told(item.page))
    if not items:
        return para(_("No claim or map matches."), role="note")
    if history.missing:
        reasons = {
            "git": _("No history is shown: git was not available to this build."),
            "repository": _("No history is shown: these pages were not built from a git repository."),
            "access": _("No history is shown: git could not read the repository for this build."),
        }
        return para(reasons[history.missing], role="note")
    cut = any(event.what == "oldest" for item in items for event in history.events.get(item, ()))
    notice = _("History is cut short: these pages were built from a shallow or partial clone.")
    teller = _Teller(project, history, Stories(project, history, items))
    return group(
        group(para(notice), role="alert", tone="warn") if cut or history.shallow else None,
        *(teller.story(item, (page, entry.place), alone=len(items) == 1) for item in items),
        role="trail",
    )


def select(project: Project, page: str, entry: ViewEntry) -> list[Subject | ProjectMap]:
    """Return the claims and maps of today that a directive tells of."""
    index, items = project.index, list[Subject | ProjectMap]()
    for name in entry.targets:
        subject = index.named.get(name)
        items += [subject] if subject and subject.claim else []
        shown = index.maps.get(name.partition("#")[0])  # a node's history is its map's
        items += [shown] if shown else []
    for name in filter(pages_told(project, page, entry), project.pages):
        items += (*project.maps_on(name), *project.written_on(name))
    return list(dict.fromkeys(items))


@dataclass(frozen=True)
class _Teller:
    project: Project
    history: Trail
    stories: Stories

    def story(self, item: Item, teller: tuple[str, Place], *, alone: bool) -> Group:
        """Only the first telling of a story has anchors."""
        at = history_anchor(item) if isinstance(item, Subject | ProjectMap) and item.trail == teller else ""
        moments = self.stories.moments(item)
        rows = [self._moment(moment, at) for moment in moments]
        if (extra := len(rows) - _MOST_EVENTS) > 0:
            left_out = ngettext("{n} more commit is not shown.", "{n} more commits are not shown.", extra)
            rows[_MOST_EVENTS - 1 : -1] = [group(para(left_out, role="note"))]
        absent = _("Its text was not found in this repository.")
        if not rows and isinstance(item, Subject) and item not in self.project.written_on(item.page):
            absent = _("The history of a ledger is not followed.")
        title, kind, name = self._heading(item)
        facts = [kind, name and Span(name, "code"), *_when([moment.commit for moment in moments])]
        changes = (change for moment in moments if moment.event for change in moment.event.changes)
        is_grave = any(change.kind in _TONES for change in changes)
        told = Bullets(tuple(rows)) if rows else para(absent, role="note")
        return group(
            para(title, *((" ", tag(_("removed"), "warn")) if isinstance(item, Removed) else ())),
            Fold(para(*joined(facts)).spans, (told,), alone or is_grave or not rows),
            role="story",
            anchor=at,
        )

    def _heading(self, item: Item) -> tuple[Span, str, str]:
        """Return its words, as a link if it is on a page, and its kind and name."""
        if isinstance(item, RecordPage):
            return page_link(self.project, item.page), _("Decision record"), ""
        if isinstance(item, Removed):
            last = self.stories.own_events(item)[0].version
            words = (
                Span(_withheld(), "muted") if last.wording == WITHHELD else Span(last.wording or last.name)
            )
            kind = _("Claim") if last.kind == "claim" else _("Map")
            return words, kind, "" if last.name == WITHHELD else last.name
        place = Target(item.page, item.anchor)
        if isinstance(item, Subject):
            return Span(item.text, link=place), _("Claim"), item.name
        valid = item.validation.map
        return Span(valid.question if valid else item.entry.name, link=place), _("Map"), item.entry.name

    def _moment(self, moment: Moment, story: str) -> Group:
        commit, event = moment.commit, moment.event
        what = event.what if event else "changed"
        lead = list(_lead(event)) if event and (commit.id != UNCOMMITTED or what == "removed") else []
        if commit.id == UNCOMMITTED:
            new = what in ("appeared", "restored")
            heading = para(tag(_("not committed yet") if new else _("uncommitted changes"), "warn"))
            if what == "oldest":
                heading = para(_("Its committed text is not in this clone."), role="note")
        else:
            link = without_credentials(self.history.commit_url or "").replace("{commit}", commit.id)
            merge = _("in a merge") if len(commit.edits) > 1 else None
            facts = joined([commit.date, plain(commit.author), Span(commit.id[:8], "code", link), merge])
            heading = para(*facts, role="small")
        changes = sorted(event.changes if event else (), key=_importance)
        extra = len(changes) - _MOST_CHANGES
        return group(
            heading,
            *lead,
            *(self._overturn(news) if isinstance(news, Overturn) else _in_lock(news) for news in moment.news),
            *(block for change in changes[:_MOST_CHANGES] for block in _change(change)),
            para(_("And {n} more.", n=extra), role="note") if extra > 0 else None,
            anchor=story and f"{story}--{commit.id[:12]}",
        )

    def _overturn(self, overturn: Overturn) -> Para:
        labels = {
            ("contradicts", True): _("Contradicted by"),
            ("contradicts", False): _("No longer contradicted by"),
            ("supersedes", True): _("Superseded by"),
            ("supersedes", False): _("No longer superseded by"),
        }
        label = Span(labels[overturn.relation, overturn.begins], "strong")
        return para(label, " · ", self._heading(overturn.by)[0])


def _in_lock(change: LockChange) -> Para:
    labels = {
        "changed": _("The source no longer had the quote"),
        "not-found": _("The quote was not found in its source"),
    }
    address = Span(change.address) if change.address != WITHHELD else None
    return para(
        *joined([Span(labels.get(change.status) or _("The quote was found again"), "strong"), address])
    )


def _when(commits: Sequence[Commit]) -> Iterator[str]:
    days = [commit.date for commit in commits if commit.id != UNCOMMITTED]
    if days:
        yield ngettext("{n} commit, on {date}", "{n} commits, the last on {date}", len(days), date=days[0])
    if len(days) < len(commits):
        yield _("uncommitted changes")


def _importance(change: Change) -> int:
    order = [*_TONES, change.kind]
    return len(order) if change.aspect == "receipt" else order.index(change.kind)


def _lead(event: Event) -> Iterator[Para]:
    version = event.version
    if event.what in ("removed", "restored"):
        yield para(Span(_("Removed") if event.what == "removed" else _("Brought back"), "strong"))
    elif event.what != "changed":
        label = _("Appeared") if event.what == "appeared" else _("Oldest version in this clone")
        yield para(Span(label, "strong"), " · ", Span(plain(version.file), "code"))
        status, verdict = (version.facts.get((aspect, ""), "") for aspect in ("status", "verdict"))
        if WITHHELD in (status, verdict) or (version.kind == "claim" and version.wording == WITHHELD):
            yield para(_withheld(), role="note")
        elif version.kind == "claim":
            yield para(f"“{version.wording}”", role="quoted")
        elif verdict:
            yield para(_("Verdict: {verdict}", verdict=verdict), role="quoted")
        elif status:
            yield para(_("Status: {status}", status=status))
        if receipt := version.facts.get(("receipt", "")):
            yield para(_("Receipt"), " ", Span(receipt[:12], "code"), role="small")
        elif version.kind == "map":
            yield para(_("The map was not valid."), role="small")


def _change(change: Change) -> Iterator[Para]:
    label = _label(change)
    named = [tag(label, _TONES[change.kind]) if change.kind in _TONES else Span(label, "strong")]
    if change.part and change.aspect != "node-id":
        named.append(Span(change.part, "code"))
    if change.now and change.aspect == "counterevidence":
        named.append(Span(_("now: {relation}", relation=_relations(change.now))))
    values = [value for value in (change.before, change.after) if value]
    if change.aspect == "acknowledgement":
        explained = _("(checksum of the cause at the time: {pin})")
        values = [_PIN.sub(lambda found: explained.format(pin=found[1]), value) for value in values]
    if change.aspect == "validity":
        yield para(*named)
    elif change.aspect == "receipt":
        receipts = joined([Span(value[:12], "code") for value in values], " → ")
        yield para(label, " ", *receipts, role="small")
    elif WITHHELD in values:
        yield para(*joined(named, " "))
        if change.after not in ("", WITHHELD):
            yield para(_("After:"), " ", change.after, role="quoted")
        yield para(_withheld(), role="note")
    elif change.aspect in _SHORT:
        yield para(*joined(named, " "), " · ", *joined([_value(change, value) for value in values], " → "))
    else:
        yield para(*joined(named, " "))
        if len(values) == 1:
            yield para(values[0], role="quoted")
        else:
            before, after = changed_words(*values)
            yield _marked(_("Before:"), before)
            yield _marked(_("After:"), after)


def _withheld() -> str:
    return _("An earlier text is withheld by this site.")


def _marked(lead: str, runs: Runs) -> Para:
    spans = (Span(text, "mark" if differs else "") for text, differs in runs)
    return para(*joined([lead, *spans], " "), role="quoted")


def _value(change: Change, value: str) -> Span:
    if change.aspect == "link":
        return Span(_relations(value))
    if change.aspect == "lowered-rating":
        return Span(words.rating_word(Rating(value)))
    return Span(plain(value), "" if change.aspect in ("owner", "review-date", "status") else "code")


def _relations(value: str) -> str:
    """An old, invalid map may have any word here."""
    names = value.split(", ")
    return ", ".join(words.relation_word(name) if name in words.RELATION_LOOKS else name for name in names)


def _label(change: Change) -> str:
    if change.aspect == "validity":
        return _("Made valid") if change.after == "valid" else _("Made invalid")
    by_kind = {
        "counterevidence-added": _("Counterevidence added"),
        "counterevidence-removed": _("Counterevidence removed"),
        "counterevidence-changed": _("Counterevidence reworded"),
        "unknown-added": _("Unknown added"),
        "unknown-removed": _("Unknown removed"),
        "unknown-changed": _("Unknown reworded"),
        "node-added": _("Node added"),
        "node-removed": _("Node removed"),
        "node-changed": _("Node reworded"),
        "source-added": _("Source added"),
        "source-removed": _("Source removed"),
        "source-changed": _("Source changed"),
        "link-added": _("Link added"),
        "link-removed": _("Link removed"),
        "link-changed": _("Link changed"),
        "acknowledgement-added": _("Risk accepted"),
        "acknowledgement-removed": _("Acceptance removed"),
        "acknowledgement-changed": _("Acceptance changed"),
        "lowered-rating-removed": _("Rating no longer lowered"),
        "review-date-removed": _("Review date removed"),
        "status-removed": _("Status removed"),
        "owner-removed": _("Owner removed"),
        "id-removed": _("Id removed"),
        "id-added": _("Id given"),
        "receipt-removed": _("Last valid receipt"),
    }
    by_aspect = {
        "verdict": _("Verdict changed"),
        "question": _("Question changed"),
        "title": _("Title changed"),
        "wording": _("Reworded"),
        "receipt": _("Receipt"),
        "id": _("Renamed"),
        "file": _("Moved"),
        "note": _("Note changed"),
        "node-id": _("Node renamed"),
        "node-source": _("Node's source changed"),
        "lowered-rating": _("Rating lowered"),
        "review-date": _("Review date set"),
        "owner": _("Owner set"),
        "status": _("Status changed"),
    }
    return by_kind.get(change.kind) or by_aspect[change.aspect]
