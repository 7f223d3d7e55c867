"""A pin, ``PATH#NAME@PIN``: the declaration is as it was when someone read it."""

from __future__ import annotations

import contextlib
import difflib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Definition, Unknown
from sphinx_evidence.core.i18n import _
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.evidence.kinds.declared import Declared
from sphinx_evidence.evidence.model import Case, Change, Statement, Unsure
from sphinx_evidence.evidence.problems import Problem
from sphinx_evidence.evidence.publishing import Exposure
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles

# fmt: off
declare(
    __name__,
    Rule("code-changed", Severity.WARNING,
         "A pinned declaration, or a constant that it uses, has changed since someone read it.",
         "Read the code again; if the statement holds, write the new pin."),
)
# fmt: on


class CodeChanged(Problem):
    rule = "code-changed"


@dataclass(frozen=True)
class Pin(Declared):
    word = "pin"

    @staticmethod
    def accepts(written: WrittenSource, named: CodeAddress) -> bool:
        return named.pin is not None

    @property
    def expected(self) -> str:
        return self.named.pin or ""

    def judge(self, definition: Definition, seen: Seen, statement: Statement, files: ProjectFiles) -> Verdict:
        if definition.pin == self.named.pin:
            summary = _("`{name}` is as it was when it was pinned", name=seen.name)
            return Verdict(Status.MATCHED, seen=replace(seen, pin=definition.pin), summary=summary)
        news = "has changed since it was pinned" if self.named.pin else "has no pin yet"
        fix = "Read it; if the statement holds, `sphinx-evidence cite` gives the pin."
        if files.exposure is not Exposure.TYPED:  # a short secret can be guessed from its pin
            seen = replace(seen, pin=definition.pin)
            fix = f"Read it; if the statement holds, write `{self.named.bare}@{seen.pin}`."
        return Verdict.failed(CodeChanged(f"`{seen.name}` {news} ({seen.where})", fix), seen)

    def meaning(self, files: ProjectFiles) -> str:
        try:
            return self.definition(files).pin
        except Unknown:
            return ""

    def repair(self, case: Case) -> WrittenSource:
        """Besides following a move, renew a pin whose types were only spelt another way."""
        if not isinstance(case.verdict.problem, CodeChanged):
            return super().repair(case)
        with contextlib.suppress(Unsure, Unknown):
            if self._plain_pin(case.then()) == self._plain_pin(case.now):
                return self._renewed(case)
        return self.written

    def _plain_pin(self, files: ProjectFiles) -> str:
        from sphinx_evidence.code.languages.python.annotations import with_plain_annotations

        def read(path: Path) -> str | None:
            text = files.text(path)
            return with_plain_annotations(text) if text and path.suffix in (".py", ".pyi") else text

        return (
            Codebase(files.root, read)
            .find(files.locate(self.path, self.written.place.file), self.named.name)
            .pin
        )

    def _renewed(self, case: Case) -> WrittenSource:
        address = f"{self.address.rpartition('@')[0]}@{self.definition(case.now).pin}"
        return replace(self.written, address=address)

    def change(self, case: Case) -> Change:
        if not isinstance(case.verdict.problem, CodeChanged):
            return super().change(case)
        try:
            old, new = (self._text(files).split("\n") for files in (case.then(), case.now))
        except Unsure:
            return Change()
        steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        changed = [step for step in steps if step[0] != "equal"]
        gone = (line for step in changed for line in old[step[1] : step[2]])
        come = (line for step in changed for line in new[step[3] : step[4]])
        return Change("\n".join(gone), "\n".join(come))

    def _text(self, files: ProjectFiles) -> str:
        return "\n".join(part.text for part in self.declarations(files))

    def confirmed(self, case: Case) -> WrittenSource:
        from sphinx_evidence.evidence.old_values import constant_given, refuse_old_value, text_given

        if not isinstance(case.verdict.problem, CodeChanged):
            return super().confirmed(case)
        try:
            then = case.then()
        except Unsure:  # nothing shows what the old values were
            return self._renewed(case)
        statement = case.statement.text
        refuse_old_value(constant_given(statement, self.definition(then), then.code, case.now.code))
        refuse_old_value(text_given(statement, self._text(then), self._text(case.now)))
        return self._renewed(case)
