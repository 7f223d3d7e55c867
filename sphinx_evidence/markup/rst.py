"""reStructuredText, through docutils, with no directive or role ever looked up.

Their tables are global, so inside a build they would run the project's own code, and ``include`` would read
other files. The parser gets states of our own instead, which also note where each element stands.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar

from docutils import frontend, nodes, statemachine, utils
from docutils.parsers.rst import Parser, states

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.markup.model import (
    DEEPEST,
    Element,
    Kind,
    Markup,
    SyntaxProblem,
    directive_name,
    holds_markup,
)

_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]+\| +)?([\w.+:-]+?) ?::(?: +|$)")
_LABEL = re.compile(r"\.\. +_`?([^`]+?)`?:\s*$")
_ROLE_TARGET = re.compile(r"\s*<[^<>]+>$")
FAILURES = (AssertionError, AttributeError, LookupError, ValueError)
"""What docutils raises on some malformed tables."""


def read_rst(text: str, enter: Callable[[Element], bool] = holds_markup, *, inline: bool = False) -> Markup:
    """With ``inline``, a heading's section has the title that readers see, and its true ids."""
    markup = Markup(LINE_BREAK.split(text))
    reading = _Reading(markup, markup.elements, _whole(enter))
    reading.attempt(markup.lines, inline=inline)
    return markup


def read_embedded(directive: Element, lines: list[str], enter: Callable[[Element], bool]) -> list[Element]:
    """The content of an ``eval-rst`` directive, placed among the ``lines`` of the Markdown around it."""
    markup = Markup(lines)
    reading = _Reading(markup, markup.elements, _whole(enter), directive.first, directive.depth + 1)
    reading.attempt(directive.rows, inline=False)
    return markup.elements


def doctree(text: str, content_start: Callable[[Element], int | None]) -> nodes.document:
    """The tree, for those who need inline markup.

    A role is an ``inline`` with a ``role`` and ``content``, and a directive a ``container`` with an
    ``element``. ``content_start`` says how many of a directive's lines to pass over, or None for all.
    """
    markup = Markup(LINE_BREAK.split(text))
    return _Reading(markup, markup.elements, content_start).parse(markup.lines, inline=True)


def _whole(enter: Callable[[Element], bool]) -> Callable[[Element], int | None]:
    return lambda directive: 0 if enter(directive) else None


@dataclass
class _Reading:
    markup: Markup
    siblings: list[Element]
    """Where the next element goes."""
    content_start: Callable[[Element], int | None]
    above: int = 0
    depth: int = 0
    headings: list[Element] = field(default_factory=list)

    def attempt(self, rows: list[str], *, inline: bool) -> None:
        try:
            self._finish_headings(self.parse(rows, inline=inline))
        except RecursionError:
            self.markup.problems.append(SyntaxProblem(4, "It is nested too deeply", 1))
        except FAILURES:
            self.markup.problems.append(SyntaxProblem(4, "Docutils fails on it", 1))

    def parse(self, rows: list[str], *, inline: bool) -> nodes.document:
        document: Any = utils.new_document("", _settings())
        document.reading = self
        document.reporter.attach_observer(self._note_problem)
        inliner: Any = states.Inliner()
        inliner.interpreted = _role
        if not inline:
            inliner.parse = lambda text, *_: ([nodes.Text(text)], [])
        # Not `string2lines`, which also breaks lines at characters that no editor counts.
        rows = [row.replace("\v", " ").replace("\f", " ").expandtabs().rstrip() for row in rows]
        machine: Any = states.RSTStateMachine(_STATES, "Body")
        machine.run(statemachine.StringList(rows, ""), document, inliner=inliner)
        parsed: nodes.document = document
        return parsed

    def _note_problem(self, message: nodes.system_message) -> None:
        if not self.depth:
            text = message[0].astext().split("\n")[0].rstrip(".:")
            self.markup.problems.append(SyntaxProblem(message["level"], text, message.get("line") or 1))

    def _finish_headings(self, document: nodes.document) -> None:
        lines = self.markup.lines
        unseen = {n: e for e in self.markup.walk("comment", "label") for n in range(e.first, e.last + 1)}
        for heading, section in zip(self.headings, document.findall(nodes.section), strict=False):
            heading.node = outer = section
            while isinstance(outer, nodes.section):
                heading.level, outer = heading.level + 1, outer.parent  # type: ignore[assignment]
            title = heading.first
            has_overline = title > 1 and lines[title - 2].rstrip() == lines[title].rstrip()
            if has_overline and (title < 3 or not lines[title - 3].strip()):
                heading.first -= 1
            number = heading.first - 1
            while number and (number in unseen or not lines[number - 1].strip()):
                if number in unseen and unseen[number].kind == "label":
                    heading.labels = [unseen[number].text, *heading.labels]
                number -= 1


