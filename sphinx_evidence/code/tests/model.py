"""What the source says of a test, in any language."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.codebase import Codebase, Missing
from sphinx_evidence.code.definitions import Definition, Name, Unknown
from sphinx_evidence.code.syntax.module import SyntaxModule

if TYPE_CHECKING:
    from tree_sitter import Node

NOT_A_TEST = "it is not a function or method of that file", "Name one test, in its own file."


class NotOneTest(Unknown):
    """A runner may select tests by this name: it is a class, or comes from outside the project."""


class MayBeInherited(Missing):
    """The project has no such name, but a base class or an ``import *`` from outside it may give one."""


class ReportedName(NamedTuple):
    """A regular expression for what a report may call a test."""

    pattern: str
    is_template: bool = False
    """The runner fills parts of it in, so it may also fit another test."""

    def fits(self, name: str) -> bool:
        return bool(re.fullmatch(self.pattern, name, re.DOTALL))


class FoundTest(NamedTuple):
    file: Path
    """Where a runner finds it. An inherited test is defined elsewhere."""
    name: Name
    """With the classes, modules or titles around it."""
    definition: Definition
    is_skipped: bool
    """Whatever happens. A skip with a condition is left to the report."""
    reported: tuple[ReportedName, ...]
    rivals: tuple[ReportedName, ...] = ()
    """What a report may call the other tests of its file or class."""
    listed: int = 1
    """The least number of cases that a full run has."""
    case: str = ""
    """The end of an address that names only one case."""


def steps_of(written: str) -> Name:
    return tuple(re.split(r"\.|::", written))


def own_function(code: Codebase, path: Path, name: Name) -> Definition:
    """A function or method that the file itself declares. Raises ``Unknown``."""
    definition = code.find(path, name)
    if definition.kind != "function" or definition.file != path:
        raise Unknown(*NOT_A_TEST)
    return definition


def nodes_of(code: Codebase, path: Path, name: Name) -> list[Node]:
    """The syntax of each declaration of a name in a file, after any attributes that stand before it."""
    module = code.module(path)
    entries = module.entries.get(name, []) if isinstance(module, SyntaxModule) else []
    return [part for entry in entries for part in entry.parts]


def template(text: str, placeholder: str) -> str:
    """A regular expression for the text, with anything in the place of each placeholder."""
    return ".*".join(map(re.escape, re.split(f"(?:{placeholder})+", text)))
