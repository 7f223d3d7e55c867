"""Reading the body of an ``evidence-map`` as markup, and not as data, where it is an outline."""

from __future__ import annotations

import re

from sphinx_evidence.markup.writer.document import Document

_OUTLINE = re.compile(r"evidence-map(?=(?:\}| ?::).*\n(?:.*\w.*\n){0,20}?.*:question:)")


def reading_outlines(document: Document) -> Document:
    """Return the document, which must not have been edited yet."""
    read = document.syntax.read
    # Any other name makes the body markup. This one is as long, so a table around it stays whole.
    vars(document.syntax)["read"] = lambda text: read(_OUTLINE.sub("outlined-map", text))
    return document
