"""A component's sources as the quotes that `verify` and builds check."""

from __future__ import annotations

from pathlib import Path

from sphinx_evidence.claims.model import ClaimSource
from sphinx_evidence.core.findings import Place
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.sources.model import WrittenSource


def sources_of(component: Component, root: Path) -> list[ClaimSource]:
    file = str(root / component.file)
    return [
        ClaimSource(
            parse_source(
                WrittenSource(
                    s.url,
                    s.locator,
                    s.excerpt,
                    Place(file, s.line),
                    Place(file, *s.locator_at) if s.locator_at else None,
                    address_place=Place(file, *s.url_at) if s.url_at else None,
                )
            ),
            title=s.title,
            publisher=s.publisher,
            published=s.published,
            accessed=s.accessed,
        )
        for s in component.sources
    ]
