"""How a settings file such as ``conf.py`` sets one list. The file is not run."""

from __future__ import annotations

import ast

from sphinx_evidence.code.languages.python.syntax import assignments, chain_of, parse, string_in


class ListSetting:
    def __init__(self, text: str, name: str) -> None:
        """Raises ``Unparsed``."""
        self._nodes, self._name = list(ast.walk(parse(text))), name

    def may_hold(self, item: str) -> bool:
        """Whether some list of the file has the text, or some call is given it, as ``append`` is."""
        return any(string_in(each) == item for node in self._nodes for each in _items(node))

    def possible_items(self) -> list[str]:
        """Return the strings of each assignment or call that mentions the list."""
        kinds = ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr
        statements = (node for node in self._nodes if isinstance(node, kinds))
        parts = (part for each in statements if self._name in ast.unparse(each) for part in ast.walk(each))
        return [string for part in parts if (string := string_in(part)) is not None]

    @property
    def may_be_set(self) -> bool:
        return any(map(self._may_set, self._nodes))

    def always_counts(self, line: int) -> bool:
        """Whether the list that is assigned on this line has no other that may take its place."""
        fresh = [
            (node.lineno, isinstance(value, ast.IfExp))
            for node in self._nodes
            if isinstance(node, ast.Assign | ast.AnnAssign)
            for target, value in assignments(node)
            if chain_of(target) == [self._name]
            and not any(getattr(part, "id", "") == self._name for part in ast.walk(value))
        ]
        return fresh == [(line, False)]

    def _may_set(self, node: ast.AST) -> bool:
        if isinstance(node, ast.alias):
            return (node.asname or node.name) in (self._name, "*")
        return getattr(node, "id", string_in(node)) in (self._name, "exec")


def _items(node: ast.AST) -> list[ast.expr]:
    return node.args if isinstance(node, ast.Call) else getattr(node, "elts", [])
