"""Boxes and arrows, before and after layout. Lengths are CSS pixels, and y grows downward."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Point = tuple[float, float]
Shape = Literal["pill", "rounded", "sheet", "hexagon"]
Line = Literal["solid", "heavy", "dashed", "dotted", "dash-dot"]
Head = Literal["arrow", "bar", "diamond", "circle", "open"]

LABEL_SIZE, LABEL_LEADING = 14, 17
CAPTION_SIZE = 13
"""Also the size of the word on an arrow: the smallest text in a drawing."""


@dataclass(frozen=True, slots=True)
class Box:
    key: str
    caption: str
    label: str
    shape: Shape
    tone: str
    """A name that the stylesheet, or the LaTeX palette, gives a colour."""
    href: str = ""
    strong: bool = False
    line: Line = "solid"


@dataclass(frozen=True, slots=True)
class Arrow:
    start: str
    end: str
    word: str
    line: Line
    head: Head
    tone: str
    alarm: str = ""
    """A tone to draw it in instead. Filters still know it by its own."""

    @property
    def colour(self) -> str:
        return self.alarm or self.tone


@dataclass(frozen=True, slots=True)
class Diagram:
    title: str
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


@dataclass(frozen=True, slots=True)
class Rect:
    """A rectangle by its centre."""

    x: float
    y: float
    width: float
    height: float

    def overlap(self, other: Rect, margin: float = 0) -> float:
        wide = (self.width + other.width) / 2 + margin - abs(self.x - other.x)
        high = (self.height + other.height) / 2 + margin - abs(self.y - other.y)
        return wide * high if wide > 0 and high > 0 else 0


@dataclass(frozen=True, slots=True)
class PlacedBox:
    box: Box
    rect: Rect
    lines: tuple[str, ...]

    @property
    def baselines(self) -> list[float]:
        """The y of the caption, then of each line of the label."""
        first = self.rect.y - LABEL_LEADING * len(self.lines) / 2 + 4
        return [first + LABEL_LEADING * row for row in range(len(self.lines) + 1)]


@dataclass(frozen=True, slots=True)
class PlacedArrow:
    arrow: Arrow
    curve: tuple[Point, ...]
    """A start, then three points for each cubic Bézier piece."""
    tip: Point
    tag: Rect
    """Where the arrow's word stands."""
    quiet: bool = False
    """The word is shown only while the arrow is lit."""


@dataclass(frozen=True, slots=True)
class Layout:
    title: str
    width: float
    height: float
    boxes: tuple[PlacedBox, ...]
    arrows: tuple[PlacedArrow, ...]

    @property
    def unspoken(self) -> str:
        """The word that arrows without one stand for, if there are such arrows."""
        return next((placed.arrow.word for placed in self.arrows if placed.quiet), "")
