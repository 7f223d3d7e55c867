"""``kb add``."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from sphinx_evidence.core.reporters import as_json, one_line
from sphinx_evidence.features.knowledge.add import Added, Refused, add
from sphinx_evidence.features.knowledge.apply import source_from
from sphinx_evidence.features.knowledge.commands.shared import Run, base_options, dry_run_option, tags_option
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.taxonomy import CONFIDENCES, STATUSES, require_type
from sphinx_evidence.features.knowledge.text import clean, escaped, plain


@click.command("add")
@click.option(
    "--type", "kind", required=True, metavar="TYPE", help="A type's name or code, such as Problem or PR."
)
@click.option("--title", required=True)
@click.option("--description", "--summary", "summary", default="", help="The summary, in Markdown.")
@click.option("--details", default="", help="More, in Markdown.")
@tags_option
@click.option(
    "--status", type=click.Choice(STATUSES, case_sensitive=False), default="active", show_default=True
)
@click.option(
    "--confidence", type=click.Choice(CONFIDENCES, case_sensitive=False), default="medium", show_default=True
)
@click.option(
    "--source", "urls", multiple=True, metavar="ADDRESS", help="A web address or a file; may be repeated."
)
@click.option("--source-title", default="", help="Of the first source.")
@click.option("--locator", default="", help="Where in the first source the excerpt is.")
@click.option("--excerpt", default="", help="The first source's own words, for `verify` to look for.")
@click.option("--force", is_flag=True, help="Add it even if the base has the same.")
@dry_run_option
@base_options()
def command(
    run: Run, kind: str, title: str, summary: str, details: str, force: bool, dry_run: bool, **given: Any
) -> None:
    """Add one component, unless it is a duplicate or lacks a source that its type needs."""
    typed, urls = require_type(kind), [url for url in given["urls"] if clean(url)]
    first = {"title": given["source_title"], "locator": given["locator"], "excerpt": given["excerpt"]}
    if not clean(title):
        raise click.UsageError("--title is empty")
    if any(first.values()) and not urls:
        raise click.UsageError("--source-title, --locator and --excerpt need a --source")
    with run.change() as (change, index):
        folder = change.base.root / "components" / typed.folder
        fields = (
            {"url": url, "accessed": change.today, **(first if at == 0 else {})}
            for at, url in enumerate(urls)
        )
        sources = [source_from(each, Path.cwd(), folder) for each in fields]
        draft = Component(
            "",
            typed.code,
            clean(title),
            given["status"],
            confidence=given["confidence"],
            summary=plain(summary),
            tags=given["tags"],
            sources=sources,
        )
        result = add(change, index, draft, summary or escaped(title), details, force=force)
        if isinstance(result, Refused):
            duplicate = {"duplicate_of": result.duplicate_of} if result.duplicate_of else {}
            run.refuse([result.finding], **duplicate)
        outcome = change.finish(dry_run=dry_run)
    _echo(run, result, change.links, outcome)


def _echo(run: Run, added: Added, links: list[dict[str, str]], outcome: dict[str, Any]) -> None:
    component, verdict, findings = added
    overlap = verdict.other and {"code": verdict.other.code, "reason": verdict.reason}
    data = component.brief() | {"overlaps": overlap, "links": links, "findings": as_json(findings)} | outcome
    link_lines = (f"  {link['relation']} {link['to']}" for link in links)
    run.echo(data, [f"{component.code}  {component.file}", *link_lines])
    if run.output_format == "text":
        for item in findings:
            click.echo(one_line(f"{item.severity}: {item.message}"), err=True)
        if verdict.other:
            click.echo(one_line(f"note: it overlaps {verdict.other.code}: {verdict.reason}"), err=True)
