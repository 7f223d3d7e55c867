"""Leaving earlier texts out of a trail, as the ``withhold`` setting asks. That they changed is still told."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from sphinx_evidence.claims.decisions.log import matches
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import ProjectMap, Subject
from sphinx_evidence.history.changes import Change
from sphinx_evidence.history.events import Event
from sphinx_evidence.history.versions import Version

WITHHELD = "\0withheld"
"""Stands for a text. No real one has a control character."""
_WITHOUT_TEXT = ("validity", "receipt", "link", "lowered-rating", "review-date")


def withheld_until(item: Subject | ProjectMap, events: Sequence[Event], project: Project) -> str:
    """The last day whose texts are withheld for a claim or a map. Empty if none are."""
    # It may have stood on other pages. A page's name is some end of its file's path.
    paths = {
        PurePosixPath(event.version.file).with_suffix("").parts for event in events if event.version.file
    }
    pages = {item.page, *("/".join(parts[start:]) for parts in paths for start in range(len(parts)))}
    index = project.index
    days = [
        day
        for name, day in project.config.withhold.items()
        if item in (index.named.get(name), index.maps.get(name))
        or any(matches(page, [name]) for page in pages)
    ]
    return max(days, default="")


def without_earlier_texts(events: Sequence[Event], day: str) -> list[Event]:
    """The events, with only the texts that stand today or were first written after ``day``."""
    if not (day and events):
        return list(events)
    public = _texts(events[0].version) if events[0].what != "removed" else set()
    earlier: set[str] = set()
    for event in reversed(events):
        is_early = event.commit.date and event.commit.date <= day
        written = {change.after for change in event.changes}
        written |= _texts(event.version) if event.what != "changed" else set()
        if is_early or event.what == "oldest":
            earlier |= written | {change.before for change in event.changes}
        else:
            public |= written - earlier

    def shown(text: str) -> str:
        return text if not text or text in public else WITHHELD

    def of_change(change: Change) -> Change:
        if change.aspect in _WITHOUT_TEXT:
            return change
        return replace(change, before=shown(change.before), after=shown(change.after))

    def of_version(version: Version) -> Version:
        facts = {**version.facts, ("verdict", ""): shown(version.facts.get(("verdict", ""), ""))}
        return replace(version, wording=shown(version.wording), facts=facts)

    return [
        replace(event, version=of_version(event.version), changes=tuple(map(of_change, event.changes)))
        for event in events
    ]


def _texts(version: Version) -> set[str]:
    """Each text of a version, as its changes spell it."""
    texts = {version.name, version.file, version.wording, *version.facts.values()}
    texts |= {source.words for source in version.sources}
    texts |= {": ".join(filter(None, (node.label, node.text))) for node in version.nodes}
    return texts | {edge.note for edge in version.edges}
