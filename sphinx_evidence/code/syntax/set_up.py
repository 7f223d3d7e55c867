"""The statements of a file that set something up: those outside any function, and those of constructors."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from sphinx_evidence.code.syntax.tree import field, inside, text, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_DECLARES = (
    *("lexical_declaration", "variable_declaration", "declaration", "macro_invocation"),
    *("using_declaration", "alias_declaration"),
)
_FUNCTION = re.compile(r"function|method|constructor|func_literal|arrow_function|lambda|class")
_FIRST_NAME = re.compile(r"(?:this(?:\.|->)#?)?([\w$]+)")


class SetUp:
    def __init__(self, root: Node, declared: Collection[Node]) -> None:
        """``declared`` has the nodes that are known as declarations."""
        self.changing: dict[str, list[Node]] = defaultdict(list)
        """By a variable's name, the statements that assign it or call its methods as the file is loaded."""
        self.constructing: dict[str, list[Node]] = defaultdict(list)
        """By a field's name, the parts of constructors that mention it."""
        self.declaring: dict[str, list[Node]] = defaultdict(list)
        """By each name in them, the declarations of kinds that are not read, such as ``const {a} = b``."""
        for statement in inside(root):
            self._note_changes(statement)
            inner = (
                next(iter(inside(statement)), statement)
                if statement.type == "expression_statement"
                else statement
            )
            if inner.type in _DECLARES and not any(node in declared for node in (inner, *inside(inner))):
                self._note(statement, self.declaring)
        for node in walk(root):
            if node.type == "static_initializer" or _is_constructor(node):
                self._note_constructor(node)

    def _note_changes(self, statement: Node) -> None:
        for change in _expression_statements(statement):
            if first := _FIRST_NAME.match(text(change)):
                self.changing[first[1]].append(statement)

    def _note_constructor(self, constructor: Node) -> None:
        parts = [part for child in inside(constructor) for part in inside(child)]
        for part in parts:
            self._note(part, self.constructing)
            if part.type == "explicit_constructor_invocation":  # `this(5)` may give any field its value
                self.constructing[""].append(part)

    @staticmethod
    def _note(node: Node, index: dict[str, list[Node]]) -> None:
        for word in dict.fromkeys(re.findall(r"[\w$]+", text(node))):
            index[word].append(node)


def _is_constructor(node: Node) -> bool:
    if node.type == "function_definition":  # in C++, it has no type
        return field(node, "type") is None
    name = text(field(node, "name")) if node.type in ("method_definition", "function_declaration") else ""
    return node.type == "constructor_declaration" or name == (
        "constructor" if node.type[0] == "m" else "init"
    )


def _expression_statements(node: Node) -> Iterator[Node]:
    """Those that run with the statement, and not when something is called."""
    if node.type == "expression_statement":
        yield node
    elif not _FUNCTION.match(node.type):
        for child in inside(node):
            yield from _expression_statements(child)
