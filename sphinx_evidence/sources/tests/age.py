"""Whether the code has changed since a report was made."""

from __future__ import annotations

import contextlib
import re
from functools import cache
from pathlib import Path

from sphinx_evidence.core.git import GitError, Repository
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.sources.local import is_build_output

_CODE = re.compile(
    r"\.(?:pyx?|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|groovy|[ch](?:c|h|pp|xx)?|sql|proto"
    r"|(?:ba)?sh|rb|cs|php|swift|lua|pl|exs?|dart|zig)$",
    re.IGNORECASE,
)


class CodeChanges:
    def __init__(self, root: Path) -> None:
        self._root = root
        code = map(Path, project_files(root, lambda file: bool(_CODE.search(file))))
        self._times = {file: _written(file) for file in code}
        self._listed = cache(self._ask_git)
        self._edited: set[Path] = set()
        self._unedited: set[Path] = set()
        with contextlib.suppress(GitError):  # then only the times of files decide
            self._repository = Repository.around(root)
            self._edited = self._listed("diff-index", "--name-only", "HEAD")
            self._unedited = self._listed("ls-files") - self._edited

    def since(self, report: Path, start: float | None) -> Path | None:
        """A file of code that is newer than the report. ``start`` is when the report says that it ran."""
        try:
            newer = self._after_commit(report) if report in self._unedited else None
            if newer is None:
                newer = self._after_run(report, start)
        except (GitError, OSError):
            newer = set(self._times)
        code = (file for file in sorted(newer) if _CODE.search(file.name))
        return next((file for file in code if not is_build_output(file, self._root)), None)

    def _after_commit(self, report: Path) -> set[Path] | None:
        """For a committed report, whose time is only that of the checkout. None if git cannot tell."""
        commit = self._repository.text("rev-list", "-1", "HEAD", "--", f":(literal){report}")
        if commit in self._repository.shallow_commits():
            return None
        untracked = self._times.keys() - self._unedited
        return self._listed("diff-index", "--name-only", commit) | untracked

    def _after_run(self, report: Path, start: float | None) -> set[Path]:
        status = report.stat()
        ran, arrived = min(status.st_mtime, start or status.st_mtime), max(status.st_mtime, status.st_ctime)
        committed: set[Path] = set()
        if self._unedited:
            # Git takes a number of fewer digits for a part of a date.
            since = f"--since={max(int(ran), 10**9)}"
            committed = self._listed("log", since, "-m", "--root", "--name-only", "--no-renames", "--format=")
        newer = set()
        for file in self._times.keys() | self._edited | committed:
            # A report that is fetched from another job is older than the checkout, but not than the commit.
            limit = arrived if file in self._unedited and file not in committed else ran
            if not file.exists():  # the run itself may have changed its folder, by adding the report
                limit = max(limit, status.st_mtime)
            if (self._times.get(file) or _written(file)) > limit:
                newer.add(file)
        return newer

    def _ask_git(self, *command: str) -> set[Path]:
        """The files of the project that a command lists."""
        names = self._repository.text(*command, "-z", "--", f":(literal){self._root}").split("\0")
        return {self._repository.top / name for name in names if name}


def _written(path: Path) -> float:
    """When a file was last written or, if it is gone, the latest time at which it can have gone."""
    try:
        return path.stat().st_mtime
    except OSError:
        return _written(path.parent)
