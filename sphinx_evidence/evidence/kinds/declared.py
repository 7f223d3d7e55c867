"""What the kinds with an address like ``PATH#NAME`` share: finding the declaration, and following it."""

from __future__ import annotations

import contextlib
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar, Self

from sphinx_evidence.code.address import CodeAddress, parse_address
from sphinx_evidence.code.codebase import Missing
from sphinx_evidence.code.definitions import Definition, Unknown, dotted
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.evidence.model import Case, Change, Evidence, Part, Statement, Unsure
from sphinx_evidence.evidence.problems import CannotWorkOut, NameMissing, NotChecked
from sphinx_evidence.evidence.publishing import IS_IGNORED, Exposure
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles

_SNIPPET_LINES = 20
_LONGEST_LINE = 200
_MOST_CANDIDATES = 5


@dataclass(frozen=True)
class Declared(Evidence):
    named: CodeAddress

    word: ClassVar[str] = "name"
    """The ``kind`` of what is seen, until the check knows better."""

    @classmethod
    def parse(cls, written: WrittenSource) -> Self | None:
        named = parse_address(written.address)
        return cls(written, named) if named and cls.accepts(written, named) else None

    @staticmethod
    @abstractmethod
    def accepts(written: WrittenSource, named: CodeAddress) -> bool: ...

    @abstractmethod
    def judge(self, definition: Definition, seen: Seen, statement: Statement, files: ProjectFiles) -> Verdict:
        """The verdict, once the declaration is found. May raise ``Unknown``."""

    @property
    def path(self) -> str:
        return self.named.path

    def definition(self, files: ProjectFiles) -> Definition:
        """Raises ``Unknown``."""
        file = self.file(files)
        if file is None:
            raise Missing("the file is not in the project")
        return files.code.find(file, self.named.name)

    def check(self, statement: Statement, files: ProjectFiles) -> Verdict:
        citing = self.written.place.file
        try:
            path = files.locate(self.path, citing)
        except Unreadable as error:
            return Verdict(Status.UNCHECKED, NotChecked(str(error), files.how_to_reach(self.address, citing)))
        seen = Seen(self.word, dotted(self.named.name), shown_path(path, files.root))
        try:
            definition = files.code.find(path, self.named.name)
            seen = seen_at(self.word, definition, files)
            return self.judge(definition, seen, statement, files)
        except Missing as error:
            fix = error.fix if files.exists(path) else files.how_to_reach(self.path, citing)
            return Verdict.failed(
                NameMissing(*explained(f"cannot find `{self.named.bare}`", error, fix, files)), seen
            )
        except Unknown as error:
            lead = f"cannot work out `{seen.name}` ({seen.where})"
            return Verdict.failed(CannotWorkOut(*explained(lead, error, error.fix, files)), seen)

    def pin_advice(self, definition: Definition, files: ProjectFiles) -> str:
        if files.exposure is not Exposure.TYPED:  # a short secret can be guessed from its pin
            with contextlib.suppress(Unknown):
                return f"To be told when it changes, pin it: `{self.named.bare}@{definition.pin}`."
        return ""

    def places(self, verdict: Verdict, files: ProjectFiles) -> list[Part]:
        return self.declarations(files) or super().places(verdict, files)

    def declarations(self, files: ProjectFiles) -> list[Part]:
        """The declaration with the helpers and constants that it uses, which are part of its value or pin."""
        try:
            found = self.definition(files)
        except Unknown:
            return []
        return [
            Part(each.file, each.first, each.last, dotted(each.name), files.code.declaration(each))
            for each in (found, *files.code.covered_by(found))
        ]

    def repair(self, case: Case) -> WrittenSource:
        from sphinx_evidence.evidence.moves import declaration_now, refuse_old_names

        path = self.file(case.now)
        if path is None or not isinstance(case.verdict.problem, NameMissing):
            return self.written
        new = declaration_now(self.definition(case.then()), case)
        refuse_old_names(case, (path, self.named.name), (new.file, new.name))
        return replace(self.written, address=self._address_of(new, case.now))

    def candidates(self, case: Case) -> tuple[str, ...]:
        """For a name that is gone, the addresses that may have replaced it."""
        from sphinx_evidence.evidence.moves import successors

        if isinstance(case.verdict.problem, NameMissing):
            with contextlib.suppress(Unsure, Unknown):
                found = successors(self.definition(case.then()), case)[:_MOST_CANDIDATES]
                return tuple(self._address_of(each, case.now) for each in found)
        return ()

    def change(self, case: Case) -> Change:
        return Change(candidates=self.candidates(case))

    def _address_of(self, other: Definition, files: ProjectFiles) -> str:
        """The address of another declaration, with this one's value or pin."""
        from sphinx_evidence.evidence.moves import path_like

        return f"{path_like(self, other.file, files)}#{dotted(other.name)}{self.named.ending}"


def seen_at(kind: str, definition: Definition, files: ProjectFiles) -> Seen:
    """Where a declaration is and, if that may be published, its first lines."""
    snippet = ""
    if files.exposure is Exposure.CODE:
        lines = [line[:_LONGEST_LINE] for line in files.code.declaration(definition).split("\n")]
        snippet = "\n".join(lines[:_SNIPPET_LINES]) + ("\n…" if len(lines) > _SNIPPET_LINES else "")
    file = shown_path(definition.file, files.root)
    return Seen(kind, dotted(definition.name), file, definition.first, definition.last, snippet)


def explained(lead: str, error: Unknown, fix: str, files: ProjectFiles) -> tuple[str, str]:
    """A problem's message and fix. A parser's words, or the nearest name, may quote an ignored file."""
    if files.exposure is Exposure.TYPED:
        return f"{lead}: the cause is not shown, since {IS_IGNORED}", ""
    return f"{lead}: {error}", fix
