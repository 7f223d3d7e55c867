"""``sphinx-evidence check``: every offline check for a project, without writing pages."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from sphinx_evidence.cli.options import (
    advice_option,
    counted,
    echo_findings,
    editing,
    fail_on_option,
    finish,
    format_option,
)
from sphinx_evidence.cli.verify_shared import repair_lines
from sphinx_evidence.core.features import offered
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.sources.model import WrittenSource
from sphinx_evidence.sources.relocate import Relocation


@click.command("check")
@click.argument("source", required=False, type=click.Path(path_type=Path))
@click.option("--fix", is_flag=True, help="Follow sources that moved or were renamed, and name them.")
@click.option("--dry-run", is_flag=True, help="With --fix: show the repairs, and write nothing.")
@click.option("--against", metavar="RECORD", help="A published evidence.json, or its site, to compare with.")
@click.option("--allow-private", is_flag=True, help="With --against: allow a private or loopback host.")
@advice_option
@fail_on_option
@click.option("-t", "--tag", "tags", multiple=True, help="A tag for `only`, as for sphinx-build.")
@click.option("-E", "--fresh-env", "fresh", is_flag=True, help="Use nothing that an earlier run has kept.")
@format_option
def command(
    source: Path | None,
    fix: bool,
    dry_run: bool,
    against: str | None,
    allow_private: bool,
    advice: bool,
    fail_on: set[str],
    tags: tuple[str, ...],
    fresh: bool,
    output_format: str,
) -> None:
    """Run every offline check for a Sphinx project.

    The findings are those of `sphinx-build -W`, and so is the exit status. SOURCE is the folder with
    conf.py; without it, the usual places are tried.

    --fix makes only repairs that cannot hide a change, and then reports what is left. It never edits a
    statement or accepts a new value: `review` is for those.

    --against repeats the checks as of that record's date, and reports only what differs from it.
    """
    from sphinx_evidence.claims.details import causes_first
    from sphinx_evidence.sphinxext.commands.reader import read_project, read_summary
    from sphinx_evidence.sphinxext.commands.summary import summary_of_project

    if dry_run and not fix:
        raise click.UsageError("--dry-run goes with --fix")
    if against == "":  # as when a script's variable is not set
        raise click.UsageError("--against needs the path or the address of a record")
    if against is not None:
        if fix or fail_on:
            raise click.UsageError("--against goes with neither --fix nor --fail-on")
        _compare(source, against, tags, output_format, allow_private=allow_private)
    more: dict[str, object] = {}
    if fix:
        from sphinx_evidence.history.repair import fix_project

        with editing(source):
            project = read_project(source, tags=tags, fresh=fresh)
            done = fix_project(project, write=not dry_run)
            update_record = offered("update-record")
            recorded = update_record(project.config, write=not dry_run) if update_record else ""
        more, verb = _repairs_as_json(done), "would fix" if dry_run else "fixed"
        lines = [*repair_lines(done, verb), *([f"{verb} {recorded}"] if recorded else [])]
        for line in lines if output_format != "json" else ():
            click.echo(one_line(line), err=output_format != "text")
        if (done.fixed or recorded) and not dry_run:
            project = read_project(source, tags=tags)
        summary = summary_of_project(project)
    else:
        summary = read_summary(source, tags=tags, fresh=fresh)
    read = f"{counted(summary.claims, 'claims')} and {counted(summary.maps, 'maps')}"
    muted = [{"page": it.page, "file": shown_path(it.file), "status": it.status} for it in summary.muted]
    if output_format != "json":
        for page in muted:
            click.echo(one_line(f"{page['file']}: muted, as a {page['status']} decision record"), err=True)
    findings = causes_first(summary.findings)
    finish(findings, read, output_format, advice=advice, fail_on=fail_on, more_json={"muted": muted, **more})


def _compare(
    source: Path | None, record: str, tags: Sequence[str], output_format: str, *, allow_private: bool
) -> NoReturn:
    from sphinx_evidence.sphinxext.commands.repeat import repeat

    found, notes, ours = repeat(source, record, tags, allow_private=allow_private)
    echo_findings(found, output_format)
    for note in notes:
        click.echo(one_line(f"note: {note}"), err=True)
    read = f"{counted(len(ours['claims']), 'claims')} and {counted(len(ours['maps']), 'maps')}"
    commit = f", at commit {ours['build']['commit'][:8]}" if ours["build"]["commit"] else ""
    result = f"{counted(len(found), 'differences')} from the record" if found else "the same as the record"
    click.echo(f"{read} checked as of {ours['date']}{commit}: {result}", err=True)
    click.get_current_context().exit(1 if found else 0)


def _repairs_as_json(done: Relocation) -> dict[str, object]:
    def place(quote: WrittenSource) -> dict[str, object]:
        return {"file": shown_path(quote.place.file), "line": quote.place.line}

    def source(quote: WrittenSource) -> dict[str, str]:
        return {"address": quote.address, "locator": quote.locator, "excerpt": quote.excerpt}

    return {
        "fixes": [
            place(old) | {"before": source(old), "after": source(new)} for old, new in done.fixed.items()
        ],
        "left": [place(quote) | {"reason": reason} for quote, reason in done.refused.items()],
    }
