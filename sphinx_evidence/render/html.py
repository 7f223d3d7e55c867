"""Views as HTML, for Sphinx pages and the standalone page alike."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from sphinx_evidence.core.i18n import _
from sphinx_evidence.render.blocks import (
    Block,
    Bullets,
    Code,
    Excerpt,
    Fold,
    Group,
    Heading,
    Para,
    Span,
    Table,
    Target,
)
from sphinx_evidence.render.code import tokens
from sphinx_evidence.render.printable import printable

STATIC = Path(__file__).parent.parent / "static"
_FIGURE = re.compile(r"^\d+ \w|\d{4}-\d\d-\d\d")
"""A short phrase with a count or a date reads badly when a line breaks inside it."""
_PATH_BREAK = re.compile(r"(?<=\w/)(?=\w)|(?<=\w)(?=[#@]\w|::)")
_SPECIAL = re.compile("[&<>\"']")
_ELEMENTS = {
    "strong": "strong",
    "code": "code",
    "mark": "mark",
    "added": "ins",
    "removed": "del",
    "emphasis": "em",
}


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["_"] = _
    return environment


@cache
def _macros(name: str) -> Any:
    return templates().get_template(f"{name}.html").module


def _escaped(text: str) -> str:
    """Most texts have nothing to escape, and asking is quicker than escaping."""
    return str(escape(text)) if _SPECIAL.search(text) else text


@cache
def _class(role: str) -> str:
    return f' class="evidence-{escape(role)}"' if role else ""


def _highlighted(code: Code) -> str:
    return "".join(
        f'<span data-token="{kind}">{escape(text)}</span>' if kind else escape(text)
        for text, kind in tokens(code.text, code.language)
    )


@dataclass(frozen=True)
class HtmlWriter:
    href: Callable[[Target], str]
    """The address of a place in the site, from the page being written; empty if it is not in this output."""
    level: int
    """The level of a view's top heading."""

    def write(self, blocks: Sequence[Block]) -> str:
        return printable(f'<div class="evidence">\n{self.blocks(blocks)}</div>\n')

    def blocks(self, blocks: Sequence[Block]) -> Markup:
        return Markup("".join(map(self._block, blocks)))

    def _block(self, block: Block) -> str:
        """Only tables and figures have templates, which are too slow for the numerous kinds of block."""
        match block:
            case Para(role="quoted"):
                # `verify` skips this class, so that a page which repeats a quote never counts as its source.
                quote = f'<span class="evidence-quote">{self._spans(block.spans)}</span>'
                return f'<p class="evidence-small">{quote}</p>\n'
            case Para():
                return f"<p{_class(block.role)}>{self._spans(block.spans)}</p>\n"
            case Group():
                return self._group("div", block)
            case Fold():
                summary = f"<summary>{self._spans(block.summary)}</summary>"
                return f"<details{' open' * block.is_open}>{summary}\n{self.blocks(block.blocks)}</details>\n"
            case Code():
                return f'<pre class="evidence-code">{_highlighted(block)}</pre>\n'
            case Bullets():
                items = "".join([self._group("li", item) for item in block.items])
                return f"<ul{_class(block.role or 'list')}>\n{items}</ul>\n"
            case Heading():
                level = f'role="heading" aria-level="{self.level + block.depth}"'
                return f"<p{_class(block.role)} {level}>{_escaped(block.text)}</p>\n"
            case Excerpt():
                return f'<blockquote class="evidence-quote" dir="auto">{_escaped(block.text)}</blockquote>\n'
            case Table():
                return str(_macros("table").write(block, self))
        from sphinx_evidence.render.html_figure import FigureWriter  # few pages have a graph

        return str(_macros("figure").write(block, FigureWriter(self.href, self.blocks)))

    def rows(self, table: Table) -> Markup:
        labels = [_escaped(title) for title, _share in table.columns]
        html = []
        for at, row in enumerate(table.rows):
            values = "".join([f' data-{each.name}="{_escaped(each.rows[at])}"' for each in table.filters])
            html.append(f'<tr role="row"{values}>\n')
            for label, cell in zip(labels, row, strict=False):
                order = f' data-sort="{_escaped(cell.sort_key)}"' if cell.sort_key else ""
                inside = "".join(map(self._block, cell.blocks))
                html.append(f'<td role="cell" data-label="{label}"{order}>{inside}</td>\n')
            html.append("</tr>\n")
        return Markup("".join(html))

    def in_line(self, blocks: Sequence[Block]) -> str:
        """For a tip, which stands inside a paragraph and so may hold no block element."""
        lines = []
        for block in blocks:
            match block:
                case Para():
                    lines.append(f"<span{_class(block.role)}>{self._spans(block.spans)}</span>")
                case Excerpt():
                    lines.append(f'<q class="evidence-quote" dir="auto">{escape(block.text)}</q>')
                case Code():
                    lines.append(f'<span class="evidence-code">{_highlighted(block)}</span>')
                case Group():
                    lines.append(self.in_line(block.blocks))
        return " ".join(lines)

    def _group(self, element: str, group: Group) -> str:
        tone = f' data-tone="{escape(group.tone)}"' if group.tone else ""
        anchor = f' id="{escape(group.anchor)}"' if group.anchor else ""
        inside = "".join(map(self._block, group.blocks))
        return f"<{element}{_class(group.role)}{tone}{anchor}>{inside}</{element}>\n"

    def _spans(self, spans: Sequence[Span]) -> str:
        return "".join(map(self._span, spans))

    def _span(self, span: Span) -> str:
        html = _escaped(span.text)
        if len(span.text) <= 32 and not (span.style or span.link) and _FIGURE.search(span.text):
            html = f'<span class="evidence-whole">{html}</span>'
        if span.style == "code" or span.link:  # a path breaks between its parts, not inside a name
            html = _PATH_BREAK.sub("<wbr>", html)
        if element := _ELEMENTS.get(span.style):
            html = f"<{element}>{html}</{element}>"
        elif span.style:
            tone = f' data-tone="{span.tone}"' if span.tone else ""
            html = f'<span class="evidence-{span.style}"{tone}>{html}</span>'
        href = self.href(span.link) if isinstance(span.link, Target) else span.link
        return f'<a href="{_escaped(href)}">{html}</a>' if href else html
