"""A TypeScript module's exported declarations, their members, its comments, and a declaration's words."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from sphinx_evidence.code.model import CodeComment, Declaration, Link, Scope, Unparsed
from sphinx_evidence.code.syntax.tree import chain, walk
from sphinx_evidence.code.words import WORD, literal, unwrapped

_FUNCTION_VALUES = ("arrow_function", "function_expression", "generator_function")
_FORMS = {
    **dict.fromkeys(("function_declaration", "generator_function_declaration"), "function"),
    **dict.fromkeys(("function_signature", *_FUNCTION_VALUES), "function"),
    **dict.fromkeys(("class_declaration", "abstract_class_declaration", "class"), "class"),
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), "shape"),
    **dict.fromkeys(("internal_module", "module"), "namespace"),
}
_VARIABLES = ("lexical_declaration", "variable_declaration")
_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "property_signature")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_TYPE_ONLY = re.compile(rb"(?:export\s+)?type\s+(?!as\s+\w+\s*$)[\s\S]|export\s+type[{*]")
_MODIFIER = re.compile(rb"\b(?:public|private|protected|readonly|override|static|get|set|accessor)\b")
_NOT_LISTED = {b"private", b"protected", b"get", b"set", b"accessor"}
_COMMENT_START = re.compile(rb"/[/*]")
_GAP = re.compile(rb"(?:\s+|//[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_WORD = re.compile(WORD)
# Valid TypeScript that the grammar does not know. Each group is overwritten by as many bytes of the filler,
# so positions stay true, and all text is still read from the original.
_GAPS = tuple(
    (re.compile(pattern), filler)
    for pattern, filler in (
        (rb"\bexport\s+(type)\s*\*", b" "),
        (rb"[<,]\s*(?:/\*[^/]*/\s*)?(in\s+out|in|out)\s+(?!extends\b)\w+\s*(?=[,>=]|extends\b)", b" "),
        (rb"""\b(import\(\s*["'][^"'\n]*["'](?:,\s*\{[^()]*\})?\s*\))""", b"_"),
        (rb"""\bfrom\s*["'][^"'\n]*["'][ \t]*((?:with|assert)\s*\{[^{}]*\})""", b" "),
        (rb"\b(?:static|override|abstract)\s+(accessor)\s+[\w#]", b" "),
        (rb"\b(abstract|accessor|using)\??\s*[:,;=)]", b"_"),
        (rb"\bkeyof\s+(readonly)\s", b" "),
        (rb"\bimport\s+(defer)\s*\*", b" "),
        (rb"\b(export\s+)import\s+(?:type\s+)?\w+\s*=\s*require\b", b" "),
        (rb"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+\w+\s+of\b", b" "),
        (rb"\bstatic\s+(declare)\s+\w", b" "),
        (rb"[\[,]\s*(any|boolean|never|number|object|readonly|string|symbol|unknown)\??\s*:", b"_"),
        (rb"\(\s*(any|boolean|number|object|string|symbol)\s*(?:,[\w\s,]{0,200})?\)\s*=>", b"_"),
        (rb"\w(<[\w\s,.\[\]]{1,200}>)\?\.\(", b" "),
        (rb"(?<!\\)(\\`)", b"_"),
        (rb"\w(<[^`;=()]{1,400}>)`", b" "),
        (
            rb"(?m)(?:[\w\])}\"']|(?<!=)>)(?:\s*/\*(?:[^*]|\*(?!/))*+\*/|\s*//[^\n]*+)*+"
            rb"\s*\n[ \t]*([ \t])<(?:[^\n]*>\(|[^\n]*,$|$)",
            b";",
        ),
    )
)


class Part(NamedTuple):
    """One statement or member that declares a name."""

    declaration: Declaration
    first: int
    last: int
    starts: list[int]
    """The bytes before which its JSDoc may stand."""


class _Form(NamedTuple):
    form: str
    node: Node
    statement: Node
    """Where its JSDoc and its ``export`` stand."""
    inner: tuple[str, ...] = ()
    """The rest of the name in ``namespace A.B.C``."""


class TypeScriptModule:
    def __init__(self, file: str, text: str, comments_with: re.Pattern[bytes] = _COMMENT_START) -> None:
        """Raises ``Unparsed``. Only the comments that hold ``comments_with`` are kept."""
        self._file, self._data = file, text.encode()
        self._ambient_file = bool(re.search(r"\.d\.[cm]?ts$", file))
        root = _parse(file, self._data)
        self.comments = list(self._comments(root, comments_with))
        """Each with the byte at which the code after it starts."""
        self.scope = Scope(file)
        self.parts: list[Part] = []
        """At any depth, each after its parent's."""
        self._declare(self._read_body(root, self.scope, ambient=False), self.scope, None)

    def _comments(self, root: Node, wanted: re.Pattern[bytes]) -> Iterator[tuple[CodeComment, int]]:
        data, position = self._data, 0
        while found := wanted.search(data, position):
            node = root.descendant_for_byte_range(found.start(), found.end())
            position = found.end()
            if node is None or node.type != "comment":
                continue
            start, position = node.start_byte, node.end_byte
            text, (row, offset) = data[start:position].decode(), node.start_point
            marker = "/**" if text.startswith("/**") else text[:2]
            column = len(data[start - offset : start].decode()) + len(marker)
            gap = _GAP.match(data, position)
            yield CodeComment(marker, text[len(marker) :], row + 1, column), gap.end() if gap else position

    def _text(self, node: Node | None) -> str:
        if node is None:
            return ""
        text = self._data[node.start_byte : node.end_byte].decode()
        return text[1:-1] if text[:1] in "'\"" else text

    def _field(self, node: Node, name: str) -> str:
        return self._text(node.child_by_field_name(name))

    def _read_body(self, body: Node, scope: Scope, *, ambient: bool) -> dict[str, list[_Form]]:
        """Note the imports and exports, and return the declarations by name."""
        found: dict[str, list[_Form]] = {}
        for statement in body.named_children:
            kind, node = statement.type, statement
            if kind == "comment":
                continue
            if kind == "import_statement":
                self._read_import(statement, scope)
                continue
            exported, default = kind == "export_statement", False
            if exported:
                default = any(child.type in ("default", "=") for child in statement.children)
                inner = statement.child_by_field_name("declaration")
                if inner is None and not default:
                    self._read_export(statement, scope)
                    continue
                node = inner or _unwrap(_code(statement)[-1])
            for name, declaration in self._declarations(node, statement, scope, default):
                found.setdefault(name, []).extend([declaration] if declaration else [])
                if exported or ambient:
                    scope.exports["default" if default else name] = Link(None, (name,))
        return found

    def _declarations(
        self, node: Node, statement: Node, scope: Scope, default: bool
    ) -> Iterator[tuple[str, _Form | None]]:
        if node.type in ("ambient_declaration", "expression_statement"):
            node = _code(node)[0]
            if statement.type == "expression_statement" and node.type != "internal_module":
                return
        kind = node.type
        if form := _FORMS.get(kind):
            name = node.child_by_field_name("name")
            if name is None or name.type != "string":  # `declare module "x"` belongs to another module
                first, *inner = (part.strip() for part in (self._text(name) or "default").split("."))
                yield first, _Form(form, node, statement, tuple(inner))
        elif kind in _VARIABLES:
            yield from self._variables(node, statement, scope)
        elif kind == "import_alias":
            alias, target = _code(node)
            scope.imports[self._text(alias)] = Link(None, tuple(self._text(target).split(".")))
            yield self._text(alias), None
        elif default and kind in ("identifier", "member_expression"):
            scope.exports["default"] = Link(None, tuple(self._text(node).split(".")))
        elif default:
            yield "default", _Form("data", node, statement)

    def _variables(self, node: Node, statement: Node, scope: Scope) -> Iterator[tuple[str, _Form]]:
        constant = self._field(node, "kind") == "const"
        for declarator in _code(node):
            name, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
            simple = constant and name and name.type == "identifier"
            form = "function" if simple and value and _unwrap(value).type in _FUNCTION_VALUES else "data"
            yield from ((self._text(n), _Form(form, declarator, statement)) for n in _bound(name))
            if constant and name and value and (path := chain(_unwrap(value))):
                scope.aliases |= self._aliases(name, path)

    def _aliases(self, pattern: Node | None, path: tuple[str, ...]) -> dict[str, Link]:
        """The names in ``const x = a.b`` or ``const { x, y: z } = a``."""
        if pattern and pattern.type == "identifier":
            return {self._text(pattern): Link(None, path)}
        found = {}
        for part in _code(pattern) if pattern and pattern.type == "object_pattern" else ():
            if part.type == "shorthand_property_identifier_pattern":
                found[self._text(part)] = Link(None, (*path, self._text(part)))
            elif part.type == "pair_pattern":
                found |= self._aliases(part.child_by_field_name("value"), (*path, self._field(part, "key")))
        return found

    def _read_import(self, statement: Node, scope: Scope) -> None:
        for clause in statement.named_children:
            if clause.type not in ("import_clause", "import_require_clause"):
                continue
            module = self._field(statement, "source") or self._field(clause, "source")
            line = statement.start_point[0] + 1
            for part in clause.named_children:
                if part.type == "identifier":
                    path = ("default",) if clause.type == "import_clause" else ()
                    scope.imports[self._text(part)] = Link(module, path, False, line)
                elif part.type == "namespace_import":
                    scope.imports[self._text(_code(part)[0])] = Link(module, (), False, line)
                elif part.type == "named_imports":
                    for item in _code(part):
                        name = self._field(item, "name")
                        scope.imports[self._field(item, "alias") or name] = Link(module, (name,), False, line)

    def _read_export(self, statement: Node, scope: Scope) -> None:
        def type_only(node: Node) -> bool:
            return bool(_TYPE_ONLY.match(self._data, node.start_byte, node.end_byte))

        whole = Link(
            self._field(statement, "source") or None, (), type_only(statement), statement.start_point[0] + 1
        )
        clause = _code(statement)[0]
        if clause.type == "export_clause":
            for item in _code(clause):
                name = self._field(item, "name")
                link = whole._replace(path=(name,), type_only=whole.type_only or type_only(item))
                scope.exports[self._field(item, "alias") or name] = link
        elif clause.type == "namespace_export":
            scope.exports[self._text(clause.children[-1])] = whole
        elif whole.module:
            scope.stars.append(whole)

    def _declare(self, found: dict[str, list[_Form]], scope: Scope, parent: Declaration | None) -> None:
        public = {link.path[0] for link in scope.exports.values() if link.module is None}
        public |= {link.path[0] for name, link in scope.imports.items() if name in public and not link.module}
        for name, parts in found.items():
            if name not in public or not parts:
                continue
            forms = {part.form for part in parts}
            for part in parts:
                # A namespace beside a function is that function's own machinery.
                machinery = part.form == "namespace" and "function" in forms
                kind = {"function": "function", "data": "property"}.get(part.form, "type")
                named = self._add(scope.declared, name, "function" if machinery else kind, part.node, parent)
                own = part.node if part.node.type == "variable_declarator" else part.statement
                self._add_part(
                    named, own, {part.statement.start_byte, *_starts(part.statement), own.start_byte}
                )
                named.is_value &= named.kinds[-1] != "type"
                if part.form in ("class", "shape"):
                    self._add_members(named, part, merged_with_class="class" in forms)
            if name in scope.aliases:
                named.alias = scope, scope.aliases[name]
            if "function" not in forms and "namespace" in forms:
                self._add_namespace(named, [part for part in parts if part.form == "namespace"], scope)

    def _add_namespace(self, named: Declaration, parts: Sequence[_Form], outer: Scope) -> None:
        scope = named.scope = Scope(self._file, outer)
        found: dict[str, list[_Form]] = {}
        for part in parts:
            body = part.node.child_by_field_name("body")
            if part.inner:
                scope.exports[part.inner[0]] = Link(None, part.inner[:1])
                found.setdefault(part.inner[0], []).append(part._replace(inner=part.inner[1:]))
            elif body:
                ambient = self._ambient_file or _is_ambient(part.node)
                # In an ambient namespace everything is exported, unless it has an export list.
                listed = ambient and any(c.type == "export_clause" for s in body.children for c in s.children)
                for name, inner in self._read_body(body, scope, ambient=ambient and not listed).items():
                    found.setdefault(name, []).extend(inner)
        self._declare(found, scope, named)

    def _add(
        self, names: dict[str, Declaration], name: str, kind: str, node: Node, parent: Declaration | None
    ) -> Declaration:
        if name not in names:
            names[name] = Declaration(name, (kind,), node.start_point[0] + 1, parent)
        elif kind not in names[name].kinds:
            names[name].kinds += (kind,)
        return names[name]

    def _add_part(
        self, named: Declaration, node: Node, starts: Iterable[int], first: Node | None = None
    ) -> None:
        first = first or node
        self.parts.append(Part(named, first.start_point[0] + 1, node.end_point[0] + 1, sorted(starts)))
        named.ranges.append((first.start_byte, node.end_byte))

    def _add_members(self, owner: Declaration, part: _Form, *, merged_with_class: bool) -> None:
        body = part.node.child_by_field_name("body") or part.node.child_by_field_name("value")
        decorator = None
        for node in (member for shape in _shapes(body) for member in shape.named_children):
            kind = node.type
            if kind in ("decorator", "comment"):
                decorator = decorator or (node if kind == "decorator" else None)
                continue
            name = node.child_by_field_name("name") if kind in _METHODS or kind in _FIELDS else None
            if name and kind in _METHODS and part.form == "class" and self._text(name) == "constructor":
                for parameter in _code(node.child_by_field_name("parameters")):
                    bound = parameter.child_by_field_name("pattern")
                    if bound and self._modifiers(parameter, bound):
                        self._add_member(owner, parameter, bound, None, on_class=True)
            elif name:
                self._add_member(owner, node, name, decorator, on_class=merged_with_class)
            decorator = None

    def _modifiers(self, node: Node, name: Node) -> set[bytes]:
        start, end = node.start_byte, name.start_byte
        if start == end:
            return set()
        before = (c for c in node.children if c.end_byte <= end and c.type in ("decorator", "comment"))
        return set(_MODIFIER.findall(self._data, max((c.end_byte for c in before), default=start), end))

    def _add_member(
        self, owner: Declaration, node: Node, name: Node, first: Node | None, *, on_class: bool
    ) -> None:
        modifiers = self._modifiers(node, name)
        if modifiers & _NOT_LISTED or name.type in ("private_property_identifier", "computed_property_name"):
            return
        key = f"prototype.{self._text(name)}" if on_class and b"static" not in modifiers else self._text(name)
        kind = "function" if node.type in _METHODS or _is_callable(node) else "property"
        named = self._add(owner.members, key, kind, node, owner)
        named.is_value = on_class
        starts = {node.start_byte, *(_starts(node) if node.start_byte < name.start_byte else ())}
        self._add_part(named, node, starts | {first.start_byte} if first else starts, first)

    @cached_property
    def _verbatim(self) -> list[tuple[int, int, bool]]:
        """Where comments (True) and literals are. The tree is large, so it is made again and not kept."""
        query = QueryCursor(_verbatim_query(_has_jsx(self._file)))
        nodes = query.captures(_parse(self._file, self._data)).get("found", ())
        return sorted((node.start_byte, node.end_byte, node.type == "comment") for node in nodes)

    def words(self, start: int, end: int) -> list[str]:
        """A stored format. The parser says only where comments and literals are, which the language fixes."""
        data, verbatim = self._data, self._verbatim
        words, position = list[str](), start
        within = verbatim[bisect_left(verbatim, (start,)) : bisect_left(verbatim, (end,))]
        for first, last, is_comment in within:
            if first >= position:
                words += _WORD.findall(data[position:first].decode())
                if not is_comment:
                    words.append(literal(data[first:last].decode()))
                position = last
        return unwrapped(words + _WORD.findall(data[position:end].decode()))

    def undocumented(self, start: int, end: int) -> str:
        """A declaration as written, with its indentation, less the JSDoc inside it."""
        data, verbatim = self._data, self._verbatim
        before = data[data.rfind(b"\n", 0, start) + 1 : start]
        parts, position = [before[len(before.rstrip()) :]], start
        within = verbatim[bisect_left(verbatim, (start,)) : bisect_left(verbatim, (end,))]
        for first, last, is_comment in within:
            if is_comment and data.startswith(b"/**", first):
                parts.append(data[position:first].rstrip())
                position = last
        # To the compiler, the separator after a member belongs to it. A variable's belongs to its statement.
        end += data[end : end + 1] in (b";", b",") and not before.rstrip().endswith(
            (b"const", b"let", b"var")
        )
        return b"".join([*parts, data[position:end]]).decode()


