"""Go's tests, and their subtests as ``TestGate/opens``."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.syntax.tree import chain, field, inside, text, walk
from sphinx_evidence.code.tests.model import FoundTest, ReportedName, nodes_of, own_function, steps_of

if TYPE_CHECKING:
    from tree_sitter import Node


def find(code: Codebase, path: Path, written: str) -> FoundTest:
    plain, slash, subtest = written.partition("/")
    name = steps_of(plain)
    definition = own_function(code, path, name)
    statements = _statements(nodes_of(code, path, name)[-1])
    is_skipped = bool(statements) and _method_called(statements[0]) in ("Skip", "Skipf", "SkipNow")
    reported = ReportedName(re.escape(".".join(name) + slash + subtest.replace(" ", "_")) + "(?:/.*)?")
    # A report has the test itself, beside its subtests.
    listed = 1 if slash else 1 + _subtests(statements)
    return FoundTest(path, name, definition, is_skipped, (reported,), listed=listed, case=slash + subtest)


def _statements(holder: Node) -> list[Node]:
    found = inside(field(holder, "body"))
    return inside(found[0]) if found and found[0].type == "statement_list" else found


def _method_called(statement: Node) -> str:
    calls = inside(statement) if statement.type == "expression_statement" else []
    return "".join(chain(field(calls[0], "function"))[1:]) if calls else ""


def _subtests(statements: list[Node]) -> int:
    """How many subtests these statements surely run: plain calls of `Run`, and loops over a table."""
    count = 0
    tables: dict[str, Node] = {}
    for statement in statements:
        if _method_called(statement) == "Run":
            count += 1
        elif statement.type in ("short_var_declaration", "assignment_statement"):
            tables[text(field(statement, "left"))] = inside(field(statement, "right"))[0]
        elif statement.type == "for_statement":
            over = field(inside(statement)[0], "right")
            rows = inside(field(tables.get(text(over), over), "body"))
            if not re.search(r"\b(?:continue|break)\b", text(statement)):
                count += len(rows) * _subtests(_statements(statement))
        elif statement.type == "if_statement" and any(n.type == "return_statement" for n in walk(statement)):
            break
    return count
