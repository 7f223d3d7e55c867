"""Leaving earlier texts out of a trail, as the ``withhold`` setting asks. That they changed is still told."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from sphinx_evidence.claims.decisions.log import matches
from sphinx_evidence.claims.project import Project
from sphinx_evidence.core.findings import Finding, finding
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.history.changes import Change
from sphinx_evidence.history.events import Event
from sphinx_evidence.history.trail import Item, Removed, Trail, trail_of
from sphinx_evidence.history.versions import Version

WITHHELD = "\0withheld"
"""Stands for a text. No real one has a control character."""
_WITHOUT_TEXT = ("validity", "receipt", "link", "lowered-rating", "review-date")


def _names(key: str, item: Item, events: Sequence[Event], project: Project) -> bool:
    """Whether a key of the setting names an item, or a page on which it has stood."""
    # A page's name is some end of its file's path.
    paths = {
        PurePosixPath(event.version.file).with_suffix("").parts for event in events if event.version.file
    }
    pages = {item.page, *("/".join(parts[start:]) for parts in paths for start in range(len(parts)))}
    if isinstance(item, Removed) and any(key in (e.version.name, *e.version.aliases) for e in events):
        return True
    is_named = item in (project.index.named.get(key), project.index.maps.get(key))
    return is_named or any(matches(page, [key]) for page in pages)


def _unknown(project: Project, trail: Trail) -> list[str]:
    """Return the keys that name nothing of today, and nothing that was removed."""
    keys = project.unplaced_withholds()
    return [
        key for key in keys if not any(_names(key, it, trail.events[it], project) for it in trail.removed)
    ]


def unknown_keys(project: Project) -> Iterator[Finding]:
    """Without the whole history, nothing shows that a key is a slip."""
    trail = trail_of(project)
    known = [*project.index.named, *project.index.maps]
    for key in () if trail.missing or trail.shallow else _unknown(project, trail):
        message = f"no claim, map or page is or was called `{key}`"
        yield finding("unknown-id", project.config.places["withhold"], message, fix=did_you_mean(key, known))


class Withholding:
    def __init__(self, project: Project, trail: Trail) -> None:
        self._project, self._trail = project, trail
        # A slip must not publish what was meant to be withheld, so a key that names nothing covers all.
        self._unknown = _unknown(project, trail)

    def last_day(self, item: Item) -> str:
        """Return the last day whose texts are withheld for an item. Empty if none are."""
        events, withhold = self._trail.events.get(item, ()), self._project.config.withhold
        keys = (key for key in withhold if key in self._unknown or _names(key, item, events, self._project))
        return max((withhold[key] for key in keys), default="")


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
        facts = {key: shown(version.facts.get(key, "")) for key in (("verdict", ""), ("status", ""))}
        facts = {**version.facts, **facts}
        return replace(version, name=shown(version.name), wording=shown(version.wording), facts=facts)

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
