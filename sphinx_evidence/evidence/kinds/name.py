"""A name alone, ``PATH#NAME``: the statement gives its value or, if it has none, it exists."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.definitions import Definition
from sphinx_evidence.core.i18n import _
from sphinx_evidence.evidence.kinds.value import Found, Value, ValueChanged, ValueNotStated
from sphinx_evidence.evidence.model import Case, Statement, Unsure
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles
    from sphinx_evidence.evidence.wording import Wording

_MEASURED = ("time", "size")


@dataclass(frozen=True)
class Name(Value):
    @staticmethod
    def accepts(written: WrittenSource, named: CodeAddress) -> bool:
        return not written.excerpt

    def judge(self, definition: Definition, seen: Seen, statement: Statement, files: ProjectFiles) -> Verdict:
        if definition.kind != "value":
            return _exists(seen, self.pin_advice(definition, files))
        return super().judge(definition, seen, statement, files)

    def compare(
        self, found: Found, definition: Definition, statement: Statement, files: ProjectFiles
    ) -> Verdict:
        from sphinx_evidence.evidence.wording import Fit

        advice = "" if found.value.is_single else self.pin_advice(definition, files)
        if not statement.text:
            return _exists(found.seen, advice)
        wording = self.wording(found, definition, statement, files)
        fit = wording.fit()
        if fit is Fit.NONE:
            return self._not_given(found, wording, advice, statement, files)
        verdict = found.showing(found.text).holds()
        # Of several values, nothing says which of the statement's words are meant for which.
        is_one_of_several = sum(isinstance(other, Value) for other in statement.evidence) > 1
        if fit is not Fit.ONLY or is_one_of_several:
            weakness = Weakness.OTHER_UNIT if fit is Fit.IN_OTHER_UNIT else Weakness.RIVALS
            advice = f"Record it as {self._outright(found)}, or run `sphinx-evidence check --fix`."
            return replace(verdict, weakness=weakness, advice=advice)
        if _lacks_unit(wording):
            return replace(
                verdict, summary=_("{fact}, in a unit that the code does not give", fact=verdict.summary)
            )
        return verdict

    def _outright(self, found: Found) -> str:
        is_withheld = found.is_private or "…" in found.seen.value
        return f"`{self.named.bare}={'VALUE' if is_withheld else found.recorded}`"

    def _not_given(
        self, found: Found, wording: Wording, advice: str, statement: Statement, files: ProjectFiles
    ) -> Verdict:
        said = wording.said_instead()
        if not found.value.is_single:
            if not (said or wording.figures or wording.has_list):
                return _exists(found.seen, advice)
            found = found.showing(found.text) if found.is_flat and (said or wording.has_list) else found
            found = found.with_only_typed_items(statement.text, files)
            if not said:
                return found.fails(ValueNotStated(f"{found.now}, which is not one value", advice))
        own_words = f"if it is right in its own words, write {self._outright(found)}"
        if not said:
            message = f"the statement does not give the value: {found.now}"
            return found.fails(ValueNotStated(message, f"Correct the statement; {own_words}."))
        message, fix = f"this says {said}, but {found.now}", "Correct the statement, or correct the code."
        if _lacks_unit(wording):
            message += ", in a unit that the code does not give"
        elif not found.value.is_single:
            fix = f"Correct the statement; {own_words}."
        elif found.text and not any(amount.unit.dimension in _MEASURED for amount in wording.figures):
            fix = f"Correct the statement to say {found.text}, or correct the code."
        return found.fails(ValueChanged(message, fix))

    def repair(self, case: Case) -> WrittenSource:
        """Besides following a move, record a value that the words do not single out."""
        if not (case.may_name and case.verdict.weakness in Weakness.unrecorded()):
            return super().repair(case)
        case.require_history()
        if self.has_changed_since_written(case):
            raise Unsure("its value has changed since the statement was written; read it with `review`")
        right = self.confirmed(case)
        is_shown = case.verdict.seen and case.verdict.seen.value  # not if git ignores its file
        return right if is_shown and case.check(right, case.statement).found else self.written


def _lacks_unit(wording: Wording) -> bool:
    """Whether the statement gives a time or a size, and the code only a number."""
    is_bare = wording.known and wording.known.number is not None and not wording.known.unit.dimension
    return bool(is_bare) and any(amount.unit.dimension in _MEASURED for amount in wording.figures)


def _exists(seen: Seen, advice: str) -> Verdict:
    summary = _("`{name}` exists", name=seen.name)
    return Verdict(Status.MATCHED, seen=seen, summary=summary, weakness=Weakness.EXISTS, advice=advice)
