"""A project's own files: those that no ``.gitignore`` rules out. Git itself is not needed."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.core.files import NotText, decode

_NEVER = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__"})
_Rules = tuple[tuple[int, Any], ...]
"""Ignore files from the outermost inward, each with the length of its folder's path."""


def project_files(
    root: Path,
    wanted: Callable[[str], bool] = lambda path: True,
    *,
    ignore: Sequence[str] = (),
    skip: Collection[str] = (),
) -> Iterator[str]:
    """Absolute paths, in a fixed order. Symbolic links and virtual environments are left out.

    ``wanted`` is asked first, since matching the ignore rules costs more than most tests. ``ignore`` holds
    more patterns, which outrank every file's, and ``skip`` the absolute paths of folders.
    """
    top = git_root(root) or root
    rules = _with_file((), top, top / ".git/info/exclude")
    for folder in reversed([parent for parent in root.parents if parent.is_relative_to(top)]):
        rules = _with_file(rules, folder, folder / ".gitignore")
    own = _with_patterns((), root, ignore)

    pending = [(str(root), rules)]
    while pending:
        path, rules = pending.pop()
        try:
            with os.scandir(path) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            continue
        if "pyvenv.cfg" in entries and path != str(root):
            continue
        if ".gitignore" in entries:
            rules = _with_file(rules, Path(path), Path(path, ".gitignore"))
        folders = []
        for name, entry in sorted(entries.items()):
            if entry.is_file(follow_symlinks=False):
                if wanted(entry.path) and not _is_ignored(entry.path, rules + own):
                    yield entry.path
            elif entry.is_dir(follow_symlinks=False) and name not in _NEVER and entry.path not in skip:
                folders.append(entry.path)
        pending += ((f, rules) for f in reversed(folders) if not _is_ignored(f + "/", rules + own))


class IgnoreFiles:
    """The `.gitignore` files of a project. Each is read once."""

    def __init__(self, root: Path) -> None:
        self._root, self._rules_in = root, cache(self._read)

    def rule_out(self, file: Path) -> bool:
        """Whether they rule out the file, or a folder that holds it."""
        rules = self._rules_in(file.parent)
        return rules is None or _is_ignored(str(file), rules)

    def _read(self, folder: Path) -> _Rules | None:
        """The rules that apply in a folder. None if the folder is itself ruled out."""
        if not folder.is_relative_to(self._root):
            return ()
        outer = () if folder == self._root else self._rules_in(folder.parent)
        if outer is None or _is_ignored(f"{folder}/", outer):
            return None
        return _with_file(outer, folder, folder / ".gitignore")


def _with_file(rules: _Rules, folder: Path, file: Path) -> _Rules:
    try:
        return _with_patterns(rules, folder, decode(file.read_bytes()).text.splitlines())
    except (OSError, NotText):
        return rules


def _with_patterns(rules: _Rules, folder: Path, lines: Sequence[str]) -> _Rules:
    lines = [line for line in lines if line.strip() and not line.startswith("#")]
    if not lines:
        return rules

    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except Exception:  # git passes over a bad pattern; the library raises errors of several types
            return False
        return True

    try:
        spec = GitIgnoreSpec.from_lines(lines)
    except Exception:
        spec = GitIgnoreSpec.from_lines(filter(is_valid, lines))
    return (*rules, (len(str(folder).rstrip(os.sep)) + 1, spec))


def _is_ignored(path: str, rules: _Rules) -> bool:
    for start, spec in reversed(rules):
        if (verdict := spec.check_file(path[start:]).include) is not None:
            return bool(verdict)
    return False
