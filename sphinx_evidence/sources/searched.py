"""Which files an absence is searched in: all that git tracks, and the others unless a tool made them."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.core.config_file import git_root
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.git import GitError, Repository
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.sources.local import holds_exports

_TOOL_FOLDERS = frozenset({".git", ".hg", ".svn", "__pycache__", "doctrees", ".doctrees"})
_SPHINX_FOLDERS = frozenset({"_static", "_sources", "_images", "_downloads", "_sphinx_design_static"})
_SPHINX_FILE = re.compile(
    r".*\.(?:html|fjson|txt|tex|texi|xml|pseudoxml|\d)|searchindex\.js|objects\.inv|evidence(?:-badge)?\.\w+"
)


class Matching(NamedTuple):
    files: tuple[str, ...] = ()
    reason: str = ""
    fix: str = ""
    """Why the files cannot be told, and what to do about it."""


def matching_files(tree: WorkTree, globs_and_folder: tuple[str, Path]) -> Matching:
    """The measure of a dependency: which files the globs of a page in that folder match."""
    try:
        return Matching(tuple(map(str, _searched_files(*globs_and_folder, tree.root))))
    except Unknown as error:
        return Matching((), str(error), error.fix)


def _searched_files(globs: str, folder: Path, root: Path) -> list[Path]:
    """Each glob adds files in turn, and one that starts with `!` removes them. ``folder`` is the page's."""
    chosen: dict[str, None] = {}
    folder = Path(os.path.realpath(folder))
    for glob in _split(globs):
        matched = _matching(glob.removeprefix("!"), folder, root)
        if not matched:
            raise Unknown(f"`{glob}` matches no file", "Correct the glob, or remove it.")
        if glob.startswith("!"):
            chosen = {file: None for file in chosen if file not in matched}
        else:
            chosen |= matched
    if not chosen:
        raise Unknown("the globs leave no file", "Correct the globs.")
    return [_inside(file, root) for file in chosen]


def _split(globs: str) -> list[str]:
    try:
        return [glob.rstrip(",") for glob in shlex.split(globs.replace("\\", "/"))]
    except ValueError:
        raise Unknown("a quotation mark in `:in:` is not closed") from None


def _inside(file: str, root: Path) -> Path:
    if os.path.isdir(file):  # noqa: PTH112
        reason = f"the submodule `{shown_path(file, root)}` is not checked out"
        raise Unknown(reason, "Run `git submodule update --init`, or leave it out with `!` in `:in:`.")
    if not Path(os.path.realpath(file)).is_relative_to(root):
        reason = f"`{shown_path(file, root)}` is a link that leads out of the project"
        raise Unknown(reason, "Leave it out with `!` in `:in:`.")
    return Path(file)


def _matching(glob: str, folder: Path, root: Path) -> dict[str, None]:
    fixed, rest = re.split(r"(?:^|/)(?=[^/]*[*?\[]|[^/]*\Z)", glob.strip("/"), maxsplit=1)
    if rest in (".", ".."):
        fixed, rest = f"{fixed}/{rest}".lstrip("/"), "**"
    start = Path(os.path.realpath((root if glob.startswith("/") else folder) / fixed))
    if not start.is_relative_to(root):
        raise Unknown(f"`{glob}` is outside the project", "Start it with `/` for the project's root.")
    try:
        pattern = GitIgnoreSpec.from_lines([f"/{rest or '**'}"])
    except ValueError:
        raise Unknown(f"`{glob}` is not a valid glob") from None
    below = len(str(start).rstrip(os.sep)) + 1
    listing = _Listing(start, root, rest or "**", lambda path: pattern.match_file(path[below:]))
    # A `.git` on the way down must not hide what the project's own repository tracks.
    tops = {git_root(root), git_root(start)}
    return dict.fromkeys(sorted({file for top in tops for file in listing.files(start, top)}))


