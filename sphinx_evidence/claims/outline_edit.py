"""Adding a citation to an outline in a page, as one more item."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from sphinx_evidence.claims.cite_forms import Citation
from sphinx_evidence.claims.outline import OutlineReader, is_outline
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.docstrings import open_document
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.maps.outline import Outline
from sphinx_evidence.maps.validate import check_contract
from sphinx_evidence.markup import read_markup
from sphinx_evidence.markup.directive import Line, split_block
from sphinx_evidence.markup.lists import ListItem, read_list
from sphinx_evidence.markup.writer import fields
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Refused

_Map = TypeVar("_Map")


def one_named(maps: Mapping[str, _Map], name: str, page: Path) -> _Map:
    """Return the page's map of this name or, with no name, its only one."""
    if name in maps or (len(maps) == 1 and not name):
        return maps[name or next(iter(maps))]
    if not maps:
        raise EvidenceError(f"{shown_path(page)} has no outline")
    raise EvidenceError(f"name one of the page's maps, as {page.name}#NAME: {', '.join(maps)}")


def add_item(page: Path, name: str, target: str | None, relation: str, citation: Citation, note: str) -> str:
    """Write the page if its outline stays valid, and return the new node's id."""
    document = open_document(page)
    reader = one_named(_outlines(document), name, page)
    before = _valid(reader, f"the outline in {shown_path(page)} is not valid")
    ids = [node["id"] for node in before.data["nodes"]]
    if target and target not in ids:
        raise EvidenceError(
            f"the outline has no node `{target}`; {did_you_mean(target, ids) or ', '.join(ids)}"
        )
    if any(
        (it["url"], it["excerpt"]) == (citation.address, citation.excerpt) for it in before.data["sources"]
    ):
        raise EvidenceError("the outline already has this evidence")

    items = [read_list(reader.block.body, before.node_places[0], markdown=reader.markdown)[0]]
    for item in items:
        items += item.children
    parent = next(it for it in items if it.place == before.node_places[ids.index(target or ids[0])])
    markup = f"{relation}: {_sentence(citation, reader.markdown)} {_escaped(note)}"
    try:
        _append(document, parent, markup, is_markdown=reader.markdown)
    except Refused as error:
        raise EvidenceError(
            f"cannot add to {shown_path(page)}: {error}; write `- {markup}` by hand"
        ) from None
    after = _valid(one_named(_outlines(document), name, page), "this would make the outline invalid")
    document.save()
    return next(str(node["id"]) for node in after.data["nodes"] if node["id"] not in ids)


def _outlines(document: Document) -> dict[str, OutlineReader]:
    markup = read_markup(document.text, markdown=document.syntax.is_markdown)
    found = {}
    for directive in markup.directives("evidence-map"):
        lines = []
        for number, row in enumerate([directive.argument, *directive.rows], directive.first):
            column = max(markup.lines[number - 1].find(row), 0) + 1
            lines.append(Line(row, Place(str(document.path), number, column)))
        block = split_block(lines, (), markdown=directive.is_markdown, wraps=False)
        if is_outline(block):
            name = block.text("name")
            found[name or f"line-{directive.first}"] = OutlineReader(block, name, directive.is_markdown)
    return found


def _valid(reader: OutlineReader, lead: str) -> Outline:
    outline = reader.read()
    for item in check_contract(outline).findings:
        raise EvidenceError(f"{lead}: {item.message}")
    return outline


def _escaped(text: str) -> str:
    return re.sub(r"[\\*|\[<]|_(?!\w)|(?<!\w)_", r"\\\g<0>", text)


def _sentence(citation: Citation, is_markdown: bool) -> str:
    """A quote is marked word for word. A value or a pin is marked in the whole statement."""
    named = parse_address(citation.address)
    # Beside a name, marked words would be read as its value.
    address = named.path if named and citation.excerpt else citation.address
    words = (citation.excerpt or citation.statement).removesuffix(".")
    if "<" in words + address or "`" in citation.excerpt:
        raise Refused("a role cannot hold words with `<` or a backtick; quote other words, or pin the code")
    marked = fields.role(words, address, is_myst=is_markdown)
    if citation.excerpt and citation.statement:
        return f"{_escaped(citation.statement.removesuffix('.'))} ({marked})."
    return f"{marked}."


def _append(document: Document, parent: ListItem, markup: str, *, is_markdown: bool) -> None:
    last = parent
    while last.children:
        last = last.children[-1]
    end = max(line.place.line for item in (parent, last) for line in item.lines)
    # The new item starts as the last one beside it does, or else under its parent's words.
    like = parent.children[-1] if parent.children else parent
    start = document.line_span(like.place.line)[0]
    lead = document.text[start : document.offset(like.lines[0].place)]
    lead = lead if parent.children else re.sub(r"[^>\s]", " ", lead) + "- "
    needs_gap = not is_markdown and (not parent.children or last is not like)
    has_next = not is_markdown and not parent.children and document.text[document.line_span(end)[1] :].strip()
    text = "\n" * (1 + needs_gap) + lead + markup
    text += "\n" if has_next and document.text[slice(*document.line_span(end + 1))].strip() else ""
    document.apply(fields.add_blocks(document, document.line_span(end)[1], text))
