"""What git has checked out, for results that may be kept only while that stays the same."""

from __future__ import annotations

from pathlib import Path

from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.core.git import GitError, Repository
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.history.remote import commit_url


def checkout_state(tree: WorkTree, source_and_authors: tuple[str, bool]) -> list[object]:
    """For each repository of a build: its remote, its commit and, if they are shown, its authors."""
    source, authors = source_and_authors
    tops = dict.fromkeys(git_root(folder) for folder in (tree.root, Path(source).resolve()))
    return [_state(top, authors) if top else None for top in tops]


def history_state(repository: Repository, head: str) -> object:
    """All that decides which commits a log has, and what their authors are called."""
    mailmap = repository.top / ".mailmap"
    try:
        names = mailmap.read_bytes() if mailmap.is_file() else None
    except OSError:
        names = None
    return str(repository.top), head, repository.shallow_commits(), names


def _state(top: Path, authors: bool) -> object:
    repository = Repository(top)
    try:
        # Not the remote's own address, which may hold a password.
        site = commit_url(repository.text("remote", "get-url", "origin", may_fail=True))
        head = repository.commit("HEAD") if site or authors else ""
        return site, history_state(repository, head) if authors else head and (str(top), head)
    except (GitError, OSError):
        return None
