"""``kb match``."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import click

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.schema import problems
from sphinx_evidence.features.knowledge.commands.shared import (
    Run,
    base_options,
    meanings_for,
    named,
    read_input,
    semantic_option,
    tags_option,
)
from sphinx_evidence.features.knowledge.match import matches
from sphinx_evidence.features.knowledge.model import CitedSource, Component, Link
from sphinx_evidence.features.knowledge.taxonomy import canonical, require_type

_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_INPUT = {
    "type": "object",
    "properties": {
        **dict.fromkeys(("type", "title", "description"), _TEXT),
        **dict.fromkeys(("tags", "links", "sources"), _TEXTS),
    },
}
_POOL = 60


@click.command("match")
@click.option("--type", "kind", default="", metavar="TYPE", help="The candidate's type, by name or code.")
@click.option("--title", default="")
@tags_option
@click.option("--description", default="")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True)
@click.option("--min-score", type=click.FloatRange(0, 1), default=0.35, show_default=True)
@click.option("--pretty", is_flag=True, help="Indent the JSON.")
@click.option(
    "--stdin", is_flag=True, help="Read the candidate as JSON; it may also list `links` and `sources`."
)
@click.option("--scan-md", is_flag=True, help="Read every file afresh, and leave the cache alone.")
@semantic_option
@base_options(default="json")
def command(
    run: Run,
    kind: str,
    top: int,
    min_score: float,
    pretty: bool,
    stdin: bool,
    scan_md: bool,
    semantic: bool,
    **flags: Any,
) -> None:
    """Rank the components that are like a candidate, and say how it could relate to each."""
    given = (_from_stdin() if stdin else {}) | {
        key: value for key, value in (flags | {"type": kind}).items() if value
    }
    if not any(given.get(key) for key in ("title", "description", "tags", "links", "sources")):
        raise click.UsageError("describe the candidate with --title, --description, --tags or --stdin")
    candidate = Component(
        "",
        require_type(given["type"]).code if given.get("type") else "",
        given.get("title", ""),
        summary=given.get("description", ""),
        tags=given.get("tags", ()),
        sources=[CitedSource(url) for url in given.get("sources", ())],
        links=[Link("", code, "", 0) for code in map(canonical, given.get("links", ())) if code],
    )
    index, settings = run.read(cached=not scan_md)
    meanings = meanings_for(index, settings, semantic)
    ranked = matches([index], candidate, max(_POOL, 2 * top), meanings.like(candidate) if meanings else None)
    found = [match for match in ranked if match.score >= min_score and match.score][:top]
    lines = (
        f"{match.score:.2f}  {named(match.component)}  [{', '.join(match.relations)}]" for match in found
    )
    run.echo(
        {"query": given, "matches": [match.as_json() for match in found]}, lines, indent=2 if pretty else None
    )


def _from_stdin() -> dict[str, Any]:
    try:
        data = json.loads(read_input(Path("-"), 2**20))
    except (ValueError, RecursionError) as error:
        raise EvidenceError(f"standard input is not JSON: {error}") from None
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if value is not None}
        data |= {"tags": data["tags"].split(",")} if isinstance(data.get("tags"), str) else {}
    for at, message, _keyword in problems(data, _INPUT):
        raise EvidenceError(f"standard input{f', `{at[0]}`' if at else ''}: {message}")
    return dict(data)
