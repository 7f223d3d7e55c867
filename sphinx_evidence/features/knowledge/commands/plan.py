"""``kb plan``."""

from __future__ import annotations

import re
from pathlib import Path

import click

from sphinx_evidence.features.knowledge.commands.shared import (
    FILE,
    Run,
    base_options,
    endpoint_for,
    proposal_options,
    read_input,
)
from sphinx_evidence.features.knowledge.plan import plan
from sphinx_evidence.features.knowledge.proposal import Proposal
from sphinx_evidence.features.knowledge.text import clean


@click.command("plan")
@click.argument("concerns", nargs=-1)
@click.option(
    "--from",
    "file",
    metavar="FILE",
    type=FILE,
    help="A list of concerns, one on each line; - for standard input.",
)
@click.option("--title", default="", help="The plan's title.")
@proposal_options
@base_options()
def command(
    run: Run,
    concerns: tuple[str, ...],
    file: Path | None,
    title: str,
    out: Path | None,
    force: bool,
    review: bool,
    dry_run: bool,
) -> None:
    """Propose problems, goals and a plan. Each of CONCERNS is a few words in quotes, or a problem's code."""
    lines = (
        [line for line in read_input(file, 2**20).splitlines() if not line.startswith("#")] if file else []
    )
    wanted = list(
        filter(clean, [*concerns, *(re.sub(r"^\s*(?:[-*+]|\d+[.)])\s+", "", line) for line in lines)])
    )
    if not wanted:
        raise click.UsageError("give at least one concern")
    index, settings = run.read()
    endpoint = endpoint_for(settings, review)
    proposal = Proposal(index, "plan", endpoint.model if endpoint else "")
    plan(proposal, wanted, clean(title), endpoint)
    run.propose(proposal, out, force=force, dry_run=dry_run)
