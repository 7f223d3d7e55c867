"""Turning a component's code, in any page, into a link."""

from __future__ import annotations

import re

from docutils import nodes
from docutils.utils import get_source_line
from sphinx import addnodes
from sphinx.application import Sphinx

from sphinx_evidence.features.knowledge.directives.pages import published
from sphinx_evidence.features.knowledge.taxonomy import PREFIX

_NOT_PROSE = (nodes.FixedTextElement, nodes.literal, nodes.reference, addnodes.pending_xref, nodes.Invisible)


def link_codes(app: Sphinx, doctree: nodes.document) -> None:
    """``[PR-00001]`` in any page cites that component. With fewer digits it may be a pull request."""
    site = published(app)
    if site is None or app.env.docname.startswith(f"{site.prefix}/"):
        return
    pattern = re.compile(rf"(?<!\x00)\[((?:{PREFIX})-[0-9]{{5}})\]")
    for text in [text for text in doctree.findall(nodes.Text) if "-" in text and pattern.search(text)]:
        holder: nodes.Element | None = text.parent
        while holder is not None and not isinstance(holder, _NOT_PROSE):
            holder = holder.parent
        if holder is not None:
            continue
        parts: list[nodes.Node] = [nodes.Text(part) for part in pattern.split(text)]
        for at in range(1, len(parts), 2):
            code = str(parts[at])
            role = addnodes.pending_xref(
                "", nodes.literal("", code), refdomain="evidence", reftype="claim", reftarget=code
            )
            role.attributes.update(refdoc=app.env.docname, refexplicit=False, refwarn=False)
            role.source, role.line = get_source_line(text.parent)
            parts[at] = role
        text.parent.replace(text, parts)
