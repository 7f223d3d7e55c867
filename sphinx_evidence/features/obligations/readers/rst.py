"""reStructuredText's sections, labels and comments.

Docutils parses it with every directive and role switched off. They are global, so inside a build they would
run the project's own code, and ``include`` would read other files.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from docutils import frontend, nodes, statemachine, utils
from docutils.parsers.rst import Parser, states

from sphinx_evidence.features.obligations.model import Unparsed
from sphinx_evidence.features.obligations.readers.document import Document, Heading, Outline, holds_code
from sphinx_evidence.features.obligations.tags import Row

_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?([\w.+:-]+?) ?::(?: +|$)")
_LABEL = re.compile(r"\.\. +_`?([^`]+?)`?:\s*$")
_ROLE_TARGET = re.compile(r"\s*<[^<>]+>$")


@dataclass
class _Notes:
    """What the parser's states saw, by line."""

    outline: Outline = field(default_factory=Outline)
    titles: list[int] = field(default_factory=list)
    comments: list[tuple[int, int]] = field(default_factory=list)
    labels: dict[int, str] = field(default_factory=dict)
    depth: int = 0
    trouble: list[nodes.system_message] = field(default_factory=list)

    def observe(self, message: nodes.system_message) -> None:
        """A directive's content need not be rST, so what is wrong there is not held against the file."""
        if not self.depth:
            self.trouble.append(message)


@cache
def _state_classes() -> tuple[type, ...]:
    classes: list[type] = []
    cached_machines: list[Any] = []  # docutils' own list holds machines whose states run directives

    def watching(base: Any) -> type:
        def init(self: Any, *args: Any, **kwargs: Any) -> None:
            base.__init__(self, *args, **kwargs)
            self.nested_sm_kwargs["state_classes"] = classes

        def explicit_construct(self: Any, match: re.Match[str]) -> Any:
            notes, machine = self.document.notes, self.state_machine
            first = machine.abs_line_number()
            if directive := _DIRECTIVE.match(match.string):
                return _skip_directive(self, directive, notes)
            result = base.explicit_construct(self, match)
            if any(isinstance(node, nodes.comment) for node in result[0]):
                notes.comments.append((first, machine.abs_line_number()))
            elif label := _LABEL.match(match.string):
                notes.labels[first] = label[1]
            return result

        def new_subsection(self: Any, title: str, lineno: int, messages: Any) -> Any:
            self.document.notes.titles.append(lineno)
            return base.new_subsection(self, title, lineno, messages)

        def code(name: str) -> Any:
            def method(self: Any, *args: Any) -> Any:
                first = self.state_machine.abs_line_number()
                result = getattr(base, name)(self, *args)
                self.document.notes.outline.code.update(
                    range(first, self.state_machine.abs_line_number() + 1)
                )
                return result

            return method

        members = {"__init__": init, "nested_sm_cache": cached_machines, "new_subsection": new_subsection}
        members |= {"explicit_construct": explicit_construct, "literal_block": code("literal_block")}
        members |= {"doctest": code("doctest")} if base is states.Body else {}
        return type(base.__name__, (base,), members)

    classes += map(watching, states.state_classes)
    return tuple(classes)


def _skip_directive(state: Any, directive: re.Match[str], notes: _Notes) -> tuple[list[nodes.Node], bool]:
    """Read its content as prose or as code, without running it."""
    first = state.state_machine.abs_line_number()
    block, _indent, offset, blank_finish = state.state_machine.get_first_known_indented(directive.end())
    last = state.state_machine.abs_line_number()
    if holds_code(directive[1]):
        notes.outline.code.update(range(first, last + 1))
    else:
        notes.outline.directives[first] = last
        notes.depth += 1
        state.nested_parse(block, offset, nodes.container())
        notes.depth -= 1
    return [nodes.container()], blank_finish


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.auto_id_prefix = "id"  # as Sphinx has it
    return settings


def _role_text(rawsource: str, text: str, role: str, lineno: int) -> tuple[list[nodes.Node], list[Any]]:
    return [nodes.Text(_ROLE_TARGET.sub("", text))], []


class RstSource(Document):
    type = "rst"

    def read_outline(self) -> Outline:
        notes = _Notes()
        document = self._parse(notes)
        for problem in notes.trouble:
            text = problem[0].astext().split("\n")[0].rstrip(".:")
            if problem["level"] > 3 or (problem["level"] == 3 and re.search(r"(?i)title|section", text)):
                raise Unparsed(text[:1].lower() + text[1:], problem.get("line") or 1)
        outline = notes.outline
        for first, last in notes.comments:
            self._add_comment(outline, first, last)
        for line in notes.labels:
            outline.cut(line)
        for section, line in zip(document.findall(nodes.section), notes.titles, strict=False):
            outline.headings.append(self._heading(section, line, notes))
        return outline

    def _parse(self, notes: _Notes) -> nodes.document:
        document: Any = utils.new_document(self.file, _settings())
        document.notes = notes
        document.reporter.attach_observer(notes.observe)
        inliner: Any = states.Inliner()
        inliner.interpreted = _role_text
        # Not `string2lines`, which also breaks lines at characters that no editor counts.
        lines = [re.sub("[\v\f]", " ", line).expandtabs().rstrip() for line in self.lines]
        for number, line in enumerate(lines, 1):
            if len(line) > document.settings.line_length_limit:
                raise Unparsed("a line is longer than docutils allows", number, "Wrap the line.")
        machine: Any = states.RSTStateMachine(_state_classes(), "Body")
        machine.run(statemachine.StringList(lines, self.file), document, inliner=inliner)
        parsed: nodes.document = document
        return parsed

    def _add_comment(self, outline: Outline, first: int, last: int) -> None:
        start = self.lines[first - 1].find("..")
        margin = " " * (start + 3)
        rows: list[Row] = [(first, 0, margin[:-1] + self.lines[first - 1][start + 2 :])]
        rows += ((number, 0, line) for number, line in enumerate(self.lines[first:last], first + 1))
        for number, _offset, _text in rows:
            outline.cut(number, start if number == first else 0)
        outline.comments.append((rows, f"\n{margin}"))

    def _heading(self, section: nodes.section, line: int, notes: _Notes) -> Heading:
        level, above = 0, section
        while isinstance(above, nodes.section):
            level, above = level + 1, above.parent  # type: ignore[assignment]
        overlined = line > 1 and self.lines[line - 2].rstrip() == self.lines[line].rstrip()
        overlined &= line < 3 or not self.lines[line - 3].strip()
        first = line - overlined
        heading = Heading(level, " ".join(section[0].astext().split()), line, first, line + 1)
        number = first - 1
        while number and (number in notes.outline.cuts or not self.lines[number - 1].strip()):
            heading.labels[:0] = [notes.labels[number]] if number in notes.labels else []
            number -= 1
        heading.published = [*section["ids"], *map(nodes.make_id, heading.labels)]
        return heading
