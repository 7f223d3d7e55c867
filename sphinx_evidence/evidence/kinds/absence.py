"""An absence, `:absent:` with `:in:`: no live code or text in some files has a name or some words."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import ngettext
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.evidence.model import Evidence, Statement
from sphinx_evidence.evidence.problems import CannotWorkOut, Problem
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles

_MOST_NAMED = 3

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
                for line in self._lines_in(file, files)
            ]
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
            return Verdict(Status.MATCHED, seen=Seen("absence", name), summary=summary)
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

    def _lines_in(self, file: Path, files: ProjectFiles) -> list[int]:
        from sphinx_evidence.sources.absence import lines_with

        try:
            return lines_with(self.expected, files.content(file), files.config.max_source_bytes)
        except Unreadable as error:
            reason = f"`{shown_path(file, files.root)}` cannot be read: {error}"
            raise Unknown(reason, "Leave it out with `!` in `:in:`.") from None
