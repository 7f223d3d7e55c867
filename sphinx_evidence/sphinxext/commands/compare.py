"""The workflow behind ``diff``: Sphinx reads the project twice, as it is and as it was at a commit."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.git import Repository, environment
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.history.base import Base, base_source, choose_base, export
from sphinx_evidence.history.causes import Cause
from sphinx_evidence.history.head_tree import HeadTree
from sphinx_evidence.history.review import Entry, review
from sphinx_evidence.history.snapshot import Snapshot, snapshot
from sphinx_evidence.sphinxext.commands.base_imports import import_from_base
from sphinx_evidence.sphinxext.commands.reader import ExtensionOff, find_source, read_project

# With `-P` the base's own files, among which the reader runs, cannot stand in for ours.
_READER = (
    f"import sys; sys.path.append(sys.argv[1]); from {__name__} import save_base; save_base(*sys.argv[2:])"
)


@dataclass(frozen=True)
class Comparison:
    entries: Sequence[Entry]
    causes: Sequence[Cause]
    base: Base
    top: Path
    """Of the repository, from which the entries' paths start."""
    base_is_empty: bool


def compare_with(source: Path | None, ref: str, *, merge_base: bool, tags: Sequence[str]) -> Comparison:
    folder = find_source(source)
    repository = Repository.around(folder)
    base = choose_base(repository, ref, merge_base=merge_base)
    project = read_project(folder, tags=tags)
    now = snapshot(project, folder, repository.top)
    before = _read_base(repository, base, folder, tags)
    return Comparison(
        *review(before or Snapshot(), now, HeadTree(project, repository.top)),
        base,
        repository.top,
        before is None,
    )


def _read_base(repository: Repository, base: Base, source: Path, tags: Sequence[str]) -> Snapshot | None:
    """In a process of its own, since the two ``conf.py`` may import modules of the same names."""
    with tempfile.TemporaryDirectory(prefix="sphinx-evidence-", ignore_cleanup_errors=True) as temporary:
        answer = Path(temporary).resolve() / "answer"
        top = answer.parent / "base" / (repository.top.name or "top")
        export(repository, base.commit, top)
        found: Snapshot | str | None = None
        if folder := base_source(top, repository.top, source):
            here = top / os.path.relpath(Path.cwd().resolve(), repository.top)
            inside = here.resolve().is_relative_to(top) and here.is_dir()
            ours = Path(__file__).parents[3]
            process = subprocess.run(
                [sys.executable, "-P", "-c", _READER, ours, answer, folder, top, repository.top, *tags],
                cwd=here if inside else top,
                env=environment(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
            last_words = process.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
            stopped = last_words or f"its reader stopped with status {process.returncode}"
            found = pickle.loads(answer.read_bytes()) if answer.exists() else stopped
    if isinstance(found, str):
        reason = one_line(found.replace(f"{top}{os.sep}", ""))
        raise EvidenceError(f"cannot read the base, commit {base.commit[:8]}: {reason}")
    return found


def save_base(answer: str, source: str, top: str, working: str, *tags: str) -> None:
    """The base's process. It saves a snapshot, an error's words, or None if the extension is off."""
    found: Snapshot | str | None
    import_from_base(Path(working), Path(top))
    try:
        found = snapshot(read_project(Path(source), tags=tags, cache=False), Path(source), Path(top))
        found.reach.clear()  # only the head is asked, and functions cannot be pickled
    except ExtensionOff:
        found = None
    except EvidenceError as error:
        found = str(error)
    Path(answer).write_bytes(pickle.dumps(found))
