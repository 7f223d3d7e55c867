"""What ``verify FILE`` prints."""

from __future__ import annotations

import json
from dataclasses import replace

import click

from sphinx_evidence.cli.options import echo_findings
from sphinx_evidence.cli.verify_shared import shown_diff
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.evidence.findings import findings_of
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.kinds.quote import verdict_for
from sphinx_evidence.maps.verify import MapVerification


def echo_verification(run: MapVerification, output_format: str) -> None:
    for quote, right in run.relocation.fixed.items():
        click.echo(one_line(f"fixed: `{quote.locator}` is now `{right.locator}`"), err=True)
    for quote, reason in run.relocation.refused.items():
        click.echo(one_line(f"cannot fix `{quote.locator}`: {reason}"), err=True)
    if output_format == "json":
        summary = {"checkedAt": run.checked_at, "ok": run.ok, "receipt": run.receipt}
        click.echo(json.dumps(summary | {"results": run.results, "output": run.output}, indent=2))
    elif output_format == "text":
        _echo_text(run)
    else:  # any of these fails this run, whatever a build makes of it
        found = (f for r in run.readings for f in findings_of(parse_source(r.quote), verdict_for(r.result)))
        failures = (replace(item, severity=Severity.ERROR) for item in found if item.rule != "quote-weak")
        echo_findings(failures, output_format)


def _echo_text(run: MapVerification) -> None:
    verdict = click.style("VERIFIED", fg="green") if run.ok else click.style("UNVERIFIED", fg="red")
    click.echo(f"{verdict} {run.checked_at}")
    for result in run.results:
        mark = click.style("✓", fg="green") if result["status"] == "verified" else click.style("×", fg="red")
        click.echo(f"{mark} " + one_line(f"{result['sourceId']} · {result['status']} · {result['message']}"))
        if "diff" in result:
            click.echo(f"    {shown_diff(result['diff'])}")
    if run.output:
        click.echo(f"  map {one_line(shown_path(run.output))}")
    if run.receipt:
        click.echo(f"  receipt {run.receipt}")
