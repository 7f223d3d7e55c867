"""``kb merge``."""

from __future__ import annotations

import contextlib
import shutil
from pathlib import Path

import click

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.features.knowledge import create
from sphinx_evidence.features.knowledge.change import Change
from sphinx_evidence.features.knowledge.commands.shared import (
    Run,
    base_options,
    dry_run_option,
)
from sphinx_evidence.features.knowledge.graph import Base, read_base
from sphinx_evidence.features.knowledge.index import Index
from sphinx_evidence.features.knowledge.journal import locked
from sphinx_evidence.features.knowledge.merge import Merge, rebase_sources
from sphinx_evidence.features.knowledge.settings import find_base


@click.command("merge")
@click.argument("bases", metavar="[BASE] OTHER", nargs=-1, required=True)
@click.option(
    "--out",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Make a new base here, and change neither.",
)
@dry_run_option
@base_options()
def command(run: Run, bases: tuple[str, ...], out: Path | None, dry_run: bool) -> None:
    """Take OTHER into the base: join duplicates, give the rest new codes, and print the mapping."""
    if len(bases) + bool(run.substrate) > 2:
        raise click.UsageError("merge takes two bases")
    root, settings = find_base(bases[0], run.config_file) if len(bases) == 2 else run.find()
    other, its_settings = find_base(bases[-1], run.config_file)
    if root == other:
        raise EvidenceError("a base cannot be merged with itself")
    with contextlib.ExitStack() as stack:
        for each in sorted((root, other)):  # in one order, so that two merges cannot wait for each other
            stack.enter_context(locked(each))
        if out:
            out = out.resolve()
            if out.is_relative_to(root) or out.is_relative_to(other):
                raise EvidenceError("--out must not be inside either base")
            create.require_free(out)
        if out and not dry_run:
            copy = stack.enter_context(create.staged(out))
            shutil.copytree(
                root, copy, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*")
            )
        index = Index.open(root)
        stack.callback(index.db.close)
        change = Change(
            Base(copy if out and not dry_run else root, index.select("")), settings, name=root.name
        )
        if out and not dry_run:
            rebase_sources(change, root)
        report = Merge(change, index, *read_base(other), its_settings).run() | change.finish(dry_run=dry_run)
    lines = [
        f"{old} -> {new}{'  (joined)' if old in report['joined'] else ''}"
        for old, new in report["mapping"].items()
    ]
    lines += (
        f"note: {pair['code']} overlaps {pair['other']}: {pair['reason']}" for pair in report["overlapping"]
    )
    lines += (
        f"note: the sourcing level of {code} is now {level}"
        for code, level in report["raised_levels"].items()
    )
    run.echo(report, lines)
