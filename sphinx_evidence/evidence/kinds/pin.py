"""A pin, ``PATH#NAME@PIN``: the declaration is as it was when someone read it."""

from __future__ import annotations

import contextlib
import difflib
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.definitions import PIN_VERSION, Definition, Unknown
from sphinx_evidence.core.i18n import _
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.evidence.kinds.declared import Declared
from sphinx_evidence.evidence.model import Case, Change, Statement, Unsure
from sphinx_evidence.evidence.problems import Problem
from sphinx_evidence.evidence.publishing import Exposure
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource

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
        is_old = not self.expected.endswith(PIN_VERSION)
        is_as_first_pinned = is_old and self.expected and self.expected == definition.first_pin
        # Eight digits may also be today's pin, copied without its end.
        if is_as_first_pinned or definition.pin in (self.expected, self.expected + PIN_VERSION):
            summary = _("`{name}` is as it was when it was pinned", name=seen.name)
            seen, weakness = replace(seen, pin=self.expected), Weakness.OLD_PIN if is_old else ""
            return Verdict(Status.MATCHED, seen=seen, summary=summary, weakness=weakness)
        if re.search(r"v\d+$", self.expected) and is_old:
            raise Unknown("its pin is from a newer sphinx-evidence", "Upgrade sphinx-evidence.")
        news = "has changed since it was pinned" if self.named.pin else "has no pin yet"
        fix = "Read it; if the statement holds, `sphinx-evidence cite` gives the pin."
        if definition.kind == "value":
            fix = "Cite the value in place of its pin, or cite a file that git tracks."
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
        """Besides following a move, renew a pin if all that it covers today is as it was."""
        if case.verdict.weakness == Weakness.OLD_PIN:
            case.require_history()
            if self.has_changed_since_written(case):
                raise Unsure("code that it uses has changed since it was pinned; read that with `review`")
            is_ignored = case.now.snapshot.is_ignored(self.definition(case.now).file)
            return self.written if is_ignored else self._renewed(case.now)
        if isinstance(case.verdict.problem, CodeChanged):
            with contextlib.suppress(Unsure, Unknown):
                if _means_the_same(self.definition(case.then()), self.definition(case.now)):
                    return self._renewed(case.now)
            return self.written
        moved = Pin.parse(super().repair(case))
        if moved and moved.written != self.written:
            with contextlib.suppress(Unknown):
                if self.expected.endswith(PIN_VERSION) and _means_the_same(
                    self.definition(case.then()), moved.definition(case.now)
                ):
                    return moved._renewed(case.now)
        return moved.written if moved else self.written

    def has_changed_since_written(self, case: Case) -> bool:
        try:
            return not _means_the_same(self.definition(case.then()), self.definition(case.now))
        except Unsure:  # git shows nothing
            return False
        except Unknown:  # it has moved since, so nothing shows that its helpers are the same
            return True

    def _renewed(self, files: ProjectFiles) -> WrittenSource:
        address = f"{self.address.rpartition('@')[0]}@{self.definition(files).pin}"
        return replace(self.written, address=address)

    def change(self, case: Case) -> Change:
        if not (case.verdict.found or isinstance(case.verdict.problem, CodeChanged)):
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

        if not (case.verdict.found or isinstance(case.verdict.problem, CodeChanged)):
            return super().confirmed(case)
        try:
            then = case.then()
        except Unsure:  # nothing shows what the old values were
            return self._renewed(case.now)
        statement = case.statement.text
        with contextlib.suppress(Unknown):
            refuse_old_value(constant_given(statement, self.definition(then), then.code, case.now.code))
        refuse_old_value(text_given(statement, self._text(then), self._text(case.now), is_code=True))
        return self._renewed(case.now)


def _means_the_same(old: Definition, new: Definition) -> bool:
    return old.pin == new.pin or old.deep_pin == new.deep_pin
