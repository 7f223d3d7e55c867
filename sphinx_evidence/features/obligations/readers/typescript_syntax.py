"""TypeScript as tree-sitter parses it: the tree, the comments that concern us, and a declaration's words."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from sphinx_evidence.features.obligations.model import Source, Unparsed
from sphinx_evidence.features.obligations.readers.code_words import WORD, literal, unwrapped
from sphinx_evidence.features.obligations.tags import HINT, Comment, Style, read_comment, read_starred

_HINT = re.compile(HINT.pattern.encode())
_GAP = re.compile(rb"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_WORD = re.compile(WORD)
# Valid TypeScript that the grammar does not know. Each group is overwritten by as many bytes of the filler,
# so positions stay true, and all text is still read from the original.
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
        (rb"(?<!\\)(\\`)", b"_"),
        (rb"\w(<[^`;=()]{1,400}>)`", b" "),
        (
            rb"(?m)(?:[\w\])}\"']|(?<!=)>)(?:\s*/\*(?:[^*]|\*(?!/))*+\*/|\s*//[^\n]*+)*+"
            rb"\s*\n[ \t]*([ \t])<(?:[^\n]*>\(|[^\n]*,$|$)",
            b";",
        ),
    )
)


@cache
def _language(jsx: bool) -> Language:
    grammar = tree_sitter_typescript.language_tsx if jsx else tree_sitter_typescript.language_typescript
    return Language(grammar())


@cache
def _parser(jsx: bool) -> Parser:
    return Parser(_language(jsx))


@cache
def _verbatim_query(jsx: bool) -> Query:
    return Query(_language(jsx), "[(comment) (string) (template_string) (regex)] @found")


def _has_jsx(file: str) -> bool:
    return not file.lower().endswith("ts")


def parse(file: str, data: bytes) -> Node:
    parser = _parser(_has_jsx(file))
    root = parser.parse(data).root_node
    if not root.has_error:
        return root
    masked = bytearray(data)
    for pattern, filler in _GAPS:
        for found in pattern.finditer(data):
            masked[found.start(1) : found.end(1)] = re.sub(rb"[^\n]", filler, found[1])
    second = parser.parse(bytes(masked)).root_node
    if not second.has_error:
        return second
    node = max(_first_error(root), _first_error(second), key=lambda error: error.start_byte)
    shown = data[node.start_byte : node.end_byte].decode(errors="replace").split("\n")[0][:40]
    message = f"`{node.type}` is missing" if node.is_missing else f"the syntax is not valid at `{shown}`"
    raise Unparsed(message, node.start_point[0] + 1)


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def doc_comments(source: Source, root: Node, data: bytes) -> dict[int, list[tuple[int, Comment]]]:
    """The JSDoc blocks that concern us, with their first lines, by where the code after them starts."""
    blocks: dict[int, list[tuple[int, Comment]]] = {}
    position = 0
    while hint := _HINT.search(data, position):
        node = root.descendant_for_byte_range(hint.start(), hint.end())
        position = hint.end()
        if node is None or node.type != "comment":
            continue
        start, position = node.start_byte, node.end_byte
        text, (row, offset) = data[start:position].decode(), node.start_point
        column = len(data[start - offset : start].decode())
        if text.startswith("/**"):
            gap = _GAP.match(data, position)
            comment = read_starred(text, source.file, row + 1, column)
            blocks.setdefault(gap.end() if gap else position, []).append((row + 1, comment))
            continue
        if text.startswith("/*"):
            comment, marker = read_starred(text, source.file, row + 1, column), "/* */"
        else:
            inside = text.lstrip("/")
            rows = [(row + 1, column + len(text) - len(inside), inside)]
            comment, marker = read_comment(rows, source.file, Style.CODE), "//"
        comment.refuse(source, f"in a `{marker}` comment", "Move it into a `/** */` block above an export.")
    return blocks


def verbatim_ranges(file: str, data: bytes) -> list[tuple[int, int, bool]]:
    """Where comments (True) and literals are, in order."""
    nodes = QueryCursor(_verbatim_query(_has_jsx(file))).captures(parse(file, data)).get("found", ())
    return sorted((node.start_byte, node.end_byte, node.type == "comment") for node in nodes)


def words(data: bytes, start: int, end: int, verbatim: list[tuple[int, int, bool]]) -> list[str]:
    """A stored format. The parser says only where comments and literals are, which the language fixes."""

    def scan() -> Iterator[str]:
        position = start
        for first, last, is_comment in verbatim[
            bisect_left(verbatim, (start,)) : bisect_left(verbatim, (end,))
        ]:
            if first >= position:
                yield from _WORD.findall(data[position:first].decode())
                yield from () if is_comment else (literal(data[first:last].decode()),)
                position = last
        yield from _WORD.findall(data[position:end].decode())

    return unwrapped(list(scan()))
