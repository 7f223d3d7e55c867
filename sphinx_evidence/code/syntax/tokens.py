"""A declaration's tokens, less all that a formatter may change. Pins are stored, so this never changes.

Only texts are given out, never the names of nodes, which differ between versions of a grammar.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from sphinx_evidence.code.syntax.tree import field, inside, is_comment, text

if TYPE_CHECKING:
    from tree_sitter import Node

_BRACKETS = {"parenthesized_expression", "parenthesized_type"}
# Written brackets are dropped, and each of these gets a pair, so that only the grouping counts.
_GROUPS = {
    f"{kind}_expression"
    for kind in (
        *("binary", "unary", "update", "ternary", "conditional", "assignment", "augmented_assignment"),
        *("sequence", "comma", "await", "yield", "as", "satisfies", "new", "cast", "type_cast", "pointer"),
        *("reference", "range", "closure", "lambda", "instanceof", "sizeof", "compound_assignment"),
    )
} | {
    *("arrow_function", "type_assertion", "union_type", "intersection_type", "function_type", "infer_type"),
    *("constructor_type", "conditional_type", "index_type_query", "type_query", "readonly_type"),
    "channel_type",
}
_LITERALS = ("string_literal", "char_literal", "character_literal", "rune_literal")
_IN_MACRO = re.compile(
    r"""/\*.*?\*/|//[^\n]*|\\\r?\n|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|[-+<>=&|#!]+|\S)""", re.S
)


class Tokens:
    has_optional_semicolons = False

    def __init__(self, label: Node | None, instead: Callable[[Node], list[str] | None] | None = None) -> None:
        """``instead`` gives the words that stand for a node, or None for its own tokens."""
        self.label, self._own_name, self._instead = label, "" if instead else text(label), instead

    def of(self, node: Node) -> list[str]:
        words = ["", *self.words(node, None), ""]
        # A comma after another, or after `[`, makes a hole in a JavaScript array.
        return [
            word
            for before, (word, after) in zip(words, pairwise(words[1:]), strict=False)
            if not (word == "," and after in (")", "]", "}", ">") and before not in (",", "["))
        ]

    def words(self, node: Node, parent: Node | None) -> Iterator[str]:
        kind = node.type
        if is_comment(node) or node == self.label:
            return
        if self._instead and (other := self._instead(node)) is not None:
            yield from other
        elif kind in _BRACKETS and len(inner := inside(node)) == 1:
            yield from self.words(inner[0], parent)
        elif kind == "preproc_arg":
            yield from filter(None, _IN_MACRO.findall(text(node)))
        elif kind.endswith(_LITERALS) or not node.child_count:
            yield from self._leaf(node, parent)
        elif kind in _GROUPS and not self.continues(node, parent):
            yield from ("\2(", *self.children(node), "\2)")
        else:
            yield from self.children(node)
        if self.has_optional_semicolons and kind.endswith(("_statement", "_declaration", "_spec")):
            yield "\2;"

    def children(self, node: Node) -> Iterator[str]:
        for child in node.children:
            yield from self.words(child, node)

    def continues(self, node: Node, parent: Node | None) -> bool:
        """`a && (b && c)` is `a && b && c`."""
        if parent is None or parent.type != node.type:
            return False
        sign = text(field(node, "operator"))
        return sign in ("&&", "||", "??") and sign == text(field(parent, "operator"))

    def _leaf(self, node: Node, parent: Node | None) -> Iterator[str]:
        word = text(node).replace("\r\n", "\n")
        if word == ";" and self.has_optional_semicolons and not (parent and parent.type == "for_clause"):
            return
        is_own = word == self._own_name and node.type == "identifier" and text(node.prev_sibling) != "."
        if word.strip():
            yield "\2self" if is_own else word
