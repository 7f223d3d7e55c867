"""Markdown's headings and comments, with MyST's labels, ``%`` comments and directives."""

from __future__ import annotations

import re
from collections.abc import Sequence

from docutils.nodes import make_id

from sphinx_evidence.features.obligations.model import Unparsed
from sphinx_evidence.features.obligations.readers.document import (
    DocumentOutline,
    DocumentSource,
    SectionHeading,
    holds_code,
)
from sphinx_evidence.features.obligations.tags import Row, block_rows
from sphinx_evidence.markup import Element
from sphinx_evidence.markup.markdown import inline_tokens, read_markdown

_EXTENSIONS = ("colon_fence", "front_matter", "myst_blocks")
"""They decide which lines are code, so another one would expire fingerprints that users have stored."""
_MAX_NESTING = 10
_QUOTE_MARGIN = re.compile(r"(?:[ \t]*>)+")
_MARKUP = re.compile(r"[\\`*_\[<&]")


class MarkdownSource(DocumentSource):
    type = "markdown"

    def read_outline(self) -> DocumentOutline:
        outline = DocumentOutline()
        for element in read_markdown(self.text, _holds_prose, _EXTENSIONS).walk():
            first, last = element.first, element.last
            if element.kind == "label":
                outline.cut(first)
            elif element.kind == "heading" and not element.depth and not element.node.level:
                title = _visible(element)
                outline.headings.append(
                    SectionHeading(element.level, title, first, first, last, [*element.labels])
                )
            elif element.marker == "%":
                self._add_percent_comment(outline, element)
            elif element.kind == "comment":
                self._add_html_comment(outline, element)
            elif element.kind == "front-matter":
                outline.front_matter = last
            elif element.is_inline:
                outline.quoted.update(range(first + 1, last + 1))
            elif element.kind == "directive" and _holds_prose(element):
                outline.directives[first] = last
            elif element.kind in ("directive", "literal"):
                outline.code.update(range(first, last + 1))
        _publish(outline.headings)
        return outline

    def _add_percent_comment(self, outline: DocumentOutline, comment: Element) -> None:
        rows: list[Row] = []
        for number, line in enumerate(self.lines[comment.first - 1 : comment.last], comment.first):
            if (at := line.find("%")) >= 0:
                rows.append((number, at + 1, line[at + 1 :]))
                outline.cut(number, at)
        outline.comments.append((rows, f"\n{_margin(self.lines[comment.first - 1][: comment.column])}% "))

    def _add_html_comment(self, outline: DocumentOutline, comment: Element) -> None:
        if not comment.is_closed:
            raise Unparsed("a comment is never closed, and hides what follows", comment.first, "Add `-->`.")
        for span in comment.spans():
            outline.cut(*span)
        before = self.lines[comment.first - 1][: comment.column]
        margin = _QUOTE_MARGIN if ">" in before else None
        rows = block_rows(comment.text, comment.first, comment.column + len("<!--"), margin)
        if comment.is_inline and comment.first == comment.last:
            joint = " --> <!-- "  # a line break would end the heading or table row that holds the comment
        else:
            indent = "     " if rows[0][2].strip() else ""
            joint = f"\n{_margin(before)}{indent}"
        outline.comments.append((rows, joint))


def _holds_prose(directive: Element) -> bool:
    return directive.depth < _MAX_NESTING and not holds_code(directive.info.partition(" ")[0])


def _visible(heading: Element) -> str:
    if not _MARKUP.search(heading.text):
        return " ".join(heading.text.split())
    parts: list[str] = []
    for token in inline_tokens(heading):
        if token.type == "code_inline" and parts:
            parts[-1] = re.sub(r"\{[\w:-]+\}$", "", parts[-1])  # a role's name
        if token.type in ("text", "code_inline"):
            parts.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            parts.append(" ")
    return " ".join("".join(parts).split())


def _margin(before: str) -> str:
    return re.sub(r"[^>\t]", " ", before)


def _publish(headings: Sequence[SectionHeading]) -> None:
    """Work out the ids that docutils gives, and MyST's ``heading_anchors``."""
    taken: set[str] = set()
    serial = 0
    for heading in headings:
        for name in (*heading.labels, heading.text):
            published = make_id(name)
            while not published or published in taken:
                serial += 1
                published = f"id{serial}"
            taken.add(published)
            heading.published.append(published)
        heading.published.append(re.sub(r"[^\w\- ]", "", heading.text.lower()).replace(" ", "-"))
