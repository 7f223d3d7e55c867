"""A project's files as a commit has them."""

from __future__ import annotations

import os
import posixpath
from functools import cache
from pathlib import Path

from sphinx_evidence.core.errors import Gone, Unreadable
from sphinx_evidence.core.files import size_limit
from sphinx_evidence.core.git import BlobReader, Repository, TreeEntry
from sphinx_evidence.core.snapshot import Snapshot


class CommitSnapshot(Snapshot):
    def __init__(
        self, root: Path, max_bytes: int, repository: Repository, blobs: BlobReader, commit: str
    ) -> None:
        super().__init__(root, max_bytes)
        self.commit, self._repository, self._blobs = commit, repository, blobs
        self._entries_in = cache(lambda folder: repository.files(commit, folder))
        self.is_partial = False
        """A file was asked for, and this clone does not have its content."""

    def read(self, path: Path) -> bytes:
        entry = self._entry(path)
        if entry is None or not entry.mode.startswith("100"):
            raise Gone("the file does not exist")
        data = self._blobs(entry.id)
        if data is None:
            self.is_partial = True
            raise Unreadable(f"this partial clone lacks `{self._name(path)}` as it was at {self.commit[:8]}")
        if len(data) > self.max_bytes:
            raise size_limit(self.max_bytes)
        return data

    def resolve(self, path: Path) -> tuple[Path, bool]:
        """Symbolic links are followed as they are in the work tree."""
        real = Path(os.path.realpath(path))
        return real, real.is_relative_to(self.root) and self._entry(real) is not None

    def listing(self, folder: Path) -> list[str]:
        return sorted(map(posixpath.basename, self._entries_in(self._name(folder))))

    def _name(self, path: Path) -> str:
        return os.path.relpath(path, self._repository.top).replace(os.sep, "/")

    def _entry(self, path: Path) -> TreeEntry | None:
        name = self._name(path)
        return self._entries_in(posixpath.dirname(name)).get(name)
