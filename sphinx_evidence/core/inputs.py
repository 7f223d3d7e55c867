"""What a result was worked out from, so that it can be kept for as long as that stays the same."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sphinx_evidence.core.ignored import Ignored

State = tuple[str, object]
"""Where a path leads, and a digest of what is there."""

_LARGEST_OWN_FILE = 100 * 2**20
"""A lock or a map is read up to this size, whatever the limit for sources."""


class Leads(NamedTuple):
    """Asks only where a path leads."""

    path: str


class IsIgnored(NamedTuple):
    """Asks whether git ignores a file."""

    file: Path


Question = str | Leads | IsIgnored | tuple[Any, ...]
"""A path asks for its ``State``. A tuple holds a function of some module, and then its arguments."""
Answers = Mapping[Question, object]


class Inputs:
    """Answers each question once, so that all the results of one build rest on the same answers."""

    def __init__(self, root: Path, max_bytes: int) -> None:
        self._inside = os.path.join(os.path.realpath(root), "")  # noqa: PTH118
        self._max_bytes = max(max_bytes, _LARGEST_OWN_FILE)
        self._ignored = Ignored(Path(self._inside))
        self._answers: dict[Question, Any] = {}
        self._folders: dict[str, str] = {}

    def ask(self, question: Question) -> Any:
        """Ask before reading a file, so that an edit in between shows as a change next time."""
        if question not in self._answers:
            self._answers[question] = self._answer(question)
        return self._answers[question]

    def unchanged(self, earlier: Answers) -> bool:
        return all(self.ask(question) == answer for question, answer in earlier.items())

    def _answer(self, question: Question) -> object:
        if isinstance(question, str):
            return self._state(question)
        if isinstance(question, Leads):
            return self._resolve(question.path)
        if isinstance(question, IsIgnored):
            return question.file in self._ignored
        return question[0](*question[1:])

    def _resolve(self, name: str) -> str:
        """``realpath``, which looks at every folder on the way, and so is asked once for each folder."""
        folder, _, last = name.rpartition(os.sep)
        if last in ("", ".", "..") or os.name == "nt" or os.path.islink(name):  # noqa: PTH114
            return os.path.realpath(name)
        if folder not in self._folders:
            self._folders[folder] = os.path.realpath(folder + os.sep).rstrip(os.sep)
        return f"{self._folders[folder]}{os.sep}{last}"

    def _state(self, name: str) -> State:
        """By content, since an edit may keep a file's size and time. A folder's is its names."""
        path = name
        try:
            path = self._resolve(name)
            status = os.lstat(path)
            is_inside = f"{path}{os.sep}".startswith(self._inside)
            if is_inside and stat.S_ISDIR(status.st_mode):
                return path, hashlib.sha256(repr(sorted(os.listdir(path))).encode()).digest()  # noqa: PTH208
            if not (is_inside and stat.S_ISREG(status.st_mode) and status.st_size <= self._max_bytes):
                return path, (status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
                return path, hashlib.sha256(stream.read()).digest()
        except (OSError, ValueError) as error:
            return path, str(error)
