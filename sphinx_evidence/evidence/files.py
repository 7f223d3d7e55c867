"""What a check may read: the files of one snapshot, as documents and as code."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Module, Unknown
from sphinx_evidence.core.cache import Cache, digest_of
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import Gone, Unreadable
from sphinx_evidence.core.snapshot import Dependency, Snapshot, WorkTree, file_state, resolved_path
from sphinx_evidence.evidence.publishing import Exposure
from sphinx_evidence.sources.address import local_spellings
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.local import how_to_reach, is_build_output

if TYPE_CHECKING:
    from sphinx_evidence.sources.document import Document
    from sphinx_evidence.sources.lock import Lock

T = TypeVar("T")


class _RecordedCodebase(Codebase):
    """Notes each file that is asked for. It parses a file only once, so reading it would not show that."""

    def __init__(self, root: Path, read: Callable[[Path], str | None], snapshot: Snapshot) -> None:
        super().__init__(root, read, snapshot.listing)
        self.asked: set[Path] = set()

    def module(self, path: Path) -> Module | None:
        self.asked.add(path)
        return super().module(path)


class ProjectFiles:
    def __init__(self, config: Config, snapshot: Snapshot, day: date, cache: Cache | None = None) -> None:
        self.config, self.snapshot, self.root, self.today = config, snapshot, snapshot.root, day
        self.exposure = Exposure.CODE if config.show_code else Exposure.CITED
        """How much of a file a verdict may hold."""
        self.own_lines: dict[str, set[tuple[int, int]]] = {}
        """By file, the lines on which claims and excerpts are written. No quote counts there."""
        self.code = _RecordedCodebase(self.root, self.text, snapshot)
        self._cache = cache
        self._hides_ignored = False
        self._results: dict[Hashable, tuple[Any, set[Dependency]]] = {}

    @staticmethod
    def of_work_tree(config: Config) -> ProjectFiles:
        return ProjectFiles(config, WorkTree(config.root, config.max_source_bytes), today())

    def exposing(self, exposure: Exposure) -> ProjectFiles:
        """The same files, for a verdict that may hold more or less of them."""
        other = copy.copy(self)
        other.exposure = exposure
        return other

    @cached_property
    def without_ignored(self) -> ProjectFiles:
        """The files as a fresh clone has them."""
        other = ProjectFiles(self.config, self.snapshot, self.today, self._cache)
        other.own_lines, other._hides_ignored = self.own_lines, True
        return other

    @contextmanager
    def recording(self) -> Iterator[set[Dependency]]:
        """Yield a set that holds, at the end, all that was read inside or was read earlier for it."""
        outer, self.code.asked = self.code.asked, set()
        with self.snapshot.recording() as dependencies:
            try:
                yield dependencies
            finally:
                for path in {file for asked in self.code.asked for file in self.code.consulted(asked)}:
                    self.snapshot.resolve(path)
                    self.snapshot.is_ignored(path)
                self.code.asked = outer

    def once(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Return ``function(self, *arguments)``, called only once. It must not depend on exposure."""
        key = function, arguments
        if key not in self._results:
            with self.snapshot.recording() as dependencies:
                self._results[key] = function(self, *arguments), dependencies
        result: T = self._results[key][0]
        self.snapshot.note(self._results[key][1])
        return result

    def locate(self, address: str, citing_file: str) -> Path:
        """The file that an address names. Raises ``Unreadable`` for one that is not in the project."""
        found = self.once(_located, address, os.path.dirname(citing_file))  # noqa: PTH120
        if isinstance(found, Unreadable):
            raise found
        return found

    def find(self, address: str, citing_file: str) -> Path | None:
        try:
            return self.locate(address, citing_file)
        except Unreadable:
            return None

    def real_path(self, file: str) -> Path:
        """Where a path leads, for a verdict that does not rest on what is there."""
        if isinstance(self.snapshot, WorkTree):
            return Path(self.snapshot.depend_on(resolved_path, file))
        return Path(os.path.realpath(file))

    def exists(self, path: Path) -> bool:
        real, is_there = self.snapshot.resolve(path)
        return is_there and real.is_relative_to(self.root)

    def how_to_reach(self, address: str, citing_file: str) -> str:
        """For a path that leads to no file of the project: the cure, or nothing if that may be meant."""
        return how_to_reach(
            address, citing_file, self.root, lambda path: self.exists(path) and not path.is_dir()
        )

    def content(self, path: Path) -> Content:
        """Raises ``Unreadable``."""
        if self.snapshot.is_ignored(path) and self._hides_ignored:
            raise Gone("the file does not exist")
        own = self.own_lines.get(str(self.snapshot.resolve(path)[0]), ())
        return Content(self.snapshot.read(path), path.name, is_file=True, own_lines=tuple(sorted(own)))

    def text(self, path: Path) -> str | None:
        """None if there is no such file. Raises ``Unknown`` for one that cannot be read."""
        from sphinx_evidence.sources.formats.charset import decode_text

        try:
            return decode_text(self.content(path))[0]
        except Gone:
            return None
        except Unreadable as error:
            raise Unknown(str(error)) from None

    def document(self, path: Path) -> Document:
        """A file as text to search. Raises ``Unreadable``."""
        found = self.once(_document, path)
        if isinstance(found, Unreadable):
            raise found
        return found

    @property
    def lock(self) -> Lock:
        return self.once(_lock, self._cache)


def _located(files: ProjectFiles, address: str, folder: str) -> Path | Unreadable:
    try:
        spellings = local_spellings(address, Path(folder), files.root)
    except Unreadable as error:
        return error
    if any("\0" in str(spelling) for spelling in spellings):
        return Unreadable("the address is not a valid path")
    found = [files.snapshot.resolve(spelling) for spelling in spellings]
    path = next((path for path, is_there in found if is_there), found[0][0])
    return (
        path
        if path.is_relative_to(files.root)
        else Unreadable("the file is outside the project, so it is not read")
    )


def _document(files: ProjectFiles, path: Path) -> Document | Unreadable:
    try:
        content = files.content(path)
        is_work_tree = isinstance(files.snapshot, WorkTree)
        if (
            content.format != "html"
            and is_work_tree
            and files.snapshot.depend_on(_is_build_output, path.parent)
        ):
            content = Content(b"")
        return extract(content, files.config.max_source_bytes)
    except Unreadable as error:
        return error


def _is_build_output(tree: WorkTree, folder: Path) -> bool:
    return is_build_output(folder / "-", tree.root)


def _lock(files: ProjectFiles, cache: Cache | None) -> Lock:
    from sphinx_evidence.sources.lock import read_lock

    # Checking each record against the schema takes far longer than loading it.
    key = digest_of(files.snapshot.depend_on(file_state, str(files.config.lock_path)))
    lock: Lock | None = cache.load("lock", key) if cache else None
    if lock is None:
        lock = read_lock(files.config.lock_path)
        if cache:
            cache.save("lock", lock, key)
    return lock
