"""What one page says about its own status, date and supersessions."""

from __future__ import annotations

import re
from dataclasses import replace

from sphinx_evidence.claims.decisions.fields import (
    fields,
    has_context_and_decision,
    has_usual_headings,
    may_have_fields,
)
from sphinx_evidence.claims.decisions.model import DecisionText
from sphinx_evidence.claims.decisions.outline import outline

_MAY_BE_BODY = re.compile(
    r"^[^a-z\n]*(?::\w+:\s*|<\w+>)?(?:\w+ - )?(?:context|decision)", re.IGNORECASE | re.MULTILINE
)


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
        has_context_and_decision=has_context_and_decision(sections),
    )
    if not may_tell:
        return untold
    from sphinx_evidence.claims.decisions.status import with_status

    # Sphinx also takes a list of fields above the title for front matter.
    unshown = front if markdown else [line for line in sections[0].lines if line.startswith(":")]
    is_unshown = any(key in ("status", "date") for key, _value in fields(unshown, []))
    return with_status(replace(untold, is_in_front_matter=is_unshown), fields(front, sections))
