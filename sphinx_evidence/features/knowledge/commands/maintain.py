"""``kb maintain``."""

from __future__ import annotations

from collections import Counter

import click

from sphinx_evidence.cli.options import counted, echo_findings, fail_on_option
from sphinx_evidence.core.reporters import FORMATS, as_json
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.features.knowledge.commands.shared import Run, base_options, dry_run_option
from sphinx_evidence.features.knowledge.maintain import maintain


@click.command("maintain")
@click.option(
    "--fix", is_flag=True, help="Repair what is certain, and rebuild the indexes, counts and metadata."
)
@fail_on_option
@dry_run_option
@base_options(FORMATS)
def command(run: Run, fix: bool, fail_on: set[str], dry_run: bool) -> None:
    """Report what is wrong with the base, by severity.

    Exit status 1 means a critical finding, which is shown as an error, or an index that --fix would repair.
    """
    root, settings = run.find()
    base, found, done, outcome = maintain(root, settings, fix=fix, dry_run=dry_run)
    count = Counter(item.severity for item in found)
    if run.output_format != "json":
        echo_findings(found, run.output_format)
    if run.output_format in ("text", "json"):
        run.echo(
            {"components": len(base.by_code), "findings": as_json(found), "repaired": done} | outcome, done
        )
    if run.output_format == "text":
        tally = ", ".join(
            counted(count[level], noun)
            for level, noun in zip(Severity, ("errors", "warnings", "notes"), strict=False)
        )
        click.echo(f"{counted(len(base.by_code), 'components')} checked: {tally}", err=True)
    fails = (
        f.severity is Severity.ERROR
        or f.rule in fail_on
        or (f.rule, f.severity) == ("kb-index", Severity.WARNING)
        for f in found
    )
    click.get_current_context().exit(int(any(fails)))
