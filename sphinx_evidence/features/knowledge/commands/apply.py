"""``kb apply``."""

from __future__ import annotations

from pathlib import Path

import click

from sphinx_evidence.features.knowledge.apply import MAX_BYTES, Application
from sphinx_evidence.features.knowledge.commands.shared import (
    FILE,
    Run,
    base_options,
    dry_run_option,
    read_input,
)


@click.command("apply")
@click.argument("proposal", type=FILE)
@dry_run_option
@base_options()
def command(run: Run, proposal: Path, dry_run: bool) -> None:
    """Carry out a proposal from `ingest`, `plan` or `expand`; - reads standard input.

    An entry that the base has already gains the entry's sources and links, so applying twice adds nothing.
    """
    text = read_input(proposal, MAX_BYTES)
    with run.change() as (change, index):
        application = Application(change, index, str(proposal.absolute()), text)
        if findings := application.run():
            run.refuse(findings)
        outcome = change.finish(dry_run=dry_run)
    lines = [f"{each['code']}  {each['title']}" for each in application.created]
    lines += (f"{code}  is {key}, and was there already" for key, code in application.reused.items())
    run.echo(
        {"created": application.created, "existing": application.reused, "links": change.links} | outcome,
        lines,
    )
