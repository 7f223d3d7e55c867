"""``kb create``."""

from __future__ import annotations

import os
from pathlib import Path

import click

from sphinx_evidence.core.files import shown_path
from sphinx_evidence.features.knowledge.commands.shared import Run, base_options, dry_run_option
from sphinx_evidence.features.knowledge.create import create, place_for
from sphinx_evidence.features.knowledge.settings import settings_for


@click.command("create")
@click.argument("name", required=False)
@click.option("--description", default="", help="What the base is about.")
@dry_run_option
@base_options()
def command(run: Run, name: str | None, description: str, dry_run: bool) -> None:
    """Make an empty base: substrate-NAME in the folder of bases, or the folder that --substrate names."""
    given = run.substrate or name
    if not given:
        raise click.UsageError("give the base a name")
    settings = settings_for(Path.cwd(), run.config_file)
    root = place_for(given, settings, is_path=bool(run.substrate) and ("/" in given or os.sep in given))
    files = create(root, description, settings, dry_run=dry_run)
    run.echo({"path": shown_path(root), "dry_run": dry_run, "changed": files}, [shown_path(root)])
