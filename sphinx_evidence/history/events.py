"""From the steps of a walk to the events that a reader should see."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from sphinx_evidence.history.changes import Change, Naming, differences, without_echoes
from sphinx_evidence.history.log import Commit
from sphinx_evidence.history.versions import Version
from sphinx_evidence.history.walk import Step

What = Literal["appeared", "oldest", "changed", "removed", "restored"]
"""``oldest`` is the earliest version in a clone whose history is cut short."""
Descends = Callable[[str, Commit], bool]
"""Whether the commit with this id is, or comes from, another."""
_Atom = tuple[str, str, str, str]
"""One value that came or went."""


@dataclass(frozen=True, slots=True)
class Event:
    commit: Commit
    what: What
    version: Version
    """As the commit left it or, if the commit removed it, found it."""
    changes: tuple[Change, ...] = ()


def ancestry(commits: Sequence[Commit], notable: Collection[Commit]) -> Descends:
    """Each commit's ancestors are bits, and only ``notable`` commits take one."""
    bits = {commit: 1 << number for number, commit in enumerate(notable)}
    ancestors: dict[str, int] = {}
    for commit in reversed(commits):
        found = bits.get(commit, 0)
        for parent in commit.edits:
            found = found | ancestors.get(parent, 0) if found else ancestors.get(parent, 0)
        ancestors[commit.id] = found
    return lambda name, commit: bool(ancestors.get(name, 0) & bits[commit])


def events(steps: Sequence[Step], descends: Descends, naming: Naming) -> list[Event]:
    """Newest first. A change belongs to the commit that made it, and a merge shows only its own doing."""
    found: list[Event] = []
    doers: dict[_Atom, list[Commit]] = {}
    last: Version | None = None

    def merged_in(atom: _Atom, step: Step) -> bool:
        return len(step.commit.edits) > 1 and any(
            descends(step.commit.id, doer) and not descends(step.parent, doer)
            for doer in reversed(doers.get(atom, ()))
        )

    for commit, group in groupby(reversed(steps), lambda step: step.commit):
        own = list(group)[::-1]
        was_removed = bool(found) and found[-1].what == "removed"
        what, changes, done = _own_doing(own, last, was_removed, merged_in, naming)
        for atom in done:
            doers.setdefault(atom, []).append(commit)

        version = own[0].new or own[0].old
        assert version
        last = version if version.readable else last
        if len(commit.edits) > 1 and all(change.aspect == "receipt" for change in changes):
            changes = []  # both sides' changes give a new receipt, which is not news
        shown = without_echoes(list(dict.fromkeys(changes)))
        if shown or what != "changed":
            found.append(Event(commit, what, version, tuple(shown)))
    return found[::-1]


def _own_doing(
    steps: Sequence[Step],
    last: Version | None,
    was_removed: bool,
    merged_in: Callable[[_Atom, Step], bool],
    naming: Naming,
) -> tuple[What, list[Change], list[_Atom]]:
    """What one commit did against each of its parents, less what it only merged in."""
    what: What = "changed"
    changes, done = list[Change](), list[_Atom]()
    for step in steps:
        if step.old is None or step.new is None:
            atom = ("", "", "", "came" if step.new else "went")
            if merged_in(atom, step):
                continue
            done.append(atom)
            if step.new is None:
                what = "removed"
                continue
            what = "restored" if was_removed else "appeared"
            if step.cut:
                what = "oldest"
        for change in _changes(step, last if step.old or what == "restored" else None, naming):
            if not all(merged_in(atom, step) for atom in _atoms(change)):
                changes.append(change)
                done += _atoms(change)
    return what, changes, done


def _changes(step: Step, last: Version | None, naming: Naming) -> list[Change]:
    """Across a gap, when it was removed or did not parse, it is compared with its ``last`` readable self."""
    assert step.new
    changes = differences(step.old, step.new, naming) if step.old else []
    if not (step.old or last or step.cut):  # a risk may be accepted in a claim's first commit
        facts = step.new.facts.items()
        changes += (Change(a, naming(part), "", text) for (a, part), text in facts if a == "acknowledgement")
    if last and step.new.readable and not (step.old and step.old.readable):
        told = ("validity", "file", "id") if step.old else ()
        changes += (change for change in differences(last, step.new, naming) if change.aspect not in told)
    return changes


def _atoms(change: Change) -> Iterator[_Atom]:
    if change.before:
        yield change.aspect, change.part, change.before, "went"
    if change.after:
        yield change.aspect, change.part, change.after, "came"
