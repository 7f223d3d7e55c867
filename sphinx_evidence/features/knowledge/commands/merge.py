"""``kb merge``."""

from __future__ import annotations

from pathlib import Path

import click

from sphinx_evidence.features.knowledge.commands.shared import Run, base_options, dry_run_option
from sphinx_evidence.features.knowledge.merge import merge_bases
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
    report = merge_bases(root, settings, other, its_settings, out, dry_run=dry_run)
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
    lines += (
        f"note: {entry['in']} brings a broken reference: the other base has no {entry['was']}"
        + (f", which now reads {entry['now']}" if entry["now"] != entry["was"] else "")
        for entry in report["broken_references"]
    )
    run.echo(report, lines)
