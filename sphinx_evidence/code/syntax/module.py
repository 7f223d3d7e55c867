"""A parsed file's names, with their values and pins. Each language's subclass says what declares a name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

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
from sphinx_evidence.code.syntax.assignments import ANY_KEY, Assignment, assigned_by
from sphinx_evidence.code.syntax.entries import Entry, Import, names_used
from sphinx_evidence.code.syntax.locals import local_names
from sphinx_evidence.code.syntax.pins import PinWords
from sphinx_evidence.code.syntax.set_up import SetUp
from sphinx_evidence.code.syntax.tokens import Tokens
from sphinx_evidence.code.syntax.tree import (
    chain,
    error_line,
    first_line,
    inside,
    last_line,
    text,
    walk,
)
from sphinx_evidence.code.syntax.values import Evaluator, plain
from sphinx_evidence.core.files import shown_path

if TYPE_CHECKING:
    from tree_sitter import Node

_COMMON_METHODS = ("get", "set", "has", "add", "map", "push", "len", "size", "equals", "toString", "String")
"""A call with such a name is far more often on a type of the language itself."""
_BASE_CLAUSES = ("class_heritage", "superclass", "base_class_clause")
Found = tuple["SyntaxModule", list[Entry]]


class SyntaxModule:
    evaluator: ClassVar[type[Evaluator]] = Evaluator
    tokens: ClassVar[type[Tokens]] = Tokens
    is_script: ClassVar[bool] = False
    never_constants: ClassVar[tuple[str, ...]] = ("field_identifier",)
    """Kinds of name. What looks like a type may be a constant, as in `array<int, SIZE>`."""

    def __init__(self, root: Node, file: Path, files: Files) -> None:
        self.root, self.file, self.files = root, file, files
        self.entries: dict[Name, list[Entry]] = {}
        self._values: dict[tuple[Entry, bool], Value | Unknown] = {}
        self._resolved = cache(lambda name: self.resolve(name, set()))
        self._bases = cache(lambda owner: list(self._find_bases(owner)))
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

    def imports(self) -> Iterable[Import]:
        return ()

    def spellings(self, name: Name) -> Iterable[Name]:
        """The full names by which people may know an imported one."""
        return [name]

    def in_another_package(self, name: Name) -> Found | None:
        """What an imported name stands for, where ``resolve`` does not follow that import."""
        return None

    def is_private(self, entry: Entry) -> bool:
        return False

    def methods_named(self, name: str) -> list[list[Entry]]:
        """The file's methods that a call on a value of unknown type may mean."""
        methods = (found for full, found in self.entries.items() if full[1:] and full[-1] == name)
        return [] if name in _COMMON_METHODS else [found for found in methods if found[0].kind == "function"]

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

    @cached_property
    def all_imports(self) -> list[Import]:
        return list(self.imports())

    def origin(self, name: Name) -> Name:
        """The full name of one that starts with something imported. Empty for any other."""
        return next(((*each.name, *name[1:]) for each in self.all_imports if each.alias == name[0]), ())

    def references(self) -> Iterator[Reference]:
        if self.root.has_error:
            raise self.unparsed(self.root)
        return self._references()

    def _references(self) -> Iterator[Reference]:
        for each in self.all_imports:
            yield from (Reference(name, each.line, is_import=True) for name in self.spellings(each.name))
        starred = [each.name for each in self.all_imports if each.alias == "*"]
        for node in walk(self.root):
            is_whole = node.type == "token_tree" or (chain(node) and not chain(node.parent))
            for steps in names_used(node, None, ()) if is_whole else ():
                known = (
                    [self.origin(steps)] if self.origin(steps) else [steps, *((*s, *steps) for s in starred)]
                )
                found = (name for full in known for name in self.spellings(full) if name[1:])
                yield from (Reference(name, first_line(node)) for name in found)

    def overwrites(self, last_name: str) -> Iterator[tuple[Definition, int]]:
        for node in walk(self.root):
            for steps in self.assigned(node):
                steps = steps[:-1] if steps[-1] == ANY_KEY else steps
                if steps[-1:] == (last_name,) and not Assignment(node, ()).is_setter:
                    found = self._assigned_at(node, steps)
                    if found and found[0] is not self:
                        yield found[0].definition(steps, found[1]), first_line(node)

    def _assigned_at(self, node: Node, steps: Name) -> Found | None:
        functions = (each for found in self.entries.values() for each in found if each.kind == "function")
        around = next(
            (
                each
                for each in functions
                if each.parts[-1].start_byte <= node.start_byte < each.parts[-1].end_byte
            ),
            None,
        )
        if around and steps[0] in local_names(around.parts[-1]):
            return None
        return (
            self.meant(around, steps) if around else self.resolve(steps, set())
        ) or self.in_another_package(steps)

    def find(self, name: Name) -> Definition | None:
        found = self.resolve(name, set())
        if found is None and self.root.has_error and name[-1] in text(self.root):
            raise self.unparsed(self.root)
        return found[0].definition(name, found[1]) if found else None

    def unparsed(self, node: Node) -> Unknown:
        """The error for a node that has a part which the grammar cannot read."""
        where = f"{shown_path(self.file, self.files.root)}:{error_line(node)}"
        return Unknown(
            f"{where} does not parse, perhaps because its syntax is newer than our grammar",
            "Quote the line with `:excerpt:` and no name.",
        )

    def require_parsed(self, entries: list[Entry]) -> None:
        """Raise ``Unknown`` unless the grammar has surely read these declarations right."""
        for entry in entries if self.root.has_error else ():
            if faulty := next((part for part in entry.parts if part.has_error), None):
                raise self.unparsed(faulty)
            # After a fault, what is inside a function may be taken for a statement of the file.
            top = entry.parts[-1]
            while top.parent and top.parent != self.root:
                top = top.parent
            if top.start_point[1] and top.prev_sibling and error_line(self.root) <= first_line(top):
                raise self.unparsed(self.root)

    def definition(self, name: Name, entries: list[Entry]) -> Definition:
        parts = [part for entry in entries for part in entry.parts]
        self.require_parsed(entries)

        def value() -> Value:
            result = self.value(entries)
            return result._replace(data=plain(result.data))

        def constants() -> Iterator[Definition]:
            for entry in entries:
                for module, constant in self._constants(entry):
                    yield module.definition(constant[0].name, constant)

        first = entries[0]
        kind, is_constant = first.kind, first.kind == "value" and not (first.is_variable or first.is_default)
        lines = min(map(first_line, parts)), max(map(last_line, parts))
        return Definition(
            name,
            self.file,
            *lines,
            kind,
            value if kind == "value" else has_no_value,
            lambda: self.first_pin_words(entries, set(entries)),
            constants,
            lambda: PinWords(self, entries),
            helpers=lambda: (
                module.definition(its[0].name, its) for module, its in PinWords(self, entries).covered()
            ),
            is_private_constant=is_constant and not first.holder and self.is_private(first),
        )

    def resolve(self, name: Name, seen: set[tuple[Path, Name]]) -> Found | None:
        if name in self.entries:
            return self, self.entries[name]
        if (self.file, name) in seen or not 0 < len(name) <= 30:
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
        return next(filter(None, map(self._resolved, self.scopes(scope, name))), None)

    def member(self, entry: Entry, name: Name) -> Found | None:
        """What a method means by ``this.x``, or by ``x`` alone in Java and C++, also in its base classes."""
        is_own = name[0] in ("this", "self", "super", self.receiver(entry))
        if not is_own and (self.is_script or self.meant(entry, name)):
            return None
        owners = [entry.name[:size] for size in range(len(entry.name), 0, -1)]
        rest = name[1:] if is_own else name
        # A bare name is first looked up as usual, and `super` passes over the class itself.
        skipped = [] if is_own and name[0] != "super" else list(owners)
        for owner in owners:  # the list grows by the bases of each
            if rest and (*owner, *rest) in self.entries and owner not in skipped:
                return self, self.entries[(*owner, *rest)]
            owners += (base for base in self._bases(owner) if base not in owners)
        return None

    def receiver(self, entry: Entry) -> str:
        """The name by which a method knows its object, where the author chooses that."""
        return ""

    def _find_bases(self, owner: Name) -> Iterator[Name]:
        for part in (part for entry in self.entries.get(owner, ()) for part in entry.parts):
            for clause in inside(part):
                if clause.type in _BASE_CLAUSES:
                    names = (text(node) for node in walk(clause) if node.type.endswith("identifier"))
                    yield from ((*owner[:size], name) for name in names for size in range(len(owner)))

    @cached_property
    def set_up(self) -> SetUp:
        declared = {part for found in self.entries.values() for entry in found for part in entry.parts}
        return SetUp(self.root, declared)

    def base_clauses(self, entry: Entry) -> list[Node]:
        """What the class around a member extends."""
        parts = (part for owner in self.entries.get(entry.name[:-1], ()) for part in owner.parts)
        return [clause for part in parts for clause in inside(part) if clause.type in _BASE_CLAUSES]

    def value(self, entries: list[Entry], as_first: bool = False) -> Value:
        """With ``as_first``, as a pin of version 1 takes it: fewer kinds of value are read."""
        entry = entries[0]
        if len(entries) > 1:
            lines = sorted(first_line(other.parts[-1]) for other in entries)
            raise Unknown(
                f"`{dotted(entry.name)}` is defined more than once (lines {lines[0]} and {lines[1]})"
            )
        key = entry, as_first
        if key not in self._values:
            self._values[key] = Unknown(f"`{dotted(entry.name)}` is defined by itself")
            try:
                self._values[key] = self._evaluate(entry, as_first)
            except Unknown as error:
                self._values[key] = error
            except RecursionError:
                self._values[key] = Unknown("it is nested too deeply")
        result = self._values[key]
        if isinstance(result, Unknown):
            raise Unknown(str(result), result.fix)
        return result

    def _evaluate(self, entry: Entry, as_first: bool) -> Value:
        if entry.doubt or entry.value is None or any(part.has_error for part in entry.parts):
            raise Unknown(entry.doubt or f"`{dotted(entry.name)}` has no value written out")
        holder = entry.holder or entry
        if len(self.entries[holder.name]) > 1:
            raise Unknown(f"`{dotted(holder.name)}` is defined more than once")

        def lookup(name: Name) -> Value:
            found = self.meant(entry, name)
            if not as_first and (member := self._enum_member(entry, name)):
                return member
            if found is None or found[1][0].kind != "value":
                raise Unknown(f"{AT_RUN_TIME}, or outside the project: it uses `{'.'.join(name)}`")
            return found[0].operand(found[1], as_first)

        evaluator = self.evaluator(lookup, entry.position, as_first)
        data = evaluator.declared(entry.value, self.underlying(entry))
        check_size(data)
        if holder.is_variable or entry.holder or isinstance(data, list | dict):
            self.check_unassigned(entry, as_first)
        is_default = evaluator.is_default or entry.is_default or holder.is_variable
        return Value(data, is_default, evaluator.last.member if data is evaluator.last.data else "")

    def _enum_member(self, user: Entry, name: Name) -> Value | None:
        owner = self.meant(user, name[:-1]) if name[1:] else None
        declaration = owner[1][0].parts[-1] if owner else None
        if not (
            declaration and declaration.type.startswith("enum") and name[-1] in map(text, walk(declaration))
        ):
            return None
        with suppress(Unknown):
            if found := self.meant(user, name):
                return Value(found[0].value(found[1]).data, member=name[-1])
        return Value(name[-1], member=name[-1])

    def operand(self, entries: list[Entry], as_first: bool) -> Value:
        """Its value inside another expression."""
        return self.value(entries, as_first)

    def underlying(self, entry: Entry) -> str:
        """Its type, through the file's own aliases."""
        kind = entry.type
        for _ in range(10):
            found = self.meant(entry, (kind,)) if kind.isidentifier() else None
            if not (found and len(found[1]) == 1 and found[1][0].kind == "type" and found[1][0].type):
                break
            kind = found[1][0].type
        return kind

    def check_unassigned(self, entry: Entry, as_first: bool) -> None:
        """A setter leaves a default a default."""
        for each in self._assignments_to(entry):
            if (each.node.type != "field_initializer") if as_first else not each.is_setter:
                where = f"line {first_line(each.node)} of `{self.file.name}`"
                raise Unknown(f"`{dotted(entry.name)}` may be changed on {where}")

    def _assignments_to(self, entry: Entry) -> list[Assignment]:
        holder = entry.holder or entry
        keys = entry.name[len(holder.name) :]
        return [
            each
            for each in self._assignments.get(holder.name[-1], ())
            if (each.rest or holder.is_variable)
            and all(step in (key, ANY_KEY) for step, key in zip(each.rest, keys, strict=False))
        ]

    @cached_property
    def _assignments(self) -> dict[str, list[Assignment]]:
        """By each step of what is assigned. To be safe, scopes are ignored."""
        found = defaultdict(list)
        for node in walk(self.root):
            for steps in self.assigned(node):
                for index, step in enumerate(steps):
                    found[step].append(Assignment(node, steps[index + 1 :]))
        return found

    def assigned(self, node: Node) -> Iterator[Name]:
        return assigned_by(node)

    def first_pin_words(self, entries: list[Entry], seen: set[Entry]) -> Iterator[str]:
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
        used = (name for part in entry.parts for name in names_used(part, entry.label, self.never_constants))
        for name in dict.fromkeys(used):
            meanings = (self.meant(entry, name[:size]) for size in range(len(name), 0, -1))
            found = next(filter(None, meanings), None)
            if found and found[1][0].kind == "value":
                yield found

    def _constant_words(self, entries: list[Entry], seen: set[Entry]) -> Iterator[str]:
        seen.update(entries)
        yield "\2="
        try:
            yield from value_words(plain(self.value(entries, as_first=True).data))
        except Unknown:
            yield from self.first_pin_words(entries, seen)
