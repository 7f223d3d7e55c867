"""What one page says about its own status, date and supersessions."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from sphinx_evidence.claims.decisions.fields import fields, has_usual_headings, may_have_fields
from sphinx_evidence.claims.decisions.outline import outline

if TYPE_CHECKING:
    from sphinx_evidence.claims.decisions.references import Reference


_MAY_BE_BODY = re.compile(
    r"^[^a-z\n]*(?::\w+:\s*|<\w+>)?(?:\w+ - )?(?:context|decision)", re.IGNORECASE | re.MULTILINE
)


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
    # Every page of a build comes here, and of most only the title is needed.
    may_tell = may_have_fields(text)
    front, sections = outline(text, markdown=markdown, to_title=not (may_tell or _MAY_BE_BODY.search(text)))
    titles = [*(line[6:] for line in front if line.startswith("title:")), ""]
    labels = re.findall(r"^(?:\.\. _(.+):|\((.+)\)=)\s*$", text, re.MULTILINE)
    untold = DecisionText(
        title=sections[1].heading if len(sections) > 1 else titles[0].strip(" \"'"),
        labels=tuple((rst or myst).lower() for rst, myst in labels),
        has_usual_headings=has_usual_headings(sections),
    )
    if not may_tell:
        return untold
    from sphinx_evidence.claims.decisions.status import with_status

    return with_status(untold, fields(front, sections))
