"""A parsed file's names, with their values and pins. Each language's subclass says what declares a name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Literal

from sphinx_evidence.code.arithmetic import check_size
from sphinx_evidence.code.definitions import (
    AT_RUN_TIME,
    Definition,
    Files,
    Name,
    Reference,
    Unknown,
    Value,
    dotted,
    has_no_value,
    value_words,
)
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.code.syntax.tokens import Tokens
from sphinx_evidence.code.syntax.tree import (
    chain,
    error_line,
    field,
    first_line,
    inside,
    last_line,
    text,
    walk,
)
from sphinx_evidence.code.syntax.values import Evaluator, plain

if TYPE_CHECKING:
    from tree_sitter import Node

_ASSIGNMENTS = {
    *("assignment_expression", "augmented_assignment_expression", "assignment_statement"),
    *("update_expression", "inc_statement", "dec_statement", "for_in_statement", "range_clause"),
}
_ANY_KEY = "*"


@dataclass(eq=False)
class Entry:
    name: Name
    parts: list[Node]
    """All that its pin covers, in order."""
    label: Node | None
    kind: Literal["value", "function", "type"] = "value"
    value: Node | None = None
    type: str = ""
    is_variable: bool = False
    is_default: bool = False
    doubt: str = ""
    """Why its value cannot be given."""
    position: int = 0
    holder: Entry | None = None
    """The variable or constant, for a key of a literal."""


Found = tuple["SyntaxModule", list[Entry]]


class SyntaxModule:
    evaluator: ClassVar[type[Evaluator]] = Evaluator
    tokens: ClassVar[type[Tokens]] = Tokens
    allows_errors: ClassVar[bool] = False
    never_constants: ClassVar[tuple[str, ...]] = ("field_identifier",)
    """Kinds of name. What looks like a type may be a constant, as in `array<int, SIZE>`."""

    def __init__(self, root: Node, file: Path, files: Files) -> None:
        if root.has_error and not self.allows_errors:
            raise Unparsed("invalid syntax", error_line(root))
        self.root, self.file, self.files = root, file, files
        self.entries: dict[Name, list[Entry]] = {}
        self._values: dict[Entry, Value | Unknown] = {}
        self.declare(root, ())

    def declare(self, body: Node, scope: Name) -> None:
        """Call ``add`` for each name that is declared in ``body``."""
        raise NotImplementedError

    def keys(self, literal: Node) -> Iterable[tuple[str, Node, Node | None]]:
        """Of an object or struct: each key, the whole item, and its value. No key stands for unknown ones."""
        return ()

    def elsewhere(self, name: Name) -> Iterable[tuple[Path, Name]]:
        """Where a name that is not declared here may be."""
        return ()

    def scopes(self, scope: Name, name: Name) -> Iterable[Name]:
        """What a name may mean where it is used, the nearest first."""
        return ((*scope[:size], *name) for size in range(len(scope), -1, -1))

    def add(self, entry: Entry) -> None:
        self.entries.setdefault(entry.name, []).append(entry)
        holder, doubt = entry.holder or entry, entry.doubt
        for key, item, value in reversed(list(self.keys(entry.value))) if entry.value else ():
            if not key:
                doubt = "a later item may replace it"
                continue
            self.add(
                Entry(
                    (*entry.name, key),
                    [item],
                    item.named_children[0] if item != value else None,
                    value=value,
                    doubt=doubt,
                    is_default=entry.is_default,
                    holder=holder,
                )
            )

    def names(self) -> Iterator[Name]:
        return iter(self.entries)

    def references(self) -> Iterator[Reference]:
        raise Unknown(f"imports are not resolved in `{self.file.suffix}` files")

    def find(self, name: Name) -> Definition | None:
        found = self.resolve(name, set())
        return found[0].definition(name, found[1]) if found else None

    def definition(self, name: Name, entries: list[Entry]) -> Definition:
        parts = [part for entry in entries for part in entry.parts]
        if faulty := next((part for part in parts if part.has_error), None):
            raise Unknown(
                f"line {error_line(faulty)} of `{self.file.name}` does not parse",
                "Quote the line with `:excerpt:`.",
            )

        def value() -> Value:
            result = self.value(entries)
            return Value(plain(result.data), result.is_default)

        def constants() -> Iterator[Definition]:
            for entry in entries:
                for module, constant in self._constants(entry):
                    yield module.definition(constant[0].name, constant)

        kind = entries[0].kind
        lines = min(map(first_line, parts)), max(map(last_line, parts))
        return Definition(
            name,
            self.file,
            *lines,
            kind,
            value if kind == "value" else has_no_value,
            lambda: self.pin_words(entries, set(entries)),
            constants,
        )

    def resolve(self, name: Name, seen: set[tuple[Path, Name]]) -> Found | None:
        if name in self.entries:
            return self, self.entries[name]
        if (self.file, name) in seen or len(name) > 30:
            return None
        if len(seen) > 2000:
            raise Unknown("it is imported through too many files")
        seen.add((self.file, name))
        for path, other in self.elsewhere(name):
            if (module := self.imported(path)) and (found := module.resolve(other, seen)):
                return found
        return None

    def imported(self, path: Path) -> SyntaxModule | None:
        module = self if path == self.file else self.files.imported(path, self.file)
        return module if isinstance(module, SyntaxModule) else None

    def meant(self, entry: Entry, name: Name) -> Found | None:
        """What a name stands for inside a declaration."""
        owner = entry.holder or entry
        scope = owner.name[:-1] if owner.kind == "value" else owner.name
        return next(filter(None, (self.resolve(full, set()) for full in self.scopes(scope, name))), None)

    def value(self, entries: list[Entry]) -> Value:
        entry = entries[0]
        if len(entries) > 1:
            lines = sorted(first_line(other.parts[-1]) for other in entries)
            raise Unknown(
                f"`{dotted(entry.name)}` is defined more than once (lines {lines[0]} and {lines[1]})"
            )
        if entry not in self._values:
            self._values[entry] = Unknown(f"`{dotted(entry.name)}` is defined by itself")
            try:
                self._values[entry] = self._evaluate(entry)
            except Unknown as error:
                self._values[entry] = error
            except RecursionError:
                self._values[entry] = Unknown("it is nested too deeply")
        result = self._values[entry]
        if isinstance(result, Unknown):
            raise Unknown(str(result), result.fix)
        return result

    def _evaluate(self, entry: Entry) -> Value:
        if entry.doubt or entry.value is None or any(part.has_error for part in entry.parts):
            raise Unknown(entry.doubt or f"`{dotted(entry.name)}` has no value written out")
        holder = entry.holder or entry
        if len(self.entries[holder.name]) > 1:
            raise Unknown(f"`{dotted(holder.name)}` is defined more than once")

        def lookup(name: Name) -> Value:
            found = self.meant(entry, name)
            if found is None or found[1][0].kind != "value":
                raise Unknown(f"{AT_RUN_TIME}, or outside the project: it uses `{'.'.join(name)}`")
            return found[0].operand(found[1])

        evaluator = self.evaluator(lookup, entry.position)
        data = evaluator.declared(entry.value, self.underlying(entry))
        check_size(data)
        if holder.is_variable or entry.holder or isinstance(data, list | dict):
            self.check_unassigned(entry)
        return Value(data, evaluator.is_default or entry.is_default or holder.is_variable)

    def operand(self, entries: list[Entry]) -> Value:
        """Its value inside another expression."""
        return self.value(entries)

    def underlying(self, entry: Entry) -> str:
        """Its type, through the file's own aliases."""
        kind = entry.type
        for _ in range(10):
            found = self.meant(entry, (kind,)) if kind.isidentifier() else None
            if not (found and len(found[1]) == 1 and found[1][0].kind == "type" and found[1][0].type):
                break
            kind = found[1][0].type
        return kind

    def check_unassigned(self, entry: Entry) -> None:
        holder = entry.holder or entry
        keys = entry.name[len(holder.name) :]
        for rest, line in self.assignments.get(holder.name[-1], ()):
            if (rest or holder.is_variable) and all(
                a in (b, _ANY_KEY) for a, b in zip(rest, keys, strict=False)
            ):
                raise Unknown(f"`{dotted(entry.name)}` may be changed on line {line} of `{self.file.name}`")

    @cached_property
    def assignments(self) -> dict[str, list[tuple[Name, int]]]:
        """By each step of what is assigned: the steps after it. To be safe, scopes are ignored."""
        found = defaultdict(list)
        for node in walk(self.root):
            for steps in self.assigned(node):
                for index, step in enumerate(steps):
                    found[step].append((steps[index + 1 :], first_line(node)))
        return found

    def assigned(self, node: Node) -> Iterator[Name]:
        if node.type in _ASSIGNMENTS and not field(node, "kind") and inside(node):
            yield from targets(field(node, "left") or inside(node)[0])
        elif node.type in ("unary_expression", "pointer_expression") and text(node.children[0]) in (
            "&",
            "delete",
        ):
            yield from targets(inside(node)[-1])

    def pin_words(self, entries: list[Entry], seen: set[Entry]) -> Iterator[str]:
        for entry in entries:
            for part in entry.parts:
                yield from self.tokens(entry.label).of(part)
            if entry.position:
                yield f"\2{entry.position}"
            for module, constant in self._constants(entry):
                if constant[0] not in seen:
                    yield from module._constant_words(constant, seen)

    def _constants(self, entry: Entry) -> Iterator[Found]:
        """The constants that a declaration names. Of a dotted name, the longest known start counts."""
        used = (name for part in entry.parts for name in _used(part, entry.label, self.never_constants))
        for name in dict.fromkeys(used):
            meanings = (self.meant(entry, name[:size]) for size in range(len(name), 0, -1))
            found = next(filter(None, meanings), None)
            if found and found[1][0].kind == "value":
                yield found

    def _constant_words(self, entries: list[Entry], seen: set[Entry]) -> Iterator[str]:
        seen.update(entries)
        yield "\2="
        try:
            yield from value_words(plain(self.value(entries).data))
        except Unknown:
            yield from self.pin_words(entries, seen)


def targets(node: Node) -> Iterator[Name]:
    """The names that the left side of an assignment may change."""
    pending: list[tuple[Node, Name]] = [(node, ())]
    while pending:
        node, rest = pending.pop()
        if steps := chain(node):
            yield (*steps, *rest)
        elif node.type in ("subscript_expression", "index_expression", "array_access"):
            pending.append((inside(node)[0], (_ANY_KEY,)))
        else:
            pending += ((child, rest) for child in inside(node))


def _used(part: Node, label: Node | None, skipped: tuple[str, ...]) -> Iterator[Name]:
    pending = [part]
    while pending:
        node = pending.pop()
        if node == label or node.type in skipped:
            continue
        if steps := chain(node):
            yield steps
        elif node.type == "preproc_arg":
            yield from ((word,) for word in Tokens(None).of(node) if word.isidentifier())
        elif (
            node.type == "token_tree"
        ):  # a Rust macro's arguments are not parsed, and its strings name things
            words = " ".join(Tokens(None).of(node)).replace(" :: ", "::")
            yield from (tuple(path.split("::")) for path in re.findall(r"[A-Za-z_]\w*(?:::\w+)*", words))
        else:
            pending += reversed(node.named_children)
