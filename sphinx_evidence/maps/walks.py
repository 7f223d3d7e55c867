"""Walks over a map's edges, in linear time and without recursion."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

Neighbours = Mapping[str, Sequence[str]]


def neighbours(links: Iterable[tuple[str, str]]) -> Neighbours:
    onward: dict[str, list[str]] = {}
    for start, end in links:
        onward.setdefault(start, []).append(end)
    return onward


def reachable(starts: Iterable[str], onward: Neighbours) -> set[str]:
    """``starts``, and all that they lead to."""
    return set(_visit(starts, onward, set()))


def loops(links: Sequence[tuple[str, str]]) -> Iterator[list[str]]:
    """Each group of two or more nodes that all lead to each other (Kosaraju's algorithm)."""
    backward = neighbours((end, start) for start, end in links)
    seen: set[str] = set()
    for name in reversed(_finishing_order(neighbours(links))):
        group = _visit([name], backward, seen)
        if len(group) > 1:
            yield group


def _visit(starts: Iterable[str], onward: Neighbours, seen: set[str]) -> list[str]:
    """The nodes reached that were not in ``seen``, which gains them."""
    found = [name for name in starts if name not in seen]
    seen.update(found)
    for name in found:  # it grows as it is read
        for other in onward.get(name, ()):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def _finishing_order(onward: Neighbours) -> list[str]:
    """The nodes, in the order that a depth-first search leaves them."""
    finished: list[str] = []
    seen: set[str] = set()
    pending = [(name, False) for name in onward]
    while pending:
        name, leaving = pending.pop()
        if leaving:
            finished.append(name)
        elif name not in seen:
            seen.add(name)
            pending.append((name, True))
            pending += [(other, False) for other in onward.get(name, ())]
    return finished
