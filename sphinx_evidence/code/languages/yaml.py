"""YAML 1.2, with anchors and merges. Where 1.1 reads a word or a number differently, it stays text."""

from __future__ import annotations

import math
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml as yaml_1_1
from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.error import YAMLError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scanner import Scanner
from ruamel.yaml.tag import Tag

from sphinx_evidence.code.data import REPEATED, DataModule, Noted, uncertain, with_defaults
from sphinx_evidence.code.definitions import Definition, Files, Name, Unknown
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.code.spelling import SpeltNumber

_TAG = "tag:yaml.org,2002:"
_UNTAGGED = "?"
_MAX_MERGED = 1_000_000
# YAML 1.1 reads these as booleans, octal or base 60, and 1.2 does not. The text is the only sure value.
_DISPUTED = re.compile(r"yes|no|on|off|[-+]?0\d+|[-+]?\d+(?::\d+)+(?:\.\d*)?", re.IGNORECASE)
_FLOAT = re.compile(r"[-+]?(?:\.\d+|\d+\.\d*|\d+(?=[eE]))(?:[eE][-+]?\d+)?", re.ASCII)
_HELM = re.compile(r"(?<!\$)\{\{(?:-|[^}]*\.(?:Values|Release|Chart)\b| *(?:include|template) )")
_TEMPLATE = "it is part of a template, such as Helm's, which must be rendered first"


class _Scanner(Scanner):
    """Takes a tab wherever YAML does, which is anywhere but in indentation."""

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while self.reader.peek() == "\t":
            indents = not self.reader.buffer[
                self.reader.pointer - self.reader.column : self.reader.pointer
            ].strip()
            self.reader.forward(self._blanks() - 1)
            if indents and self.reader.peek(1) not in "#\n\0":
                return
            self.reader.forward()
            super().scan_to_next_token()

    def scan_plain_spaces(self, indent: Any, start_mark: Any) -> Any:
        blanks = self.reader.prefix(self._blanks())
        self.reader.forward(len(blanks))
        if self.reader.peek() in "\n\x85\u2028\u2029":
            return super().scan_plain_spaces(indent, start_mark)
        return [blanks] if blanks else []

    def _blanks(self) -> int:
        count = 0
        while self.reader.peek(count) in " \t":
            count += 1
        return count


class _Resolver(VersionedResolver):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        is_plain = kind is ScalarNode and implicit[0]
        return Tag(suffix=_UNTAGGED) if is_plain else super().resolve(kind, value, implicit)


class _Documents(DataModule):
    """Several documents. A name starts with an index, with a kind and a name, or with a key."""

    def find(self, name: Name) -> Definition | None:
        if name[0].isdecimal():
            return super().find(name)
        starts = [index for index, label in self._labels() if name[:2] == label]
        start = name[:2] if starts else ()
        if starts:
            found = [super(_Documents, self).find((index, *name[2:])) for index in starts]
        else:
            found = [super(_Documents, self).find((str(at), *name)) for at in range(len(self.data))]
        known = [each for each in found if each]
        if len(known) > 1:
            fix = "Start the name with the document's kind and name, or with its index from 0."
            raise Unknown(f"{len(known)} of the file's documents have it", fix)
        return replace(known[0], name=(*start, *known[0].name[1:])) if known else super().find(name)

    def _labels(self) -> Iterator[tuple[str, Name]]:
        for index, document in enumerate(self.data):
            match document:
                case {"kind": str(kind), "metadata": {"name": str(name)}}:
                    yield str(index), (kind, name)

    def names(self) -> Iterator[Name]:
        labels = dict(self._labels())
        filled = [str(index) for index, document in enumerate(self.data) if document is not None]
        for index, *rest in super().names():
            label = labels.get(index)
            start = label if label and list(labels.values()).count(label) == 1 else (index,)
            if len(filled) > 1 and (rest or index in filled):
                yield (*start, *rest)
            elif rest:
                yield tuple(rest)


class _Document(DataModule):
    """A kind and a name work here too, so that an address outlasts the other documents of its file."""

    def find(self, name: Name) -> Definition | None:
        several = _Documents(self.file, [self.data], lambda path: self.lines_of(path[1:]))
        return super().find(name) or (several.find(name) if name[1:] and not name[0].isdecimal() else None)


def read(text: str, file: Path, files: Files) -> DataModule:
    documents = _composed(text)
    top = documents[0] if len(documents) == 1 else SequenceNode(f"{_TAG}seq", documents)
    tree = _Tree()

    def lines_of(name: Name) -> tuple[int, int]:
        key = node = top
        for step in name:
            key, node = tree.members(node).get(step, (key, node))
        first = key.start_mark.line + 1
        end = node.end_mark
        is_past_end = not text[end.index - end.column : end.index].strip()
        return first, max(first, end.line if is_past_end else end.line + 1)

    return (_Document if len(documents) == 1 else _Documents)(file, tree.value(top), lines_of)


