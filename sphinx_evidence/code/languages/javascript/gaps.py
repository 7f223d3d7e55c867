"""Parsing valid TypeScript that the grammar does not know."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from sphinx_evidence.code.languages.javascript.syntax import TSX
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.code.syntax.tree import first_error, first_line, parse_bytes, text, walk

if TYPE_CHECKING:
    from tree_sitter import Node

# Each group is overwritten by as many bytes of the filler, so positions stay true.
_GAPS = tuple(
    (re.compile(pattern), filler)
    for pattern, filler in (
        (rb"\bexport\s+(type)\s*\*", b" "),
        (rb"[<,]\s*(?:/\*[^/]*/\s*)?(in\s+out|in|out)\s+(?!extends\b)\w+\s*(?=[,>=]|extends\b)", b" "),
        (rb"""\b(import\(\s*["'][^"'\n]*["'](?:,\s*\{[^()]*\})?\s*\))""", b"_"),
        (rb"""\bfrom\s*["'][^"'\n]*["'][ \t]*((?:with|assert)\s*\{[^{}]*\})""", b" "),
        (rb"\b(?:static|override|abstract)\s+(accessor)\s+[\w#]", b" "),
        (rb"\b(abstract|accessor|using)\??\s*[:,;=)]", b"_"),
        (rb"\bkeyof\s+(readonly)\s", b" "),
        (rb"\bimport\s+(defer)\s*\*", b" "),
        (rb"\b(export\s+)import\s+(?:type\s+)?\w+\s*=\s*require\b", b" "),
        (rb"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+\w+\s+of\b", b" "),
        (rb"\bstatic\s+(declare)\s+\w", b" "),
        (rb"[\[,]\s*(any|boolean|never|number|object|readonly|string|symbol|unknown)\??\s*:", b"_"),
        (rb"\(\s*(any|boolean|number|object|string|symbol)\s*(?:,[\w\s,]{0,200})?\)\s*=>", b"_"),
        (rb"\w(<[\w\s,.\[\]]{1,200}>)\?\.\(", b" "),
        (rb"(?<!\\)(\\`)", b"_"),
        (rb"\w(<[^`;=()]{1,400}>)`", b" "),
        (
            rb"(?m)(?:[\w\])}\"']|(?<!=)>)(?:\s*/\*(?:[^*]|\*(?!/))*+\*/|\s*//[^\n]*+)*+"
            rb"\s*\n[ \t]*([ \t])<(?:[^\n]*>\(|[^\n]*,$|$)",
            b";",
        ),
    )
)


def parse_around_gaps(data: bytes, grammar: str) -> Node:
    """A tree with no error. Raises ``Unparsed``.

    The tree has no nodes for the syntax that was masked, so it serves for an outline and not for a pin.
    """
    root = parse_bytes(data, grammar)
    if not root.has_error:
        return root
    masked = bytearray(data)
    for pattern, filler in _GAPS:
        for found in pattern.finditer(data):
            masked[found.start(1) : found.end(1)] = re.sub(rb"[^\n]", filler, found[1])
    second = parse_bytes(masked, grammar)
    if second.has_error and grammar == TSX:
        _mask_jsx_text(masked)
        second = parse_bytes(masked, grammar)
    masked[:] = data  # nodes read their text from this buffer
    if not second.has_error:
        return second
    node = max(first_error(root), first_error(second), key=lambda error: error.start_byte)
    shown = text(node).split("\n")[0][:40]
    message = f"`{node.type}` is missing" if node.is_missing else f"the syntax is not valid at `{shown}`"
    raise Unparsed(message, first_line(node))


def _mask_jsx_text(data: bytearray) -> None:
    """The grammar takes each ``&`` in JSX for an entity. ``|`` parses wherever it does, and finds them."""
    for node in walk(parse_bytes(data.replace(b"&", b"|"), TSX)):
        if node.type in ("jsx_text", "string"):
            data[node.start_byte : node.end_byte] = data[node.start_byte : node.end_byte].replace(b"&", b"_")
