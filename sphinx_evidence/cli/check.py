"""``sphinx-evidence check``: every offline check for a project, without writing pages."""

from __future__ import annotations

from pathlib import Path

import click

from sphinx_evidence.cli.options import advice_option, counted, fail_on_option, finish, format_option
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line


@click.command("check")
@click.argument("source", required=False, type=click.Path(path_type=Path))
@advice_option
@fail_on_option
@click.option("-t", "--tag", "tags", multiple=True, help="A tag for `only`, as for sphinx-build.")
@format_option
def command(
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
    read = f"{counted(len(project.index.claims), 'claims')} and {counted(len(project.index.maps), 'maps')}"
    muted = [
        {"page": name, "file": shown_path(project.pages[name].file), "status": decision.retired_as}
        for name, decision in project.decisions.items()
        if decision.retired
    ]
    if output_format != "json":
        for page in muted:
            click.echo(one_line(f"{page['file']}: muted, as a {page['status']} decision record"), err=True)
    finish(project.findings, read, output_format, advice=advice, fail_on=fail_on, more_json={"muted": muted})
