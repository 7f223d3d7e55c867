"""``kb query``."""

from __future__ import annotations

import click

from sphinx_evidence.features.knowledge.commands.shared import (
    Run,
    base_options,
    meanings_for,
    named,
    semantic_option,
)
from sphinx_evidence.features.knowledge.query import search, trail
from sphinx_evidence.features.knowledge.taxonomy import require_type


@click.command("query")
@click.argument("words", nargs=-1, required=True)
@click.option("--type", "kinds", multiple=True, metavar="TYPE", help="Only this type; may be repeated.")
@click.option("--top", type=click.IntRange(1, 100), default=10, show_default=True)
@semantic_option
@base_options()
def command(run: Run, words: tuple[str, ...], kinds: tuple[str, ...], top: int, semantic: bool) -> None:
    """Search the base, then show the problems, solutions, evidence and arguments around the results."""
    text, types = " ".join(words), [require_type(kind).code for kind in kinds]
    index, settings = run.read()
    meanings = meanings_for(index, settings, semantic)
    hits = search(index, text, types, meanings.near(text) if meanings else None)[:top]
    around = trail(index, [component for component, _score in hits])
    lines = [f"{score:.2f}  {named(component)}" for component, score in hits] or ["nothing matches"]
    for role, components in around.items():
        lines += (
            ["", f"{role.replace('_', ' ').capitalize()}:", *(f"  {named(c)}" for c in components)]
            if components
            else []
        )
    results = [
        c.brief()
        | {"score": round(score, 3), "summary": c.summary, "sources": [s.fields() for s in c.sources]}
        for c, score in hits
    ]
    run.echo(
        {
            "query": text,
            "results": results,
            "trail": {role: [c.brief() for c in found] for role, found in around.items()},
        },
        lines,
    )
