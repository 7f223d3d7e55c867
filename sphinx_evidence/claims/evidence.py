"""The lines of the project's files that a source rests on, and the claims that rest on a claim."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.data import DataModule
from sphinx_evidence.code.definitions import Definition, Unknown, dotted
from sphinx_evidence.sources.local import file_of
from sphinx_evidence.sources.nearest import source_text

_MOST_CONSTANTS = 50
_DOTTED_NAME = re.compile(r"(?<![\w.\"'])[^\W\d]\w*(?:\.[^\W\d]\w*)*")


class Part(NamedTuple):
    """Some lines of a file. The lines are 0 where the evidence is gone, or has none."""

    file: Path
    first: int
    last: int
    name: str
    text: str


def parts_of(source: CheckedQuote, code: Codebase) -> list[Part]:
    """A declaration comes with the constants that it names, since they are part of its value or pin."""
    quote, check, root = source.quote, source.check, code.root
    path, named = file_of(quote, root), parse_address(quote.address)
    if path and named and check.code and not (quote.excerpt or quote.form):
        with contextlib.suppress(Unknown):
            found = code.find(path, named.name)
            return [part_of(each, code) for each in (found, *_constants(found, code))]
    if check.code and check.code.first and not (quote.excerpt and check.lines):
        fact = check.code
        return [Part(root / fact.file, fact.first, fact.last, fact.name, fact.snippet)]
    if path is None:
        return []
    first, last = check.lines or (0, 0)
    text = quote.excerpt if check.found else source_text(check.diff)
    file = root / check.code.file if check.code else path
    return [Part(file, first, last, check.code.name if check.code else "", text)]


def part_of(definition: Definition, code: Codebase) -> Part:
    text = code.declaration(definition)
    return Part(definition.file, definition.first, definition.last, dotted(definition.name), text)


def _constants(start: Definition, code: Codebase) -> Iterator[Definition]:
    pending, seen = [start], {(start.file, start.first)}
    for definition in pending:
        for constant in _named_in(definition, code):
            if (constant.file, constant.first) not in seen and len(seen) <= _MOST_CONSTANTS:
                seen.add((constant.file, constant.first))
                pending.append(constant)
                yield constant


def _named_in(definition: Definition, code: Codebase) -> Iterator[Definition]:
    """Each word that is the name of a value beside the definition, or at the top of its file."""
    module = code.module(definition.file)
    if module is None or isinstance(module, DataModule):
        return
    for written in dict.fromkeys(_DOTTED_NAME.findall("\n".join(code.lines(definition)))):
        steps = tuple(written.split("."))
        beside = (*definition.name[:-1], *steps[steps[0] in ("self", "cls", "this") :][:1])
        for name in dict.fromkeys((beside, steps[:1], steps[:2], steps[:3])):
            with contextlib.suppress(Unknown):
                found = module.find(name) if name else None
                if found and found.kind == "value" and found.pin:  # an import from outside has no pin
                    yield found
                    break


def dependants(subjects: Iterable[Subject]) -> list[Subject]:
    """The live claims that rest on any of these, however far away, the nearest first."""
    reached = list(subjects)
    start, seen = len(reached), set(reached)
    for subject in reached:
        for other in (*subject.incoming.get("depends-on", ()), *subject.incoming.get("evidence", ())):
            if other not in seen and other.live:
                seen.add(other)
                reached.append(other)
    return reached[start:]


def decisions_of(subjects: Iterable[Subject], project: Project) -> list[str]:
    """The pages of the live decision records that hold or cite any of these."""
    wanted = set(subjects)
    held = {subject.page for subject in wanted}
    return [
        page
        for page, decision in project.decisions.items()
        if not decision.retired and (page in held or not wanted.isdisjoint(project.cited_on(page)))
    ]


def short_title(page: str, project: Project) -> str:
    """Such as "ADR 4"."""
    number = re.match(r"\D{0,10}0*(\d+)\b", page.rpartition("/")[2])
    return f"ADR {number[1]}" if number else f"“{project.pages[page].title}”"


def live_sources(project: Project) -> Iterator[tuple[Subject, CheckedQuote]]:
    """Each one with the claim, map node or component that it is written for."""
    index = project.index
    nodes = (node for shown in index.maps.values() for node in shown.nodes.values())
    for subject in (*index.claims, *nodes, *index.components):
        own = subject.quotes[: len(subject.claim.sources)] if subject.claim else subject.quotes
        yield from ((subject, source) for source in own if subject.live)