@cache
def _language(jsx: bool) -> Language:
    grammar = tree_sitter_typescript.language_tsx if jsx else tree_sitter_typescript.language_typescript
    return Language(grammar())


@cache
def _parser(jsx: bool) -> Parser:
    return Parser(_language(jsx))


@cache
def _verbatim_query(jsx: bool) -> Query:
    return Query(_language(jsx), "[(comment) (string) (template_string) (regex)] @found")


def _has_jsx(file: str) -> bool:
    return not file.lower().endswith("ts")


def _parse(file: str, data: bytes) -> Node:
    parser = _parser(_has_jsx(file))
    root = parser.parse(data).root_node
    if not root.has_error:
        return root
    masked = bytearray(data)
    for pattern, filler in _GAPS:
        for found in pattern.finditer(data):
            masked[found.start(1) : found.end(1)] = re.sub(rb"[^\n]", filler, found[1])
    second = parser.parse(bytes(masked)).root_node
    if second.has_error and _has_jsx(file):
        _mask_jsx_text(masked, parser)
        second = parser.parse(bytes(masked)).root_node
    if not second.has_error:
        return second
    node = max(_first_error(root), _first_error(second), key=lambda error: error.start_byte)
    shown = data[node.start_byte : node.end_byte].decode(errors="replace").split("\n")[0][:40]
    message = f"`{node.type}` is missing" if node.is_missing else f"the syntax is not valid at `{shown}`"
    raise Unparsed(message, node.start_point[0] + 1)


