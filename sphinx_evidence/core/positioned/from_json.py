"""Strict JSON. The standard C parser reads it, and a container's positions are worked out when asked for."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NoReturn

from sphinx_evidence.core.positioned.json_errors import explain
from sphinx_evidence.core.positioned.tree import (
    DataPath,
    Member,
    Repeat,
    Span,
    Tree,
    levels,
    number,
    too_deep,
)

_SPACE = " \t\r\n"
_SEPARATOR = re.compile(r"[ \t\r\n,:]*")
# Skips to the next bracket, or the first letter of NaN or Infinity, that is outside a string.
_LANDMARK = re.compile(r'(?:[^"\[\]{}NI]++|"(?:[^"\\]++|\\.)*+"?)*+(.?)', re.DOTALL)
_read_value = json.JSONDecoder(parse_int=number).raw_decode


def parse_json(text: str, max_depth: int) -> Tree:
    """Parse ``text``, or raise ParseError. Of two equal keys the last wins."""
    with_repeats: dict[int, dict[str, Any]] = {}  # holding each object keeps its id from being reused

    def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        made = dict(pairs)
        if len(made) < len(pairs):
            with_repeats[id(made)] = made
        return made

    def refuse_constant(name: str) -> NoReturn:
        offset = next(m.start(1) for m in _LANDMARK.finditer(text) if m[1] in ("N", "I"))
        raise json.JSONDecodeError("Expecting value", text, offset)

    try:
        data = json.loads(
            text, object_pairs_hook=make_object, parse_int=number, parse_constant=refuse_constant
        )
    except json.JSONDecodeError as error:
        raise explain(error) from None
    except RecursionError:
        _check_depth(text, max_depth)
        raise
    # Reading the text for its depth is slow. The data tells, unless a repeated key has hidden some.
    if with_repeats or sum(1 for _ in levels(data)) > max_depth:
        _check_depth(text, max_depth)

    @cache
    def members(start: int) -> dict[str | int, Member]:
        return dict(_scan(text, start))

    root = Span(len(text) - len(text.lstrip(_SPACE)), len(text.rstrip(_SPACE)))
    repeats: list[Repeat] = []
    tree = Tree(data, root, members, repeats)
    if with_repeats:
        for path, value in _containers(data):
            if id(value) in with_repeats:
                repeats += _repeats(text, tree, path)
    return tree


def _check_depth(text: str, max_depth: int) -> None:
    depth = 0
    for match in _LANDMARK.finditer(text):
        if match[1] in ("[", "{"):
            depth += 1
            if depth > max_depth:
                raise too_deep(max_depth, match.start(1)) from None
        else:
            depth -= 1


def _scan(text: str, start: int) -> Iterator[tuple[str | int, Member]]:
    """The members of the container at ``start``, in text that is known to be well formed."""
    if text[start] not in "[{":
        return
    keyed = text[start] == "{"
    at, index = _skip(text, start + 1), 0
    while text[at] not in "]}":
        key, key_end = _read_value(text, at) if keyed else (index, at)
        value_start = _skip(text, key_end) if keyed else at
        value_end = _read_value(text, value_start)[1]
        yield key, (at, key_end, value_start, value_end)
        at, index = _skip(text, value_end), index + 1


def _skip(text: str, at: int) -> int:
    match = _SEPARATOR.match(text, at)
    return match.end() if match else at


def _containers(data: Any) -> Iterator[tuple[DataPath, Any]]:
    pending: list[tuple[DataPath, Any]] = [((), data)]
    while pending:
        path, value = pending.pop()
        yield path, value
        children = value.items() if isinstance(value, dict) else enumerate(value)
        pending += (((*path, step), child) for step, child in children if isinstance(child, dict | list))


def _repeats(text: str, tree: Tree, path: DataPath) -> Iterator[Repeat]:
    seen: dict[str | int, int] = {}
    for key, (offset, *_) in _scan(text, tree.find(path)[0][2]):
        if key in seen:
            yield Repeat((*path, key), seen[key], offset)
        seen[key] = offset
