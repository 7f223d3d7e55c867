"""``kb ingest``."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

import click

from sphinx_evidence.cli.verify_shared import network_options, with_timeout
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.features.knowledge import video
from sphinx_evidence.features.knowledge.change import relative
from sphinx_evidence.features.knowledge.commands.shared import (
    Run,
    base_options,
    endpoint_for,
    proposal_options,
    tags_option,
)
from sphinx_evidence.features.knowledge.ingest import by_model, by_rules, ingest
from sphinx_evidence.features.knowledge.model import Source
from sphinx_evidence.features.knowledge.proposal import Proposal
from sphinx_evidence.features.knowledge.text import clean, slug
from sphinx_evidence.sources.address import is_web, without_credentials, without_fragment
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.model import Unreadable
from sphinx_evidence.sources.readings import Reader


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
    """Propose components from a document, a web page or a video's subtitles, each with its quote."""
    index, settings = run.read()
    config, endpoint = with_timeout(settings.config, timeout), endpoint_for(settings, given["review"])
    proposal = Proposal(index, "ingest", endpoint.model if endpoint else "")
    try:
        if is_web(address) and (is_video or video.is_video(address)):
            document, source = _from_video(
                proposal,
                address,
                video.subtitles(address, language, config, allow_private=allow_private),
                config,
            )
        else:
            document, source = _from_source(proposal, address, config, allow_private)
    except Unreadable as error:
        raise EvidenceError(one_line(f"cannot read {without_credentials(address)}: {error}")) from None
    proposal.notes += [f"The text may be incomplete: {document.doubt}."] if document.doubt else []
    items = list(by_model(document, endpoint, proposal.notes) if endpoint else by_rules(document))
    ingest(proposal, items, source._replace(accessed=str(today())), limit, tags)
    run.propose(proposal, given["out"], force=given["force"], dry_run=given["dry_run"])


def _from_source(
    proposal: Proposal, address: str, config: Config, allow_private: bool
) -> tuple[Document, Source]:
    document, origin = Reader(config, allow_private=allow_private).open(address, Path.cwd() / "-")
    url = name = without_fragment(without_credentials(address)).replace(" ", "%20")
    if not is_web(address):
        path = Path(origin.final_address)
        url, name = relative(path.name, path.parent, proposal.index.root), path.name
        if not path.is_relative_to(config.root):
            proposal.notes.append(
                "The file is outside the project, so its quotes will not be checked again; move it in first."
            )
    published = document.published if document.published <= str(today()) else ""
    return document, Source(
        url, clean(document.title) or name, published=published, publisher=clean(document.publisher)
    )


def _from_video(
    proposal: Proposal, address: str, found: video.Subtitles, config: Config
) -> tuple[Document, Source]:
    """The subtitles are kept in the base, since `verify` cannot find them from the video's address."""
    data = found.text.encode("utf-8", "replace")
    path = f"sources/{slug(found.title) or 'video'}-{hashlib.sha256(data).hexdigest()[:8]}.{found.suffix}"
    proposal.files.append({"path": path, "text": found.text})
    title = f"{found.title} ({without_credentials(address)})"
    return extract(Content(data, path), config.max_source_bytes), Source(
        path, title, published=found.published, publisher=found.publisher
    )