def _mask_jsx_text(data: bytearray, parser: Parser) -> None:
    """The grammar takes each ``&`` in JSX for an entity. ``|`` parses wherever it does, and finds them."""
    for node in walk(parser.parse(bytes(data).replace(b"&", b"|")).root_node):
        if node.type in ("jsx_text", "string"):
            data[node.start_byte : node.end_byte] = data[node.start_byte : node.end_byte].replace(b"&", b"_")


def _first_error(node: Node) -> Node:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node


def _code(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _starts(node: Node) -> Iterator[int]:
    """JSDoc may also follow a decorator."""
    for child in node.children:
        if child.type != "comment":
            yield child.start_byte
            if child.type != "decorator":
                return


def _unwrap(node: Node) -> Node:
    while node.type in _WRAPPERS or node.type in ("type_annotation", "parenthesized_type"):
        node = _code(node)[0]
    return node


def _is_callable(member: Node) -> bool:
    """Whether a field is written as a function. No type is looked up."""
    written = filter(None, (member.child_by_field_name("value"), member.child_by_field_name("type")))
    return any(_unwrap(node).type in ("function_type", *_FUNCTION_VALUES) for node in written)


def _is_ambient(node: Node | None) -> bool:
    while node and node.type != "ambient_declaration":
        node = node.parent
    return node is not None


def _shapes(node: Node | None) -> Iterator[Node]:
    if node and node.type in ("class_body", "interface_body", "object_type"):
        yield node
    elif node and node.type in ("intersection_type", "parenthesized_type"):
        for part in _code(node):
            yield from _shapes(part)


def _bound(pattern: Node | None) -> Iterator[Node]:
    """The names that a variable's pattern binds."""
    if pattern is None:
        return
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        yield pattern
    elif inner := pattern.child_by_field_name("value") or pattern.child_by_field_name("left"):
        yield from _bound(inner)
    else:
        for part in _code(pattern):
            yield from _bound(part)
