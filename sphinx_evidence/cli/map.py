"""``sphinx-evidence map``: one map as one self-contained HTML file."""

from __future__ import annotations

import re
from pathlib import Path

import click

from sphinx_evidence.cli.options import echo_findings, echo_validation, exit_status, format_option
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path, write_atomic
from sphinx_evidence.maps.read import load_map
from sphinx_evidence.maps.validate import validate_map


@click.command("map")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), help="The page to write.  [default: beside FILE]")
@format_option
@click.pass_context
def command(ctx: click.Context, file: Path, out: Path | None, output_format: str) -> None:
    """Render a map as one self-contained HTML file.

    Nothing is written when the map is invalid.
    """
    from sphinx_evidence.render.standalone import standalone_page

    file = file.absolute()
    validation = validate_map(load_map(file))
    if not validation.valid:
        echo_validation(str(file), validation, output_format)
        ctx.exit(exit_status(validation))
    config, problems = load_config(file.parent)
    if problems:
        echo_findings(problems, "text", err=True)
        ctx.exit(2)
    page = (
        out or file.with_name(re.sub(r"(?i)(\.doubt)?\.(json|ya?ml)$", "", file.name) + ".html")
    ).absolute()
    if page.exists() and page.samefile(file):
        raise EvidenceError("--out names the map itself; choose another file")
    write_atomic(page, standalone_page(validation, config).encode("utf-8", "replace"))
    echo_validation(str(file), validation, output_format, input=str(file), output=str(page))
    if output_format == "text":
        click.echo(f"  wrote {shown_path(page)}")
