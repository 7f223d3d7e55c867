"""What else a formatter may change in JavaScript and TypeScript. Pins are stored, so this never changes."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.syntax.literals import read_number
from sphinx_evidence.code.syntax.tokens import Tokens
from sphinx_evidence.code.syntax.tree import field, inside, is_comment, text

if TYPE_CHECKING:
    from tree_sitter import Node

_MEMBERS = ("class_body", "interface_body", "object_type")
_ACCESS = ("member_expression", "subscript_expression", "call_expression")


class ScriptTokens(Tokens):
    has_optional_semicolons = True

    def words(self, node: Node, parent: Node | None) -> Iterator[str]:
        match node.type:
            case "string" if node.is_named:
                yield from self._string(node, parent)
            case "number" if node.is_named:
                yield _number(text(node))
            case "string_fragment" | "regex_pattern":
                yield "\2'" + text(node).replace("\r\n", "\n")
            case "regex_flags":
                yield "".join(sorted(text(node)))
            case "jsx_text":
                yield from text(node).split()
            case "jsx_expression" if re.fullmatch(r"""\{\s*["'] ["']\s*\}""", text(node)):
                pass
            case "empty_statement" if parent and parent.type in (
                "statement_block",
                "switch_case",
                "switch_default",
            ):
                pass
            case "parenthesized_expression" if parent and _ends_optional_chain(node, parent):
                yield from self.children(node)
            case _:
                yield from super().words(node, parent)

    def _string(self, node: Node, parent: Node | None) -> Iterator[str]:
        content = re.sub(r"""\\(["'])|(\\.)""", r"\1\2", text(node)[1:-1], flags=re.S)
        if parent and parent.type == "jsx_attribute":
            content = html.unescape(content)
        if node != self.label:
            is_bare = node == field(parent, "key", "name") and re.fullmatch(r"[\w$.]+", content)
            yield content if is_bare else f'"{content}"'

    def children(self, node: Node) -> Iterator[str]:
        parameter = field(node, "parameter") if node.type == "arrow_function" else None
        for index, child in enumerate(node.children):
            if child == parameter:
                yield from ("(", *self.words(child, node), ")")
            elif node.type in _MEMBERS and child.is_named and not is_comment(child):
                yield from (*self.words(child, node), "\2;")
            elif not (
                (node.type in _MEMBERS and child.type == ",") or (index == 0 and child.type in ("|", "&"))
            ):
                yield from self.words(child, node)
        if node.type == "new_expression" and not field(node, "arguments"):
            yield from "()"

    def continues(self, node: Node, parent: Node | None) -> bool:
        if node.type in ("union_type", "intersection_type", "sequence_expression"):
            return len(inside(node)) == 1 or (parent is not None and parent.type == node.type)
        return super().continues(node, parent)


def _ends_optional_chain(node: Node, parent: Node) -> bool:
    """`(a?.b).c` throws where `a?.b.c` does not."""
    if parent.type not in _ACCESS or node != parent.children[0] or text(parent.children[1]) == "?.":
        return False
    inner = inside(node)[0]
    while inner.type in _ACCESS:
        if text(inner.children[1]) == "?.":
            return True
        inner = inner.children[0]
    return False


def _number(written: str) -> str:
    try:
        number, suffix = read_number(written)
    except Unknown:
        return written.lower()
    return f"{number!r}".removesuffix(".0") + suffix
