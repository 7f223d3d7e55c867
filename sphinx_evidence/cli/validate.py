"""``validate``: check maps against the contract."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import click

from sphinx_evidence.cli.options import (
    echo_findings,
    echo_validation,
    exit_status,
    format_option,
    require_valid_settings,
)
from sphinx_evidence.core.findings import Finding, settle
from sphinx_evidence.core.reporters import as_json
from sphinx_evidence.maps.model import Validation
from sphinx_evidence.maps.read import MapDocument, load_map
from sphinx_evidence.maps.validate import check_contract, validate_map


@click.command("validate")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--advice", is_flag=True, help="Also show advice. It never changes the exit status.")
@format_option
def command(files: tuple[str, ...], advice: bool, output_format: str) -> None:
    """Check evidence maps, and print each one's receipt.

    A map is JSON, or YAML if its name ends in .yaml or .yml. No source is opened: `verify` does that.

    Exit status: 0 all valid, 1 a map is invalid, 2 a file could not be opened.
    """
    status = 0
    gathered: list[Finding] = []  # SARIF is one document, however many files there are
    for file in files:
        document = load_map(file)
        name, validation = document.file, _with_advice(document) if advice else check_contract(document)
        status = max(status, exit_status(validation))
        if output_format == "json":
            extra = {"advice": as_json(validation.advice)} if advice else {}
            echo_validation(name, validation, "json", **extra)
        elif output_format == "text":
            echo_validation(name, validation, "text")
            echo_findings(validation.advice, "text", err=not validation.valid)
        else:
            gathered += (*validation.findings, *validation.advice)
    if output_format not in ("text", "json"):
        echo_findings(gathered, output_format)
    click.get_current_context().exit(status)


def _with_advice(document: MapDocument) -> Validation:
    """Validate, with the advice that a build of the map's project would give."""
    if document.error:
        return check_contract(document)

    from sphinx_evidence.core.config_file import load_config

    config, problems = load_config(Path(document.file).parent)
    require_valid_settings(problems)
    validation = validate_map(document, old_source_days=config.old_source_days)
    return replace(validation, advice=tuple(settle(validation.advice, config.severity)))
