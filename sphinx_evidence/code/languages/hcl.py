"""Terraform and other HCL. A block is named by its type and labels, and blocks of one name make a list."""

from __future__ import annotations

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx_evidence.code.arithmetic import calculate
from sphinx_evidence.code.data import REPEATED, DataModule, Noted, Table, uncertain
from sphinx_evidence.code.definitions import Files, Name, Unknown
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.code.syntax.tree import (
    error_line,
    field,
    first_line,
    inside,
    last_line,
    parse,
    text,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_MERGED = (("locals",), ("terraform",))
_WRAPPERS = ("expression", "literal_value", "collection_value", "template_expr", "operation")
_NEEDS_A_PLAN = "only a plan can work out its expression"

_OVERRIDES = re.compile(r"(?:^|_)override\.tf$")


def read(source: str, file: Path, files: Files) -> DataModule:
    root = parse(source, "hcl")
    if root.has_error:
        raise Unparsed("invalid syntax", error_line(root))
    reader = _Reader(root)
    reader.add([root], ())
    module = reader.table.module(file)
    for name in files.listing(file.parent, file) if not _OVERRIDES.search(file.name) else ():
        other = files.imported(file.with_name(name), file) if _OVERRIDES.search(name) else None
        if isinstance(other, DataModule):
            _mark_overridden(module.data, other.data, name)
    return module


def _mark_overridden(ours: dict[str, Any], theirs: dict[str, Any], file_name: str) -> None:
    for key in ours.keys() & theirs.keys():
        if isinstance(ours[key], dict) and isinstance(theirs[key], dict):
            _mark_overridden(ours[key], theirs[key], file_name)
        else:
            ours[key] = uncertain(f"`{file_name}` overrides it")


def _statements(holders: list[Node]) -> Iterator[tuple[Name, Node]]:
    """The attributes and blocks inside these, each with its name and any labels."""
    for body in (part for holder in holders for part in inside(holder) if part.type == "body"):
        for node in inside(body):
            labels = (part for part in inside(node) if part.type in ("identifier", "string_lit"))
            yield tuple(text(label).strip('"') for label in labels), node


class _Reader:
    def __init__(self, root: Node) -> None:
        self.table = Table()
        blocks = [node for name, node in _statements([root]) if name == ("locals",)]
        self._locals = {name[0]: inside(node)[-1] for name, node in _statements(blocks)}
        self._values: dict[str, Any] = {}

    def add(self, holders: list[Node], scope: Name) -> None:
        blocks = defaultdict(list)
        for name, node in _statements(holders):
            if node.type == "block":
                blocks[(*scope, *name)].append(node)
            else:
                item = self._item(inside(node)[-1])
                if scope[:1] == ("variable",) and name == ("default",) and not isinstance(item, Noted | dict):
                    item = Noted(item, is_default=True)
                self.table.add((*scope, *name), item, first_line(node), last_line(node))
        for name, nodes in blocks.items():
            if name in _MERGED:
                self.add(nodes, name)
                continue
            for index, node in enumerate(nodes):
                own = name if len(nodes) == 1 else (*name, str(index))
                self.table.add(own, {}, first_line(node), last_line(node))
                self.add([node], own)

    def _item(self, node: Node) -> Any:
        try:
            return self._value(node)
        except Unknown as error:
            return Noted(written=" ".join(_words(node)), doubt=str(error))

    def _value(self, node: Node) -> Any:
        parts = inside(node)
        if node.type in _WRAPPERS and len(parts) == 1:
            return self._value(parts[0])
        if node.type in ("numeric_lit", "bool_lit", "null_lit"):
            return _literal(re.sub(r"^0+(?=\d)", "", text(node)))
        if node.type in ("string_lit", "quoted_template"):
            return self._template(node, parts[1:-1])
        if node.type == "heredoc_template" and all(part.type == "template_literal" for part in parts[2:-1]):
            body = "\n".join(text(node).split("\n")[1:-1]) + "\n"
            return textwrap.dedent(body) if text(node).startswith("<<-") else body
        if node.type == "tuple":
            return [self._item(part) for part in parts[1:-1]]
        if node.type == "object":
            return self._object(parts[1:-1])
        if node.type in ("unary_operation", "binary_operation") and len(parts) == 1 + (node.type[0] == "b"):
            sign = next(text(c) for c in node.children if not c.is_named and c.type not in ("(", ")"))
            left, right = [0, *map(self._value, parts)][-2:]
            if sign in ("+", "-", "*", "/") and {type(left), type(right)} <= {int, float}:
                return calculate(left, sign, right)
        match text(node).split("."):
            case ["local", name] if name in self._locals:
                return self._local(name)
            case ["var", name] if name.isidentifier():
                raise Unknown(f"it uses `var.{name}`, which a plan may set; see `variable.{name}.default`")
        raise Unknown(_NEEDS_A_PLAN)

    def _local(self, name: str) -> Any:
        if name not in self._values:
            self._values[name] = Noted(doubt=f"`local.{name}` is defined by itself")
            self._values[name] = self._item(self._locals[name])
        if isinstance(self._values[name], Noted):
            raise Unknown(self._values[name].doubt)
        return self._values[name]

    def _template(self, node: Node, parts: list[Node]) -> str:
        """The grammar leaves the spaces at the ends of a literal out of it, so the text between is taken."""
        source, start, result = node.text or b"", 1, ""
        for part in (each for each in parts if each.type != "template_literal"):
            inner = [each for each in inside(part) if each.type == "expression"]
            value = self._value(inner[0]) if part.type == "template_interpolation" and inner else None
            if type(value) not in (str, int) or "~" in text(part) or len(result) > 10_000:
                raise Unknown(_NEEDS_A_PLAN)
            at = source.index(b"${", part.start_byte - node.start_byte)
            result += _unescaped(source[start:at]) + str(value)
            start = part.end_byte - node.start_byte
        return result + _unescaped(source[start:-1])

    def _object(self, pairs: list[Node]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for pair in pairs:
            key, value = field(pair, "key"), field(pair, "val")
            if key is None or value is None:
                raise Unknown(_NEEDS_A_PLAN)
            name = text(key) if text(key).replace("-", "_").isidentifier() else str(self._value(key))
            found[name] = REPEATED if name in found else self._item(value)
        return found


def _words(node: Node) -> Iterator[str]:
    if node.type in ("string_lit", "template_expr") or not node.children:
        yield from () if node.type == "comment" else (text(node),)
    else:
        yield from (word for child in node.children for word in _words(child))


def _literal(written: str) -> Any:
    try:
        return json.loads(written, strict=False)
    except ValueError:
        raise Unknown("it is written in a way that is not read") from None


def _unescaped(source: bytes) -> str:
    return str(_literal(f'"{source.decode(errors="replace")}"')).replace("$${", "${").replace("%%{", "%{")
