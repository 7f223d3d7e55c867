"""``sphinx-evidence diff``: what the working tree does to the evidence."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sphinx_evidence.cli.options import format_choice
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import FORMATS, one_line

if TYPE_CHECKING:
    from sphinx_evidence.sphinxext.commands.compare import Comparison


@click.command("diff")
@click.argument("source", required=False, type=click.Path(path_type=Path))
@click.option(
    "--base", "ref", default="HEAD", show_default=True, metavar="REF", help="A branch, tag or commit."
)
@click.option(
    "--merge-base/--no-merge-base",
    default=True,
    help="Compare with the commit where this branch left REF, as a pull request does, or with REF itself.",
)
@click.option("--exit-code", is_flag=True, help="Exit 1 when a change needs a close look.")
@click.option("-t", "--tag", "tags", multiple=True, help="A tag for `only`, as for sphinx-build.")
@format_choice([*FORMATS, "markdown"])
@click.pass_context
def command(
    ctx: click.Context,
    source: Path | None,
    ref: str,
    merge_base: bool,
    exit_code: bool,
    tags: tuple[str, ...],
    output_format: str,
) -> None:
    """Tell a reviewer what a change does to the evidence.

    The working tree is compared with REF. What needs a close look comes first: each change to code that
    breaks a claim, removed or weakened checks, removed counterevidence, changed verdicts, new risks, replaced
    evidence, reworded claims and dropped ratings. SOURCE is the folder with conf.py; without it, the usual
    places are tried.
    """
    from sphinx_evidence.sphinxext.commands.compare import compare_with

    if source and not os.path.lexists(source):
        raise EvidenceError(f"{source} is not a folder; to compare with a commit, write `--base {source}`")
    comparison = compare_with(source, ref, merge_base=merge_base, tags=tags)
    if comparison.base.unrelated:
        _note(f"this clone has no commit that HEAD and `{ref}` share, so `{ref}` itself is the base")
    if comparison.base_is_empty:
        _note("the base has no docs that use sphinx-evidence, so it counts as empty")
    if text := _report(comparison, output_format):
        click.echo(text)
    needs_a_look = any(entry.leading for entry in comparison.entries) or any(
        c.breaks for c in comparison.causes
    )
    ctx.exit(1 if exit_code and needs_a_look else 0)


def _note(message: str) -> None:
    click.echo(f"note: {one_line(message)}", err=True)


def _report(comparison: Comparison, output_format: str) -> str:
    from sphinx_evidence.history import data, prose

    entries, causes, base, top = comparison.entries, comparison.causes, comparison.base, comparison.top
    return {
        "text": lambda: prose.as_text(entries, causes, base, lambda file: shown_path(top / file)),
        "markdown": lambda: prose.as_markdown(entries, causes, base),
        "json": lambda: data.as_json(entries, causes, base),
        "github": lambda: data.as_github(entries, causes, top),
        "sarif": lambda: data.as_sarif(entries, causes, top),
    }[output_format]()
