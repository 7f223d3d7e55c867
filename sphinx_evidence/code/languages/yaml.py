"""YAML, with anchors and merges. In a file of several documents, a name starts with the document's index."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import yaml

from sphinx_evidence.code.data import REPEATED, DataModule, Uncertain
from sphinx_evidence.code.definitions import Files, Name
from sphinx_evidence.code.model import Unparsed

_TAG = "tag:yaml.org,2002:"
_MAX_MERGED = 1_000_000
# YAML 1.1 reads these as booleans, octal or base 60, and 1.2 does not. The text is the only sure value.
_DISPUTED = re.compile(r"yes|no|on|off|[-+]?0\d+|[-+]?\d+(?::\d+)+(?:\.\d*)?|\d+\.\d+0", re.IGNORECASE)


def read(text: str, file: Path, files: Files) -> DataModule:
    try:
        # The loader in C is quicker, but deep nesting crashes it.
        documents = list(yaml.compose_all(text, yaml.SafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Unparsed(
            getattr(error, "problem", None) or "it is not YAML", mark.line + 1 if mark else 1
        ) from None
    top = documents[0] if len(documents) == 1 else yaml.SequenceNode(f"{_TAG}seq", documents)
    tree = _Tree()

    def lines_of(name: Name) -> tuple[int, int]:
        key = node = top
        for step in name:
            key, node = tree.members(node)[step]
        first = key.start_mark.line + 1
        end = node.end_mark
        is_past_end = not text[end.index - end.column : end.index].strip()
        return first, max(first, end.line if is_past_end else end.line + 1)

    return DataModule(file, tree.value(top), lines_of)


class _Tree:
    """Each node is read once, however many aliases lead to it."""

    def __init__(self) -> None:
        self._values: dict[int, Any] = {}
        self._members: dict[int, dict[str, tuple[yaml.Node, yaml.Node]]] = {}
        self._repeated: set[int] = set()
        self._merged = 0
        self._scalars = yaml.SafeLoader("")

    def members(self, node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        if id(node) not in self._members:
            self._members[id(node)] = {}  # in case it merges itself
            if isinstance(node, yaml.SequenceNode):
                self._members[id(node)] = {str(at): (item, item) for at, item in enumerate(node.value)}
            elif isinstance(node, yaml.MappingNode):
                self._members[id(node)] = self._keys(node)
        return self._members[id(node)]

    def _keys(self, node: yaml.MappingNode) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        own: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, item in node.value:
            if key.tag == f"{_TAG}merge":
                for source in item.value if isinstance(item, yaml.SequenceNode) else [item]:
                    merged = self.members(source) | merged
                    self._merged += len(merged)
                    if self._merged > _MAX_MERGED:
                        raise Unparsed("it merges too many keys", key.start_mark.line + 1)
            elif isinstance(key, yaml.ScalarNode):
                if key.value in own:
                    self._repeated.add(id(key))
                own[key.value] = key, item
        return merged | own

    def value(self, node: yaml.Node) -> Any:
        if id(node) not in self._values:
            self._values[id(node)] = Uncertain("it holds itself")
            self._values[id(node)] = self._value(node)
        return self._values[id(node)]

    def _value(self, node: yaml.Node) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node)
        pairs = self.members(node).items()
        items = {k: REPEATED if id(key) in self._repeated else self.value(item) for k, (key, item) in pairs}
        return items if isinstance(node, yaml.MappingNode) else list(items.values())

    def _scalar(self, node: yaml.ScalarNode) -> Any:
        if not node.tag.startswith(_TAG) or node.tag.startswith(f"{_TAG}python"):
            return Uncertain(
                f"it is `{node.tag} {node.value}`, which only the program that reads it can work out"
            )
        if _DISPUTED.fullmatch(node.value):
            return node.value
        try:
            return self._scalars.construct_object(node)
        except (yaml.YAMLError, ValueError, KeyError, AttributeError):
            return node.value
