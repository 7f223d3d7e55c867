"""``sphinx-evidence check``: every offline check for a project, without writing pages."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from sphinx_evidence.cli.options import counted, echo_findings, format_option
from sphinx_evidence.core.catalogue import RULES, Severity
from sphinx_evidence.core.suggest import did_you_mean


def _rules(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> set[str]:
    names = {name.strip() for value in values for name in value.split(",")}
    for name in sorted(names - RULES.keys()):
        raise click.BadParameter(
            f"no rule is called `{name}`; {did_you_mean(name, RULES) or 'see `explain`'}"
        )
    return names


@click.command("check")
@click.argument("source", required=False, type=click.Path(path_type=Path))
@click.option("--advice", is_flag=True, help="Also show advice and honest states, which never fail.")
@click.option(
    "--fail-on",
    multiple=True,
    metavar="RULE",
    callback=_rules,
    help="Treat this rule as a warning, such as `overdue` or `quote-stale` in a scheduled run.",
)
@click.option("-t", "--tag", "tags", multiple=True, help="A tag for `only`, as for sphinx-build.")
@format_option
@click.pass_context
def command(
    ctx: click.Context,
    source: Path | None,
    advice: bool,
    fail_on: set[str],
    tags: tuple[str, ...],
    output_format: str,
) -> None:
    """Run every offline check for a Sphinx project.

    The findings are those of `sphinx-build -W`, and so is the exit status. SOURCE is the folder with
    conf.py; without it, the usual places are tried.
    """
    from sphinx_evidence.sphinxext.reader import read_project

    project = read_project(source, tags=tags)
    findings = [
        replace(item, severity=Severity.WARNING)
        if item.rule in fail_on and item.severity is Severity.INFO
        else item
        for item in project.findings
    ]
    count = Counter(item.severity for item in findings)
    echo_findings((item for item in findings if advice or item.severity is not Severity.INFO), output_format)
    if output_format == "text":
        read = (
            f"{counted(len(project.index.claims), 'claims')} and {counted(len(project.index.maps), 'maps')}"
        )
        found = f"{counted(count[Severity.ERROR], 'errors')}, {counted(count[Severity.WARNING], 'warnings')}"
        notes = f", {counted(count[Severity.INFO], 'notes')}{'' if advice else ' (see --advice)'}"
        click.echo(f"{read} checked: {found}{notes if count[Severity.INFO] else ''}", err=True)
    ctx.exit(1 if count[Severity.ERROR] or count[Severity.WARNING] else 0)
