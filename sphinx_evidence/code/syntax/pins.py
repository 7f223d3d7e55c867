"""The words of a declaration's pin, in the languages that tree-sitter reads. This is a stored format.

The recipe is that of Python's pins: a name gives what it stands for, and a local, a helper or a constant
gives a number. Types count, except those for TypeScript's checker alone.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.definitions import Name, Unknown
from sphinx_evidence.code.syntax.entries import Entry, names_used
from sphinx_evidence.code.syntax.locals import local_names
from sphinx_evidence.code.syntax.tree import chain, field, inside, text, walk

if TYPE_CHECKING:
    from tree_sitter import Node

    from sphinx_evidence.code.syntax.entries import Found, Names

_MARKER = re.compile(
    r"@(?:Override|SuppressWarnings|SafeVarargs|FunctionalInterface|Nullable"
    r"|CheckForNull|Deprecated|VisibleForTesting)\b.*"
    r"|#\[\s*(?:inline|cold|allow|expect|warn|must_use|doc|track_caller)\b.*",
    re.S,
)
_ONLY_FOR_TYPESCRIPT = (
    "type_annotation",
    "type_predicate_annotation",
    "asserts_annotation",
    "override_modifier",
)
_CASTS = ("as_expression", "satisfies_expression", "non_null_expression")
_HAS_FIELD_TYPE = ("public_field_definition", "property_signature", "index_signature")
_SHORTHANDS = ("shorthand_property_identifier", "shorthand_property_identifier_pattern")
_BASES = ("extends_clause", "class_heritage", "superclass", "super_interfaces", "base_class_clause")
_MAKES = ("new_expression", "object_creation_expression")
_OWN = ("this", "self")


class _Place(NamedTuple):
    module: Names
    entry: Entry
    part: int
    locals: set[str]


class PinWords:
    def __init__(self, module: Names, entries: list[Entry]) -> None:
        self._module = module
        self._parts: list[Found] = [(module, entries)]
        self._numbers = {entries[0]: 0}
        self._statements: set[Node] = set()
        self._locals: dict[tuple[int, str], int] = {}

    def __iter__(self) -> Iterator[str]:
        for number, (module, entries) in enumerate(self._parts):  # the list grows as names are met
            module.require_parsed(entries)
            for entry in entries:
                yield "\1"
                yield from self._entry(_Place(module, entry, number, _locals_of(entry)))

    def covered(self) -> list[Found]:
        """The helpers and constants whose words are among its own."""
        list(self)
        return self._parts[1:]

    def _entry(self, at: _Place) -> Iterator[str]:
        entry = at.entry
        if entry.kind == "value" and entry.value and not entry.position:
            yield from (entry.type, *self._of(entry.value, at))
        else:
            yield from (word for part in entry.parts for word in self._of(part, at))
            yield str(entry.position)
        if entry.kind == "value":
            name, set_up = (entry.holder or entry).name, at.module.set_up
            changes = [*set_up.changing.get(name[-1], ())] if len(name) == 1 else []
            yield from self._once([*changes, *set_up.constructing.get(name[-1], ())], at)
            yield from self._once(
                set_up.constructing.get("", []) if name[-1] in set_up.constructing else [], at
            )
            yield from (word for condition in _conditions(entry.parts[-1]) for word in condition.split())

    def _once(self, statements: list[Node], at: _Place) -> Iterator[str]:
        """The words of statements outside any declaration, the first time that each is met."""
        for statement in statements:
            if statement not in self._statements:
                self._statements.add(statement)
                yield from self._of(statement, at._replace(locals=set()))

    def _unknown(self, steps: Name, at: _Place) -> list[str]:
        """What may settle the meaning of a name whose declaration or import is not read."""
        set_up = at.module.set_up
        if steps[0] in (*_OWN, "super") or (len(steps) == 1 and not at.module.is_script):
            given = (
                set_up.constructing.get(steps[:2][-1], []) if at.entry.name[1:] and steps != ("this",) else []
            )
            words = list(self._once([*given, *at.module.base_clauses(at.entry)], at))
        else:
            words = []
        if steps[0] in _OWN:
            return words
        if len(steps) == 1 or steps[0][0].isupper():
            words += sorted(".".join(each.name) for each in at.module.all_imports if each.alias == "*")
        return [*words, *self._once(set_up.declaring.get(steps[0], []), at)]

    def _of(self, node: Node, at: _Place) -> list[str]:
        return at.module.tokens(at.entry.label, partial(self._instead, at)).of(node)

    def _instead(self, at: _Place, node: Node) -> list[str] | None:
        """The words for a node that does not count as it is spelt."""
        kind, parent = node.type, node.parent
        if _is_only_a_marker(node, at.module.is_script):
            return []
        if kind in _CASTS:
            return self._of(inside(node)[0], at)
        if kind in ("let", "const") and at.module.is_script:
            return ["let"]
        if kind in _SHORTHANDS or (parent and parent.type == "shorthand_field_initializer"):
            return [text(node), ":", *self._name((text(node),), node, at)]
        if kind in ("preproc_arg", "token_tree") and not (parent and parent.type == "token_tree"):
            return self._macro(node, at)
        if (
            kind == "modifiers"
            and parent
            and parent.type in ("formal_parameter", "local_variable_declaration")
        ):
            return [word for child in inside(node) for word in self._of(child, at)]  # less `final`
        if (
            parent
            and parent.type == "keyed_element"
            and node == inside(parent)[0]
            and text(node) in at.locals
        ):
            return [text(node)]  # a field of a Go struct
        if steps := _steps(node):
            if text(node.prev_sibling) in (".", "?.", "->", "::") or kind in (
                "property_identifier",
                "field_identifier",
            ):
                return None
            words = self._name(steps, node, at)
            if kind == "method_invocation":
                words += self._of(inside(node)[-1], at)
            return words
        return None

    def _macro(self, node: Node, at: _Place) -> list[str]:
        """Its arguments are not parsed, so its tokens stand as they are, and what they may name follows."""
        words = at.module.tokens(None, partial(self._local_in_macro, at)).of(node)
        for steps in dict.fromkeys(names_used(node, None, ())):
            found, _rest = self._meaning(steps, at)
            words += self._use(found, node) if found else at.module.origin(steps) or ()
        return words

    def _local_in_macro(self, at: _Place, node: Node) -> list[str] | None:
        if node.type == "string_literal":  # a Rust format names its variables

            def numbered(name: re.Match[str]) -> str:
                return self._local(name[0], at) if name[0] in at.locals else name[0]

            return [re.sub(r"(?<=\{)\w+", numbered, text(node))]
        is_local = node.type == "identifier" and text(node) in at.locals and text(node.prev_sibling) != "."
        return [self._local(text(node), at)] if is_local else None

    def _local(self, name: str, at: _Place) -> str:
        return f"\2local {self._locals.setdefault((at.part, name), len(self._locals))}"

    def _name(self, steps: Name, node: Node, at: _Place) -> list[str]:
        first = steps[0]
        found, rest = self._meaning(steps, at)
        # Blocks are not told apart, so a local that shares its name with something else stands for both.
        words = [self._local(first, at)] if first in at.locals else []
        if found:
            words += self._use(found, node)
        elif origin := at.module.origin(steps):
            words, rest = [*words, origin[0]], origin[1:]
        else:
            words, rest = words or [first, *self._unknown(steps, at)], steps[1:]
        if found and rest and found[1][0].parts[-1].type.startswith("enum"):
            words.append(_position(rest[0], found[1][0].parts[-1]))
        for method in (
            at.module.methods_named(steps[-1])
            if rest and not at.module.origin(steps) and _is_called(node)
            else ()
        ):
            words += self._use((at.module, method), node)
        return [*words, *(f".{step}" for step in rest)]

    def _meaning(self, steps: Name, at: _Place) -> tuple[Found | None, Name]:
        """What the longest start of a dotted name stands for, and the steps after that."""
        for size in range(len(steps), 0, -1):
            start = steps[:size]
            if start[0] in _OWN and size == 1:
                break
            try:
                found = at.module.member(at.entry, start) or at.module.meant(at.entry, start)
                found = found or at.module.in_another_package(start)
            except Unknown:
                if start[0] not in at.locals:
                    raise
                found = None
            if found and (found[0] is self._module or found[1][0].kind == "value"):
                return found, steps[size:]
        return None, steps

    def _use(self, found: Found, node: Node) -> list[str]:
        """The words that stand where it is used."""
        entry = found[1][0]
        if self._numbers.get(entry) == 0:
            return ["\2itself"]
        # A type, or a member of an enumeration, may differ from another only in its name.
        words = [entry.name[-1]] if entry.kind == "type" or entry.parts[-1].type.startswith("enum") else []
        if entry.parts[-1].type == "enumerator" and entry.parts[-1].parent:
            words.append(_position(entry.name[-1], entry.parts[-1].parent))
        is_alias = entry.type and not entry.type.startswith(("struct", "interface"))
        if entry.kind == "type" and not (
            is_alias or _is_run(node) or entry.parts[-1].type == "enum_constant"
        ):
            return words
        if entry not in self._numbers:
            self._numbers[entry] = len(self._parts)
            self._parts.append(found)
        return [*words, f"\2part {self._numbers[entry]}"]


def _position(member: str, enumeration: Node) -> str:
    """Of a member among the others, which is its value unless it has one written out."""
    members = inside(field(enumeration, "body") or enumeration)
    return str(
        next((at for at, each in enumerate(members) if text(field(each, "name") or each) == member), "")
    )


def _conditions(node: Node) -> Iterator[str]:
    """The first line of each `#if` around a declaration of C."""
    while node.parent:
        node = node.parent
        if node.type.startswith("preproc_if"):
            yield text(node).partition("\n")[0]


def _locals_of(entry: Entry) -> set[str]:
    return {name for part in entry.parts for name in local_names(part)}


def _steps(node: Node) -> Name:
    """As ``chain``, and also of ``table["key"]`` and of the method that Java calls."""
    if node.type == "method_invocation":
        owner = field(node, "object")
        return (*chain(owner), text(field(node, "name"))) if owner is None or chain(owner) else ()
    if node.type == "method_reference":
        return tuple(step for part in inside(node) for step in chain(part))
    if node.type in ("subscript_expression", "index_expression") and len(parts := inside(node)) == 2:
        key = re.fullmatch(r"""["'](\w+)["']""", text(parts[1]))
        return (*table, key[1]) if key and (table := _steps(parts[0])) else ()
    steps = chain(node)
    steps = steps[steps.index("exports") + 1 :] if "exports" in steps[:-1][:2] else steps
    is_optional = len(steps) > 1 and any(part.type == "optional_chain" for part in walk(node))
    return () if is_optional else tuple(step.lstrip("#") for step in steps)


def _is_only_a_marker(node: Node, is_script: bool) -> bool:
    holder = node.parent.type if node.parent else ""
    if node.type in ("marker_annotation", "annotation", "attribute_item"):
        return bool(_MARKER.fullmatch(text(node)))
    if not is_script:
        is_hint = node.type == "attribute_declaration" and text(node) in ("[[nodiscard]]", "[[maybe_unused]]")
        return is_hint or node.type == "use_declaration"
    if node.type == "accessibility_modifier":
        return text(node) == "public" and holder != "required_parameter"
    if node.type in _ONLY_FOR_TYPESCRIPT:
        return holder not in _HAS_FIELD_TYPE
    if node.type == "type_arguments":
        return holder in ("call_expression", "new_expression")
    return node.type == "type_parameters" or (node.type == "?" and holder == "optional_parameter")


def _is_called(node: Node) -> bool:
    return node.type == "method_invocation" or field(node.parent, "function") == node


def _is_run(node: Node) -> bool:
    """Whether a type's own code runs here: it is a base class, or an object is made from it."""
    holder = node.parent
    while holder and holder.type in ("generic_type", "type_list", "template_type"):
        holder = holder.parent
    return holder is not None and holder.type in (*_BASES, *_MAKES, "declaration")
