"""What a file of code is read into. Lines count from 1, and columns from 0."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple


class Unparsed(ValueError):
    """A file cannot be read as its type."""

    def __init__(self, message: str, line: int = 1, fix: str | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.fix = fix


class CodeComment(NamedTuple):
    """A comment or a docstring, as written."""

    marker: str
    text: str
    """What follows the marker, less a docstring's closing quotes."""
    line: int
    column: int
    """Where the text starts."""


@dataclass(slots=True, eq=False)
class Declaration:
    """One name. Overloads, a property's setter and merged declarations are parts of the same one."""

    name: str
    kinds: tuple[str, ...]
    """More than one where a type and a value share a name."""
    line: int
    parent: Declaration | None = None
    is_public: bool = True
    members: dict[str, Declaration] = field(default_factory=dict)
    ranges: list[tuple[int, int]] = field(default_factory=list)
    """In TypeScript, the bytes of each part."""
    is_value: bool = True
    """A type-only export leaves it behind."""
    scope: Scope | None = None
    """For a namespace."""
    alias: tuple[Scope, Link] | None = None
    """For ``const x = ns.x``, what it stands for."""

    @property
    def dotted_name(self) -> str:
        return f"{self.parent.dotted_name}.{self.name}" if self.parent else self.name


class Link(NamedTuple):
    """A path of names, from the exports of a module or, with none, from the scope's own names."""

    module: str | None
    path: tuple[str, ...]
    type_only: bool = False
    line: int = 1


@dataclass(slots=True, eq=False)
class Scope:
    """The names of a TypeScript module or namespace: what it declares, imports and exports."""

    file: str
    outer: Scope | None = None
    declared: dict[str, Declaration] = field(default_factory=dict)
    imports: dict[str, Link] = field(default_factory=dict)
    exports: dict[str, Link] = field(default_factory=dict)
    aliases: dict[str, Link] = field(default_factory=dict)
    """The constants that only rename something, exported or not."""
    stars: list[Link] = field(default_factory=list)
