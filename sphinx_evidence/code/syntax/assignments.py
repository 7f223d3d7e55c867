"""The statements that change a variable, a field or a key after it is declared."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.syntax.locals import local_names
from sphinx_evidence.code.syntax.tree import chain, field, inside, text, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_ASSIGNMENTS = {
    *("assignment_expression", "augmented_assignment_expression", "assignment_statement"),
    *("update_expression", "inc_statement", "dec_statement", "for_in_statement", "range_clause"),
}
_FUNCTIONS = ("function", "method", "constructor", "func_literal", "arrow_function", "lambda")
ANY_KEY = "*"


class Assignment(NamedTuple):
    node: Node
    rest: Name
    """The steps of its target after the one by which it is listed."""

    @property
    def function(self) -> Node | None:
        node = self.node.parent
        while node and not (node.type.startswith(_FUNCTIONS) and field(node, "body")):
            node = node.parent
        return node

    @property
    def is_in_constructor(self) -> bool:
        function = self.function
        return function is not None and "constructor" in (
            function.type.partition("_")[0],
            text(field(function, "name")),
        )

    @property
    def is_setter(self) -> bool:
        """Whether it stores what its function was given or has worked out."""
        function, value = self.function, field(self.node, "right")
        if function is None or value is None or self.is_in_constructor or text(self.node.children[1]) != "=":
            return False
        return not local_names(function).isdisjoint(map(text, walk(value)))


def assigned_by(node: Node) -> Iterator[Name]:
    """The dotted names that a node may change, in the ways that most languages share."""
    if node.type in _ASSIGNMENTS and not field(node, "kind") and inside(node):
        yield from targets(field(node, "left") or inside(node)[0])
    elif node.type in ("unary_expression", "pointer_expression") and text(node.children[0]) in (
        "&",
        "delete",
    ):
        yield from targets(inside(node)[-1])
    elif node.type == "field_initializer" and node.parent and node.parent.type == "field_initializer_list":
        yield from targets(inside(node)[0]) if not field(node, "field") else ()  # C++, and not Rust


def targets(node: Node) -> Iterator[Name]:
    """The names that the left side of an assignment may change."""
    pending: list[tuple[Node, Name]] = [(node, ())]
    while pending:
        node, rest = pending.pop()
        if steps := chain(node):
            yield (*steps, *rest)
        elif node.type in ("subscript_expression", "index_expression", "array_access"):
            pending.append((inside(node)[0], (ANY_KEY,)))
        else:
            pending += ((child, rest) for child in inside(node))
