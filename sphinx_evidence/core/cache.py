"""Derived results, kept on disk for as long as our own code and everything else that they rest on stays."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Set
from pathlib import Path
from typing import Any

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import write_atomic


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: str | Path) -> str | None:
    """None for anything but a readable file."""
    try:
        if not os.path.isfile(path):  # noqa: PTH113 (reading a pipe might never end)
            return None
        with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def digest_of(value: object) -> str:
    """For plain values, whose ``repr`` says all that they hold."""
    return digest(repr(value).encode())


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


class PartLost(Exception):
    """The file of a part was deleted or damaged."""


class Cache:
    """One value for each name. The ``repr`` of ``context`` stands for the inputs that all share."""

    def __init__(self, folder: Path, context: object) -> None:
        self._folder = folder
        self._context = digest_of((code_digest(), sys.version, libraries(), context))
        self._parts = folder / "evidence-parts"
        self._made: dict[str, object] = {}

    def load(self, name: str, key: str = "") -> Any:
        """None when nothing was saved in this context and with this key, or the file was altered since."""
        try:
            seal, _, data = self._path(name).read_bytes().partition(b"\n")
            return pickle.loads(data) if seal == self._seal(name, key, data) else None
        except Exception:  # unpickling can raise anything
            return None

    def save(self, name: str, value: object, key: str = "") -> None:
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        with contextlib.suppress(EvidenceError):  # a full disk must cost only speed
            write_atomic(self._path(name), [self._seal(name, key, data), b"\n", data])

    def _seal(self, name: str, key: str, data: bytes) -> bytes:
        return digest_of((self._context, name, key, digest(data))).encode()

    def put(self, value: object) -> str:
        """Keep a large part of a result in a file of its own, and give the name by which to ``get`` it."""
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        name = digest(data)
        self._made[name] = value
        with contextlib.suppress(OSError):
            self._parts.mkdir(parents=True, exist_ok=True)
            (self._parts / name).write_bytes(data)  # its name shows whether it was written whole
        return name

    def get(self, name: str) -> Any:
        if name in self._made:
            return self._made[name]
        try:
            data = (self._parts / name).read_bytes()
        except OSError:
            data = b""
        if digest(data) != name:
            raise PartLost(name)
        return pickle.loads(data)

    def keep_only(self, names: Set[str]) -> None:
        with contextlib.suppress(OSError):
            for name in set(os.listdir(self._parts)) - names:  # noqa: PTH208 (far quicker)
                (self._parts / name).unlink()

    def _path(self, name: str) -> Path:
        return self._folder / f"evidence-{name}.pickle"


def libraries() -> list[str]:
    """The name and version of each installed library, since another may read a source differently."""
    names = []
    for folder in (path for path in map(os.fspath, sys.path) if path.endswith("-packages")):
        with contextlib.suppress(OSError):
            names += [name for name in os.listdir(folder) if name.endswith("-info")]  # noqa: PTH208
    return sorted(names)
