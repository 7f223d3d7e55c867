"""The tests that a script declares with `test` or `it`, inside any number of `describe`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.codebase import Missing
from sphinx_evidence.code.definitions import Definition, Name, Unknown, has_no_value
from sphinx_evidence.code.languages.javascript import Script
from sphinx_evidence.code.languages.javascript.syntax import unwrapped
from sphinx_evidence.code.syntax.tree import chain, field, first_line, inside, last_line, text
from sphinx_evidence.code.tests.model import FoundTest, ReportedName, template
from sphinx_evidence.core.suggest import did_you_mean

if TYPE_CHECKING:
    from tree_sitter import Node

_SKIPS = {"skip", "todo", "fixme", "fails", "failing"}
_SUBSTITUTION = r"\$\{[^}]*\}"
_PLACEHOLDER = rf"%[sdifjopO#$]|{_SUBSTITUTION}|\$[\w.#]+"
_BETWEEN_TITLES = "(?: > | › | )"


class TitledTest(NamedTuple):
    titles: Name
    """As they are written."""
    call: Node
    is_skipped: bool = False
    reported: tuple[ReportedName, ...] = ()
    """One for each title."""
    listed: int = 1
    is_test: bool = False

    @property
    def reported_name(self) -> ReportedName:
        pattern = _BETWEEN_TITLES.join(title.pattern for title in self.reported)
        return ReportedName(pattern, any(title.is_template for title in self.reported))


def find(script: Script, written: str) -> FoundTest:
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
    rivals = tuple(other.reported_name for other in tests if other is not test)
    reported = (test.reported_name,)
    return FoundTest(script.file, test.titles, definition, test.is_skipped, reported, rivals, test.listed)


def titled_tests(root: Node) -> Iterator[TitledTest]:
    pending = [(root, TitledTest((), root))]
    while pending:
        node, around = pending.pop()
        found = _declared(node, around) if node.type == "call_expression" else None
        if found and found.is_test:
            yield found
        pending += ((child, found or around) for child in reversed(node.named_children))


def _declared(call: Node, around: TitledTest) -> TitledTest | None:
    """The test or suite that a call declares."""
    function, arguments = field(call, "function"), inside(field(call, "arguments"))
    steps = chain(field(function, "function") or function)  # `test.each(cases)(title, body)`
    if around.is_test and steps[1:] == ("test",):  # Node's `t.test(title, body)`
        steps = steps[1:]
    known = re.fullmatch(r"(x?)(test|it|describe|suite|context)", steps[0]) if steps and arguments else None
    if not known or len(arguments) + len(_SKIPS & set(steps)) < 2 or "step" in steps:
        return None
    options = (text(item) for item in arguments[1:] if item.type == "object")
    is_skipped = bool(known[1] or _SKIPS & set(steps)) or any(
        re.search(r"""\b(?:skip|todo)\s*:\s*(?:true|["'])""", item) for item in options
    )
    has_cases = bool({"each", "for"} & set(steps))
    title, reported = _title(arguments[0], has_cases)
    return TitledTest(
        (*around.titles, title),
        call,
        around.is_skipped or is_skipped,
        (*around.reported, reported),
        around.listed * (_rows(field(function, "arguments")) if has_cases else 1),
        is_test=known[2] in ("test", "it") and "describe" not in steps,
    )


def _title(node: Node, has_cases: bool) -> tuple[str, ReportedName]:
    """A title as it is written, and as it is reported."""
    if node.type not in ("string", "template_string"):
        steps = chain(node)
        if len(steps) == 2 and steps[1] == "name" and steps[0][0].isupper():  # of a class
            return text(node), ReportedName(re.escape(steps[0]))
        return text(node), ReportedName(".*", True)
    title = re.sub(r"""\\(["'`\\])""", r"\1", text(node)[1:-1])
    if has_cases:
        pattern = "%".join(template(part, _PLACEHOLDER) for part in title.split("%%"))
    else:
        pattern = template(title, _SUBSTITUTION) if node.type == "template_string" else re.escape(title)
    return title, ReportedName(pattern, pattern != re.escape(title))


def _rows(given: Node | None) -> int:
    """How many cases the argument of `each` surely has, or 1 if it is not written out."""
    if given and given.type == "template_string":
        return sum("${" in row for row in text(given).split("\n")) or 1
    table = unwrapped(inside(given)[0]) if inside(given) else None
    items = inside(table) if table and table.type == "array" else []
    return sum(item.type != "spread_element" for item in items) or 1
