"""``verify``: look for each quote in its source."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from sphinx_evidence.cli.options import format_option
from sphinx_evidence.cli.verify_shared import Options, network_options
from sphinx_evidence.maps.read import SUFFIXES

_MAP_ONLY = ("out", "write")
_PROJECT_ONLY = ("only_unchecked", "older_than", "fail_unreachable")


@click.command("verify")
@click.argument(
    "path", metavar="[DIR | FILE]", required=False, type=click.Path(readable=False, path_type=Path)
)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a status differs from the lock's.")
@click.option("--fix", is_flag=True, help="Rewrite the locators of moved quotes.")
@click.option("--only-unchecked", is_flag=True, help="Read only for quotes that have no result yet.")
@click.option(
    "--older-than",
    metavar="DAYS",
    type=click.IntRange(min=0),
    help="Read only for quotes that are unchecked, or were checked at least DAYS ago.",
)
@click.option("--fail-unreachable", is_flag=True, help="Fail when a source cannot be read.")
@click.option("--write", is_flag=True, help="One map: record the results in it, if all match.")
@click.option(
    "--out",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="One map: as --write, into a copy.",
)
@network_options
@format_option
def command(path: Path | None, **given: Any) -> None:
    """Look for each quote in its source, at its locator.

    With a folder or nothing, check the whole project, or a knowledge base, and record the results in
    evidence.lock. With a file, check that one map. Whether a quote supports its claim is not judged.

    Exit status: 0 fine, 1 findings, 2 could not run.
    """
    is_map = path is not None and not os.path.isdir(path)  # noqa: PTH112 (this one never raises)
    if path and is_map and path.suffix.lower() not in SUFFIXES and not os.path.isfile(path):  # noqa: PTH113
        raise click.UsageError(f"{path} is neither a folder nor a map")
    _refuse_conflicts(
        {name for name, value in given.items() if value is not None and value is not False}, is_map
    )
    options = Options(**given)
    if path and is_map:
        from sphinx_evidence.cli.verify_map import verify_map

        status = verify_map(path, options)
    else:
        from sphinx_evidence.cli.verify_project import verify_project

        status = verify_project(path, options)
    click.get_current_context().exit(status)


def _refuse_conflicts(used: set[str], is_map: bool) -> None:
    def flag(name: str) -> str:
        return "--" + name.replace("_", "-")

    for name in _PROJECT_ONLY if is_map else _MAP_ONLY:
        if name in used:
            raise click.UsageError(
                f"{flag(name)} is for {'a project, not one map' if is_map else 'one map: name its file'}"
            )
    for pair in (("write", "out"), ("check", "fix"), ("check", "write"), ("check", "out"), ("fix", "out")):
        if used.issuperset(pair):
            raise click.UsageError(f"use either {flag(pair[0])} or {flag(pair[1])}, not both")
