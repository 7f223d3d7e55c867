"""Derived results, kept on disk for as long as our own code and everything else that they rest on stays."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from pathlib import Path
from typing import Any

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import write_atomic


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@functools.cache
def code_digest() -> str:
    """Changes with any file of ours, so that no upgrade, even from git, reuses an old result.

    By content, since Sphinx writes it into the search index, which two installations must build alike.
    """
    hashed = hashlib.sha256()
    for folder, folders, names in os.walk(Path(__file__).parent.parent):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(name for name in names if name.endswith((".py", ".html", ".css", ".js"))):
            with open(f"{folder}/{name}", "rb", buffering=0) as stream:  # noqa: PTH123
                hashed.update(stream.read())
    return hashed.hexdigest()


class Cache:
    """One value for each name. The ``repr`` of ``context`` stands for the inputs that all share."""

    def __init__(self, folder: Path, context: object) -> None:
        self._folder = folder
        self._context = digest(repr((code_digest(), sys.version, _libraries(), context)).encode())

    def load(self, name: str, key: str = "") -> Any:
        """None when nothing was saved in this context and with this key."""
        header = (self._context + key).encode()
        try:
            with self._path(name).open("rb") as stream:
                return pickle.load(stream) if stream.read(len(header)) == header else None
        except Exception:  # a damaged pickle can raise anything
            return None

    def save(self, name: str, value: object, key: str = "") -> None:
        header = (self._context + key).encode()
        with contextlib.suppress(EvidenceError):  # a full disk must cost only speed
            write_atomic(self._path(name), header + pickle.dumps(value, pickle.HIGHEST_PROTOCOL))

    def _path(self, name: str) -> Path:
        return self._folder / f"evidence-{name}.pickle"


def _libraries() -> list[int]:
    """Installing or upgrading a library, which may read a source differently, touches its folder."""
    folders = (path for path in map(os.fspath, sys.path) if path.endswith("-packages"))
    return [Path(folder).stat().st_mtime_ns for folder in folders if Path(folder).is_dir()]
