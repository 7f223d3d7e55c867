"""The view model: what a page shows, in a few kinds of block that every output format can write.

Views hold only final, translated text, so a page must be rewritten exactly when its views differ.
They are kept between builds, and with slots they would take several times as long to store and load.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx_evidence.graph.model import Diagram


@dataclass(frozen=True)
class Target:
    """A place in the site. With no page it is on the current one."""

    page: str
    anchor: str = ""
    query: str = ""
    """The filters of a table there, for web pages."""
    file: str = ""
    """In the place of a page, a file at the top of the site. Only web pages can link to it."""


@dataclass(frozen=True)
class Span:
    text: str
    style: str = ""
    """``strong``, ``code``, ``muted``, ``emphasis``, ``mark``, ``added``, ``removed``, ``tag``,
    or ``said`` for a claim's own words."""
    link: Target | str = ""
    """A place in the site, or an http(s) address."""
    tone: str = ""


@dataclass(frozen=True)
class Para:
    spans: tuple[Span, ...]
    role: str = ""


@dataclass(frozen=True)
class Heading:
    text: str
    role: str = "heading"
    depth: int = 1


@dataclass(frozen=True)
class Excerpt:
    text: str


@dataclass(frozen=True)
class Code:
    text: str
    language: str = ""


@dataclass(frozen=True)
class Group:
    blocks: tuple[Block, ...]
    role: str = ""
    tone: str = ""
    anchor: str = ""


@dataclass(frozen=True)
class Fold:
    """Blocks that a web page keeps behind one line. Other outputs show them all."""

    summary: tuple[Span, ...]
    blocks: tuple[Block, ...]
    is_open: bool = False
    is_heading: bool = False


@dataclass(frozen=True)
class Bullets:
    items: tuple[Group, ...]
    role: str = ""


@dataclass(frozen=True)
class Cell:
    blocks: tuple[Block, ...]
    sort_key: str = ""


@dataclass(frozen=True)
class Filter:
    name: str
    """In the page's address."""
    label: str
    choices: tuple[tuple[str, str], ...]
    """Each value, with the reader's word for it."""
    rows: tuple[str, ...]
    """Each row's values, with spaces between them."""
    takes_several: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[tuple[str, int], ...]
    """Each column's heading and its share of the width, in per cent."""
    rows: tuple[tuple[Cell, ...], ...]
    role: str = ""
    searchable: bool = False
    filters: tuple[Filter, ...] = ()
    anchor: str = ""


@dataclass(frozen=True)
class Figure:
    diagram: Diagram
    targets: tuple[Target | None, ...]
    """Where each box leads when JavaScript is off."""
    details: tuple[Group, ...]
    """What to show when each box is selected."""
    stand_in: tuple[Block, ...] = ()
    """For outputs that cannot draw, when the page does not say the same in words already."""


Block = Para | Heading | Excerpt | Code | Group | Fold | Bullets | Table | Figure


def para(*parts: Span | str | None, role: str = "") -> Para:
    return Para(tuple([Span(part) if isinstance(part, str) else part for part in parts if part]), role)


def group(*blocks: Block | None, role: str = "", tone: str = "", anchor: str = "") -> Group:
    return Group(tuple(filter(None, blocks)), role, tone, anchor)


def cell(*blocks: Block | None, sort_key: str = "") -> Cell:
    return Cell(tuple(filter(None, blocks)), sort_key)


def tag(text: str, tone: str) -> Span:
    return Span(text, "tag", tone=tone)


def joined(parts: Iterable[Span | str | None], separator: str = " · ") -> list[Span | str]:
    result: list[Span | str] = []
    for part in filter(None, parts):
        result += (separator, part) if result else (part,)
    return result


def filled(sentence: str, **parts: Span | str | Sequence[Span | str]) -> list[Span | str]:
    """A translated sentence with spans in the place of its ``{names}``."""
    result: list[Span | str] = []
    for i, piece in enumerate(re.split(r"\{(\w+)\}", sentence)):
        part = parts.get(piece, piece) if i % 2 else piece
        result += [part] if isinstance(part, Span | str) else part
    return result


def coded(text: str, style: str = "") -> list[Span]:
    """Text in which backticks mark code."""
    pieces = text.split("`") if text.count("`") % 2 == 0 else [text]
    return [Span(piece, "code" if i % 2 else style) for i, piece in enumerate(pieces) if piece]
