"""The kinds of evidence. To add one, write its module and add a line here."""

from __future__ import annotations

import pkgutil
from functools import cache

from sphinx_evidence.evidence.model import Evidence
from sphinx_evidence.sources.model import WrittenSource

KINDS = [
    "absence:Absence",
    "test:Test",
    "declared_quote:DeclaredQuote",
    "pin:Pin",
    "bound:Bound",
    "version:Version",
    "value:Value",
    "name:Name",
    "quote:Quote",
]
"""The first that accepts a source has it. The last accepts any."""


@cache
def kinds() -> list[type[Evidence]]:
    return [pkgutil.resolve_name(f"{__name__}.{kind}") for kind in KINDS]


def parse_source(written: WrittenSource) -> Evidence:
    return next(filter(None, (kind.parse(written) for kind in kinds())))
