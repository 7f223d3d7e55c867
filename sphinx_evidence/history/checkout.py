"""What git has checked out: the commit, where it is published, and which files differ from it."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import quote

from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.core.git import GitError, Repository, TreeEntry
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.history.remote import commit_url, file_url


class Checkout:
    """One repository, of which git is asked each thing once. With no git, its commit is empty."""

    def __init__(self, top: Path | None) -> None:
        self.commit, self.commit_url = "", ""
        self._files: dict[str, TreeEntry] = {}
        self._repository, self._start = Repository(top or Path()), f"{top}{os.sep}"
        self._differs = cache(self._compare)
        try:
            self.commit = Repository.around(top).commit("HEAD") if top else ""
            if self.commit:
                self._files = self._repository.files(self.commit)
                # Not the remote's own address, which may hold a password.
                remote = self._repository.text("remote", "get-url", "origin", may_fail=True)
                self.commit_url = commit_url(remote) or ""
        except GitError:
            self.commit = ""

    def differs(self, file: str) -> bool:
        """Whether the commit has another text at this real path, or has none, or has one that is gone."""
        return bool(self.commit) and self._differs(file)

    def address(self, file: str) -> str:
        """Return the web page of a file at the commit. That of a submodule's file is in the submodule."""
        holder = checkout_at(os.path.dirname(file))  # noqa: PTH120
        folder = file_url(holder.commit_url, holder.commit)
        return folder and folder + quote(holder._name(file), errors="surrogateescape")

    def deleted(self, folder: str, suffixes: Collection[str]) -> list[str]:
        """Return the files under a folder that the commit has, and the work tree lacks."""
        start, ends = self._name(os.path.join(folder, "")), tuple(suffixes)  # noqa: PTH118
        names = (name for name in self._files if name.startswith(start) and name.endswith(ends))
        return [file for name in names if not os.path.lexists(file := self._start + name)]

    def _name(self, file: str) -> str:
        return file.removeprefix(self._start).replace(os.sep, "/")

    def _compare(self, file: str) -> bool:
        name = self._name(file)
        entry = self._files.get(name)
        if entry is None:
            inner = checkout_at(os.path.dirname(file))  # noqa: PTH120
            if inner is self:
                return os.path.isfile(file)  # noqa: PTH113 (it never raises)
            return not self._has_submodule(inner) or inner.differs(file)
        try:
            with open(file, "rb", buffering=0) as stream:  # noqa: PTH123
                if blob_id(stream.read(), like=self.commit) == entry.id:
                    return False
        except OSError:
            return entry.mode.startswith("100")
        return name not in self._filtered

    def _has_submodule(self, inner: Checkout) -> bool:
        """Whether the commit names the one that is checked out there, perhaps through other submodules."""
        top = inner._repository.top
        outer = checkout_at(str(top.parent))
        link = outer._files.get(outer._name(str(top)))
        return link is not None and link.id == inner.commit and (outer is self or self._has_submodule(outer))

    @cached_property
    def _filtered(self) -> set[str]:
        """The files that git calls unchanged, as it may for other line endings or for Git LFS.

        Of one that it was told to assume unchanged, its word is worth nothing.
        """
        try:
            edited = self._repository.text("status", "--porcelain", "-z", "-uno", "--no-renames")
            listed = self._repository.text("ls-files", "-z", "-v")
        except GitError:
            return set()
        watched = {row[2:] for row in listed.split("\0") if row.startswith("H")}
        return watched - {row[3:] for row in edited.split("\0")}


def blob_id(data: bytes, *, like: str) -> str:
    """Return git's id for a file's content, by the hash function that gave the id ``like``."""
    function = "sha256" if len(like) == 64 else "sha1"
    return hashlib.new(function, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


_checkout_of = cache(Checkout)


@cache
def checkout_at(folder: str | Path) -> Checkout:
    return _checkout_of(git_root(Path(folder)))


@cache
def real_path(root: Path, file: str | Path) -> str:
    return os.path.realpath(root / file)


def forget_checkouts() -> None:
    """Each build asks git again: one process may build several commits."""
    real_path.cache_clear()
    checkout_at.cache_clear()
    _checkout_of.cache_clear()


def commit_state(tree: WorkTree, _subject: None) -> tuple[str, str]:
    """The measure of a dependency, as are the next three: the project's commit, and its address."""
    checkout = checkout_at(tree.root)
    return checkout.commit, checkout.commit_url


def committed_state(tree: WorkTree, file: str) -> tuple[bool, str, str]:
    """Whether a file differs from the commit, and the commit and address of the repository that holds it."""
    holder = checkout_at(os.path.dirname(file))  # noqa: PTH120
    return checkout_at(tree.root).differs(file), holder.commit, holder.commit_url


def deleted_state(tree: WorkTree, folder_and_suffixes: tuple[str, frozenset[str]]) -> list[str]:
    return checkout_at(tree.root).deleted(*folder_and_suffixes)


def log_state(_tree: WorkTree, source: str) -> object:
    """All that decides the trail of the pages in a folder, but for the pages themselves."""
    top = git_root(Path(source).resolve())
    checkout = _checkout_of(top)
    try:
        return top and (checkout.commit_url, history_state(Repository(top), checkout.commit))
    except (GitError, OSError):
        return None


def history_state(repository: Repository, head: str) -> object:
    """All that decides which commits a log has, and what their authors are called."""
    mailmap = repository.top / ".mailmap"
    try:
        names = mailmap.read_bytes() if mailmap.is_file() else None
    except OSError:
        names = None
    return str(repository.top), head, repository.shallow_commits(), names
