"""``verify``: look for each quote in its source."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sphinx_evidence.cli.options import (
    echo_validation,
    editing,
    exit_status,
    format_option,
    require_valid_settings,
)
from sphinx_evidence.cli.verify_shared import config_for, network_options, with_progress, with_timeout
from sphinx_evidence.core.features import features
from sphinx_evidence.maps.read import SUFFIXES, load_map

if TYPE_CHECKING:
    from sphinx_evidence.claims.project import Project

_MAP_ONLY = ("out", "write")
_PROJECT_ONLY = ("only_unchecked", "older_than", "fail_unreachable")


@click.command("verify")
@click.argument(
    "path", metavar="[DIR | FILE]", required=False, type=click.Path(readable=False, path_type=Path)
)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a status differs from the lock's.")
@click.option("--fix", is_flag=True, help="Follow quotes and files that moved.")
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
        with contextlib.suppress(FileNotFoundError):
            path.stat()  # it says why, if the path is there and cannot be looked at
        raise click.UsageError(f"{path} is neither a folder nor a map")
    _refuse_conflicts(
        {name for name, value in given.items() if value is not None and value is not False}, is_map
    )
    writes = given["fix"] or given["write"] or not (is_map or given["check"])
    with editing(path.parent if path and is_map else path) if writes else contextlib.nullcontext():
        status = _verify_map(path, **given) if path and is_map else _verify_project(path, **given)
    click.get_current_context().exit(status)


def _verify_map(
    path: Path,
    *,
    fix: bool,
    write: bool,
    out: Path | None,
    timeout: int | None,
    allow_private: bool,
    output_format: str,
    **_: object,
) -> int:
    from sphinx_evidence.cli.verify_map_report import echo_verification
    from sphinx_evidence.maps.validate import validate_map
    from sphinx_evidence.maps.verify import verify_map
    from sphinx_evidence.sources.readings import Reader

    document = load_map(path)
    validation = validate_map(document)
    if validation.map is None:
        echo_validation(document.file, validation, output_format, ok=False, results=[], output=None)
        return exit_status(validation)
    reader = Reader(config_for(Path(document.file).parent, timeout), allow_private=allow_private)
    output = Path(document.file) if write else out
    result = verify_map(document, validation.map, reader, with_progress, fix=fix, output=output)
    echo_verification(result, output_format)
    return 0 if result.ok else 1


def _verify_project(
    path: Path | None, *, timeout: int | None, output_format: str, write: bool, out: None, **options: Any
) -> int:
    from sphinx_evidence.claims.verify import VerifyOptions, verify_project
    from sphinx_evidence.cli.verify_report import echo_outcome

    project = _read_project(path)
    require_valid_settings([item for item in project.findings if item.rule == "invalid-config"])
    config = with_timeout(project.config, timeout)
    if options["fix"]:
        from sphinx_evidence.history.repair import plan_repairs

        options["local_repairs"] = plan_repairs(project, naming=False)
    outcome = verify_project(project, config, VerifyOptions(**options), with_progress)
    echo_outcome(outcome, output_format)
    if outcome.write_error:
        raise outcome.write_error
    return int(outcome.failed)


def _read_project(path: Path | None) -> Project:
    if path and not (path / "conf.py").exists():
        for feature in features():
            project: Project | None = feature.load(feature.read_folder)(path) if feature.read_folder else None
            if project:
                return project
    from sphinx_evidence.sphinxext.commands.reader import read_project

    return read_project(path)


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
