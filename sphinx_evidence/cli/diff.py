"""``sphinx-evidence diff``: what the working tree does to the evidence."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sphinx_evidence.cli.options import format_choice
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import FORMATS, one_line

if TYPE_CHECKING:
    from sphinx_evidence.history.base import Base
    from sphinx_evidence.history.git import Repository
    from sphinx_evidence.history.review import Entry
    from sphinx_evidence.history.snapshot import Snapshot

# With `-P` the base's own files, among which the reader runs, cannot stand in for ours.
_READER = (
    f"import sys; sys.path.append(sys.argv[1]); from {__name__} import save_base; save_base(*sys.argv[2:])"
)


@click.command("diff")
@click.argument("source", required=False, type=click.Path(path_type=Path))
@click.option(
    "--base", "ref", default="HEAD", show_default=True, metavar="REF", help="A branch, tag or commit."
)
@click.option(
    "--merge-base/--no-merge-base",
    default=True,
    help="Compare with the commit where this branch left REF, as a pull request does, or with REF itself.",
)
@click.option("--exit-code", is_flag=True, help="Exit 1 when a change needs a close look.")
@click.option("-t", "--tag", "tags", multiple=True, help="A tag for `only`, as for sphinx-build.")
@format_choice([*FORMATS, "markdown"])
@click.pass_context
def command(
    ctx: click.Context,
    source: Path | None,
    ref: str,
    merge_base: bool,
    exit_code: bool,
    tags: tuple[str, ...],
    output_format: str,
) -> None:
    """Tell a reviewer what a change does to the evidence.

    The working tree is compared with REF. What needs a close look comes first: removed counterevidence,
    unknowns and maps, changed verdicts, and what is newly at risk. SOURCE is the folder with conf.py;
    without it, the usual places are tried.
    """
    from sphinx_evidence.history.base import choose_base
    from sphinx_evidence.history.git import Repository
    from sphinx_evidence.history.review import review
    from sphinx_evidence.history.snapshot import snapshot
    from sphinx_evidence.sphinxext.reader import find_source, read_project

    if source and not source.exists():
        raise EvidenceError(f"{source} is not a folder; to compare with a commit, write `--base {source}`")
    folder = find_source(source)
    repository = Repository.around(folder)
    base = choose_base(repository, ref, merge_base=merge_base)
    if base.unrelated:
        _note(f"this clone has no commit that HEAD and `{ref}` share, so `{ref}` itself is the base")
    now = snapshot(read_project(folder, tags=tags), folder, repository.top)
    entries = review(_read_base(repository, base, folder, tags), now)
    if text := _report(entries, base, repository.top, output_format):
        click.echo(text)
    ctx.exit(1 if exit_code and any(entry.leading for entry in entries) else 0)


def _note(message: str) -> None:
    click.echo(f"note: {one_line(message)}", err=True)


def _report(entries: Sequence[Entry], base: Base, top: Path, output_format: str) -> str:
    from sphinx_evidence.history import data, prose

    return {
        "text": lambda: prose.as_text(entries, base, lambda entry: shown_path(top / entry.subject.file)),
        "markdown": lambda: prose.as_markdown(entries, base),
        "json": lambda: data.as_json(entries, base),
        "github": lambda: data.as_github(entries),
        "sarif": lambda: data.as_sarif(entries),
    }[output_format]()


def _read_base(repository: Repository, base: Base, source: Path, tags: Sequence[str]) -> Snapshot:
    """In a process of its own, since the two ``conf.py`` may import modules of the same names."""
    from sphinx_evidence.history.base import base_source, export
    from sphinx_evidence.history.git import environment
    from sphinx_evidence.history.snapshot import Snapshot

    with tempfile.TemporaryDirectory(prefix="sphinx-evidence-", ignore_cleanup_errors=True) as temporary:
        answer = Path(temporary).resolve() / "answer"
        top = answer.parent / "base" / (repository.top.name or "top")
        export(repository, base.commit, top)
        found: Snapshot | str | None = None
        if folder := base_source(top, repository.top, source):
            here = top / os.path.relpath(Path.cwd().resolve(), repository.top)
            inside = here.resolve().is_relative_to(top) and here.is_dir()
            ours = Path(__file__).parents[2]
            process = subprocess.run(
                [sys.executable, "-P", "-c", _READER, ours, answer, folder, top, *tags],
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
    if found is None:
        _note("the base has no docs that use sphinx-evidence, so it counts as empty")
    return found or Snapshot()


def save_base(answer: str, source: str, top: str, *tags: str) -> None:
    """The base's process. It saves a snapshot, an error's words, or None if the extension is off."""
    from sphinx_evidence.history.snapshot import snapshot
    from sphinx_evidence.sphinxext.reader import ExtensionOff, read_project

    found: Snapshot | str | None
    try:
        found = snapshot(read_project(Path(source), tags=tags, cache=False), Path(source), Path(top))
    except ExtensionOff:
        found = None
    except EvidenceError as error:
        found = str(error)
    Path(answer).write_bytes(pickle.dumps(found))
