"""Directed graphs of any depth, without recursion."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(starts: Iterable[T], onward: Mapping[T, Iterable[T]]) -> set[T]:
    """``starts``, and all that they lead to."""
    pending = list(starts)
    seen = set(pending)
    while pending:
        for other in onward.get(pending.pop(), ()):
            if other not in seen:
                seen.add(other)
                pending.append(other)
    return seen


def components(starts: Iterable[T], successors: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """Strongly connected components (Tarjan), each after all those that it leads to."""
    order: dict[T, int] = {}
    low: dict[T, int] = {}  # only for vertices still on the stack
    stack: list[T] = []

    def enter(vertex: T) -> tuple[T, Iterator[T], int]:
        order[vertex] = low[vertex] = len(order)
        stack.append(vertex)
        return vertex, iter(successors(vertex)), len(stack) - 1

    for start in starts:
        calls = [] if start in order else [enter(start)]
        while calls:
            vertex, remaining, height = calls[-1]
            for successor in remaining:
                if successor not in order:
                    calls.append(enter(successor))
                    break
                if successor in low:
                    low[vertex] = min(low[vertex], order[successor])
            else:
                calls.pop()
                if calls:
                    low[calls[-1][0]] = min(low[calls[-1][0]], low[vertex])
                if low[vertex] == order[vertex]:
                    group = stack[height:]
                    del stack[height:]
                    for member in group:
                        del low[member]
                    yield group
