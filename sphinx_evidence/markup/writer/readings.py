"""A text reduced to what it says: its structure and its words, without its layout.

Two texts with one reading are the same document. Each part of a reading is ``OPEN kind TEXT content CLOSE``,
and a run of white space is one space, so wrapping and the widths of columns do not count.
"""

from __future__ import annotations

import csv
import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from textwrap import dedent
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.positioned import ParseError
from sphinx_evidence.markup.directive import Line, split_block
from sphinx_evidence.markup.model import DEEPEST, LITERAL_DIRECTIVE, directive_name
from sphinx_evidence.markup.writer.data import parse_data

if TYPE_CHECKING:
    from docutils import nodes
    from markdown_it.token import Token

_OPEN, _TEXT, _CLOSE = "\x01", "\x02", "\x03"
BAD_MARKUP = f"{_OPEN}problematic{_TEXT}"
"""Stands in the reading of rST for inline markup that does not parse."""
_DIRECTIVE = re.compile(r"\{([^\s{}]+)\}\s*(.*)")


def part(kind: str, content: str) -> str:
    return f"{_OPEN}{kind}{_TEXT}{content}{_CLOSE}"


def words(text: str) -> str:
    return " ".join(text.split())


def option(name: str, value: str) -> str:
    """The reading of a directive's option."""
    return part(f"option {name}", words(value))


def of_data(text: str, *, is_yaml: bool) -> str:
    """The reading of JSON or YAML. Text that does not parse reads as it is written."""
    try:
        return _of_value(parse_data(text, is_yaml=is_yaml).data)
    except ParseError:
        return part("unparsed", words(text))


def _of_value(value: Any) -> str:
    if isinstance(value, dict):
        return part("object", "".join(part(f"key {key}", _of_value(item)) for key, item in value.items()))
    if isinstance(value, list):
        return part("array", "".join(map(_of_value, value)))
    return part("text", words(value)) if isinstance(value, str) else part("literal", repr(value))


def of_front_matter(text: str) -> str:
    """Field by field, since much front matter has a line that is not YAML."""
    fields = re.split(r"\n(?=[^\s-])", text)
    return "".join(part("field", of_data(field, is_yaml=True)) for field in fields)


