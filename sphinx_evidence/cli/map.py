"""``sphinx-evidence map``: one map as one self-contained HTML file, or an outline as a map file."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sphinx_evidence.cli.options import (
    echo_findings,
    echo_validation,
    exit_status,
    format_option,
    page_and_name,
)
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path, write_atomic
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.maps.read import SUFFIXES, load_map
from sphinx_evidence.maps.validate import validate_map

if TYPE_CHECKING:
    from sphinx_evidence.claims.project import Project
    from sphinx_evidence.claims.subjects import ProjectMap


@click.command("map")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), help="The file to write.  [default: beside FILE]")
@format_option
@click.pass_context
def command(ctx: click.Context, file: Path, out: Path | None, output_format: str) -> None:
    """Render a map as one self-contained HTML file.

    FILE is a map, or a page with an outline, as PAGE or PAGE#NAME. If --out ends in .json or .yaml, the
    outline is written as a map file. Nothing is written when the map is invalid.
    """
    from sphinx_evidence.render.standalone import checked_alone, standalone_page

    in_page = page_and_name(file)
    file = (in_page[0] if in_page else file).absolute()
    project, shown = _map_in_page(file, in_page[1]) if in_page else (None, None)
    validation = shown.validation if shown else validate_map(load_map(file))
    if not validation.valid:
        echo_validation(str(file), validation, output_format)
        ctx.exit(exit_status(validation))
    config, problems = load_config(file.parent)
    if problems:
        echo_findings(problems, "text", err=True)
        ctx.exit(2)
    stem = shown.entry.name if shown else re.sub(r"(?i)(\.doubt)?\.(json|ya?ml)$", "", file.name)
    page = (out or file.with_name(f"{stem}.html")).absolute()
    if page.exists() and page.samefile(file):
        raise EvidenceError("--out names the map itself; choose another file")
    if project and shown and page.suffix.lower() in SUFFIXES:
        from sphinx_evidence.claims.outline_export import export_outline

        text, validation, remarks = export_outline(shown, project, page)
        for remark in remarks:
            click.echo(one_line(f"note: {remark}"), err=True)
    else:
        text = standalone_page(
            shown or checked_alone(validation, config), project.config if project else config
        )
    write_atomic(page, text.encode("utf-8", "replace"))
    echo_validation(str(file), validation, output_format, input=str(file), output=str(page))
    if output_format == "text":
        click.echo(f"  wrote {shown_path(page)}")


def _map_in_page(page: Path, name: str) -> tuple[Project, ProjectMap]:
    """The whole project is read, since the map can rest on any of its claims."""
    from sphinx_evidence.claims.outline_edit import one_named
    from sphinx_evidence.render.surroundings import Surroundings
    from sphinx_evidence.sphinxext.commands.reader import read_project, source_around

    if not page.is_file():
        raise EvidenceError(f"{shown_path(page)} does not exist")
    project = read_project(source_around(page))
    Surroundings(project, is_published=True)
    pages = (key for key, each in project.pages.items() if Path(each.file).resolve() == page.resolve())
    maps = [shown for key in pages for shown in project.maps_on(key)]
    maps = maps or [m for m in project.index.maps.values() if Path(m.entry.place.file) == page.resolve()]
    shown = one_named({each.entry.name: each for each in maps}, name, page)
    anchors = {node.anchor for node in shown.nodes.values()}
    about_it = (item for item in project.findings if item.claim and item.claim.anchor in anchors)
    if errors := tuple(item for item in about_it if item.severity == "error"):
        shown.validation = replace(shown.validation, valid=False, receipt=None, findings=errors)
    return project, shown
