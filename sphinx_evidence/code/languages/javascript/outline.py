"""A script as its documentation sees it: its exported declarations, their members, and its comments."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.languages.javascript.fingerprints import Wording
from sphinx_evidence.code.languages.javascript.gaps import parse_around_gaps
from sphinx_evidence.code.languages.javascript.scopes import Binding, Link, Scope, members_of
from sphinx_evidence.code.languages.javascript.syntax import (
    FUNCTION_VALUES,
    METHODS,
    TSX,
    TYPESCRIPT,
    grammar_of,
    unquoted,
    unwrapped_type,
)
from sphinx_evidence.code.model import CodeComment, Declaration
from sphinx_evidence.code.syntax import tree
from sphinx_evidence.code.syntax.tree import first_line, has_token, inside, last_line, preceding, text

if TYPE_CHECKING:
    from tree_sitter import Node

_MODIFIER = re.compile(rb"\b(?:public|private|protected|readonly|override|static|get|set|accessor)\b")
_NOT_LISTED = {b"private", b"protected", b"get", b"set", b"accessor"}
_COMMENT_START = re.compile(rb"/[/*]")
_GAP = re.compile(rb"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)


@dataclass(slots=True, eq=False)
class Export(Declaration):
    ranges: list[tuple[int, int]] = field(default_factory=list)
    """The bytes of each part."""
    is_value: bool = True
    """A type-only export leaves it behind."""
    scope: Scope | None = None
    """For a namespace."""
    alias: tuple[Scope, Link] | None = None
    """For ``const x = ns.x``, what it stands for."""


class Part(NamedTuple):
    """One statement or member that declares a name."""

    declaration: Export
    first: int
    last: int
    starts: list[int]
    """The bytes before which its JSDoc may stand."""


class Outline:
    """It keeps no node, since a tree is large and a project has thousands."""

    def __init__(self, file: Path, source: str, comments_with: re.Pattern[bytes] = _COMMENT_START) -> None:
        """Raises ``Unparsed``. Only the comments that hold ``comments_with`` are kept."""
        self._file, self._data = file, source.encode()
        # TSX also reads JavaScript, with most of Flow's types, and needs no second grammar installed.
        self._grammar = TYPESCRIPT if grammar_of(file) == TYPESCRIPT else TSX
        root = parse_around_gaps(self._data, self._grammar)
        self.comments = list(self._comments(root, comments_with))
        """Each with the byte at which the code after it starts."""
        self.scope = Scope(file)
        self.declarations: dict[Scope, dict[str, Export]] = {}
        """What the module, and each namespace in it, declares and exports."""
        self.parts: list[Part] = []
        """At any depth, each after its parent's."""
        self._declare(self.scope.read(root), self.scope, None)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self._data, self._grammar)

    def _comments(self, root: Node, wanted: re.Pattern[bytes]) -> Iterator[tuple[CodeComment, int]]:
        data, position = self._data, 0
        while found := wanted.search(data, position):
            node = root.descendant_for_byte_range(found.start(), found.end())
            position = found.end()
            if node is None or node.type != "comment":
                continue
            start, position = node.start_byte, node.end_byte
            written, (row, offset) = data[start:position].decode(), node.start_point
            marker = "/**" if written.startswith("/**") else written[:2]
            column = len(data[start - offset : start].decode()) + len(marker)
            gap = _GAP.match(data, position)
            yield CodeComment(marker, written[len(marker) :], row + 1, column), gap.end() if gap else position

    def _declare(self, bindings: Iterable[Binding], scope: Scope, parent: Export | None) -> None:
        public = {link.path[0] for link in scope.exports.values() if link.module is None}
        public |= {link.path[0] for name, link in scope.imports.items() if name in public and not link.module}
        by_name = defaultdict(list)
        for binding in bindings:
            if binding.name in public and binding.form not in ("enum", "link"):
                by_name[binding.name].append(binding)
        self.declarations[scope] = {}
        for parts in by_name.values():
            self._declare_merged(parts, scope, parent)

    def _declare_merged(self, parts: Sequence[Binding], scope: Scope, parent: Export | None) -> None:
        """All the declarations of one name."""
        forms, is_function = {part.form for part in parts}, any(_kind(part) == "function" for part in parts)
        for part in parts:
            # A namespace beside a function is that function's own machinery.
            kind = "function" if part.form == "namespace" and is_function else _kind(part)
            named = _add(self.declarations[scope], part.name, kind, part.node, parent)
            own = part.node if part.node.type == "variable_declarator" else part.statement
            self._add_part(
                named, own, own, {part.statement.start_byte, *_starts(part.statement), own.start_byte}
            )
            if named.kinds[-1] == "type":
                named.is_value = False
            if part.form in ("class", "shape"):
                self._add_members(named, part, merged_with_class="class" in forms)
        if named.name in scope.aliases:
            named.alias = scope, scope.aliases[named.name]
        if "namespace" in forms and not is_function:
            self._add_namespace(named, [part for part in parts if part.form == "namespace"], scope)

    def _add_namespace(self, named: Export, parts: Sequence[Binding], outer: Scope) -> None:
        scope = named.scope = Scope(self._file, outer)
        bindings = []
        for part in parts:
            if inner := _inner_name(part, named):
                scope.declared.add(inner)
                scope.exports[inner] = Link(None, (inner,))
                bindings.append(part._replace(name=inner))
            elif body := tree.field(part.node, "body"):
                is_ambient = bool(re.search(r"\.d\.[cm]?ts$", self._file.name)) or _is_ambient(part.node)
                # In an ambient namespace everything is exported, unless it has an export list.
                has_list = is_ambient and any(has_token(node, "export_clause") for node in body.children)
                bindings += scope.read(body, exports_all=is_ambient and not has_list)
        self._declare(bindings, scope, named)

    def _add_part(self, named: Export, first: Node, last: Node, starts: Iterable[int]) -> None:
        self.parts.append(Part(named, first_line(first), last_line(last), sorted(starts)))
        named.ranges.append((first.start_byte, last.end_byte))

    def _add_members(self, owner: Export, part: Binding, *, merged_with_class: bool) -> None:
        for node, label in members_of(tree.field(part.node, "body", "value")):
            if node.type in METHODS and part.form == "class" and unquoted(label) == "constructor":
                for parameter in inside(tree.field(node, "parameters")):
                    bound = tree.field(parameter, "pattern")
                    if bound and self._modifiers(parameter, bound):
                        self._add_member(owner, parameter, bound, on_class=True)
            else:
                self._add_member(owner, node, label, on_class=merged_with_class)

    def _modifiers(self, node: Node, label: Node) -> set[bytes]:
        """From the text, since some may have been masked."""
        start, end = node.start_byte, label.start_byte
        for child in node.children if start < end else ():
            if child.end_byte <= end and child.type in ("decorator", "comment"):
                start = child.end_byte
        return set(_MODIFIER.findall(self._data, start, end))

    def _add_member(self, owner: Export, node: Node, label: Node, *, on_class: bool) -> None:
        modifiers, name = self._modifiers(node, label), unquoted(label)
        if modifiers & _NOT_LISTED or label.type in ("private_property_identifier", "computed_property_name"):
            return
        key = f"prototype.{name}" if on_class and b"static" not in modifiers else name
        kind = "function" if node.type in METHODS or _is_callable(node) else "property"
        named = _add(owner.members, key, kind, node, owner)
        named.is_value = on_class
        first = next(iter(preceding(node, "decorator")), node)
        self._add_part(named, first, node, {first.start_byte, *_starts(node)})


