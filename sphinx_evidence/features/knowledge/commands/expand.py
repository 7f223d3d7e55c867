"""``kb expand``."""

from __future__ import annotations

from pathlib import Path

import click

from sphinx_evidence.features.knowledge.change import Files
from sphinx_evidence.features.knowledge.commands.shared import (
    Run,
    base_options,
    endpoint_for,
    named,
    proposal_options,
)
from sphinx_evidence.features.knowledge.derived import Metadata
from sphinx_evidence.features.knowledge.expand import expand
from sphinx_evidence.features.knowledge.graph import Base
from sphinx_evidence.features.knowledge.proposal import Proposal


@click.command("expand")
@click.argument("code")
@click.option(
    "--depth", type=click.IntRange(0), help="How many links to follow.  [default: `expand_max_depth`]"
)
@click.option(
    "--stubs/--no-stubs",
    default=None,
    help="Propose a stub for each gap.  [default: with --out, or `auto_create_stubs`]",
)
@proposal_options
@base_options()
def command(
    run: Run,
    code: str,
    depth: int | None,
    stubs: bool | None,
    out: Path | None,
    force: bool,
    review: bool,
    dry_run: bool,
) -> None:
    """Show what is linked to a component and what is missing around it."""
    index, settings = run.read()
    endpoint, levels = (
        endpoint_for(settings, review),
        Metadata(Base(index.root, ()), Files(index.root).text, settings),
    )
    stubs = bool(out or settings.substrate.auto_create_stubs) if stubs is None else stubs
    proposal, start = Proposal(index, "expand", endpoint.model if endpoint else ""), index.require(code)
    depth = settings.substrate.expand_max_depth if depth is None else depth
    report = expand(proposal, start, depth, stubs=stubs, level=levels.level, endpoint=endpoint)
    if run.output_format == "text":
        lines = [
            named(start),
            *(
                f"{'  ' * c['depth']}{c['from']} {c['label'].lower()} {c['code']}  {c['title']}"
                for c in report["linked"]
            ),
        ]
        for gap in report["missing"]:
            lines.append(
                f"missing: {gap['code']} lacks {gap['lacks']}"
                + (f"; see {', '.join(gap['candidates'])}" if gap["candidates"] else "")
            )
        run.echo(
            {}, (f"# {line}" if stubs and not out else line for line in lines)
        )  # so the output is one YAML file
    if stubs or out:
        run.propose(proposal, out, force=force, dry_run=dry_run, **report)
    else:
        run.echo(report, ())
