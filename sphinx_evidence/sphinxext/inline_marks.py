"""The hooks for claims in running text. They load the rest only for a page that has one, or is translated."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.parsers.rst import roles
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxRole, is_role_registered, register_role

from sphinx_evidence.markup.marks import Marks, defined_links
from sphinx_evidence.sphinxext.catalogue import Catalogue, messages_of
from sphinx_evidence.sphinxext.nodes import elements, is_mark, is_marked_link

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from sphinx_evidence.sphinxext.inline_claims import Original
    from sphinx_evidence.sphinxext.translated_marks import Untranslated

_KEY = "evidence_marks"


@dataclass
class PageMarks:
    """What is known of a page's marks while it is read."""

    syntax: Marks = field(default_factory=Marks)
    originals: list[Original] = field(default_factory=list)
    untranslated: list[Untranslated] = field(default_factory=list)

    @staticmethod
    def of(document: nodes.document) -> PageMarks:
        marks: PageMarks = document.get(_KEY) or PageMarks()
        return marks


def marks_of_page(env: BuildEnvironment) -> Marks:
    """Return how marks are written in the page that is being read."""
    has_short_role = isinstance(vars(roles)["_roles"].get("evidence"), EvidenceRole)
    return Marks(defined_links(_page_text(env)), has_short_role)


def _page_text(env: BuildEnvironment) -> str:
    return "\n\n".join(text for _path, text in vars(env.get_domain("evidence"))["sources"])


class EvidenceRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        from sphinx_evidence.sphinxext.inline_claims import role_node

        node = role_node(self.rawtext, self.text)
        self.set_source_info(node)  # its paragraph may be moved, or made anew, without one
        return [node], []


class NoteOriginals(SphinxTransform):
    default_priority = 15  # before translation

    def apply(self, **kwargs: Any) -> None:
        found = [node for node in elements(self.document) if is_mark(node) or is_marked_link(node)]
        messages = messages_of(self.env)
        if not (found or messages):
            return
        from sphinx_evidence.sphinxext.inline_claims import note_originals

        marks = self.document[_KEY] = PageMarks(marks_of_page(self.env))
        marks.originals = note_originals(found, _page_text(self.env))
        if messages:
            from sphinx_evidence.sphinxext.translated_marks import offer_translations

            marks.untranslated = offer_translations(
                self.document, Catalogue(self.env, messages, marks.syntax)
            )


class RestoreMarks(SphinxTransform):
    default_priority = 21  # just after translation

    def apply(self, **kwargs: Any) -> None:
        marks = PageMarks.of(self.document)
        for before in marks.untranslated:
            from sphinx_evidence.sphinxext.translated_marks import restore_marks

            restore_marks(before, marks.originals)


def register_short_name(app: Sphinx) -> None:
    """Last, so that a role of this name that the project has is not displaced."""
    if not is_role_registered("evidence"):
        register_role("evidence", EvidenceRole())


def reduce_messages(app: Sphinx, doctree: nodes.document) -> None:
    """Take the addresses out of what `gettext` extracts. Until now, positions were looked up by that text."""
    marks: PageMarks | None = doctree.attributes.pop(_KEY, None)
    if marks is None:
        return
    for mark in filter(is_mark, elements(doctree)):
        above = mark.parent
        while isinstance(above, nodes.TextElement):
            above.rawsource = marks.syntax.reduce(above.rawsource)
            above = above.parent
