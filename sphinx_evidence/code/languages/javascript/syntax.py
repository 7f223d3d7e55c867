"""Choosing a script's grammar, and reading the nodes of its tree."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import PurePath
from typing import TYPE_CHECKING

from sphinx_evidence.code.syntax.tree import field, inside, text

if TYPE_CHECKING:
    from tree_sitter import Node

JAVASCRIPT, TYPESCRIPT, TSX = "javascript", "typescript.typescript", "typescript.tsx"
FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")


def grammar_of(file: PurePath) -> str:
    suffix = file.suffix.lower()
    if suffix in (".js", ".mjs", ".cjs", ".jsx"):
        return JAVASCRIPT
    return TYPESCRIPT if suffix.endswith("ts") else TSX


def unquoted(node: Node | None) -> str:
    """The text of a name, or of a string without its quotation marks."""
    return text(node)[1:-1] if node and node.type == "string" else text(node)


def key_of(item: Node) -> str:
    """The name of a property. Empty for a spread or a computed key."""
    key = item if "identifier" in item.type else field(item, "key", "name", "property")
    if key is None or key.type == "computed_property_name":
        return ""
    return text(key)[1:-1] if key.type == "string" else text(key).lstrip("#")


def unwrapped_type(node: Node) -> Node:
    """An expression or a type, without brackets and what only speaks to the type checker."""
    while node.type in (*_WRAPPERS, "type_annotation", "parenthesized_type"):
        node = inside(node)[0]
    return node


def unwrapped(node: Node) -> Node:
    """An expression without anything that leaves its value as it is."""
    node = unwrapped_type(node)
    while len(arguments := inside(field(node, "arguments"))) == 1:
        if text(field(node, "function")) != "Object.freeze":
            break
        node = unwrapped_type(arguments[0])
    return node


def bound_names(pattern: Node | None) -> Iterator[Node]:
    """The names that a variable's pattern binds."""
    if pattern and pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif inner := field(pattern, "value", "left"):
        yield from bound_names(inner)
    else:
        for part in inside(pattern):
            yield from bound_names(part)
