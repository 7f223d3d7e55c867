"""``kb dedup``."""

from __future__ import annotations

import click

from sphinx_evidence.features.knowledge.commands.shared import (
    Run,
    base_options,
    meanings_for,
    named,
    semantic_option,
    tags_option,
)
from sphinx_evidence.features.knowledge.match import Verdict, duplicates, verdicts
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.taxonomy import require_type


@click.command("dedup")
@click.argument("code", required=False)
@click.option("--type", "kind", default="", metavar="TYPE", help="The candidate's type, by name or code.")
@click.option("--title", default="")
@click.option("--description", default="")
@tags_option
@semantic_option
@base_options()
def command(
    run: Run, code: str | None, kind: str, title: str, description: str, tags: list[str], semantic: bool
) -> None:
    """Say whether a candidate, or the component CODE, is the same as another, overlaps one, or is new.

    With neither, list such pairs in the whole base. Nothing is changed.
    """
    index, settings = run.read()
    prefix, meanings = require_type(kind).code if kind else "", meanings_for(index, settings, semantic)

    def judged(candidate: Component) -> list[Verdict]:
        return verdicts([index], candidate, meanings.like(candidate) if meanings else None)

    if code or title or description:
        found = judged(
            index.require(code) if code else Component("", prefix, title, summary=description, tags=tags)
        )
        others = [
            verdict.other.brief() | {"verdict": verdict.word, "reason": verdict.reason}
            for verdict in found
            if verdict.other
        ]
        lines = (f"{v.word}: {f'{named(v.other)}: ' if v.other else ''}{v.reason}" for v in found)
        run.echo({"verdict": found[0].word, "reason": found[0].reason, "matches": others}, lines)
        return
    listed = duplicates(index.whole().sound(*filter(None, [prefix])), judged)
    run.echo(
        {"pairs": listed},
        [f"{p['verdict']}: {' and '.join(p['codes'])}: {p['reason']}" for p in listed] or ["no duplicates"],
    )
