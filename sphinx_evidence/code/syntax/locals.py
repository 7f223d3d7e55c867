"""The names that a declaration gives to its own parameters and variables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from sphinx_evidence.code.syntax.tree import field, has_token, inside, text, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_PATTERN_FIELDS = {
    **dict.fromkeys(("variable_declarator", "var_spec", "const_spec", "function_declaration"), "name"),
    **dict.fromkeys(
        ("formal_parameter", "catch_formal_parameter", "enhanced_for_statement", "resource"), "name"
    ),
    **dict.fromkeys(
        ("for_in_statement", "short_var_declaration", "range_clause", "receive_statement"), "left"
    ),
    **dict.fromkeys(("required_parameter", "optional_parameter", "parameter", "match_arm"), "pattern"),
    **dict.fromkeys(("let_declaration", "let_condition", "for_expression"), "pattern"),
    **dict.fromkeys(("declaration", "for_range_loop", "optional_parameter_declaration"), "declarator"),
    **dict.fromkeys(("arrow_function", "catch_clause"), "parameter"),
    **dict.fromkeys(("closure_expression", "lambda_expression"), "parameters"),
    "variadic_parameter_declaration": "name",
    "type_switch_statement": "alias",
}
"""By the kind of node that binds names, in any of the grammars, the field that holds them."""
_NOT_BOUND = ("value", "right", "type", "size", "parameters", "condition", "key")
_JAVASCRIPT_PARAMETERS = (
    "identifier",
    "assignment_pattern",
    "object_pattern",
    "array_pattern",
    "rest_pattern",
)
_HOLDS_FIELDS = ("field_declaration", "constant_declaration", "record_declaration")


def local_names(declaration: Node) -> set[str]:
    """Without regard to the block that each is in."""
    return {
        name
        for node in walk(declaration)
        if node != declaration or node.type == "arrow_function"
        for pattern in _patterns(node)
        for name in _bound(pattern)
        if not name[0].isupper()  # in a pattern, that is a constant or a variant
    }


def _patterns(node: Node) -> list[Node]:
    if node.type == "formal_parameters":
        return [child for child in inside(node) if child.type in _JAVASCRIPT_PARAMETERS]
    if node.type == "parameter_declaration":  # Go and C share the kind
        return [*node.children_by_field_name("name"), *node.children_by_field_name("declarator")]
    name = _PATTERN_FIELDS.get(node.type)
    return node.children_by_field_name(name) if name and not _is_seen_from_outside(node) else []


def _is_seen_from_outside(node: Node) -> bool:
    """A field, a record's component, or a parameter that a framework fills by its name."""
    holder = node.parent
    if node.type != "formal_parameter":
        return holder is not None and holder.type in _HOLDS_FIELDS
    is_annotated = any(has_token(child, "annotation", "marker_annotation") for child in node.children)
    return is_annotated or (
        holder is not None and holder.parent is not None and holder.parent.type in _HOLDS_FIELDS
    )


def _bound(pattern: Node) -> Iterator[str]:
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield text(pattern)
    elif pattern.type == "pair_pattern" and (value := field(pattern, "value")):
        yield from _bound(value)
    else:
        others = [field(pattern, name) for name in _NOT_BOUND]
        for child in inside(pattern):
            if child not in others:
                yield from _bound(child)
