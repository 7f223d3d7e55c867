"""What one page says about its own status, date and supersessions."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from sphinx_evidence.claims.decisions.fields import fields, has_usual_headings
from sphinx_evidence.claims.decisions.outline import outline

if TYPE_CHECKING:
    from sphinx_evidence.claims.decisions.references import Reference

_TELLING = re.compile(r"(?<![a-z])(?:status|date|created|decided)|super[sc]e|replace[ds]|deprecated", re.I)
"""Every field, and every remark about another record, has one of these words. Most pages have none."""


@dataclass(frozen=True, slots=True)
class DecisionText:
    """What one page says about itself, before it is known to be a decision record."""

    title: str = ""
    status: str = ""
    """As written, without markup, date or successor."""
    retired_as: str = ""
    """``superseded``, ``deprecated`` or ``rejected``, however it was spelt."""
    date: date | None = None
    superseded_by: tuple[Reference, ...] = ()
    supersedes: tuple[Reference, ...] = ()
    labels: tuple[str, ...] = ()
    has_usual_headings: bool = False


def read_decision(text: str, *, markdown: bool) -> DecisionText:
    front, sections = outline(text, markdown=markdown)
    titles = [*(line[6:] for line in front if line.startswith("title:")), ""]
    labels = re.findall(r"^(?:\.\. _(.+):|\((.+)\)=)\s*$", text, re.MULTILINE)
    untold = DecisionText(
        title=sections[1].heading if len(sections) > 1 else titles[0].strip(" \"'"),
        labels=tuple((rst or myst).lower() for rst, myst in labels),
        has_usual_headings=has_usual_headings(sections),
    )
    lines = [*front, *(line for section in sections for line in (section.heading, *section.lines))]
    if not _TELLING.search("\n".join(lines)):
        return untold
    from sphinx_evidence.claims.decisions.status import with_status

    return with_status(untold, fields(front, sections))
