"""A ledger from a page's ``claim`` directives. It records no more than the checks bear out."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from sphinx_evidence.claims.model import ClaimEntry, Rating
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedSource, Subject
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.features.ledgers.model import CATEGORIES
from sphinx_evidence.features.ledgers.rules import AS_OF
from sphinx_evidence.sources.address import is_web, without_credentials


def export(project: Project, page: str, folder: Path, category: str) -> tuple[dict[str, Any], list[str]]:
    """The ledger for a file in ``folder``, and the ids of the claims that were given ``category``."""
    entries = project.pages[page].entries.items()
    written = {
        project.index.claim_at[page, serial]: entry.written
        for serial, entry in entries
        if isinstance(entry, ClaimEntry) and entry.written
    }
    taken = {subject.name for subject in written}
    free: Iterator[str] = (name for number in count(1) if (name := f"C{number}") not in taken)
    claims, uncategorised = [], []
    for subject, wording in written.items():
        assert subject.claim
        name, own = subject.name or next(free), re.sub(r"[\s_]+", "-", subject.claim.category.lower())
        if own not in CATEGORIES:
            uncategorised.append(name)
        head = {"id": name, "claim": wording, "category": own if own in CATEGORIES else category}
        claims.append(head | _checked(subject, wording, folder))
    reason = "The page has claim directives." if claims else "The page has no claim directive."
    ledger = {
        "artifact": shown_path(project.pages[page].file, project.config.root),
        "activation": {"decision": "activate" if claims else "skip", "reason": reason},
        "claims": claims,
    }
    return ledger, uncategorised


def _checked(subject: Subject, wording: str, folder: Path) -> dict[str, Any]:
    def strength(quote: CheckedSource) -> tuple[bool, ...]:
        return (
            quote.verdict.found,
            quote.kind == "primary",
            not (quote.verdict.is_stale or quote.verdict.gapped),
        )

    source = _source(max(subject.sources, key=strength, default=None), folder)
    verified = subject.rating is Rating.VERIFIED and not subject.falls and source["kind"] == "primary"
    confidence = "high" if verified else "medium" if subject.rating is Rating.PLAUSIBLE else "low"
    gap = f"Rated {subject.rating.replace('-', ' ')}: {subject.reason.replace('`', '')}."
    gap += " A later claim supersedes it." if subject.superseded else ""
    if source["kind"] == "none":
        confidence = "low" if subject.rating is Rating.PLAUSIBLE else "none"
        gap += " Nothing records that its source was opened." if source["url"] else ""
    return {
        "time_sensitive": bool(AS_OF.search(wording) and (source["published"] or source["kind"] == "none")),
        "source": source,
        "confidence": confidence,
        "disposition": "verified" if verified else "qualified",
        "final_wording": wording,
        "gap": "" if verified else gap,
    }


def _source(source: CheckedSource | None, folder: Path) -> dict[str, Any]:
    if source is None:
        return {"kind": "none", "url": None, "published": None, "accessed": None, "secondary_reason": None}
    quote = source.written
    accessed = source.accessed or str(source.verdict.checked or "")
    address = without_credentials(quote.address) if is_web(quote.address) else quote.address
    if source.verdict.local:
        path = Path(quote.place.file).parent / address.removeprefix("file://")
        address = os.path.relpath(path, folder).replace(os.sep, "/")
    return {
        # The format has no place for a source that nobody has opened.
        "kind": source.kind if accessed else "none",
        "url": address,
        "published": source.published[:10] or None,
        "accessed": accessed or None,
        "secondary_reason": "The page marks it as secondary." if source.kind == "secondary" else None,
        **{key: value for key, value in (("locator", quote.locator), ("excerpt", quote.excerpt)) if value},
    }
