"""Finding a test in its source, and whether the source skips it."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.code.codebase import Codebase, Missing
from sphinx_evidence.code.definitions import Definition, Name, Unknown, has_no_value
from sphinx_evidence.code.languages.javascript import Script
from sphinx_evidence.code.languages.javascript.titles import titled_tests
from sphinx_evidence.code.languages.python.names import PythonFile
from sphinx_evidence.code.syntax.tree import field, first_line, inside, last_line, text
from sphinx_evidence.core.suggest import did_you_mean

# A skip with a condition is left to the report.
_SKIPS = {
    ".java": r"^[^{]*@ (?:\w+ \. )*(?:Disabled|Ignore) ",
    ".rs": r"^(?:# \[ [^\]]*\] )*# \[ ignore ",
    ".go": r"^[^{]*\{ \w+ \. Skip(?:f|Now)? \(",
}
_PYTHON_SKIP = re.compile(
    r"\s*@(?:\w+\.)*(?:skip|xfail(?!\s*\((?!\s*(?:reason|strict|raises)\b))|expectedFailure)\b"
)


class NotOneTest(Unknown):
    """A runner may select tests by this name: it is a class, or comes from another file."""


class MayBeInherited(Missing):
    """The project has no such name, but a base class or an ``import *`` from outside it may give one."""


class FoundTest(NamedTuple):
    definition: Definition
    """Its name has the classes, modules or titles around it."""
    is_skipped: bool
    case: str = ""
    """One case of a parametrised test, in its brackets."""
    is_template: bool = False
    """Its title is filled in for each case."""
    others: tuple[tuple[str, ...], ...] = ()
    """The titles of the other tests in its file, which a title that is filled in might fit."""


def find_test(code: Codebase, path: Path, written: str) -> FoundTest:
    """The test with this name or title. Raises ``Unknown``."""
    module = code.module(path)
    if isinstance(module, Script):
        return _by_title(module, written)
    is_python = isinstance(module, PythonFile)
    if module and not is_python and path.suffix not in _SKIPS:
        module.find((written,))  # a script that does not parse says so
        raise Unknown(f"tests cannot be looked up in `{path.suffix}` files", "Pin the test instead.")
    plain, bracket, case = written.partition("[")
    name = tuple(re.split(r"\.|::", plain))
    definition = _function(code, path, name)
    if is_python:
        is_skipped = _python_skips(code, path, name)
    else:
        around = [found for size in range(1, len(name)) if module and (found := module.find(name[:size]))]
        texts = (" ".join(each.first_pin_words()) for each in (*around, definition))
        is_skipped = any(re.search(_SKIPS[path.suffix], words) for words in texts)
    return FoundTest(definition, is_skipped, bracket + case)


def _function(code: Codebase, path: Path, name: Name) -> Definition:
    module = code.module(path)
    try:
        definition = code.find(path, name)
    except Missing as error:
        if isinstance(module, PythonFile) and module.may_come_from_outside(name):
            raise MayBeInherited(str(error), error.fix) from None
        raise
    if definition.kind == "function" and definition.file == path:
        return definition
    is_imported = isinstance(module, PythonFile) and module.may_come_from_outside(name)
    refusal = Unknown if definition.kind == "value" and not is_imported else NotOneTest
    raise refusal("it is not a function or method of that file", "Name one test, in its own file.")


def written_tests(code: Codebase, path: Path) -> Iterator[tuple[Name, str]]:
    """All that may be a test in a file: its name, and its body less the name and indentation."""
    module = code.module(path)
    if isinstance(module, Script):
        for test in titled_tests(module.root):
            function = field(test.call, "function")
            parts = (*([function] if function else []), *inside(field(test.call, "arguments"))[1:])
            yield test.titles, re.sub(r"\n\s*", "\n", " ".join(text(part) for part in parts))
    elif module:
        for name in module.names():
            with contextlib.suppress(Unknown):
                found = code.find(path, name)
                if found.kind == "function" and found.file == path:
                    yield name, found.first_pin


def _python_skips(code: Codebase, path: Path, name: tuple[str, ...]) -> bool:
    for size in range(1, len(name) + 1):
        for line in code.lines(code.find(path, name[:size])):
            if _PYTHON_SKIP.match(line):
                return True
            if re.match(r"\s*(?:async |def |class )", line):
                break
    module = code.module(path)
    marks = module.find(("pytestmark",)) if module else None
    return bool(marks and re.search(r"(?m)^[^#\n]*\bmark\.skip\b", "\n".join(code.lines(marks))))


def _by_title(script: Script, written: str) -> FoundTest:
    if written[:1] in "\"'" and written[-1:] == written[:1]:
        written = written[1:-1]
    tests = {test: " > ".join(test.titles) for test in titled_tests(script.root)}
    found = [test for test, title in tests.items() if title == written]
    found = found or [test for test, title in tests.items() if title.endswith(f" > {written}")]
    if not found:
        raise Missing(
            "the file has no test with that title", did_you_mean(written, list(tests.values())) or ""
        )
    if len(found) > 1:
        raise Unknown(f"{len(found)} tests have that title", f"Write it in full, as in `{tests[found[0]]}`.")
    test = found[0]
    lines = first_line(test.call), last_line(test.call)
    definition = Definition(test.titles, script.file, *lines, "function", has_no_value, tuple)
    others = tuple(other.titles for other in tests if other is not test)
    return FoundTest(definition, test.is_skipped, is_template=test.is_template, others=others)
