"""``contracts``: check or query the external contracts in a project's files."""

from __future__ import annotations

import json
import os
from datetime import date
from pathlib import Path

import click

from sphinx_evidence.cli.options import (
    advice_option,
    counted,
    fail_on_option,
    finish,
    format_option,
    require_valid_settings,
)
from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.core.dates import latest_today, parse_date
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import settle
from sphinx_evidence.features.contracts.config import ContractSettings
from sphinx_evidence.features.contracts.rules import Checker
from sphinx_evidence.features.contracts.scan import scan


@click.command("contracts")
@click.argument("root", required=False, type=click.Path(file_okay=False, readable=False, path_type=Path))
@click.option("--source", metavar="TEXT", help="List the records whose source contains TEXT, as JSON.")
@click.option("--stale-before", metavar="DATE", help="List the records verified before DATE, as JSON.")
@advice_option
@fail_on_option
@format_option
def command(
    root: Path | None,
    source: str | None,
    stale_before: str | None,
    advice: bool,
    fail_on: set[str],
    output_format: str,
) -> None:
    """Check every external-contract record under ROOT, by default the project root.

    Exit status: 0 all well formed, or a query ran; 1 a record is malformed; 2 could not run.
    """
    if root:
        os.scandir(root).close()  # one that cannot be read must not pass as having no records
    cutoff = parse_date(stale_before) if stale_before is not None else date.max
    if cutoff is None:
        raise click.BadParameter(f"`{stale_before}` is not a date as YYYY-MM-DD", param_hint="--stale-before")
    config, problems = load_config(root or Path.cwd())
    require_valid_settings(problems)
    root = root.resolve() if root else config.root
    found = scan(root, config)
    if found.unreadable:
        raise EvidenceError("\n".join(map(str, found.unreadable)))

    if source is not None or stale_before is not None:
        rows = [
            {"file": "", "line": 0, **record.fields}
            | {"file": shown_path(record.place.file, root), "line": record.place.line}
            for record in found.records
            if (source or "").lower() in record.fields.get("source", "").lower()
            and (stale_before is None or (record.verified or date.min) < cutoff)
        ]
        click.echo(json.dumps(rows, indent=2))
        return
    checker = Checker(
        [root, config.root],
        latest_today(),
        config.of(ContractSettings).contract_max_age_days,
        clock=latest_today,
    )
    findings = settle((item for record in found.records for item in checker.check(record)), config.severity)
    finish(findings, counted(len(found.records), "records"), output_format, advice=advice, fail_on=fail_on)
