"""reStructuredText's sections, labels and comments."""

from __future__ import annotations

import re

from docutils.nodes import make_id

from sphinx_evidence.features.obligations.model import Unparsed
from sphinx_evidence.features.obligations.readers.document import (
    DocumentOutline,
    DocumentSource,
    SectionHeading,
    holds_code,
)
from sphinx_evidence.features.obligations.tags import Row
from sphinx_evidence.markup import Element, Markup
from sphinx_evidence.markup.rst import read_rst

_LONGEST_LINE = 10_000


class RstSource(DocumentSource):
    type = "rst"

    def read_outline(self) -> DocumentOutline:
        outline = DocumentOutline()
        for element in self._parse().walk():
            # Stored fingerprints follow docutils' own count of lines.
            first, last = element.first + element.drift, element.last + element.drift
            if element.kind == "heading":
                outline.headings.append(_heading(element))
            elif element.kind == "comment":
                self._add_comment(outline, first, last)
            elif element.kind == "label":
                outline.cut(first)
            elif element.kind == "directive" and not holds_code(element.info):
                outline.directives[first] = last
            elif element.kind in ("directive", "literal"):
                outline.code.update(range(first, last + 1))
        return outline

    def _parse(self) -> Markup:
        for number, line in enumerate(self.lines, 1):
            if len(line.expandtabs().rstrip()) > _LONGEST_LINE:
                raise Unparsed("a line is longer than docutils allows", number, "Wrap the line.")
        markup = read_rst(self.text, lambda directive: not holds_code(directive.info), inline=True)
        for level, message, line_number in markup.problems:
            if level > 3 or (level == 3 and re.search(r"(?i)title|section", message)):
                raise Unparsed(message[:1].lower() + message[1:], line_number)
        return markup

    def _add_comment(self, outline: DocumentOutline, first: int, last: int) -> None:
        start = self.lines[first - 1].find("..")
        margin = " " * (start + 3)
        rows: list[Row] = [(first, 0, margin[:-1] + self.lines[first - 1][start + 2 :])]
        rows += ((number, 0, line) for number, line in enumerate(self.lines[first:last], first + 1))
        for number, _offset, _text in rows:
            outline.cut(number, start if number == first else 0)
        outline.comments.append((rows, f"\n{margin}"))


def _heading(element: Element) -> SectionHeading:
    section, labels = element.node, list(element.labels)
    title = " ".join(section[0].astext().split())
    published = [*section["ids"], *map(make_id, labels)]
    return SectionHeading(
        element.level, title, element.last - 1, element.first, element.last, labels, published
    )
