"""Finding a test in its source: whether it is skipped, how many cases it lists, and what runners call it."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase, Missing
from sphinx_evidence.code.definitions import Name, Unknown
from sphinx_evidence.code.languages.javascript import Script
from sphinx_evidence.code.syntax.tree import field, inside, text
from sphinx_evidence.code.tests import go, java, python, rust, script
from sphinx_evidence.code.tests.model import FoundTest

_FINDERS = {".py": python.find, ".go": go.find, ".java": java.find, ".rs": rust.find}


def find_test(code: Codebase, path: Path, written: str) -> FoundTest:
    """The test with this name or title. Raises ``Unknown``."""
    module = code.module(path)
    if isinstance(module, Script):
        return script.find(module, written)
    if path.suffix not in _FINDERS:
        if module is None:
            raise Missing("the file does not exist")
        module.find((written,))  # a script that does not parse says so
        raise Unknown(f"tests cannot be looked up in `{path.suffix}` files", "Pin the test instead.")
    return _FINDERS[path.suffix](code, path, written)


def written_tests(code: Codebase, path: Path) -> Iterator[tuple[Name, str]]:
    """All that may be a test in a file: its name, and its body less the name and indentation."""
    module = code.module(path)
    if isinstance(module, Script):
        for test in script.titled_tests(module.root):
            function = field(test.call, "function")
            parts = (*([function] if function else []), *inside(field(test.call, "arguments"))[1:])
            yield test.titles, re.sub(r"\n\s*", "\n", " ".join(text(part) for part in parts))
    elif module:
        for name in module.names():
            with contextlib.suppress(Unknown):
                found = code.find(path, name)
                if found.kind == "function" and found.file == path:
                    yield name, found.first_pin
