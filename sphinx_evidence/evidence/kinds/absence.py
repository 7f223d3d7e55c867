"""An absence, `:absent:` with `:in:`: no live code or text in some files has a name or some words."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.code.definitions import Name, Unknown
from sphinx_evidence.code.languages import is_data, language_module
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import ngettext
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.english.words import word_set
from sphinx_evidence.evidence.model import Evidence, Statement
from sphinx_evidence.evidence.problems import CannotWorkOut, Problem
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, Weakness

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles

_MOST_NAMED = 3
_QUALIFIED = re.compile(
    r"""(?P<keyword>(?:import|from|use) +)?["']?(?:node:)?(?P<name>@?[\w-]+(?:(?:\.|::|/)[\w-]+)*)["']?"""
    r"(?:\(| import|;)?"
)
_KEYWORDS = word_set(
    "import from use as def class async await fn func function new static unsafe extern pub public private"
    " var let const raise throw except catch return goto mut impl is not in"
)

# fmt: off
declare(
    __name__,
    Rule("not-absent", Severity.WARNING,
         "A claim says that some files do not hold certain tokens, and one of them does.",
         "Remove them from the file, or correct the claim."),
)
# fmt: on


class NotAbsent(Problem):
    rule = "not-absent"


@dataclass(frozen=True)
class Absence(Evidence):
    option, companion = "absent", "in"
    example = "An example is `:absent: requests` with `:in: /src/**/*.py`."

    @property
    def address(self) -> str:
        return self.written.companion

    @property
    def expected(self) -> str:
        return self.written.address

    def check(self, statement: Statement, files: ProjectFiles) -> Verdict:
        name = self.expected
        try:
            searched = self._files(files)
            places = [
                (shown_path(file, files.root), line)
                for file in searched
                for line in sorted(
                    {line for term in _terms(name) for line in lines_holding(term, file, files)}
                )
            ]
            is_list = not places and _is_list_without_commas(name, searched, files)
        except Unknown as error:
            problem = CannotWorkOut(f"cannot tell whether `{name}` is absent: {error}", error.fix)
            return Verdict.failed(problem, Seen("absence", name))
        if not places:
            summary = ngettext(
                "`{name}` is not in the {n} file searched",
                "`{name}` is in none of {n} files",
                len(searched),
                name=name,
            )
            return Verdict(
                Status.MATCHED,
                seen=Seen("absence", name),
                summary=summary,
                weakness=Weakness.PHRASE if is_list else "",
            )
        named = ", ".join(f"{file}:{line}" for file, line in places[:_MOST_NAMED])
        if len(places) > _MOST_NAMED:
            named += f" and {len(places) - _MOST_NAMED} more"
        file, line = places[0]
        fix = f"Remove it there. If the statement allows for it, add `!/{file}` to `:in:`."
        message = f"this says that `{name}` is absent, but it is in {named}"
        return Verdict.failed(NotAbsent(message, fix), Seen("absence", name, file, line, line))

    def searched(self, files: ProjectFiles) -> list[Path]:
        try:
            return self._files(files)
        except Unknown:
            return []

    def _files(self, files: ProjectFiles) -> list[Path]:
        """Raises ``Unknown``."""
        from sphinx_evidence.sources.searched import matching_files

        try:
            found = files.snapshot.depend_on(
                matching_files, (self.address, Path(self.written.place.file).parent)
            )
        except Unreadable as error:
            raise Unknown(str(error)) from None
        if found.reason:
            raise Unknown(found.reason, found.fix)
        return list(map(Path, found.files))


def _language(file: Path) -> str:
    """Empty for a file whose imports are not resolved."""
    return "" if is_data(file) else (language_module(file) or "").rpartition(".")[2]


def _terms(written: str) -> list[str]:
    """``a, b`` is two. A comma in brackets or quotation marks, or with no space after it, parts nothing."""
    terms = re.findall(r"""(?:"[^"]*"|'[^']*'|\([^)]*\)|\[[^\]]*\]|\{[^}]*\}|,(?!\s)|[^,])+""", written)
    return [term.strip() for term in terms if term.strip()] or [written]


def lines_holding(term: str, file: Path, files: ProjectFiles) -> Iterator[int]:
    """Where a file has the tokens, or a name that stands for them. Raises ``Unknown``."""
    from sphinx_evidence.sources.absence import lines_with

    term = term.strip("`").removesuffix(".*")
    term = term[:-1] if term.endswith("()") else term  # any call, and not only one with no arguments
    named = _QUALIFIED.fullmatch(re.sub(r"^from +(\S+) +import +(?=\w+$)", r"\1.", term))
    steps = tuple(re.split(r"\.|::|/", named["name"])) if named else ()
    is_import, language = bool(named and named["keyword"]), _language(file)
    if not (named and is_import):
        spellings = {term, *(mark.join(steps) for mark in ("?.", "::") if steps[1:] and language)}
    else:  # by its tokens, `import json` is also in `from . import json`
        spellings = set() if language and language != "c" else {named["name"]}
    try:
        content = files.content(file)
        if language and (is_import or steps[1:]):
            only_imports = is_import and language in ("python", "javascript", "go")
            # C's grammar fails on many macros, and its tokens are searched in any case.
            with contextlib.suppress(*[Unknown] if language == "c" else []):
                yield from _references_to(steps, file, files, only_imports=only_imports)
        for spelt in sorted(spellings):
            yield from lines_with(spelt, content, files.config.max_source_bytes)
    except (Unreadable, Unknown) as error:
        reason = f"`{shown_path(file, files.root)}` cannot be read: {error}"
        raise Unknown(reason, getattr(error, "fix", "") or "Leave it out with `!` in `:in:`.") from None


def _references_to(steps: Name, file: Path, files: ProjectFiles, *, only_imports: bool) -> Iterator[int]:
    """The lines that import or use a qualified name, however they spell it."""
    if steps[-1] in (files.text(file) or "") or steps[-1] in file.parts:  # most files need not be parsed
        for found in files.code.references(file):
            is_same = tuple(".".join(found.name).split("."))[: len(steps)] == steps
            if is_same and (found.is_import or not only_imports):
                yield found.line


def _is_list_without_commas(written: str, searched: list[Path], files: ProjectFiles) -> bool:
    """Whether it may be meant as several names, as `eval exec` is, and code has one of them."""
    words = written.split()
    if len(words) < 2 or not all(word.isidentifier() and word not in _KEYWORDS for word in words):
        return False
    return any(
        any(lines_holding(word, file, files)) for file in filter(_language, searched) for word in words
    )
