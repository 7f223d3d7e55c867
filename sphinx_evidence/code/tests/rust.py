"""Rust's tests, with the cases that rstest and test-case make of attributes."""

from __future__ import annotations

import re
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Name
from sphinx_evidence.code.syntax.tree import text
from sphinx_evidence.code.tests.model import FoundTest, ReportedName, nodes_of, own_function, steps_of


def find(code: Codebase, path: Path, written: str) -> FoundTest:
    name = steps_of(written)
    definition = own_function(code, path, name)
    attributes = _attributes(code, path, name)
    listed = attributes.count("case") + attributes.count("test_case")
    # The modules before the name depend on the crate, and are compared with it.
    reported = ReportedName(rf"(?:.*::)?{re.escape('::'.join(name))}(?:::.*)?")
    return FoundTest(path, name, definition, "ignore" in attributes, (reported,), listed=listed or 1)


def _attributes(code: Codebase, path: Path, name: Name) -> list[str]:
    found = (re.match(r"#\[\s*(\w+)", text(node)) for node in nodes_of(code, path, name))
    return [attribute[1] for attribute in found if attribute]
