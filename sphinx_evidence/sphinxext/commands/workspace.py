"""The folder in which a command keeps Sphinx's environment and doctrees for the next one."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from sphinx_evidence.core.cache import digest_of, file_digest
from sphinx_evidence.core.files import cache_dir


@contextmanager
def temporary_workspace() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="sphinx-evidence-") as temporary:
        yield Path(temporary)


@contextmanager
def kept_workspace(source: Path, tags: Sequence[str], *, fresh: bool) -> Iterator[Path]:
    """Holds what the last command left, unaltered, or nothing.

    Raises ``OSError`` if the folder cannot be used, or another command is using it.
    """
    folder = cache_dir() / "projects" / digest_of((str(source), sorted(tags), sys.prefix))[:16]
    doctrees, seal = folder / "doctrees", folder / "seal"
    folder.mkdir(parents=True, exist_ok=True)
    with _exclusive(folder):
        # Sphinx unpickles its own files without any check.
        is_intact = not fresh and seal.is_file() and seal.read_bytes() == _contents(doctrees)
        if not is_intact:
            _remove(doctrees)
        _remove(folder / "out")
        before = _stamp(doctrees)
        yield folder
        if not is_intact or _stamp(doctrees) != before:
            with suppress(OSError):
                seal.write_bytes(_contents(doctrees))


@contextmanager
def _exclusive(folder: Path) -> Iterator[None]:
    """Does not wait, since the other command may be stopped, or be the one that started this."""
    with ExitStack() as stack:
        if sys.platform == "win32":
            from filelock import FileLock

            stack.enter_context(FileLock(folder / "lock", timeout=0))
        else:
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def _contents(doctrees: Path) -> bytes:
    """A digest of Sphinx's files. Each of ours carries its own."""
    files = [doctrees / "environment.pickle", *sorted(doctrees.rglob("*.doctree"))]
    return digest_of([(str(file), file_digest(file)) for file in files]).encode()


def _stamp(doctrees: Path) -> int | None:
    """Sphinx saves its environment whenever it has read a page. A change that this misses breaks the seal."""
    try:
        return (doctrees / "environment.pickle").stat().st_mtime_ns
    except OSError:
        return None


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
