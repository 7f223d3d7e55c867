"""Walks over a map's edges, in linear time and without recursion."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from sphinx_evidence.core.digraph import components

Neighbours = Mapping[str, Sequence[str]]


def neighbours(links: Iterable[tuple[str, str]]) -> Neighbours:
    onward: dict[str, list[str]] = {}
    for start, end in links:
        onward.setdefault(start, []).append(end)
    return onward


def loops(links: Sequence[tuple[str, str]]) -> Iterator[list[str]]:
    """Each group of two or more nodes that all lead to each other."""
    ends = {end for _start, end in links}
    onward = neighbours(link for link in links if link[0] in ends)  # a leaf is on no loop
    return (group for group in components(onward, lambda name: onward.get(name, ())) if len(group) > 1)
