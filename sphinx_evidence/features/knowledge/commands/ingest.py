"""``kb ingest``."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import click

from sphinx_evidence.cli.verify_shared import network_options, with_timeout
from sphinx_evidence.core.dates import today
from sphinx_evidence.features.knowledge.commands.shared import (
    Run,
    base_options,
    endpoint_for,
    proposal_options,
    tags_option,
)
from sphinx_evidence.features.knowledge.ingest import by_model, by_rules, ingest
from sphinx_evidence.features.knowledge.ingest_source import open_source
from sphinx_evidence.features.knowledge.ingest_tables import ingest_tables
from sphinx_evidence.features.knowledge.plain_tables import plain_tables
from sphinx_evidence.features.knowledge.proposal import Proposal


@click.command("ingest")
@click.argument("address")
@click.option(
    "--limit",
    type=click.IntRange(0),
    default=50,
    show_default=True,
    help="The most statements to propose; 0 for all.",
)
@tags_option
@click.option(
    "--video",
    "is_video",
    is_flag=True,
    help="ADDRESS is a video's page: read its subtitles (the `video` extra).",
)
@click.option("--language", default="en", show_default=True, help="Of a video's subtitles.")
@network_options
@proposal_options
@base_options()
def command(
    run: Run,
    address: str,
    limit: int,
    tags: list[str],
    is_video: bool,
    language: str,
    timeout: int | None,
    allow_private: bool,
    **given: Any,
) -> None:
    """Propose components from a document, a web page or a video's subtitles, each with its quote.

    ADDRESS may also be a folder in Substrate's own layout, of whose tables every row is proposed.
    """
    index, settings = run.read()
    config, endpoint = with_timeout(settings.config, timeout), endpoint_for(settings, given["review"])
    proposal = Proposal(index, "ingest", endpoint.model if endpoint else "")
    if tables := plain_tables(Path(os.path.abspath(address))):  # noqa: PTH100 (never raises)
        proposal.model = ""
        ingest_tables(proposal, tables, config.root, tags)
        run.propose(proposal, given["out"], force=given["force"], dry_run=given["dry_run"])
        return
    document, source = open_source(
        proposal, address, config, is_video=is_video, language=language, allow_private=allow_private
    )
    if document.doubt:
        proposal.notes.append(f"The text may be incomplete: {document.doubt}.")
    items = list(by_model(document, endpoint, proposal.notes) if endpoint else by_rules(document))
    ingest(proposal, items, source._replace(accessed=str(today())), limit, tags)
    run.propose(proposal, given["out"], force=given["force"], dry_run=given["dry_run"])
