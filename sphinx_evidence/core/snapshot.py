"""A project's files at one moment. A snapshot records what it is asked for."""

from __future__ import annotations

import contextlib
import hashlib
import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import read_bytes
from sphinx_evidence.core.ignored import Ignored

T = TypeVar("T")
_LARGEST_OWN_FILE = 100 * 2**20
"""A lock or a map is read up to this size, whatever the limit for sources."""


class Dependency(NamedTuple):
    """Something outside the pages that a result was worked out from."""

    measure: Callable[[Any, Any], Any]
    """A module-level function of the work tree and ``subject``. It must keep giving the same."""
    subject: Hashable = None


States = Mapping[Dependency, object]


class FileState(NamedTuple):
    path: str
    """With symbolic links resolved."""
    content: object
    """A digest, or None if nothing is there."""


class Snapshot(ABC):
    """The work tree, or a commit."""

    def __init__(self, root: Path, max_bytes: int) -> None:
        self.root, self.max_bytes = Path(os.path.realpath(root)), max_bytes
        self._recordings: list[set[Dependency]] = []

    @contextlib.contextmanager
    def recording(self) -> Iterator[set[Dependency]]:
        """Yield a set that gains each dependency of what runs inside."""
        self._recordings.append(set())
        try:
            yield self._recordings[-1]
        finally:
            self.note(self._recordings.pop())

    def note(self, dependencies: Iterable[Dependency]) -> None:
        """For one who hands out a result that was worked out earlier."""
        if self._recordings:
            self._recordings[-1].update(dependencies)

    @abstractmethod
    def read(self, path: Path) -> bytes:
        """Raises ``Unreadable``."""

    @abstractmethod
    def resolve(self, path: Path) -> tuple[Path, bool]:
        """Where a path leads, and whether anything is there."""

    @abstractmethod
    def listing(self, folder: Path) -> list[str]:
        """The names in a folder, sorted. There are none in a folder that is missing."""

    def is_ignored(self, path: Path) -> bool:
        return False

    def depend_on(self, measure: Callable[[Any, Any], T], subject: Hashable = None) -> T:
        """Measure something that only the work tree has, such as test reports. Raises ``Unreadable``."""
        raise Unreadable("a commit does not show it")


class WorkTree(Snapshot):
    """Measures each dependency once, so that all the results of one build rest on the same files."""

    def __init__(self, root: Path, max_bytes: int) -> None:
        super().__init__(root, max_bytes)
        self.ignored = Ignored(self.root)
        self._states: dict[Dependency, Any] = {}
        self._real_folders: dict[str, str] = {}

    def state_of(self, dependency: Dependency) -> Any:
        if dependency not in self._states:
            self._states[dependency] = dependency.measure(self, dependency.subject)
        return self._states[dependency]

    def states_of(self, dependencies: Iterable[Dependency]) -> dict[Dependency, Any]:
        return {dependency: self.state_of(dependency) for dependency in dependencies}

    def is_unchanged(self, earlier: States) -> bool:
        return all(self.state_of(dependency) == state for dependency, state in earlier.items())

    def depend_on(self, measure: Callable[[Any, Any], T], subject: Hashable = None) -> T:
        dependency = Dependency(measure, subject)
        self.note([dependency])
        state: T = self.state_of(dependency)
        return state

    def read(self, path: Path) -> bytes:
        self.depend_on(file_state, str(path))  # first, so that an edit in between shows as a change next time
        return read_bytes(path, self.max_bytes)

    def resolve(self, path: Path) -> tuple[Path, bool]:
        state = self.depend_on(file_state, str(path))
        return Path(state.path), state.content is not None

    def listing(self, folder: Path) -> list[str]:
        self.depend_on(file_state, str(folder))
        try:
            return sorted(os.listdir(folder))  # noqa: PTH208
        except OSError:
            return []

    def is_ignored(self, path: Path) -> bool:
        return self.depend_on(_is_ignored, str(path))

    def real_path(self, name: str) -> str:
        """As ``realpath``, which looks at every folder on the way, and so is asked once for each folder."""
        folder, _, last = name.rpartition(os.sep)
        if last in ("", ".", "..") or os.name == "nt" or os.path.islink(name):  # noqa: PTH114
            return os.path.realpath(name)
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder + os.sep).rstrip(os.sep)
        return f"{self._real_folders[folder]}{os.sep}{last}"


def file_state(tree: WorkTree, name: str) -> FileState:
    """By content, since an edit may keep a file's size and time. A folder's content is its names."""
    path = name
    try:
        path = tree.real_path(name)
        status = os.lstat(path)
        is_inside = f"{path}{os.sep}".startswith(os.path.join(tree.root, ""))  # noqa: PTH118
        if is_inside and stat.S_ISDIR(status.st_mode):
            return FileState(path, hashlib.sha256(repr(sorted(os.listdir(path))).encode()).digest())  # noqa: PTH208
        is_readable = stat.S_ISREG(status.st_mode) and status.st_size <= max(
            tree.max_bytes, _LARGEST_OWN_FILE
        )
        if not (is_inside and is_readable):
            return FileState(path, (status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
        with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
            return FileState(path, hashlib.sha256(stream.read()).digest())
    except (OSError, ValueError) as error:
        return FileState(path, str(error) if os.path.lexists(path) else None)


def resolved_path(tree: WorkTree, name: str) -> str:
    """For a result that rests on where a path leads, and not on what is there."""
    return tree.real_path(name)


def _is_ignored(tree: WorkTree, name: str) -> bool:
    return Path(name) in tree.ignored


def files_among(states: States) -> set[str]:
    """The real paths of the files that were looked at, whether or not they exist."""
    return {state.path for state in states.values() if isinstance(state, FileState)}


def ignored_among(dependencies: Iterable[Dependency], tree: WorkTree) -> Iterator[Hashable]:
    """The files that were asked about, and that git ignores."""
    return (each.subject for each in dependencies if each.measure is _is_ignored and tree.state_of(each))