_State: Any = object  # the stubs lack most methods of docutils' states


class _Noting(_State):  # type: ignore[misc]
    """Mixed into each of docutils' states."""

    nested_sm_cache: ClassVar[list[Any]] = []  # docutils' own list holds machines that run directives

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.nested_sm_kwargs["state_classes"] = _STATES

    def _open(self, kind: Kind, marker: str = "", line: int | None = None) -> Element:
        """Add an element that starts here, or on what docutils counts as ``line``."""
        reading, machine = self.document.reading, self.state_machine
        drift = machine.input_offset - machine.input_lines.offset(0)
        first = (line or machine.abs_line_number()) - drift + reading.above
        element = Element(kind, first, first, marker=marker, depth=reading.depth, drift=drift)
        reading.siblings.append(element)
        return element

    def _close(self, element: Element) -> None:
        """End it here, less the blank lines that the parser has passed."""
        reading = self.document.reading
        lines = reading.markup.lines
        element.last = min(self.state_machine.abs_line_number() - element.drift + reading.above, len(lines))
        if element.drift:  # trimming would lose the lines as docutils counts them
            return
        while element.last > element.first and not lines[element.last - 1].strip():
            element.last -= 1
        while element.first < element.last and not lines[element.first - 1].strip():
            element.first += 1

    def nested_list_parse(self, *args: Any, initial_state: str, **kwargs: Any) -> Any:
        """Each list gets a machine of its own, and making states that it never enters is most of the cost."""
        needed = [state for state in _STATES if state.__name__ in (initial_state, "Definition")]
        kwargs["state_machine_kwargs"] = {"state_classes": needed}
        return super().nested_list_parse(*args, initial_state=initial_state, **kwargs)

    def paragraph(self, lines: list[str], lineno: int) -> Any:
        element = self._open("prose", line=lineno)
        element.text, element.last = "\n".join(lines), element.first + len(lines) - 1
        return super().paragraph(lines, lineno)

    def new_subsection(self, title: str, lineno: int, messages: Any) -> Any:
        element = self._open("heading", line=lineno)
        element.text, element.last = title, element.first + 1
        self.document.reading.headings.append(element)
        return super().new_subsection(title, lineno, messages)

    def literal_block(self) -> Any:
        element = self._open("literal", "::")
        found = super().literal_block()
        element.text = "".join(node.astext() for node in found if isinstance(node, nodes.literal_block))
        self._close(element)
        if element.last < element.first:  # the text ends with the two colons
            self.document.reading.siblings.pop()
        return found

    def doctest(self, *args: Any) -> Any:
        line = self.state_machine.abs_line_number()
        result = super().doctest(*args)  # in a list's state it raises, and the line is read again
        element = self._open("literal", ">>>", line)
        element.text = self.parent[-1].astext()
        self._close(element)
        return result

    def explicit_construct(self, match: re.Match[str]) -> Any:
        if directive := _DIRECTIVE.match(match.string):
            return self.directive(directive)
        element = self._open("definition", "..")
        self.document.include_log.append(None)  # a comment that reads "end of inclusion" takes one off
        found, blank_finish = super().explicit_construct(match)
        self._close(element)
        if found and isinstance(found[0], nodes.comment):
            element.kind, element.text = "comment", found[0].astext()
            element.column = max(self.document.reading.markup.lines[element.first - 1].find(".."), 0)
        elif label := _LABEL.match(match.string):
            element.kind, element.text, element.last = "label", label[1], element.first
        return found, blank_finish

    def directive(self, match: re.Match[str], **_: Any) -> Any:
        element, reading = self._open("directive", ".."), self.document.reading
        block, _indent, offset, blank_finish = self.state_machine.get_first_known_indented(
            match.end(), strip_top=False
        )
        self._close(element)
        element.info, element.name = match[1], directive_name(match[1])
        element.argument, element.text = block[0], "\n".join(block[1:]).rstrip("\n")
        container = nodes.container(element=element)
        start = reading.content_start(element) if reading.depth < DEEPEST else None
        if start is not None:
            outer, reading.siblings = reading.siblings, element.children
            reading.depth += 1
            self.nested_parse(block[start:], offset + start, container)
            reading.depth -= 1
            reading.siblings = outer
        return [container], blank_finish


_STATES: list[Any] = [type(state.__name__, (_Noting, state), {}) for state in states.state_classes]


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.auto_id_prefix = "id"  # as Sphinx has it
    return settings


def _role(rawsource: str, text: str, role: str, lineno: int) -> tuple[list[nodes.Node], list[Any]]:
    return [nodes.inline(rawsource, _ROLE_TARGET.sub("", text), role=role, content=utils.unescape(text))], []
