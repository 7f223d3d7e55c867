"""Following claims and maps from the working tree back through every commit.

What is followed is the claim, not its file, so one rule serves a renamed file, a moved claim and a new id.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from sphinx_evidence.history.log import Commit, Edits
from sphinx_evidence.history.pairing import pair
from sphinx_evidence.history.versions import Version

T = TypeVar("T", bound=Hashable)
Whereabouts = dict[str, dict[int, T]]
"""What is followed in one commit, by file and position in it. Commits share these, so none is ever edited."""


@dataclass(frozen=True, slots=True)
class Step:
    """What a commit did to one claim or map, against one of its parents."""

    commit: Commit
    parent: str
    old: Version | None
    new: Version | None
    cut: bool = False
    """What came before is not in this clone."""


class Walk(Generic[T]):
    def __init__(
        self,
        read: Callable[[str, str], Sequence[Version] | None],
        is_page: Callable[[str], bool],
        tells_removals: Callable[[str], bool],
        adopt: Callable[[Version, str], T | None],
    ) -> None:
        """``read`` takes a file and a blob, and gives None for a blob that the clone lacks.

        What a commit removed for good from a file that ``tells_removals`` is followed as ``adopt`` gives it,
        from its last version and the last commit that had it.
        """
        self._read, self._is_page = read, is_page
        self._tells_removals, self._adopt = tells_removals, adopt
        self._start: Whereabouts[T] = {}
        self._known: dict[tuple[str, str], T] = {}
        """Who has gone by each name, to recognise one that was removed and later brought back."""
        self._aliases: dict[T, tuple[str, ...]] = {}
        self._files: set[str] = set()
        self._counted: Whereabouts[T] | None = None
        self._is_whole = False
        """Whether ``_counted`` holds all that is followed."""
        self.steps = defaultdict[T, list[Step]](list)
        """Newest first."""

    def follow(self, item: T, version: Version, position: int) -> None:
        self._start.setdefault(version.file, {})[position] = item
        self._aliases[item] = version.aliases
        self._remember(item, version)

    def run(self, commits: Iterable[Commit]) -> None:
        """The first commit holds what is followed, and each comes before its parents."""
        reached: dict[str, Whereabouts[T]] = {}
        for commit in commits:
            here = reached.pop(commit.id, self._start)
            for parent, edits in commit.edits.items():
                there = self._back(commit, parent, edits, here)
                reached[parent] = _union(reached.get(parent, there), there)

    def _remember(self, item: T, version: Version) -> None:
        self._files.add(version.file)
        for name in _names(version):
            self._known.setdefault(name, item)

    def _back(self, commit: Commit, parent: str, edits: Edits, here: Whereabouts[T]) -> Whereabouts[T]:
        files = [file for file in edits if file in self._files or self._is_page(file)]
        if not files or self._passes_by(edits, here):
            return here
        move = self._move(files, edits, here)
        there = {file: items for file, items in here.items() if file not in edits}

        def trace(item: T, position: int) -> Version:
            index, version = move.old[position]
            there.setdefault(version.file, {})[index] = item
            self._remember(item, version)
            return version

        for position, item in move.followed.items():
            old = trace(item, move.pairs[position]) if position in move.pairs else None
            cut = old is None and (commit.boundary or move.incomplete)
            self.steps[item].append(Step(commit, parent, old, move.new[position][1], cut))
        for item, position in self._removed(move, here, parent).items():
            self.steps[item].append(Step(commit, parent, trace(item, position), None))
        return there

    def _passes_by(self, edits: Edits, here: Whereabouts[T]) -> bool:
        """The commit edits none of the files that hold what is followed, and nothing is missing from them."""
        if any(file in here or self._tells_removals(file) for file in edits):
            return False
        if here is not self._counted:
            present = {item for items in here.values() for item in items.values()}
            self._counted, self._is_whole = here, len(present) == len(self._aliases)
        return self._is_whole

    def _move(self, files: list[str], edits: Edits, here: Whereabouts[T]) -> _Move[T]:
        move = self._compare(files, edits, here)
        if all(position in move.pairs for position in move.followed):
            return move
        # Only now is it worth reading the commit's other files, one of which it may have come from.
        near = set(files)
        others = [file for file, edit in edits.items() if edit.old and file not in near]
        return self._compare(files + others, edits, here) if others else move

    def _removed(self, move: _Move[T], here: Whereabouts[T], parent: str) -> dict[T, int]:
        """What the commit removed, whether or not a later one brought it back, with its old position."""
        for position in () if move.incomplete else move.gone:
            version = move.old[position][1]
            is_known = any(name in self._known for name in _names(version))
            if not is_known and self._tells_removals(version.file) and (item := self._adopt(version, parent)):
                self._aliases[item] = version.aliases
                self._remember(item, version)
        removed = {
            self._known[name]: position
            for position in move.gone
            for name in _names(move.old[position][1])
            if name in self._known
        }
        if not removed or move.incomplete:
            return {}
        present = {item for items in here.values() for item in items.values()}
        return {item: position for item, position in removed.items() if item not in present}

    def _compare(self, files: Sequence[str], edits: Edits, here: Whereabouts[T]) -> _Move[T]:
        before = [self._read(file, edits[file].old) for file in files]
        after = [self._read(file, edits[file].new) for file in files]
        old, new = (
            [placed for versions in side for placed in enumerate(versions or ())] for side in (before, after)
        )
        followed = {
            position: here[version.file][index]
            for position, (index, version) in enumerate(new)
            if index in here.get(version.file, ())
        }
        # An alias is often added only after the commit that changed the id.
        aliases = {new[position][1]: self._aliases[item] for position, item in followed.items()}
        pairing = pair([v for _, v in old], [v for _, v in new], lambda version: aliases.get(version, ()))
        return _Move(old, new, followed, pairing.pairs, pairing.old, None in before or None in after)


@dataclass(frozen=True)
class _Move(Generic[T]):
    """Some files on both sides of a commit. Each version comes with its position in its own file."""

    old: Sequence[tuple[int, Version]]
    new: Sequence[tuple[int, Version]]
    followed: dict[int, T]
    pairs: dict[int, int]
    gone: Collection[int]
    incomplete: bool


def _names(version: Version) -> list[tuple[str, str]]:
    if version.whole_file:
        return [("file", version.file)]
    named: list[tuple[str, str]] = [(version.kind, name) for name in (version.name, *version.aliases) if name]
    return named or [(version.file, version.wording)]


def _union(first: Whereabouts[T], second: Whereabouts[T]) -> Whereabouts[T]:
    if first is second:
        return first
    differing = {file: items for file, items in second.items() if first.get(file) is not items}
    return first | {file: items | first.get(file, {}) for file, items in differing.items()}
