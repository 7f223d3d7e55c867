"""Reading a git repository. Only plumbing is used, whose output the user's settings do not change."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line

_DROPPED = (
    # A hook is given these for its own working folder, which is not ours.
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX"),
    *(f"GIT_{mode}_PATHSPECS" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
)
_FORCED = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # stops the fetch in a git too old to know the line above
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
}
_GIT = (
    "git",
    # The project's own `.mailmap` applies. A personal one would make two builds of one commit differ.
    *("-c", f"mailmap.file={os.devnull}", "-c", "mailmap.blob="),
    *("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor="),
)

BlobReader = Callable[[str], bytes | None]
"""Gives a blob's bytes, or None when this clone does not have it."""


class GitError(EvidenceError):
    """Git refused the repository, or failed in it."""


class NoGit(GitError):
    """Git is not installed."""


class NoRepository(GitError):
    """The folder is not in a work tree."""


class TreeEntry(NamedTuple):
    mode: str
    id: str


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _DROPPED} | _FORCED


@dataclass(frozen=True)
class Repository:
    top: Path

    @classmethod
    def around(cls, folder: Path) -> Repository:
        top = git_root(folder.resolve())
        if top is None:
            raise NoRepository(f"{shown_path(folder)} is not in a git repository")
        repository = cls(top)
        if repository.text("rev-parse", "--show-prefix"):  # git passed over a `.git` that is not one
            raise GitError(f"{shown_path(top / '.git')} is not a git repository")
        return repository

    def run(self, *arguments: str, feed: bytes = b"", may_fail: bool = False) -> bytes:
        """Git's output. With ``may_fail``, a failure gives none."""
        with self._start(*arguments, errors=subprocess.PIPE) as process:
            output, errors = process.communicate(feed)
        if process.returncode == 0:
            return output
        if may_fail:
            return b""
        lines = errors.decode("utf-8", "replace").strip().splitlines() or ["it gave no reason"]
        reason = next((line for line in lines if line.startswith("fatal: ")), lines[0])
        raise GitError(f"git cannot read the repository: {one_line(reason.removeprefix('fatal: '))}")

    def text(self, *arguments: str, may_fail: bool = False) -> str:
        return os.fsdecode(self.run(*arguments, may_fail=may_fail)).rstrip("\r\n")

    def commit(self, ref: str) -> str:
        """The id of the commit that ``ref`` names; empty if it names none."""
        # After `:/`, a suffix would be read as part of the pattern.
        named = ref if ref.startswith(":/") else f"{ref}^{{commit}}"
        found = self.text("rev-parse", "--quiet", "--verify", named, may_fail=True)
        return found if found.isalnum() else ""

    def own_file(self, name: str) -> Path:
        """A file in the git folder, which a linked work tree shares with the main one."""
        return self.top / self.text("rev-parse", "--git-path", name)

    def shallow_commits(self) -> list[str]:
        """The commits whose parents were not cloned."""
        try:
            return self.own_file("shallow").read_text("ascii").split()
        except FileNotFoundError:
            return []

    def files(self, commit: str, folder: str | None = None) -> dict[str, TreeEntry]:
        """By their paths from the top: all the commit's files, or what stands directly in one folder."""
        files = {}
        which = ("-r", commit) if folder is None else (commit, "--", f":(literal){folder or '.'}/")
        for row in self.run("ls-tree", "-z", "--full-tree", *which).split(b"\0")[:-1]:
            facts, _, path = row.partition(b"\t")
            mode, _, name = facts.decode().split()
            files[os.fsdecode(path)] = TreeEntry(mode, name)
        return files

    @contextmanager
    def blobs(self) -> Iterator[BlobReader]:
        """One process that answers every request."""
        present = self._objects_of_partial_clone()

        def read(blob: str) -> bytes | None:
            assert process.stdin and process.stdout
            if present is not None and blob not in present:
                return None
            with suppress(OSError):  # a process that has ended gives no answer below
                process.stdin.write(f"{blob}\n".encode())
                process.stdin.flush()
            header = process.stdout.readline().split()
            if not header:
                raise GitError(f"git cannot read the repository: it stopped at the object {blob}")
            return process.stdout.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None

        process = self._start("cat-file", "--batch", errors=subprocess.DEVNULL)
        try:
            yield read
        finally:
            process.communicate()

    def _objects_of_partial_clone(self) -> set[str] | None:
        """Some versions of git stop when asked for an object that they may not fetch, so we never ask."""
        settings = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        if not self.run("config", "--get-regexp", settings, may_fail=True):
            return None
        listed = self.text("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return set(listed.split())

    def _start(self, *arguments: str, errors: int) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            return subprocess.Popen(
                [*_GIT, *arguments], cwd=self.top, env=environment(), stdin=pipe, stdout=pipe, stderr=errors
            )
        except OSError as error:
            raise NoGit(f"cannot run git: {(error.strerror or 'unknown error').lower()}") from None


def last_committed(file: Path) -> str:
    """The day of the commit that gave a file its present text. Empty if none did, or git cannot tell."""
    try:
        repository, path = Repository.around(file.parent), f":(literal){file}"
        if repository.text("status", "--porcelain", "--", path):
            return ""
        commit, _, day = repository.text("log", "-1", "--format=%H %cs", "--", path).partition(" ")
        return "" if commit in repository.shallow_commits() else day
    except GitError:
        return ""
