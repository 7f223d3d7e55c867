"""``sphinx-evidence audit``: find the statements in ordinary prose that need a source."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from sphinx_evidence.cli.options import format_choice
from sphinx_evidence.cli.verify_shared import network_options
from sphinx_evidence.core.reporters import FORMATS
from sphinx_evidence.features.audit.config import PROFILES

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("audit")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--code",
    metavar="DIR",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Compare the pages, and the docstrings, with the code in this folder.",
)
@click.option("--track", is_flag=True, help="Make every build compare them. No page is changed.")
@click.option("--link", is_flag=True, help="Rewrite each value that agrees with the code as a claim.")
@click.option("--dry-run", is_flag=True, help="With --link, print the diff and write nothing.")
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1),
    help="List the N statements that most need a source, in place of the findings. Never fails.",
)
@click.option(
    "--sources",
    metavar="DIR",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Search the documents in this folder, or this file, for passages.",
)
@click.option("--online", is_flag=True, help="Open links, look up references, and use the search service.")
@click.option("--judge", is_flag=True, help="Judge passages with local models (the `judge` extra).")
@click.option(
    "--ask-model",
    "review",
    is_flag=True,
    help="Let the model of `audit.endpoint` extract and challenge claims.",
)
@click.option(
    "--profile",
    "profiles",
    multiple=True,
    type=click.Choice(PROFILES, case_sensitive=False),
    help="Ask for a source for what hurts most in this domain.",
)
@click.option("--advice", is_flag=True, help="Also show weaker signs, which never fail.")
@click.option("--all", "everything", is_flag=True, help="List, or emit, every checkable statement.")
@click.option(
    "--baseline", metavar="FILE", type=_FILE, help="The accepted findings.  [default: audit-baseline.json]"
)
@click.option(
    "--update-baseline", is_flag=True, help="Accept this run's findings, so that only new ones fail."
)
@click.option("--no-baseline", is_flag=True, help="Show accepted findings too.")
@click.option(
    "--report",
    "reports",
    metavar="FILE",
    multiple=True,
    type=_FILE,
    help="Also save the full report, as .json, .html or .md.",
)
@click.option(
    "--emit",
    type=click.Choice(("claims", "ledger"), case_sensitive=False),
    help="Print claim directives, or a starting ledger, in place of the findings.",
)
@click.option(
    "--parser",
    type=click.Choice(("markdown", "rst", "text"), case_sensitive=False),
    help="How to read the pages.  [default: by suffix; markdown for -]",
)
@network_options
@format_choice((*FORMATS, "html", "markdown"))
def command(**given: Any) -> None:
    """Find where pages disagree with the code, and what needs a source.

    PATH is a Markdown, rST or text file, a folder of them, or - for standard input. Nothing leaves this
    machine without --online or --ask-model.

    Exit status: 0 fine, 1 findings, 2 could not run.
    """
    from sphinx_evidence.features.audit.commands.execute import Options, execute

    click.get_current_context().exit(execute(Options(**given)))
