"""Opening the document, web page or video that is to be ingested."""

from __future__ import annotations

import hashlib
from pathlib import Path

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.dates import today
from sphinx_evidence.core.errors import EvidenceError, Unreadable
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.features.knowledge import video
from sphinx_evidence.features.knowledge.change import relative
from sphinx_evidence.features.knowledge.model import CitedSource
from sphinx_evidence.features.knowledge.proposal import Proposal
from sphinx_evidence.features.knowledge.text import clean, slug
from sphinx_evidence.sources.address import is_web, without_credentials, without_fragment
from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.readings import Reader


def open_source(
    proposal: Proposal, address: str, config: Config, *, is_video: bool, language: str, allow_private: bool
) -> tuple[Document, CitedSource]:
    try:
        if is_web(address) and (is_video or video.is_video(address)):
            subtitles = video.subtitles(address, language, config, allow_private=allow_private)
            return _from_video(proposal, address, subtitles, config)
        return _from_source(proposal, address, config, allow_private)
    except Unreadable as error:
        raise EvidenceError(one_line(f"cannot read {without_credentials(address)}: {error}")) from None


def note_if_outside(proposal: Proposal, file: Path, project: Path) -> None:
    if not file.is_relative_to(project):
        proposal.notes.append(
            "The file is outside the project, so its quotes will not be checked again; move it in first."
        )


def _from_source(
    proposal: Proposal, address: str, config: Config, allow_private: bool
) -> tuple[Document, CitedSource]:
    document, origin = Reader(config, allow_private=allow_private).open(address, Path.cwd() / "-")
    url = name = without_fragment(without_credentials(address)).replace(" ", "%20")
    if not is_web(address):
        path = Path(origin.final_address)
        url, name = relative(path.name, path.parent, proposal.index.root), path.name
        note_if_outside(proposal, path, config.root)
    published = document.published if document.published <= str(today()) else ""
    return document, CitedSource(
        url, clean(document.title) or name, published=published, publisher=clean(document.publisher)
    )


def _from_video(
    proposal: Proposal, address: str, found: video.Subtitles, config: Config
) -> tuple[Document, CitedSource]:
    """The subtitles are kept in the base, since `verify` cannot find them from the video's address."""
    data = found.text.encode("utf-8", "replace")
    path = f"sources/{slug(found.title) or 'video'}-{hashlib.sha256(data).hexdigest()[:8]}.{found.suffix}"
    proposal.files.append({"path": path, "text": found.text})
    title = f"{found.title} ({without_credentials(address)})"
    return extract(Content(data, path), config.max_source_bytes), CitedSource(
        path, title, published=found.published, publisher=found.publisher
    )
