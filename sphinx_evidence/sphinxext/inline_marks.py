"""The hooks for claims in running text. They load the rest only for a page that has one."""

from __future__ import annotations

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxRole, is_role_registered, register_role

from sphinx_evidence.sphinxext.nodes import elements, is_mark, is_marked_link


class EvidenceRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        from sphinx_evidence.sphinxext.inline_claims import role_node

        return [role_node(self.rawtext, self.text)], []


class NoteOriginals(SphinxTransform):
    default_priority = 15  # before translation

    def apply(self, **kwargs: Any) -> None:
        marks = [node for node in elements(self.document) if is_mark(node) or is_marked_link(node)]
        if marks:
            from sphinx_evidence.sphinxext.inline_claims import note_originals

            sources = vars(self.env.get_domain("evidence"))["sources"]
            note_originals(marks, "\n\n".join(text for _path, text in sources))
            self.document["has_inline_claims"] = True


def register_short_name(app: Sphinx) -> None:
    """Last, so that a role of this name that the project has is not displaced."""
    if not is_role_registered("evidence"):
        register_role("evidence", EvidenceRole())


def unlink_marks(app: Sphinx, doctree: nodes.document) -> None:
    if doctree.attributes.pop("has_inline_claims", False):
        from sphinx_evidence.sphinxext.inline_claims import unlink

        for link in filter(is_marked_link, elements(doctree)):
            unlink(link)
