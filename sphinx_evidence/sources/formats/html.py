"""HTML: the visible text, in reading order."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sphinx_evidence.code.lexing import COMMENT, PLAIN, kinds_of
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.sources.document import (
    DEAD,
    HIDDEN,
    RAISED,
    Document,
    Heading,
    View,
    ViewBuilder,
    painted,
)
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.charset import decode_text
from sphinx_evidence.sources.formats.html_page import obstacle, page_metadata
from sphinx_evidence.sources.formats.plain import line_view
from sphinx_evidence.sources.formats.withdrawn import STRUCK_TAGS, withdrawn_elements
from sphinx_evidence.sources.normalise import BARRIER, BLOCK, LINE, one_line, raised, tidy

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_UNSEEN = {
    "script",
    "style",
    "template",
    "title",
    "iframe",
    "datalist",
    "desc",
    "annotation",
    "rp",
    "-comment",
}
_CONTAINERS = set(
    "address article aside blockquote dd details div dl fieldset figure footer form header li main nav ol p"  # noqa: SIM905
    " pre section table tbody td th tr ul".split()
)
_BLOCKS = {*_CONTAINERS, *_HEADINGS, "caption", "center", "dialog", "dt", "figcaption", "hgroup", "hr"}
_BLOCKS |= {"legend", "listing", "menu", "noscript", "option", "summary", "text", "textarea", "xmp"}
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_OUR_PAGE = re.compile(r"evidence\.css|--evidence-|evidence-(?:quote|claim)\b")
_OUR_CLASSES = {"evidence", "evidence-quote", "evidence-claim", "evidence-tip", "evidence-inline"}
_PERMALINKS = {"headerlink", "hash-link", "mw-editsection", "linenos"}
_NESTING_TAG = re.compile(
    r"<script\b.*?(?:</script|\Z)"
    r"|<(/?)(?!(?:p|li|d[dt]|t[dhr]|option|[bh]r|wbr|img|input|link|meta|area|col|source)\b)"
    r"([a-z][\w-]*)(?:\s[^<>]*)?(?<!/)>",
    re.IGNORECASE | re.DOTALL,
)
"""A tag that opens or closes a level. Scripts, empty elements and those that close themselves do not."""
_MAX_DEPTH = 20_000


class _Open(NamedTuple):
    """An element whose end is still to come."""

    tag: str
    start: int
    names: list[str]


def read(content: Content, max_bytes: int) -> Document:
    text, doubt = decode_text(content)
    _refuse_deep_nesting(text)
    tree = LexborHTMLParser(text)
    is_ours = bool(_OUR_PAGE.search(text))
    view = _Walker(is_ours).walk(tree.body)
    markup = _as_written(tidy(text)) if content.is_file and not is_ours else None
    title, publisher, published = page_metadata(tree)
    return Document(
        [view],
        markup,
        doubt=doubt or ("" if content.is_file else obstacle(tree, view.text)),
        title=title or next((heading.title for heading in view.headings), ""),
        publisher=publisher,
        published=published,
    )


def _as_written(text: str) -> View:
    def kinds() -> str:
        comments = (found.span() for found in re.finditer(f"{COMMENT}+", kinds_of(text, "html")))
        return painted(
            len(text), ((start, end, DEAD) for start, end in (*comments, *withdrawn_elements(text)))
        )

    return line_view(text.split("\n"), kinds=kinds)


def _refuse_deep_nesting(text: str) -> None:
    """Parsing takes time that grows with the square of the depth."""
    if text.count("<") <= _MAX_DEPTH:
        return
    depth = 0
    for closing, name in _NESTING_TAG.findall(text):
        depth = max(depth - 1, 0) if closing else depth + bool(name)
        if depth > _MAX_DEPTH:
            raise Unreadable(f"the page nests its elements more than {_MAX_DEPTH} deep")


class _Walker:
    def __init__(self, is_ours: bool) -> None:
        self._is_ours = is_ours
        self._builder = ViewBuilder()
        self._kinds = [PLAIN]
        """Of the text in each open element."""
        self._named: list[tuple[_Open, int]] = []

    def walk(self, body: LexborNode | None) -> View:
        stack: list[LexborNode | _Open] = [body] if body else []
        while stack:
            item = stack.pop()
            if isinstance(item, _Open):
                self._close(item)
            elif opened := self._open(item):
                stack.append(opened)
                stack.extend(reversed(list(item.iter(include_text=True))))
        view = self._builder.view
        title_ends = {heading.start: heading.end for heading in view.headings}
        self._builder.finish()
        for heading in view.headings:
            heading.title = one_line(view.text[heading.start : title_ends[heading.start]]).strip(" ¶#")
        self._place_anchors(view, title_ends)
        return view

    def _open(self, node: LexborNode) -> _Open | None:
        """Take in the start of a node, and return it if its children are to be read."""
        tag, builder = node.tag or "", self._builder
        if tag == "-text":
            builder.add(node.text_content or "", self._kinds[-1])
            return None
        if tag in _UNSEEN or not tag:
            return None
        attributes = node.attributes
        classes = (attributes.get("class") or "").split()
        if self._is_ours and not _OUR_CLASSES.isdisjoint(classes):
            builder.add(f" {BARRIER} ")
            return None
        if _is_hidden(attributes) or not _PERMALINKS.isdisjoint(classes):
            return None
        if tag == "sup" and builder.last_character().isdigit() and (power := _exponent(node)):
            builder.add(power)
            return None
        builder.separate(BLOCK if tag in _BLOCKS else LINE if tag == "br" else "")
        is_struck = tag in STRUCK_TAGS or "line-through" in (attributes.get("style") or "")
        inherits = self._kinds[-1] == HIDDEN or not (is_struck or tag == "sup")
        self._kinds.append(self._kinds[-1] if inherits else HIDDEN if is_struck else RAISED)
        names = [attributes.get("id"), attributes.get("name") if tag == "a" else None]
        return _Open(tag, builder.offset, [name for name in names if name])

    def _close(self, element: _Open) -> None:
        builder = self._builder
        self._kinds.pop()
        if element.tag in _BLOCKS:
            builder.separate(BLOCK)
        if element.tag in _HEADINGS and builder.offset > element.start:
            builder.view.headings.append(Heading("", _HEADINGS[element.tag], element.start, builder.offset))
        if element.names:
            self._named.append((element, builder.offset))

    def _place_anchors(self, view: View, title_ends: dict[int, int]) -> None:
        """An anchor at a heading names its section, a container names itself, and any other what follows."""
        starts = [heading.start for heading in view.headings]
        for element, end in self._named:
            start = element.start
            index = bisect_right(starts, start) - 1
            heading = view.headings[index] if index >= 0 else None
            if heading and (start < title_ends[heading.start] or start == end == title_ends[heading.start]):
                start, end = heading.start, max(end, heading.end)
                if element.tag in _HEADINGS or not heading.anchor:
                    heading.anchor = element.names[0]
            elif element.tag not in _CONTAINERS or start == end:
                following = bisect_left(starts, max(end, start + 1))
                end = starts[following] if following < len(starts) else len(view.text)
            for name in element.names:
                view.anchors.setdefault(name, (start, end))


def _is_hidden(attributes: Mapping[str, str | None]) -> bool:
    """A closed tab is a click away, so it counts as visible."""
    if attributes.get("role") == "tabpanel" or attributes.get("hidden") == "until-found":
        return False
    return "hidden" in attributes or bool(_HIDING_STYLE.search(attributes.get("style") or ""))


def _exponent(node: LexborNode) -> str:
    """``10<sup>6</sup>`` must not be read as 106. A footnote's mark is a link, and is left alone."""
    return "" if node.css_first("a") else raised(node.text())
