"""The files that a result was worked out from, so that it can be kept for as long as they stay the same."""

from __future__ import annotations

import hashlib
import os
import stat
from pathlib import Path

State = tuple[str, object]
"""Where a path leads, and a digest of what is there."""


class Inputs:
    def __init__(self, root: Path, max_bytes: int) -> None:
        self._inside = os.path.join(os.path.realpath(root), "")  # noqa: PTH118
        self._max_bytes = max_bytes
        self._states: dict[str, State] = {}
        self._places: dict[str, str] = {}
        self._folders: dict[str, str] = {}
        self.is_complete = True
        """False once the result also rests on something that is not noted, such as what a folder holds."""

    def note(self, path: str | Path) -> State:
        """Call it before reading the file, so that an edit in between shows as a change next time."""
        name = str(path)
        if name not in self._states:
            self._states[name] = self._state(name)
        return self._states[name]

    def note_place(self, name: str) -> str:
        """For a path of which it matters only where it leads."""
        if name not in self._places:
            self._places[name] = self._resolve(name)
        return self._places[name]

    def unchanged(self) -> bool:
        if not self.is_complete:
            return False
        self._folders.clear()
        return all(self._resolve(name) == place for name, place in self._places.items()) and all(
            self._state(name) == state for name, state in self._states.items()
        )

    def _resolve(self, name: str) -> str:
        """``realpath``, which looks at every folder on the way, and so is asked once for each folder."""
        folder, _, last = name.rpartition(os.sep)
        if last in ("", ".", "..") or os.name == "nt" or os.path.islink(name):  # noqa: PTH114
            return os.path.realpath(name)
        if folder not in self._folders:
            self._folders[folder] = os.path.realpath(folder + os.sep).rstrip(os.sep)
        return f"{self._folders[folder]}{os.sep}{last}"

    def _state(self, name: str) -> State:
        """By content, since an edit may keep a file's size and time. What may not be read goes by those."""
        path = name
        try:
            path = self._resolve(name)
            status = os.lstat(path)
            readable = stat.S_ISREG(status.st_mode) and status.st_size <= self._max_bytes
            if not (readable and path.startswith(self._inside)):
                return path, (status.st_mode, status.st_size, status.st_mtime_ns)
            with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
                return path, hashlib.sha256(stream.read()).digest()
        except (OSError, ValueError) as error:
            return path, str(error)
