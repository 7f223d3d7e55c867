"""The prose of a page, without its code and markup. Each format is one module."""

from __future__ import annotations

import re

from sphinx_evidence.features.audit.prose.page import Prose

FORMATS = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".myst"), "markdown"),
    **dict.fromkeys((".rst", ".rest"), "rst"),
    **dict.fromkeys((".txt", ".text"), "text"),
}
# Docutils would take these for line ends, and no editor does.
_NOT_LINE_ENDS = re.compile("[\0\v\f\x1c-\x1e\x85\u2028\u2029]")


def read_prose(text: str, format: str) -> Prose:
    text = _NOT_LINE_ENDS.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n"))
    prose = Prose(text.split("\n"), format)
    if format == "markdown":
        from sphinx_evidence.features.audit.prose.markdown import read
    elif format == "rst":
        from sphinx_evidence.features.audit.prose.rst import read
    else:
        from sphinx_evidence.features.audit.prose.text import read
    read(text, prose)
    return prose
