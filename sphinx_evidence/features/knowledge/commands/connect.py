"""``kb connect``."""

from __future__ import annotations

import click

from sphinx_evidence.features.knowledge.commands.shared import Run, base_options, dry_run_option
from sphinx_evidence.features.knowledge.index import SearchIndex
from sphinx_evidence.features.knowledge.match import missing_links
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.taxonomy import RELATES, is_known, possible
from sphinx_evidence.features.knowledge.text import clean


@click.command("connect")
@click.argument("words", metavar="[CODE [[RELATION] CODE]]", nargs=-1)
@click.option("--label", help="A label of your own, in place of a relation.")
@click.option("--note", default="", help="Why they are linked.")
@dry_run_option
@base_options()
def command(run: Run, words: tuple[str, ...], label: str | None, note: str, dry_run: bool) -> None:
    """Write a relation on both files, as in `connect SO-1 addresses PR-1`.

    With one code or none, suggest links that are missing, and change nothing.
    """
    if len(words) < 2:
        return _suggest(run, words)
    if label is not None and (len(words) > 2 or not clean(label.replace("*", "")) or is_known(label)):
        raise click.UsageError("--label is for a label of your own, in place of a relation")
    with run.change() as (change, index):
        start, end = index.require(words[0]), index.require(words[-1])
        names = (
            [label or " ".join(words[1:-1])]
            if label or words[2:]
            else _written(index, start, end) or possible(start.code, end.code) or [RELATES.name]
        )
        if len(names) > 1:
            raise click.UsageError(
                f"name the relation between the two codes: {', '.join(names)} or {RELATES.name}"
            )
        change.link(start.code, names[0], end.code, note, own_label=bool(label))
        outcome = change.finish(dry_run=dry_run)
    lines = [f"{link['from']} {link['relation']} {link['to']}" for link in change.links] or [
        "they are linked already"
    ]
    return run.echo({"links": change.links} | outcome, lines)


def _written(index: SearchIndex, start: Component, end: Component) -> list[str]:
    """The relations that one of the two files has already, where their direction is known."""
    return [
        tie.label
        for tie in index.ties(start)
        if tie.code == end.code and tie.relation and (tie.way or tie.line or tie.relation is RELATES)
    ]


def _suggest(run: Run, codes: tuple[str, ...]) -> None:
    index, _settings = run.read()
    found = missing_links(index, [index.require(code) for code in codes] or index.whole().sound())
    lines = [f"{s['from']} {s['relation']} {s['to']}  # {s['reason']}" for s in found]
    run.echo({"suggestions": found}, lines or ["no link to suggest"])
