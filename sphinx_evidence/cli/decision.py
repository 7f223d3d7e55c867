"""``decision``: start a decision record, and list those that a project has."""

from __future__ import annotations

import json
from pathlib import Path

import click

from sphinx_evidence.cli.options import editing, format_choice
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line


@click.group("decision")
def command() -> None:
    """Start and list decision records."""


@command.command("new")
@click.argument("title")
@click.option("--supersedes", metavar="N", type=int, multiple=True, help="Mark record N as replaced by this.")
@click.option(
    "--dir",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder of records.  [default: the one that the project has]",
)
@click.option("--map", "with_map", is_flag=True, help="Start its decision with an evidence map.")
def new(title: str, supersedes: tuple[int, ...], folder: Path | None, with_map: bool) -> None:
    """Write the next record, with the folder's own numbering, template and markup."""
    from sphinx_evidence.claims.decisions.create import new_record

    if not title.strip():
        raise click.UsageError("give the record a title")
    folder = (folder or _folder_of_records()).resolve()
    uses_rst = any((above / "index.rst").is_file() for above in (folder, *folder.parents[:2]))
    with editing(folder):
        suffix = ".rst" if uses_rst else ".md"
        written = new_record(folder, " ".join(title.split()), supersedes, today(), suffix, with_map=with_map)
    for verb, path in zip(("Wrote", *["Updated"] * len(written)), written, strict=False):
        click.echo(one_line(f"{verb} {shown_path(path)}"))


def _folder_of_records() -> Path:
    from sphinx_evidence.sphinxext.commands.reader import find_source, read_project

    project = read_project(None)
    folders = sorted({Path(project.pages[page].file).parent for page in project.decisions})
    if len(folders) > 1 and Path.cwd() not in folders:
        raise EvidenceError(f"records are in {', '.join(map(shown_path, folders))}; choose one with --dir")
    return Path.cwd() if len(folders) > 1 else folders[0] if folders else find_source(None) / "decisions"


@command.command("list")
@click.argument("source", required=False, type=click.Path(path_type=Path))
@format_choice(["text", "json"])
def list_records(source: Path | None, output_format: str) -> None:
    """List each record with its status and the health of its evidence."""
    from sphinx_evidence.render.export import decision_json
    from sphinx_evidence.render.tables import decision_health
    from sphinx_evidence.sphinxext.commands.reader import read_project

    project = read_project(source)
    rows = [
        decision_json(decision, project)
        | {"file": shown_path(project.pages[page].file)}
        | {"evidence": ", ".join(tag.text for tag in decision_health(decision, project)[0])}
        for page, decision in project.decisions.items()
    ]
    if output_format == "json":
        click.echo(json.dumps({"version": 1, "decisions": rows}))
        return
    table = [[one_line(row[key] or "-") for key in ("title", "status", "evidence")] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row, cells in zip(rows, table, strict=True):
        click.echo("  ".join(map(str.ljust, cells, widths)).rstrip())
        for key in ("superseded_by", "partly_superseded_by", "amended_by"):
            for page in row[key]:
                click.echo("    " + one_line(f"{key.replace('_', ' ')} {project.pages[page].title}"))
    if not rows:
        click.echo("No decision records were found.")
