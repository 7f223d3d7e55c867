"""``verify FILE``: one map, with the arguments and output that Doubt has."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sphinx_evidence.cli.options import echo_findings, echo_validation, exit_status
from sphinx_evidence.cli.verify_shared import Options, config_for, shown_diff, with_progress
from sphinx_evidence.core.dates import now
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path, write_atomic
from sphinx_evidence.core.reporters import one_line, report
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.maps.document import MapDocument
from sphinx_evidence.maps.model import Source
from sphinx_evidence.maps.read import load_map
from sphinx_evidence.maps.receipt import excerpt_digest
from sphinx_evidence.maps.stamp import stamp
from sphinx_evidence.maps.validate import check_contract, validate_map
from sphinx_evidence.sources.address import is_web
from sphinx_evidence.sources.model import Status
from sphinx_evidence.sources.readings import Reader, Reading
from sphinx_evidence.sources.relocate import relocate
from sphinx_evidence.sources.rules import quote_findings

_STATUSES = {Status.MATCHED: "verified", Status.UNREACHABLE: "unreachable"}


def verify_map(path: Path, options: Options) -> int:
    document = load_map(path)
    validation = validate_map(document)
    if validation.map is None:
        failed = {"ok": False, "results": [], "output": None}
        echo_validation(document.file, validation, options.output_format, **failed)
        return exit_status(validation)

    checked_at = now().isoformat(timespec="milliseconds").replace("+00:00", "Z")
    sources = validation.map.sources
    quotes = list(dict.fromkeys(source.quote for source in sources))
    reader = Reader(
        config_for(Path(document.file).parent, options.timeout), allow_private=options.allow_private
    )
    by_quote = {reading.quote: reading for reading in with_progress(reader.read(quotes), len(quotes))}
    readings = [by_quote[source.quote] for source in sources]
    if document.decoded.text != load_map(path).decoded.text and (options.fix or options.write):
        raise EvidenceError(f"{shown_path(document.file)} changed while its sources were read; run again")
    if options.fix:
        readings = _fix(readings)
        document = load_map(path)

    results = [_result(*each) for each in zip(document.data["sources"], readings, strict=True)]
    ok = all(result["status"] == "verified" for result in results)
    receipt = output = None
    if ok:
        target = document.file if options.write else options.out
        output = os.path.abspath(target) if target else None  # noqa: PTH100 (links are kept)
        receipt = _record(document, [*map(_block, results, readings)], checked_at, output)
    if options.output_format == "json":
        summary = {
            "checkedAt": checked_at,
            "ok": ok,
            "receipt": receipt,
            "results": results,
            "output": output,
        }
        click.echo(json.dumps(summary, indent=2))
    elif options.output_format == "text":
        click.echo(
            f"{click.style('VERIFIED' if ok else 'UNVERIFIED', fg='green' if ok else 'red')} {checked_at}"
        )
        _echo_results(sources, results)
        for label, value in (("map", output and shown_path(output)), ("receipt", receipt)):
            if value:
                click.echo(f"  {label} {one_line(value)}")
    else:  # any of these fails this run, whatever a build makes of it
        found = (f for r in readings for f in quote_findings(r.quote, r.result.as_check(), stale=False))
        echo_findings((replace(item, severity=Severity.ERROR) for item in found), options.output_format)
    return 0 if ok else 1


def _fix(readings: list[Reading]) -> list[Reading]:
    moved = {reading.quote: reading.corrected for reading in readings if reading.corrected}
    outcome = relocate({quote: right.quote for quote, right in moved.items()}, [r.quote for r in readings])
    for quote, right in outcome.fixed.items():
        click.echo(one_line(f"fixed: `{quote.locator}` is now `{right.locator}`"), err=True)
    for quote, reason in outcome.refused.items():
        click.echo(one_line(f"cannot fix `{quote.locator}`: {reason}"), err=True)
    return [moved[reading.quote] if reading.quote in outcome.fixed else reading for reading in readings]


def _result(source: dict[str, Any], reading: Reading) -> dict[str, Any]:
    """Doubt's fields, then ours where there is something to say."""
    result, origin = reading.result, reading.origin
    status = _STATUSES.get(result.status, "mismatch")
    row = {"message": _message(reading), "sourceId": source["id"], "status": status}
    if result.status is not Status.UNREACHABLE:
        held = "matched" if result.status is Status.MATCHED else "mismatch"
        row = {
            "contentSha256": origin.content_sha256,
            "contentType": origin.content_type,
            "excerptSha256": excerpt_digest(source["excerpt"]),
            "finalUrl": origin.final_address,
            "locatorStatus": held if result.locator_checked else "not-machine-checked",
        } | row
    ours = {
        "check": result.status,
        "suggestedLocator": result.suggested_locator,
        "omitted": result.omitted,
        "diff": result.diff,
        "archived": reading.archived,
    }
    return row | {name: value for name, value in ours.items() if value}


def _message(reading: Reading) -> str:
    result = reading.result
    text = result.reason
    if result.status is Status.MATCHED:
        text = (
            "found at its locator" if result.locator_checked else "found; its locator is not machine-checked"
        )
    if where := result.suggested_locator or (result.suggested_fragment and f"#{result.suggested_fragment}"):
        text += f"; it is at `{where}`"
    if result.omitted:
        text += "; it leaves out " + ", ".join(f'"{words}"' for words in result.omitted)
    return text + " (archived copy)" * reading.archived


def _block(result: dict[str, Any], reading: Reading) -> dict[str, Any]:
    block = {name: result[name] for name in ("contentSha256", "excerptSha256", "finalUrl", "locatorStatus")}
    if not is_web(block["finalUrl"]):  # the map is shared, and this machine's folders are not
        block["finalUrl"] = reading.quote.address
    block |= {"method": "normalized-excerpt-match", "status": "verified"}
    return block | ({"archived": True} if reading.archived else {})


def _record(
    document: MapDocument, blocks: list[dict[str, Any]], checked_at: str, output: str | None
) -> str | None:
    """The receipt of the map with its results in it, which is saved if ``output`` names a file."""
    stamped = stamp(document, checked_at[:10], [{"checkedAt": checked_at} | block for block in blocks])
    validation = check_contract(stamped)
    if not validation.valid:
        raise EvidenceError(
            f"with today's date the map would be invalid\n{report(validation.findings, 'text')}"
        )
    if output:
        write_atomic(Path(output), _encoded(stamped, output))
    return validation.receipt


def _encoded(document: MapDocument, output: str) -> bytes:
    if document.syntax == "yaml" and output.lower().endswith(".json"):
        return (json.dumps(document.data, indent=2, ensure_ascii=False) + "\n").encode(
            "utf-8", "backslashreplace"
        )
    return document.decoded.encode(document.decoded.text)


def _echo_results(sources: Sequence[Source], results: Sequence[dict[str, Any]]) -> None:
    for source, result in zip(sources, results, strict=True):
        mark = click.style("✓", fg="green") if result["status"] == "verified" else click.style("×", fg="red")
        click.echo(f"{mark} " + one_line(f"{source.id} · {result['status']} · {result['message']}"))
        if "diff" in result:
            click.echo(f"    {shown_diff(result['diff'])}")
