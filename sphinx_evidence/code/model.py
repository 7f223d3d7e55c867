"""What a file of code is read into. Lines count from 1, and columns from 0."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, Self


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
    parent: Self | None = None
    is_public: bool = True
    members: dict[str, Self] = field(default_factory=dict)

    @property
    def dotted_name(self) -> str:
        return f"{self.parent.dotted_name}.{self.name}" if self.parent else self.name