def _add(names: dict[str, Export], name: str, kind: str, node: Node, parent: Export | None) -> Export:
    if name not in names:
        names[name] = Export(name, (kind,), first_line(node), parent)
    elif kind not in names[name].kinds:
        names[name].kinds += (kind,)
    return names[name]


def _kind(binding: Binding) -> str:
    if binding.form in ("class", "shape", "namespace"):
        return "type"
    value = binding.value if binding.form == "constant" else None
    is_function = binding.form == "function" or (value and unwrapped_type(value).type in FUNCTION_VALUES)
    return "function" if is_function else "property"


def _inner_name(part: Binding, namespace: Export) -> str:
    """In ``namespace A.B.C``, the step after the one that is being declared. Empty after the last."""
    steps = [step.strip() for step in text(part.label).split(".")]
    above = namespace.parent
    # The namespaces of the earlier steps were declared by this same statement.
    while above and (part.statement.start_byte, part.statement.end_byte) in above.ranges:
        steps, above = steps[1:], above.parent
    return steps[1] if steps[1:] else ""


def _starts(node: Node) -> Iterator[int]:
    """Its first byte, and the one after each decorator: JSDoc may stand before any of them."""
    for child in node.children:
        if child.type != "comment":
            yield child.start_byte
            if child.type != "decorator":
                return


def _is_callable(member: Node) -> bool:
    """Whether a field is written as a function. No type is looked up."""
    written = filter(None, (tree.field(member, "value"), tree.field(member, "type")))
    return any(unwrapped_type(node).type in ("function_type", *FUNCTION_VALUES) for node in written)


def _is_ambient(node: Node | None) -> bool:
    while node and node.type != "ambient_declaration":
        node = node.parent
    return node is not None
