"""What can be wrong with evidence. Code asks for a problem's class, and never reads its message.

A problem that only one kind can have is declared in that kind's module.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from sphinx_evidence.core.rules import Rule, Severity, declare

# fmt: off
declare(
    __name__,
    Rule("value-unknown", Severity.WARNING,
         "What a claim names cannot be worked out: it is computed at run time, or its file does not parse.",
         "Name a value that is written out, or pin the declaration as `FILE#NAME@PIN`."),
    Rule("name-missing", Severity.WARNING,
         "A claim names a file, or something in a file, that is not there.",
         "If it has moved or been renamed, run `sphinx-evidence check --fix`."),
)
# fmt: on


@dataclass(frozen=True)
class Problem:
    message: str
    """A lower-case phrase. It goes into pages, so it holds no absolute path."""
    fix: str = ""
    rule: ClassVar[str] = ""
    """The rule that reports it. With none, the verdict's status decides the finding."""


class NameMissing(Problem):
    """The file, or the name in it, is not there."""

    rule = "name-missing"


class CannotWorkOut(Problem):
    """The evidence may hold or not: it is computed at run time, or its file does not parse."""

    rule = "value-unknown"


class FileMissing(Problem):
    """A quoted file is not there."""


class NotChecked(Problem):
    """Nothing was read. With a ``fix``, nothing ever will be, as the source is written."""


class NotCheckedYet(NotChecked):
    """The lock has no record of a quote from the web."""
