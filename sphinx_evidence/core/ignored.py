"""Telling which files git ignores. People keep their secrets in those."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.core.git import GitError, Repository
from sphinx_evidence.core.walk import IgnoreFiles


def _ignored_paths(top: Path) -> frozenset[str] | None:
    """The ignored files and folders of a work tree, from its top. None if git cannot tell."""
    try:
        listed = Repository(top).text(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
        )
    except GitError:
        return None
    return frozenset(name.rstrip("/") for name in listed.split("\0"))


class Ignored:
    """Asks git once for each work tree. Without git, the `.gitignore` files decide."""

    def __init__(self, root: Path) -> None:
        self._root, self._top_of = root, cache(git_root)
        self.rules = IgnoreFiles(root)
        self._by_top: dict[Path, frozenset[str] | None] = {}

    def __contains__(self, file: Path) -> bool:
        top = self._top_of(file.parent)
        if top and top not in self._by_top:
            self._by_top[top] = _ignored_paths(top)
        paths = self._by_top[top] if top else None
        if top is None or paths is None:
            return file.is_file() and self.rules.rule_out(file)
        name = file.relative_to(top)
        if any(each.as_posix() in paths for each in (name, *name.parents[:-1])):
            return True
        # A clone may itself stand in a folder that the project ignores.
        return top != self._root and top.is_relative_to(self._root) and top in self
