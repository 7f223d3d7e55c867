"""Parsing with tree-sitter, and reading its nodes."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from sphinx_evidence.code.definitions import Name, Unknown

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_PATHS = {
    *("member_expression", "selector_expression", "field_access", "field_expression"),
    *("scoped_identifier", "qualified_identifier", "nested_identifier", "nested_namespace_specifier"),
}


class MissingGrammar(Unknown, ImportError):
    """An extra is not installed."""


@cache
def language(grammar: str) -> Language:
    package, _, dialect = grammar.partition(".")
    try:
        from tree_sitter import Language

        module = importlib.import_module(f"tree_sitter_{package}")
    except ImportError:
        fix = "Install sphinx-evidence with its `code` extra: `pip install '.[code]'` in its checkout."
        raise MissingGrammar(f"the grammar `tree-sitter-{package}` is not installed", fix) from None
    return Language(getattr(module, f"language_{dialect}" if dialect else "language")())


def parse(source: str, grammar: str) -> Node:
    return parse_bytes(source.encode(errors="replace") + b"\n", grammar)


def parse_bytes(data: bytes | bytearray, grammar: str) -> Node:
    loaded = language(grammar)
    from tree_sitter import Parser

    return Parser(loaded).parse(data).root_node


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node | None, *names: str) -> Node | None:
    """The first of these fields that it has."""
    if node:
        for name in names:
            if found := node.child_by_field_name(name):
                return found
    return None


def has_token(node: Node, *kinds: str) -> bool:
    return any(child.type in kinds for child in node.children)


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment")


def inside(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if not is_comment(child)] if node else []


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    """A directive of C's preprocessor ends after its line break."""
    return node.end_point[0] + bool(node.end_point[1])


def first_error(node: Node) -> Node:
    while faulty := next((child for child in node.children if child.has_error), None):
        node = faulty
    return node


def error_line(node: Node) -> int:
    return first_line(first_error(node))


def chain(node: Node | None) -> Name:
    """The steps of ``a.b.c`` or ``a::b::c``. Empty for anything else."""
    if node is None:
        return ()
    if node.type in _PATHS:
        parts = [chain(part) for part in inside(node) if part.type != "optional_chain"]
        return sum(parts, ()) if all(parts) else ()
    is_name = "identifier" in node.type or node.type in ("this", "self", "super", "crate", "iota")
    return (text(node),) if is_name else ()


def preceding(node: Node, kind: str) -> list[Node]:
    """The attributes or decorators that a grammar puts beside a declaration, and not in it."""
    found: list[Node] = []
    other = node.prev_named_sibling
    while other and (other.type == kind or is_comment(other)):
        if other.type == kind:
            found.append(other)
        other = other.prev_named_sibling
    return found[::-1]
