"""A recorded value, ``PATH#NAME=VALUE``: the code has that value, whatever words the statement uses."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sphinx_evidence.code import definitions
from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.definitions import Definition, Unknown, dotted
from sphinx_evidence.code.spelling import in_address, is_written, literal_value, shown
from sphinx_evidence.core.i18n import _
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.evidence.kinds.declared import Declared
from sphinx_evidence.evidence.model import Case, Change, Statement, Unsure
from sphinx_evidence.evidence.problems import CannotWorkOut, NameMissing, Problem
from sphinx_evidence.evidence.publishing import Exposure
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles
    from sphinx_evidence.evidence.wording import Wording

# fmt: off
declare(
    __name__,
    Rule("value-changed", Severity.WARNING,
         "A statement gives one value, and the code that it names has another.",
         "Correct the statement or the code, then look at what rests on the claim."),
    Rule("value-not-stated", Severity.WARNING,
         "A claim names a value, and its statement does not plainly give that value.",
         "Put the value in the statement, or write it in the address as `FILE#NAME=VALUE`."),
)
# fmt: on

_LONGEST_SHOWN = 80


class ValueChanged(Problem):
    rule = "value-changed"


class ValueNotStated(Problem):
    rule = "value-not-stated"


@dataclass(frozen=True)
class Found:
    """A value in the code, with the words for it that may be published."""

    value: definitions.Value
    seen: Seen
    is_private: bool

    @property
    def text(self) -> str:
        """The whole value, in the words of its file's language."""
        return (
            ""
            if self.is_private
            else shown(self.value.data, python=self.seen.file.lower().endswith((".py", ".pyi")))
        )

    @property
    def is_flat(self) -> bool:
        """Whether it is one value or a list of such. A table also holds settings that were not cited."""
        data = self.value.data
        items = data if isinstance(data, list | tuple | set | frozenset) else [data]
        return all(definitions.Value(item).is_single for item in items)

    def showing(self, text: str) -> Found:
        return replace(self, seen=replace(self.seen, value=text))

    def with_only_typed_items(self, typed: str, files: ProjectFiles) -> Found:
        """Withhold each text of a changed list that the author has not typed. It may be a secret."""
        data = self.value.data
        if self.value.is_single or not self.seen.value or files.exposure is Exposure.CODE:
            return self
        items = ["…" if isinstance(item, str | bytes) and str(item) not in typed else item for item in data]
        return self.showing(replace(self, value=definitions.Value(items)).text) if "…" in items else self

    @property
    def recorded(self) -> str:
        """What to write after ``=``."""
        return recorded(self.value)

    @property
    def now(self) -> str:
        """What the code has, for a message."""
        name, where = self.seen.name, self.seen.where
        if self.is_private:
            return f"`{name}` has a value that is not shown, since git ignores its file ({where})"
        if not self.seen.value:
            return f"`{name}` is a table or a list ({where})"
        verb = "defaults to" if self.seen.is_default else "is"
        return f"`{name}` {verb} {_shortened(self.seen.value)} ({where})"

    def holds(self) -> Verdict:
        name, value = self.seen.name, _shortened(self.seen.value)
        if not value:
            summary = _("`{name}` has that value", name=name)
        elif self.seen.is_default:
            summary = _("`{name}` defaults to {value}", name=name, value=value)
        else:
            summary = _("`{name}` is {value}", name=name, value=value)
        return Verdict(Status.MATCHED, seen=replace(self.seen, kind="value"), summary=summary)

    def fails(self, problem: Problem) -> Verdict:
        return Verdict.failed(problem, replace(self.seen, kind="value"))


def recorded(value: definitions.Value) -> str:
    """A member of an enumeration goes by its name, unless its value is a text."""
    return value.member if value.member and not isinstance(value.data, str) else in_address(value.data)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[: _LONGEST_SHOWN - 1]}…"


