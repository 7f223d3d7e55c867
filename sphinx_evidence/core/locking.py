"""Letting one command at a time edit the files of a folder."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

_held: set[str] = set()


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Wait until no other process holds the folder, and hold it. The lock dies with the process.

    A command takes its project's root before it reads what it will edit, so that its plan cannot go stale.
    """
    name = os.path.realpath(folder)
    with contextlib.ExitStack() as stack:
        if name not in _held:
            # Some network drives have no locks. Each write still checks that its file is as it was read.
            with contextlib.suppress(OSError):
                _acquire(name, stack)
            _held.add(name)
            stack.callback(_held.discard, name)
        yield


def _acquire(folder: str, stack: contextlib.ExitStack) -> None:
    if sys.platform == "win32":
        import hashlib
        import tempfile

        from filelock import FileLock

        key = hashlib.sha256(os.fsencode(folder.lower())).hexdigest()[:16]
        stack.enter_context(FileLock(Path(tempfile.gettempdir(), f"sphinx-evidence-{key}.lock")))
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)  # locking the folder itself leaves no file behind
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
