"""Changing several files of a base as one step, one process at a time.

The new contents go into a hidden folder first. Once its list of changes is written, they count as made:
a process that is killed while moving them into place is finished by the next one that opens the base.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import signal
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from sphinx_evidence.core import locking
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path, write_atomic

JOURNAL = ".journal"
_CHANGES = "changes.json"


@contextlib.contextmanager
def locked(root: Path) -> Iterator[None]:
    """Hold the base, with any interrupted change finished. The lock dies with the process."""
    with locking.locked(root):
        if os.path.lexists(root / JOURNAL):
            _finish(root)
        yield


def is_interrupted(root: Path) -> bool:
    return (root / JOURNAL / _CHANGES).is_file()


def digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()


def current(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def commit(root: Path, changes: Mapping[str, tuple[str, bytes | None]]) -> None:
    """``changes`` has, for each file, the digest of what was read and the new bytes, or None to delete it."""
    journal = root / JOURNAL
    try:
        journal.mkdir()
        for number, (file, (before, data)) in enumerate(changes.items()):
            target = _target(root, file)
            if digest(current(target)) != before:
                raise EvidenceError(
                    f"{shown_path(target)} was edited while the command ran; nothing was changed"
                )
            folder = next(parent for parent in target.parents if os.path.lexists(parent))
            if not folder.is_dir() or not os.access(folder, os.W_OK):
                raise EvidenceError(f"cannot write in {shown_path(folder)}; nothing was changed")
            with (journal / str(number)).open("wb") as stream:
                stream.write(data or b"")
                stream.flush()
                os.fsync(stream.fileno())
            if before:
                (journal / str(number)).chmod(target.stat().st_mode & 0o777)
        listed = [[file, before, data is None] for file, (before, data) in changes.items()]
        with _uninterrupted():
            write_atomic(journal / _CHANGES, json.dumps(listed).encode())
            _finish(root)
    except OSError as error:
        raise EvidenceError(
            f"cannot write in {shown_path(root)}: {(error.strerror or 'unknown error').lower()}"
        ) from None
    finally:
        if not is_interrupted(root):
            _clear(journal)


def _target(root: Path, file: str) -> Path:
    if not Path(os.path.realpath(root / file)).is_relative_to(root):
        raise EvidenceError(f"`{file}` leads out of the knowledge base, so nothing is written")
    return Path(os.path.realpath(root / file))


def _finish(root: Path) -> None:
    journal = root / JOURNAL
    if journal.is_symlink():
        raise EvidenceError(f"{shown_path(journal)} is a symbolic link; delete it")
    try:
        for number, (file, before, deleted) in enumerate(json.loads(current(journal / _CHANGES) or "[]")):
            staged, target = journal / str(number), _target(root, file)
            if not staged.exists():
                continue
            if digest(current(target)) not in (before, "" if deleted else before):
                raise EvidenceError(
                    f"{shown_path(target)} was edited after a command was interrupted; "
                    f"take what you want from {shown_path(staged)}, delete that file, and run again"
                )
            if deleted:
                target.unlink(missing_ok=True)
                staged.unlink()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                staged.replace(target)
    except (OSError, ValueError, TypeError) as error:
        raise EvidenceError(f"cannot finish the change in {shown_path(journal)}: {error}") from None
    _clear(journal)


def _clear(journal: Path) -> None:
    with contextlib.suppress(OSError):
        (journal / _CHANGES).unlink(missing_ok=True)
        for path in journal.iterdir():
            path.unlink()
        journal.rmdir()


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C and a polite kill wait until the files are in place."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
