"""Markdown and MyST, with the extensions whose syntax would otherwise be read as prose."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from markdown_it.token import Token

from sphinx_evidence.features.audit.prose.page import (
    DEEPEST,
    NOTE,
    Paragraph,
    Prose,
    add_role,
    directive_kind,
    only_lines,
)
from sphinx_evidence.markup.markdown import MYST, parser

_DIRECTIVE = re.compile(r"\{([^\s{}]+)\}|(\w+)")
_OPTIONS = re.compile(r"\A(?:---\n.*?\n---\n|(?::[\w-]+:(?!`)[^\n]*\n)+)", re.DOTALL)
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)|\{/\*(.*?)\*/\}", re.DOTALL)
_LITERAL_HTML = re.compile(
    r"<(pre|script|style|textarea|svg|math)\b.*?(?:</\1>|\Z)", re.IGNORECASE | re.DOTALL
)
_TAG = re.compile(r"<(/?)(\w+)(?:[^>]*?\bhref=[\"']([^\"']*))?")
_TEMPLATE = re.compile(r"(\{\{[^{}]{0,300}\}\}|\{%[^{}]{0,300}%\}|\{[:#.][^{}]{0,100}\})")
_TEMPLATE_CODE = re.compile(r"\{[{%][<%]? *(highlight|code)\b.*?\{[{%][<%]? *(?:/|end)\1[^\n]*", re.DOTALL)
_MKDOCSTRINGS = re.compile(r"(?m)^::: +(\w+(?:\.\w+)+) *$")
"""It is never closed, so as a fence it would hide the rest of the page."""
_FIELD = re.compile(r"^(title|date|created|updated|last[_-]?(?:mod|updated)\w*) *[:=] *(\S.*)", re.I | re.M)
_KINDS = {
    "list_item": "item",
    "blockquote": "quote",
    "table": "cell",
    "dd": "item",
    "footnote_reference": "item",
}
_PARSER = parser(*MYST, "admon", "dollarmath", "myst_role", "strikethrough")


def read(text: str, prose: Prose) -> None:
    text = _MKDOCSTRINGS.sub(r"{py:obj}`\1`", text)
    _Reader(prose).read(_TEMPLATE_CODE.sub(only_lines, text), 1, "text", 0)


@dataclass
class _Open:
    """What the inline markup so far has opened."""

    link: tuple[int, str] = (0, "")
    """Where it starts, and its address."""
    code: bool = False


def _not_struck(tokens: Sequence[Token]) -> Iterator[Token]:
    """The page has withdrawn the words that it strikes out. Their line breaks still count."""
    struck = False
    for token in tokens:
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif not struck or token.type in ("softbreak", "hardbreak"):
            yield token


class _Reader:
    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._env: dict[str, Any] = {}
        """Holds the page's link definitions, which also serve inside its directives."""

    def read(self, text: str, first: int, outer: str, depth: int) -> None:
        prose, within, line = self._prose, list[Token](), first
        ordered_at: int | None = None  # how deep the comment stands whose block is still to end
        is_comment = False
        for token in _PARSER.parse(text, self._env):
            line = first + token.map[0] if token.map else line
            if token.nesting > 0:
                within.append(token)
                continue
            if token.nesting < 0:
                within.pop()
            else:
                is_comment = self._leaf(token, line, within, outer, depth)
            if is_comment and (token.nesting == 0 or token.type == "paragraph_close"):
                ordered_at, is_comment = len(within), token.type == "inline"
                continue
            if len(within) <= (ordered_at or 0) and (depth == 0 or ordered_at is not None):
                prose.end_block()
                ordered_at = None

    def _leaf(self, token: Token, line: int, within: Sequence[Token], outer: str, depth: int) -> bool:
        """Read one token, and say whether it is only a comment."""
        inner = (_KINDS.get(above.type.removesuffix("_open")) for above in reversed(within))
        kind = outer if outer == "reference" else next(filter(None, inner), outer)
        if token.type == "inline":
            return self._inline_block(token, Paragraph(line, kind), within)
        if token.type == "myst_line_comment":
            for offset, row in enumerate(token.content.split("\n")):
                self._prose.comment(row, line + offset)
            return True
        if token.type == "html_block":
            return self._html(token.content, Paragraph(line, kind))
        if token.type in ("fence", "code_block", "math_block") and not token.info.lstrip().startswith("{"):
            language = "math" if token.type == "math_block" else token.info.strip().partition(" ")[0]
            first = line + 1 if token.type == "fence" else line
            self._prose.add_other(Paragraph(first, "code", token.content, info=language))
            self._prose.data()
        elif token.type == "front_matter":
            fields = {name.lower(): value.strip("\"' ") for name, value in _FIELD.findall(token.content)}
            self._prose.title = fields.pop("title", self._prose.title)
            self._prose.dated |= bool(fields)
        elif token.type in ("fence", "colon_fence") and depth < DEEPEST:
            self._fence(token, line, kind, depth)
        return False

    def _inline_block(self, token: Token, paragraph: Paragraph, within: Sequence[Token]) -> bool:
        if comment := _COMMENT.fullmatch(token.content):  # as MDX writes one
            self._prose.comment(comment[1] or comment[2] or "", paragraph.line)
            return True
        self._inline(token.children or (), paragraph)
        if within[-1].type == "heading_open":
            self._prose.add_other(replace(paragraph, kind="heading"))
            self._prose.heading(int(within[-1].tag[1]), paragraph.text.strip())
        elif within[-1].type == "dt_open":
            self._prose.add_other(replace(paragraph, kind="term"))
        elif within[-1].type not in ("th_open", "admonition_title_open"):
            self._prose.add(paragraph)
        for note in (above for above in within if above.type == "footnote_reference_open"):
            self._prose.notes.setdefault(note.meta["label"], []).extend(k.address for k in paragraph.links)
        return False

    def _fence(self, token: Token, line: int, kind: str, depth: int) -> None:
        info = _DIRECTIVE.match(token.info.strip())
        if token.type == "fence" and not (info and info[1]):
            return
        name = (info[1] or info[2]) if info else "div"
        argument = token.info.partition("}")[2].strip()
        self._prose.add_directive(name, argument, token.content, line)
        if name == "eval-rst":
            from sphinx_evidence.features.audit.prose import rst

            rst.read("\n" * line + token.content, self._prose)
        elif (inner := directive_kind(name)) is None:
            self._prose.data()
        else:
            # The first line of a note's text may stand beside its name.
            beside = argument if name in ("note", "warning", "tip") else ""
            body = f"{beside}\n{_OPTIONS.sub(only_lines, token.content)}"
            if name == "list-table":
                inner = "cell"
            elif inner == "text":
                inner = kind
            with self._prose.inside(name):
                self.read(body, line, inner, depth + 1)

    def _html(self, markup: str, paragraph: Paragraph) -> bool:
        if not _COMMENT.sub("", markup).strip():
            for comment in _COMMENT.finditer(markup):
                self._prose.comment(comment[1] or "", paragraph.line + markup.count("\n", 0, comment.start()))
            return True
        markup, line = _LITERAL_HTML.sub(only_lines, markup), paragraph.line
        for piece in re.split(r"(?i)(?=<(?:p|li|td|th|h\d|div|summary)\b)", markup):
            part = Paragraph(line, "cell" if piece[:3].lower() == "<td" else paragraph.kind)
            self._inline(_PARSER.parseInline(piece, self._env)[0].children or (), part)
            if not re.match(r"(?i)<(?:h\d|th|summary)", piece):
                self._prose.add(part)
            line += piece.count("\n")
        return False

    def _inline(self, tokens: Sequence[Token], paragraph: Paragraph) -> None:
        opened = _Open()
        for token in _not_struck(tokens):
            kind, at = token.type, len(paragraph.text)
            if kind in ("softbreak", "hardbreak"):
                paragraph.add("\n")
            elif kind in ("code_inline", "math_inline") or (opened.code and kind == "text"):
                paragraph.add_code(token.content)
            elif kind == "text":
                self._catch_up(paragraph, token.content)
                self._text(token.content, paragraph)
            elif kind == "myst_role":
                add_role(paragraph, token.meta["name"], token.content)
            elif kind == "image":
                self._prose.data()
            elif kind == "link_open":
                opened.link = at, str(token.attrs["href"])
            elif kind == "link_close":
                paragraph.link(*opened.link)
            elif kind == "footnote_ref":
                paragraph.link(max(at - 1, 0), NOTE + token.meta["label"])
            elif kind == "html_inline":
                self._tag(token.content, paragraph, opened)

    def _tag(self, markup: str, paragraph: Paragraph, opened: _Open) -> None:
        tag, at = _TAG.match(markup), len(paragraph.text)
        name = tag[2].lower() if tag else ""
        if comment := _COMMENT.match(markup):
            self._prose.comment(comment[1] or "", paragraph.line_at(at), paragraph)
        elif tag and name in ("code", "kbd", "samp", "tt", "var"):
            opened.code = not tag[1]
        elif tag and name == "a" and not tag[1]:
            opened.link = at, html.unescape(tag[3] or "")
        elif name == "a" and opened.link[1]:
            paragraph.link(*opened.link)
        elif name == "br":
            paragraph.add(" ")
        paragraph.skip(markup)

    def _catch_up(self, paragraph: Paragraph, text: str) -> None:
        """The parser drops a line break inside code or a link's address, so the next words must show it."""
        line, words = paragraph.line_at(len(paragraph.text)), text.strip()
        rows = self._prose.rows[line - 1 : line + 1]
        if len(rows) == 2 and words not in rows[0] and words in rows[1]:
            paragraph.skip("\n")

    @staticmethod
    def _text(text: str, paragraph: Paragraph) -> None:
        for index, piece in enumerate(_TEMPLATE.split(text) if "{" in text else [text]):
            if index % 2 == 0:
                paragraph.add(piece)
            elif piece.startswith("{{") and piece[2] not in "<%":  # a value, and not a tag
                paragraph.add_code(piece)
