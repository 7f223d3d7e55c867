"""``kb add``."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from sphinx_evidence.core.findings import Place, finding
from sphinx_evidence.core.reporters import as_json, one_line
from sphinx_evidence.features.knowledge.apply import auto_connect, source_from
from sphinx_evidence.features.knowledge.commands.shared import (
    Run,
    base_options,
    dry_run_option,
    tags_option,
)
from sphinx_evidence.features.knowledge.health import SOURCE_RULES
from sphinx_evidence.features.knowledge.match import verdicts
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
        verdict, level = verdicts([index], draft)[0], change.metadata.level(typed.code)
        if verdict.other and verdict.word == "same" and not force:
            message = f"`{verdict.other.code}` is the same: {verdict.reason}"
            run.refuse(
                [finding("kb-duplicate", Place(str(change.base.root / verdict.other.file)), message)],
                duplicate_of=verdict.other.code,
            )
        if level == "strict" and not sources:
            message = f"a {typed.name} cannot be created without a source"
            run.refuse(
                [finding(SOURCE_RULES[level], Place(str(folder / "INDEX.md")), message, fix="Give --source.")]
            )
        component = change.create(
            draft._replace(code=change.new_code(typed.code)), summary or escaped(title), details
        )
        if change.settings.substrate.auto_connect:
            auto_connect(change, index, component)
        outcome = change.finish(dry_run=dry_run)
    place = Place(str(change.base.root / component.file))
    unsourced = [] if sources else [finding(SOURCE_RULES[level], place, f"`{component.code}` has no source")]
    overlap = verdict.other and {"code": verdict.other.code, "reason": verdict.reason}
    data = (
        component.brief()
        | {"overlaps": overlap, "links": change.links, "findings": as_json(unsourced)}
        | outcome
    )
    run.echo(
        data,
        [
            f"{component.code}  {component.file}",
            *(f"  {link['relation']} {link['to']}" for link in change.links),
        ],
    )
    if run.output_format == "text":
        notes = [f"{item.severity}: {item.message}" for item in unsourced]
        notes += [f"note: it overlaps {verdict.other.code}: {verdict.reason}"] if verdict.other else []
        for note in notes:
            click.echo(one_line(note), err=True)