@dataclass(frozen=True)
class Value(Declared):
    reads_statement = True
    can_print = True

    @staticmethod
    def accepts(written: WrittenSource, named: CodeAddress) -> bool:
        return named.value is not None

    @property
    def expected(self) -> str:
        return self.named.value or ""

    def judge(self, definition: Definition, seen: Seen, statement: Statement, files: ProjectFiles) -> Verdict:
        try:
            value = definition.value()
        except Unknown as error:
            raise Unknown(str(error), self.pin_advice(definition, files) or error.fix) from None
        found = Found(value, replace(seen, is_default=value.is_default), files.exposure is Exposure.TYPED)
        found = found.showing(found.text) if value.is_single else found
        if statement.prints and found.is_private:
            message = f"`{seen.name}` is not printed, since git ignores the file that gives its value"
            fix = "Write the value in the marked words, or cite a file that git tracks."
            return found.fails(CannotWorkOut(message, fix))
        if statement.prints:
            is_text = isinstance(value.data, str) and value.data.strip() and value.data.isprintable()
            found = replace(found, seen=replace(found.seen, printed=value.data if is_text else found.text))
        verdict = self.compare(found, definition, statement, files)
        if verdict.found and verdict.weakness != Weakness.EXISTS:
            from sphinx_evidence.evidence.liveness import doubt_about

            if doubt := doubt_about(definition, files):
                return replace(verdict, weakness=doubt[0], advice=doubt[1])
        return verdict

    def compare(
        self, found: Found, definition: Definition, statement: Statement, files: ProjectFiles
    ) -> Verdict:
        """Set the value against what the author has written."""
        found = found.showing(found.text) if found.is_flat else found
        if not (is_written(self.expected, found.value.data) or self.expected == found.value.member != ""):
            found = found.with_only_typed_items(f"{self.expected} {statement.text}", files)
            right = f"`{self.named.bare}={found.recorded}`"
            fix = (
                f"If the statement still holds, write {right}."
                if found.seen.value == found.text != ""
                else ""
            )
            return found.fails(ValueChanged(f"this says {self.expected}, but {found.now}", fix))
        found = found.showing(found.seen.value or self.expected)
        wording = self.wording(found, definition, statement, files)
        if figures := wording.contradictions(list(self.other_evidence(statement, files))):
            said = " or ".join(amount.text for amount in figures)
            fix = "Correct the statement. If the figure is about something else, give that its own source."
            return found.fails(ValueChanged(f"this says {said}, but {found.now}", fix))
        return found.holds()

    def wording(
        self, found: Found, definition: Definition, statement: Statement, files: ProjectFiles
    ) -> Wording:
        from sphinx_evidence.evidence.wording import Wording

        line = files.code.lines(definition)[-1]
        above = "".join(
            files.code.lines(replace(definition, first=definition.first - 1, last=definition.first - 1))
        )
        if above.lstrip().startswith(("#", "//", "/*")) and not re.search(r"\s#|//|/\*", line):
            line = f"{line} {above.strip()}"
        return Wording(statement, found.value, self.named.name, line, found.seen.printed)

    def other_evidence(self, statement: Statement, files: ProjectFiles) -> Iterator[str]:
        """The words of the claim's other values and quotes."""
        for other in statement.evidence:
            if isinstance(other, Value) and other.written != self.written:
                yield other.meaning(files)
            yield other.excerpt if other.written != self.written else ""

    def meaning(self, files: ProjectFiles) -> str:
        try:
            return shown(self.definition(files).value().data, python=False)
        except Unknown:
            return ""

    def has_changed_since_written(self, case: Case) -> bool:
        with contextlib.suppress(Unsure):
            then = case.then()
            # A statement that the earlier value does not fit was written for today's.
            return self.meaning(then) != self.meaning(case.now) and self.check(case.statement, then).found
        return False

    def change(self, case: Case) -> Change:
        def assignment(files: ProjectFiles) -> str:
            with contextlib.suppress(Unknown):
                definition = self.definition(files)
                found = Found(
                    definition.value(), Seen("value", dotted(self.named.name), definition.file.name), False
                )
                return found.showing(found.text).seen.assignment if found.is_flat else ""
            return ""

        try:
            before = assignment(case.then())
        except Unsure:
            before = ""
        return Change(before, assignment(case.now), self.candidates(case))

    def confirmed(self, case: Case) -> WrittenSource:
        from sphinx_evidence.evidence.old_values import refuse_old_value, value_given

        if isinstance(case.verdict.problem, NameMissing | CannotWorkOut):
            return super().confirmed(case)
        value = self.definition(case.now).value()
        data, right = value.data, replace(self.written, address=f"{self.named.bare}={recorded(value)}")
        if self.named.value is None and case.verdict.found:
            return right
        if self.named.value is None or not isinstance(case.verdict.problem, ValueChanged):
            return super().confirmed(case)
        refuse_old_value(
            value_given(case.statement.text, self.named.name[-1], literal_value(self.expected), data)
        )
        if (verdict := case.check(right, case.statement)).lost:
            raise Unsure(verdict.reason)
        return right
