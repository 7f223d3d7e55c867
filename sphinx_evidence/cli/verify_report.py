"""What a project's `verify` prints at the end."""

from __future__ import annotations

import json
import sys
from collections import Counter
from typing import Any

import click

from sphinx_evidence.claims.verify import Verification
from sphinx_evidence.cli.options import counted, echo_findings
from sphinx_evidence.cli.verify_shared import repair_lines, shown_diff
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.reporters import as_json, one_line
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.address import without_credentials
from sphinx_evidence.sources.model import Status, WrittenSource
from sphinx_evidence.sources.site_records import SiteRecord

_IN_THE_TABLE = ("quote-changed", "quote-not-found", "quote-moved", "quote-unchecked", "source-unreachable")
_ORDER = (
    Status.NOT_FOUND,
    Status.CHANGED,
    Status.MOVED,
    Status.UNREACHABLE,
    Status.UNCHECKED,
    Status.MATCHED,
)


def echo_outcome(outcome: Verification, output_format: str) -> None:
    if output_format == "json":
        click.echo(json.dumps(_as_json(outcome)))
    elif output_format == "text":
        _echo_table(outcome)
        echo_findings((item for item in outcome.findings if item.rule not in _IN_THE_TABLE), "text")
        for name, record in outcome.sites.items():
            click.echo(one_line(f"{name}: {_site_state(record)}"))
    else:
        echo_findings(outcome.findings, output_format)
    for note in _notes(outcome):
        click.echo(one_line(note), err=output_format != "text")


def _site_state(record: SiteRecord) -> str:
    state = ", ".join(record.fallen) or ("at risk" if record.at_risk else record.rating)
    return f"cannot be read: {record.failure}; kept as {state} on {record.read}" if record.failure else state


def _shown_status(check: Verdict) -> Status:
    """What this run learnt: a good result that could not be confirmed counts as unreachable."""
    return Status.UNREACHABLE if check.unreachable_since and check.status is Status.MATCHED else check.status


def _at(place: Place) -> str:
    return f"{shown_path(place.file)}:{place.line}"


def _echo_table(outcome: Verification) -> None:
    failing = {(f.file, f.line) for f in outcome.findings if f.severity is not Severity.INFO}
    rows = [
        (_shown_status(check), quote, check)
        for quote, check in outcome.checks.items()
        if _shown_status(check) is not Status.MATCHED and quote not in outcome.retired
    ]
    if not rows:
        return
    rows.sort(key=lambda row: _ORDER.index(row[0]))
    width = min(max(len(_at(quote.place)) for _, quote, _ in rows), 50)
    margin = " " * (len(Status.UNREACHABLE) + 2)
    click.echo(click.style(f"{'Status':{len(margin)}}{'Cited at':{width + 2}}Source", bold=True))
    for status, quote, check in rows:
        colour = "red" if (quote.place.file, quote.place.line) in failing else "yellow"
        source = without_credentials(quote.address)
        if check.archived:
            source += " (archived copy)"
        line = one_line(f"{_at(quote.place):{max(width, 8)}}  {source}")
        click.echo(click.style(f"{status:{len(margin)}}", fg=colour) + line)
        for detail in _details(quote, check):
            click.echo(_wrapped(detail, margin))
    click.echo()


def _details(quote: WrittenSource, check: Verdict) -> list[str]:
    details = [shown_diff(check.diff)] if check.diff else []
    if check.status is Status.MOVED and (check.suggested_locator or check.suggested_fragment):
        now = check.suggested_locator or f"#{check.suggested_fragment}"
        was = f", not `{quote.locator}`" if quote.locator and check.suggested_locator else ""
        details.append(one_line(f"now at `{now}`{was}"))
    if check.unreachable_since:
        details.append(one_line(f"{check.reason}; it was {check.status} on {check.checked}"))
    return details or [one_line(check.reason)]


def _wrapped(text: str, margin: str) -> str:
    """A log keeps each detail on one line, so that it can be searched."""
    if not sys.stdout.isatty():
        return margin + text
    import shutil

    return click.wrap_text(text, shutil.get_terminal_size().columns, margin, margin)


def _notes(outcome: Verification) -> list[str]:
    notes = list(repair_lines(outcome.relocation, "fixed"))
    if outcome.conflict_resolved:
        notes.append("evidence.lock had a merge conflict, which is resolved: both sides' records were kept.")
    if outcome.incomplete:
        notes.append("Errors may hide some quotes, so no record was pruned.")
    counts = Counter(map(_shown_status, outcome.checks.values()))
    archived = sum(check.archived for check in outcome.checks.values())
    tally = ", ".join(f"{counts[status]} {status}" for status in reversed(_ORDER) if counts[status])
    summary = counted(len(outcome.checks), "quotes") + (f": {tally}" if tally else "")
    summary += f" ({archived} from an archived copy)." if archived else "."
    if outcome.written:
        summary += " Wrote evidence.lock" + (
            f", less {counted(outcome.pruned, 'unused records')}." if outcome.pruned else "."
        )
    return [*notes, summary]


def _as_json(outcome: Verification) -> dict[str, Any]:
    return {
        "version": 1,
        "sites": {name: record.as_json() for name, record in outcome.sites.items()},
        "ok": not outcome.failed and not outcome.write_error,
        "quotes": [_quote_json(quote, check, outcome) for quote, check in outcome.checks.items()],
        "findings": as_json(outcome.findings),
    }


def _quote_json(quote: WrittenSource, check: Verdict, outcome: Verification) -> dict[str, Any]:
    return {
        "file": shown_path(quote.place.file),
        "line": quote.place.line,
        "address": without_credentials(quote.address),
        "locator": quote.locator,
        "status": check.status,
        "reason": check.reason,
        "checked": check.checked and check.checked.isoformat(),
        "unreachable_since": check.unreachable_since and check.unreachable_since.isoformat(),
        "locator_checked": check.locator_checked,
        "suggested_locator": check.suggested_locator,
        "omitted": check.omitted,
        "diff": check.diff,
        "archived": check.archived,
        "retired": quote in outcome.retired,
    }
