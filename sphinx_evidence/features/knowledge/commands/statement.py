"""``kb statement``."""

from __future__ import annotations

from pathlib import Path

import click

from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.features.knowledge.commands.shared import FILE, Run, base_options, dry_run_option, save
from sphinx_evidence.features.knowledge.query import on_topic, search
from sphinx_evidence.features.knowledge.statement import CHANNELS, Composer, as_subject
from sphinx_evidence.features.knowledge.taxonomy import canonical
from sphinx_evidence.features.knowledge.text import clean

_MOST_HITS = 8


@click.command("statement")
@click.argument("subject", nargs=-1, required=True)
@click.option(
    "--channel", type=click.Choice(list(CHANNELS), case_sensitive=False), default="letter", show_default=True
)
@click.option("--to", "recipient", default="", help="Whom it addresses.")
@click.option("--from", "sender", default="", help="Who signs it.")
@click.option(
    "--limit", type=click.IntRange(1), help="Words, or characters for a post.  [default: the channel's]"
)
@click.option(
    "--template", type=click.Path(exists=True, path_type=Path), help="A Jinja template, or a folder of them."
)
@click.option("--out", metavar="FILE", type=FILE, help="Write it here, not to stdout.")
@click.option("--force", is_flag=True, help="Replace that file if it exists.")
@dry_run_option
@base_options()
def command(
    run: Run,
    subject: tuple[str, ...],
    channel: str,
    limit: int | None,
    template: Path | None,
    out: Path | None,
    force: bool,
    dry_run: bool,
    **people: str,
) -> None:
    """Compose a statement on SUBJECT, which is some codes or words, from sourced components only."""
    index, settings = run.read()
    words = clean(" ".join(subject))
    if all(map(canonical, subject)):
        hits = [index.require(code) for code in subject]
        words = next(filter(None, map(as_subject, hits)), "the points below")
    else:
        ranked = search(index, words)
        found = on_topic(index, words) or [c for c, score in ranked if score >= ranked[0][1] / 2]
        # A document leads to all that was taken from it, whatever the subject.
        hits = ([c for c in found if c.code[:2] != "DS"] or found)[:_MOST_HITS]
    if not hits:
        raise EvidenceError(f"nothing in the base matches “{words}”")
    template = template or (
        settings.config.root / settings.substrate.templates if settings.substrate.templates else None
    )
    composer = Composer(index, index.root, Checker(settings.config, today()), template)
    result = composer.compose(
        hits, channel, limit, {"subject": words, **{key: clean(name) for key, name in people.items()}}
    )
    whole = f"{result['text']}\n\n{result['notes']}\n"
    if out:
        save(out, whole, force=force, dry_run=dry_run)
    if run.output_format == "json":
        run.echo(result, ())
    elif not out or dry_run:
        click.echo(whole, nl=False)