def of_notebook(text: str) -> str:
    try:
        notebook = json.loads(text)
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
        pages = [of_markdown("".join(cell.pop("source"))) for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        return part("unparsed", text)
    return _of_value(notebook) + "".join(part("cell", page) for page in pages)


def of_markdown(text: str, depth: int = 0, links: dict[str, Any] | None = None) -> str:
    """``links`` holds the link definitions of the page around this text."""
    from sphinx_evidence.markup.markdown import MYST, parser

    links = {} if links is None else links
    # Only a whole page can start with front matter.
    tokens = parser(*MYST, "myst_role").parse(f"\n{text}" if depth else text, links)
    reading = "".join(_of_token(token, depth, links) for token in tokens)
    defined = {} if depth else links.get("references", {})
    return reading + "".join(part(f"defined {name}", unquote(link["href"])) for name, link in defined.items())


def of_markdown_line(text: str) -> str:
    from sphinx_evidence.markup.markdown import MYST, parser

    return _of_inline_tokens(parser(*MYST, "myst_role").parseInline(text)[0].children or [])


def _of_token(token: Token, depth: int, links: dict[str, Any]) -> str:
    if token.type == "inline":
        return _of_inline_tokens(token.children or [])
    if token.type == "front_matter":
        return of_front_matter(token.content)
    if token.type in ("fence", "colon_fence") and (named := _DIRECTIVE.fullmatch(token.info.strip())):
        rows = [named[2], *token.content.split("\n")]
        return _of_directive(directive_name(named[1]), rows, depth, links)
    if token.type == "colon_fence" and depth < DEEPEST:
        return part(f"division {token.info}", of_markdown(token.content, depth + 1, links))
    # A list item's `info` is its number, which is layout.
    kind = f"{token.type} {token.tag} {token.info if token.type == 'fence' else ''}"
    return part(kind, words(token.content))


def _of_inline_tokens(tokens: Sequence[Token]) -> str:
    pieces = []
    for token in tokens:
        if token.type in ("text", "text_special"):
            pieces.append(token.content)
        elif token.type == "softbreak":
            pieces.append(" ")
        elif token.type == "link_open":
            pieces.append(part(f"link {token.attrs.get('title', '')}", unquote(str(token.attrs["href"]))))
        else:
            pieces.append(part(f"{token.type} {token.meta.get('name', '')}", words(token.content)))
    return re.sub(r"\s+", " ", "".join(pieces))


@lru_cache(maxsize=256)  # most docstrings of a file, and most bodies of a page, are the same after an edit
def of_rst(text: str, depth: int = 0) -> str:
    return "".join(_of_node(_doctree(text), depth))


def of_rst_line(text: str) -> str:
    from docutils import nodes

    # In a line block, no text is taken for a list or a title.
    lines = _doctree(f"| {words(text)}").findall(nodes.line)
    return "".join(piece for line in lines for child in line.children for piece in _of_node(child, 0))


def _doctree(text: str) -> nodes.Element:
    from docutils import nodes

    from sphinx_evidence.markup.rst import FAILURES, doctree

    try:
        return doctree(text, lambda directive: None)
    except (*FAILURES, RecursionError):
        return nodes.comment("", text)


def _of_node(node: nodes.Node, depth: int) -> Iterator[str]:
    from docutils import nodes

    if not isinstance(node, nodes.Element):
        yield re.sub(r"\s+", " ", node.astext())
    elif isinstance(node, nodes.system_message):
        # A fault in inline markup shows as a `problematic` node, in its own place.
        if node["level"] > 1 and not node.get("backrefs"):
            yield part("error", str(node["level"]))
    elif "element" in node:
        directive = node["element"]
        yield _of_directive(directive.name, [directive.argument, *directive.rows], depth, None)
    elif "role" in node:
        yield part(f"role {node['role']}", words(node["content"]))
    else:
        facts = [str(node[key]) for key in ("morecols", "morerows", "refuri", "refname") if key in node]
        inside = "".join(piece for child in node.children for piece in _of_node(child, depth))
        yield part(" ".join([node.tagname, *facts]), inside)


def _of_directive(name: str, rows: list[str], depth: int, links: dict[str, Any] | None) -> str:
    """``rows`` start with the rest of its first line. ``links`` is None in rST."""
    is_markdown = links is not None
    lines = [Line(row, Place("")) for row in rows]
    block = split_block(lines, (), markdown=is_markdown, wraps=name == "claim" or not is_markdown)
    body = dedent("\n".join(line.text for line in block.body))
    if name == "claim-source":  # its argument is an address, in which nothing is markup
        block = split_block(lines, (), markdown=is_markdown, wraps=False)
        argument, body = words(block.argument), "\n".join(line.text for line in block.body)
    else:
        argument = of_markdown_line(block.argument) if is_markdown else of_rst_line(block.argument)
    options = "".join(option(each.name, each.value) for each in block.options)
    is_outline = name == "evidence-map" and bool(block.all("question"))
    content = _of_content("outline" if is_outline else name, body, depth + 1, links)
    return part(f"directive {name}", part("argument", argument) + options + part("body", content))


def _of_content(name: str, body: str, depth: int, links: dict[str, Any] | None) -> str:
    def of_markup(text: str) -> str:
        return of_rst(text, depth) if links is None else of_markdown(text, depth, links)

    if not body.strip() or depth > DEEPEST or LITERAL_DIRECTIVE.fullmatch(name):
        return words(body)
    if name == "evidence-map":
        return of_data(body, is_yaml=not body.lstrip().startswith("{"))
    if name == "eval-rst":
        return of_rst(body, depth)
    if name == "csv-table":
        rows = csv.reader(LINE_BREAK.split(body), skipinitialspace=True)
        return "".join(part("row", "".join(part("cell", of_markup(cell)) for cell in row)) for row in rows)
    return of_markup(body)
