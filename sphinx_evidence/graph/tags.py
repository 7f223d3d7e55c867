"""Setting each arrow's word on its curve, clear of boxes and other words.

Graphviz can place edge labels, but it makes room beside the line, which doubles a drawing's width.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import dist

from sphinx_evidence.graph.model import CAPTION_SIZE, Point, Rect
from sphinx_evidence.graph.text import measure

_CELL = 100
_HEAD = 14
_REPEATED = 10


class _Space:
    """Rectangles in a grid, so that a query meets only its neighbours."""

    def __init__(self) -> None:
        self._cells: defaultdict[tuple[int, int], list[tuple[Rect, int]]] = defaultdict(list)

    def add(self, rect: Rect, owner: int = -1) -> None:
        for cell in self._cover(rect):
            self._cells[cell].append((rect, owner))

    def overlap(self, rect: Rect, ignoring: int | None = None) -> float:
        near = dict.fromkeys(item for cell in self._cover(rect) for item in self._cells[cell])
        return sum(rect.overlap(other, 1) for other, owner in near if owner != ignoring)

    @staticmethod
    def _cover(rect: Rect) -> Iterator[tuple[int, int]]:
        def span(centre: float, length: float) -> range:
            return range(int((centre - length / 2 - 1) // _CELL), int((centre + length / 2 + 1) // _CELL) + 1)

        return product(span(rect.x, rect.width), span(rect.y, rect.height))


def place_tags(
    words: Sequence[str], curves: Sequence[Sequence[Point]], tips: Sequence[Point], boxes: Sequence[Rect]
) -> tuple[list[Rect], set[int], bool]:
    """A place for each word; those best left out until asked for; and whether the rest are clear.

    In a dense graph one word is repeated so often that it hides the lines. That word is left out
    wherever it would cover another arrow.
    """
    solid, lines = _Space(), _Space()
    for rect in (*boxes, *(Rect(x, y, _HEAD, _HEAD) for x, y in tips)):
        solid.add(rect)
    samples = [_sample(curve) for curve in curves]
    for index, points in enumerate(samples):
        for x, y in points:
            lines.add(Rect(x, y, 2, 2), index)

    placed: dict[int, Rect] = {}
    quiet, clear, count = set(), True, Counter(words)
    usual = next((word for word, times in count.most_common(1) if times > _REPEATED), None)
    # Rare words matter most, and short arrows have the least choice.
    for index in sorted(range(len(words)), key=lambda i: (words[i] == usual, len(samples[i]))):
        width, points = measure(words[index], CAPTION_SIZE) + 10, samples[index]
        options = []
        for step, (x, y) in enumerate(points):
            rect = Rect(x, y, width, CAPTION_SIZE + 4)
            covered = lines.overlap(rect, index)
            # Near its start an arrow is furthest from the others that share its end.
            awkwardness = covered + 2 * abs(step - min(6, len(points) / 2))
            options.append((solid.overlap(rect), awkwardness, step, covered, rect))
        overlap, _, _, covered, placed[index] = min(options)
        if words[index] == usual and (overlap or covered):
            quiet.add(index)
        else:
            solid.add(placed[index])
            clear = clear and not overlap
    return [placed[index] for index in range(len(words))], quiet, clear


def _sample(curve: Sequence[Point]) -> list[Point]:
    """Points along a curve, about six pixels apart unless it is very long."""
    spacing = max(6, sum(dist(a, b) for a, b in pairwise(curve)) / 60)
    points = []
    for at in range(0, len(curve) - 1, 3):
        piece = curve[at : at + 4]
        steps = max(1, round(dist(piece[0], piece[3]) / spacing))
        for step in range(steps):
            t = (step + 0.5) / steps
            weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3)
            x, y = (sum(w * p[axis] for w, p in zip(weights, piece, strict=True)) for axis in (0, 1))
            points.append((x, y))
    return points