class _Listing:
    """The files under ``start`` that ``matches`` accepts."""

    def __init__(self, start: Path, root: Path, glob: str, matches: Callable[[str], bool]) -> None:
        self._start, self._root, self._glob, self._matches = start, root, glob, matches
        self._is_in_tool_folder = cache(self._find_tool_folder)

    def files(self, folder: Path, top: Path | None) -> Iterator[str]:
        """``top`` is that of the repository to ask."""
        rows = _ask_git(top, folder) if top else None
        if top is None or rows is None:
            # Only git knows which files a `.gitignore` really leaves out.
            yield from self._walk(folder)
            return
        for row in rows:
            state, path = row[0], os.path.join(top, os.path.normpath(row[2:]))  # noqa: PTH118
            if state == "?" and self._is_generated(path):
                continue
            if os.path.isdir(path):  # noqa: PTH112
                if Path(path).is_relative_to(self._start):
                    yield from self._folder(Path(path), is_tracked=state != "?")
            # A file that a sparse checkout lacks is listed, so that it is reported as not searched.
            elif self._matches(path) and (state == "S" or not _is_gone(path)):
                yield path

    def _folder(self, folder: Path, *, is_tracked: bool) -> Iterator[str]:
        """Git lists a submodule, or a link to a folder, as one entry."""
        if folder.is_symlink():
            # A link to a folder above it would be walked for ever, and holds nothing new.
            if not folder.parent.resolve().is_relative_to(folder.resolve()):
                yield from self._walk(folder)
        elif os.path.lexists(folder / ".git"):
            yield from self.files(folder, folder)
        elif is_tracked and not any(folder.iterdir()) and self._may_match_inside(folder):
            yield str(folder)  # a submodule that is not checked out
        else:
            yield from self._walk(folder)

    def _may_match_inside(self, folder: Path) -> bool:
        return (
            "**" in self._glob
            or self._matches(str(folder))
            or self._matches(str(folder / Path(self._glob).name))
        )

    def _walk(self, top: Path) -> Iterator[str]:
        for folder, folders, names in os.walk(top, onerror=self._refuse):
            folders[:] = [name for name in folders if not self._is_in_tool_folder(Path(folder, name))]
            for path in (os.path.join(folder, name) for name in names):  # noqa: PTH118
                if self._matches(path) and not _is_gone(path) and not self._is_generated(path):
                    yield path

    def _refuse(self, error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            raise Unknown(f"`{shown_path(error.filename, self._root)}` cannot be listed", "Make it readable.")

    def _is_generated(self, file: str) -> bool:
        path = Path(file)
        if self._is_in_tool_folder(path.parent):
            return True
        return bool(_SPHINX_FILE.fullmatch(path.name)) and self._is_in_a_site(path)

    def _find_tool_folder(self, folder: Path) -> bool:
        """A folder that a glob names outright is always searched."""
        if folder == self._start or not folder.is_relative_to(self._start):
            return False
        if folder.name in _TOOL_FOLDERS or self._is_in_tool_folder(folder.parent):
            return True
        if folder.name == "node_modules":
            return os.path.lexists(folder.parent / "package.json")
        return _is_virtual_environment(folder) or (
            folder.name in _SPHINX_FOLDERS and self._is_in_a_site(folder)
        )

    def _is_in_a_site(self, path: Path) -> bool:
        """A built site repeats the claim's own words."""
        return any(map(holds_exports, path.parents[: len(path.parts) - len(self._start.parts)]))


def _ask_git(top: Path, folder: Path) -> list[str] | None:
    """Rows of a letter and a path, where `?` means untracked. None if git cannot tell."""
    # Not `--exclude-standard`, by which one user's own settings would change the result.
    options = ("-z", "-t", "--cached", "--others", "--exclude-per-directory=.gitignore")
    try:
        below = folder.relative_to(top).as_posix()
        listed = Repository.around(top).run("ls-files", *options, "--", f":(literal){below}")
    except GitError:
        return None
    return os.fsdecode(listed).split("\0")[:-1]


def _is_virtual_environment(folder: Path) -> bool:
    programs = (folder / "bin/python", folder / "Scripts/python.exe")
    return os.path.lexists(folder / "pyvenv.cfg") and any(map(os.path.lexists, programs))


def _is_gone(path: str) -> bool:
    """A file that cannot be looked at may still be there."""
    try:
        os.stat(path)  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False
