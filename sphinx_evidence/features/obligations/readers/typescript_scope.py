"""The names of a TypeScript module or namespace: what it declares, imports and exports."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from sphinx_evidence.features.obligations.model import Unit


class Link(NamedTuple):
    """A path of names, from the exports of a module or, with none, from the scope's own names."""

    module: str | None
    path: tuple[str, ...]
    type_only: bool = False
    line: int = 1


@dataclass(slots=True, eq=False)
class Scope:
    file: str
    outer: Scope | None = None
    declared: dict[str, Unit] = field(default_factory=dict)
    imports: dict[str, Link] = field(default_factory=dict)
    exports: dict[str, Link] = field(default_factory=dict)
    stars: list[Link] = field(default_factory=list)


@dataclass(slots=True)
class Declared:
    """The ``detail`` of a TypeScript unit."""

    ranges: list[tuple[int, int]] = field(default_factory=list)
    """In bytes, one for each merged declaration."""
    is_value: bool = True
    """A type-only export leaves it behind."""
    scope: Scope | None = None
    """For a namespace."""
