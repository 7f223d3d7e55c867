"""One spelling for each type, so that an upgrade of syntax leaves a pin as it is."""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator

from sphinx_evidence.code.languages.python.syntax import parse_expression, string_in

_BUILT_IN = frozenset(("List", "Dict", "Set", "FrozenSet", "Tuple", "Type"))


def plain_annotation(annotation: ast.expr, module: ast.AST) -> ast.expr:
    """``Optional["X"]`` becomes ``X | None``. A different type stays different, since code may act on it."""
    return _speller(module).plain(annotation)


@functools.lru_cache(maxsize=8)
def _speller(module: ast.AST) -> _Speller:
    return _Speller(module)


class _Speller:
    def __init__(self, tree: ast.AST) -> None:
        self._modules: set[str] = set()
        self._names: dict[str, str] = {}
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                self._modules |= {each.asname or each.name for each in node.names if each.name == "typing"}
            elif isinstance(node, ast.ImportFrom) and node.module in ("typing", "typing_extensions"):
                self._names |= {each.asname or each.name: each.name for each in node.names}

    def _from_typing(self, node: ast.expr) -> str:
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in self._modules:
            return node.attr
        return self._names.get(node.id, "") if isinstance(node, ast.Name) else ""

    def plain(self, node: ast.expr) -> ast.expr:
        # The order of a union counts where a validator tries each member, but not the place of `None`.
        members = sorted(self._members(node), key=lambda member: ast.unparse(member) == "None")
        return functools.reduce(lambda left, right: ast.BinOp(left, ast.BitOr(), right), members)

    def _members(self, node: ast.expr) -> Iterator[ast.expr]:
        if quoted := parse_expression(string_in(node) or ""):
            yield from self._members(quoted)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            yield from (*self._members(node.left), *self._members(node.right))
        elif isinstance(node, ast.Tuple | ast.List):
            yield type(node)([self.plain(item) for item in node.elts], ast.Load())
        elif isinstance(node, ast.Subscript):
            yield from self._subscript(node)
        else:
            name = self._from_typing(node)
            yield ast.Name(name.lower(), ast.Load()) if name in _BUILT_IN else node

    def _subscript(self, node: ast.Subscript) -> Iterator[ast.expr]:
        name = self._from_typing(node.value)
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        if name in ("Optional", "Union") and items:
            yield from (member for item in items for member in self._members(item))
            if name == "Optional":
                yield ast.Constant(None)
        elif (name or ast.unparse(node.value)).endswith(("Literal", "Annotated")):  # these hold values
            yield node
        else:
            yield ast.Subscript(self.plain(node.value), self.plain(node.slice), ast.Load())