def _composed(text: str) -> list[Node]:
    parser = YAML(typ="safe", pure=True)  # the parser in C is quicker, but deep nesting crashes it
    parser.Scanner, parser.Resolver = _Scanner, _Resolver
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(parser.compose_all(text))
    except (YAMLError, AssertionError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        if template := _HELM.search(text):
            fix = "Cite the key in `values.yaml`, or quote the line with `:excerpt:`."
            raise Unparsed(_TEMPLATE, text.count("\n", 0, template.start()) + 1, fix) from None
        problem = getattr(error, "problem", None) or "it is not YAML"
        raise Unparsed(problem, mark.line + 1 if mark else 1) from None


class _Tree:
    """Each node is read once, however many aliases lead to it."""

    def __init__(self) -> None:
        self._values: dict[int, Any] = {}
        self._members: dict[int, dict[str, tuple[Node, Node]]] = {}
        self._repeated: set[int] = set()
        self._merged = 0
        self._older = yaml_1_1.SafeLoader("")

    def members(self, node: Node) -> dict[str, tuple[Node, Node]]:
        if id(node) not in self._members:
            self._members[id(node)] = {}  # in case it merges itself
            if isinstance(node, SequenceNode):
                self._members[id(node)] = {str(at): (item, item) for at, item in enumerate(node.value)}
            elif isinstance(node, MappingNode):
                self._members[id(node)] = self._keys(node)
        return self._members[id(node)]

    def _keys(self, node: MappingNode) -> dict[str, tuple[Node, Node]]:
        own: dict[str, tuple[Node, Node]] = {}
        merged: dict[str, tuple[Node, Node]] = {}
        for key, item in node.value:
            if (key.tag, key.value) == (_UNTAGGED, "<<") or key.tag == f"{_TAG}merge":
                for source in item.value if isinstance(item, SequenceNode) else [item]:
                    merged = self.members(source) | merged
                    self._merged += len(merged)
                    if self._merged > _MAX_MERGED:
                        raise Unparsed("it merges too many keys", key.start_mark.line + 1)
            elif isinstance(key, ScalarNode):
                if key.value in own:
                    self._repeated.add(id(key))
                own[key.value] = key, item
        return merged | own

    def value(self, node: Node) -> Any:
        if id(node) not in self._values:
            self._values[id(node)] = uncertain("it holds itself")
            self._values[id(node)] = self._value(node)
        return self._values[id(node)]

    def _value(self, node: Node) -> Any:
        tag = str(node.tag)
        is_own_tag = (tag != _UNTAGGED and not tag.startswith(_TAG)) or tag.startswith(f"{_TAG}python")
        if isinstance(node, ScalarNode):
            written = f"{tag} {node.value}"
            doubt = f"it is `{written}`, which only the program that reads it can work out"
            return uncertain(doubt, written) if is_own_tag else self._scalar(tag, node.value)
        pairs = self.members(node).items()
        items = {k: REPEATED if id(key) in self._repeated else self.value(item) for k, (key, item) in pairs}
        data = items if isinstance(node, MappingNode) else list(items.values())
        if isinstance(node, MappingNode) and any(isinstance(key, MappingNode) for key, _item in node.value):
            return Noted(doubt=_TEMPLATE, first=data)  # `{{ x }}` parses as a table whose key is a table
        if is_own_tag and tag != "!override":  # Compose's, for a value that is not merged with another
            return Noted(written=data, doubt=f"only the program that reads it knows what `{tag}` makes of it")
        return data

    def _scalar(self, tag: str, text: str) -> Any:
        first = self._first_reading(tag, text)
        may_be_number = tag in (_UNTAGGED, f"{_TAG}float", f"{_TAG}int")
        if may_be_number and _FLOAT.fullmatch(text) and math.isfinite(float(text)):
            return Noted(SpeltNumber(text), first=first)
        if may_be_number and re.fullmatch("0o[0-7]+", text):
            return Noted(int(text, 8), first=first)
        if not isinstance(first, str):
            return first
        return Noted(written=text, doubt=_TEMPLATE) if _HELM.search(text) else with_defaults(text)

    def _first_reading(self, tag: str, text: str) -> Any:
        """As YAML 1.1 has it, with its dates and `1_000`. Pins of version 1 are taken from this."""
        if _DISPUTED.fullmatch(text) or re.fullmatch(r"\d+\.\d+0", text):
            return text
        if tag == _UNTAGGED:
            tag = self._older.resolve(yaml_1_1.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
        try:
            return self._older.construct_object(yaml_1_1.ScalarNode(tag, text))
        except (yaml_1_1.YAMLError, ValueError, KeyError, AttributeError, IndexError):
            return text
