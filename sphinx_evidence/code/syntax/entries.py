"""What a language's module says about its file: its declarations and its imports."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Protocol

from sphinx_evidence.code.definitions import Definition, Name
from sphinx_evidence.code.syntax.set_up import SetUp
from sphinx_evidence.code.syntax.tokens import Tokens
from sphinx_evidence.code.syntax.tree import chain

if TYPE_CHECKING:
    from tree_sitter import Node


@dataclass(eq=False)
class Entry:
    name: Name
    parts: list[Node]
    """All that its pin covers, in order."""
    label: Node | None
    kind: Literal["value", "function", "type"] = "value"
    value: Node | None = None
    type: str = ""
    is_variable: bool = False
    is_default: bool = False
    doubt: str = ""
    """Why its value cannot be given."""
    position: int = 0
    holder: Entry | None = None
    """The variable or constant, for a key of a literal."""


class Import(NamedTuple):
    alias: str
    """The name that it gives in the file, or ``*`` for all of the other's names."""
    name: Name
    line: int


Found = tuple["Names", list[Entry]]


class Names(Protocol):
    """What a pin asks of a module. ``SyntaxModule`` explains each."""

    tokens: ClassVar[type[Tokens]]
    is_script: ClassVar[bool]

    def meant(self, entry: Entry, name: Name) -> Found | None: ...
    def member(self, entry: Entry, name: Name) -> Found | None: ...
    def in_another_package(self, name: Name) -> Found | None: ...
    def origin(self, name: Name) -> Name: ...
    def methods_named(self, name: str) -> list[list[Entry]]: ...
    def base_clauses(self, entry: Entry) -> list[Node]: ...
    @property
    def set_up(self) -> SetUp: ...
    @property
    def all_imports(self) -> list[Import]: ...
    def definition(self, name: Name, entries: list[Entry]) -> Definition: ...
    def require_parsed(self, entries: list[Entry]) -> None: ...


def names_used(part: Node, label: Node | None, skipped: tuple[str, ...]) -> Iterator[Name]:
    """The dotted names in some code, less its own label and the kinds of node that are ``skipped``."""
    pending = [part]
    while pending:
        node = pending.pop()
        if node == label or node.type in skipped:
            continue
        if steps := chain(node):
            yield steps
        elif node.type == "preproc_arg":
            yield from ((word,) for word in Tokens(None).of(node) if word.isidentifier())
        elif (
            node.type == "token_tree"
        ):  # a Rust macro's arguments are not parsed, and its strings name things
            words = " ".join(Tokens(None).of(node)).replace(" :: ", "::")
            yield from (tuple(path.split("::")) for path in re.findall(r"[A-Za-z_]\w*(?:::\w+)*", words))
        else:
            pending += reversed(node.named_children)
