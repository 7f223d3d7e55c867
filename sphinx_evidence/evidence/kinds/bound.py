"""A measurement with a bound, ``PATH#NAME=LEAST..MOST``. Either end may be left out, and both count."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sphinx_evidence.code import definitions
from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.definitions import Definition, Unknown
from sphinx_evidence.code.spelling import is_written
from sphinx_evidence.core.i18n import _
from sphinx_evidence.evidence.kinds.declared import Declared
from sphinx_evidence.evidence.kinds.value import Found, Value, ValueChanged
from sphinx_evidence.evidence.model import Case, Statement, Unsure
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.model import WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles

_NUMBER = r"[-+]?\d+(?:[_,]\d{3})*(?:\.\d+)?(?:[eE][-+]?\d{1,3})?"
_BOUND = re.compile(rf"(?!\.\.$)({_NUMBER})? ?\.\. ?({_NUMBER})?")


@dataclass(frozen=True)
class Bound(Value):
    @staticmethod
    def accepts(written: WrittenSource, named: CodeAddress) -> bool:
        return bool(_BOUND.fullmatch(named.value or ""))

    @property
    def _ends(self) -> tuple[float, float]:
        least, most = (re.sub("[_, ]", "", end) for end in self.expected.split(".."))
        return float(least or -math.inf), float(most or math.inf)

    def compare(
        self, found: Found, definition: Definition, statement: Statement, files: ProjectFiles
    ) -> Verdict:
        data, (least, most) = found.value.data, self._ends
        if isinstance(data, str) and is_written(self.expected, data):  # the text itself has two dots
            return super().compare(found, definition, statement, files)
        if least > most:
            raise Unknown(f"no number is in `{self.expected}`", "Write the lesser end first.")
        number = float(data) if isinstance(data, str) and re.fullmatch(r"-?\d+(?:\.\d+)?", data) else data
        if isinstance(number, bool) or not isinstance(number, int | float):
            raise Unknown("it is not a plain number, so it has no bound", "Name a number with no unit in it.")
        if not least <= number <= most:
            fix = "Correct the code and measure again, or change both the statement and the bound."
            return found.fails(ValueChanged(f"this says {self.expected}, but {found.now}", fix))
        if said := self._said_instead(found, definition, statement, files):
            fix = "Give the same figure, in the same direction, in the statement and in the bound."
            return found.fails(ValueChanged(f"this says {said}, but its bound is {self.expected}", fix))
        verdict = found.holds()
        return replace(
            verdict, summary=_("{fact}, within {bound}", fact=verdict.summary, bound=self.expected)
        )

    def _said_instead(
        self, found: Found, definition: Definition, statement: Statement, files: ProjectFiles
    ) -> str:
        """The statement's figures, if they point the other way, or none is an end or today's value."""
        ends = [end for end in self._ends if math.isfinite(end)]
        others = list(self.other_evidence(statement, files))
        wordings = [
            self.wording(replace(found, value=definitions.Value(figure)), definition, statement, files)
            for figure in (*ends, found.value.data)
        ]
        for wording in wordings:
            wording.keep_like_figures()
        contradictions = [wording.contradictions(others) for wording in wordings]
        figures = " or ".join(amount.text for amount in wordings[0].figures)
        signs = {sign[0] for figure in wordings[0].figures for sign in wordings[0].directions_of(figure)}
        is_end = [not each for each in contradictions[: len(ends)]]
        is_lower = self._ends[0] > -math.inf and is_end[0]
        is_upper = self._ends[1] < math.inf and is_end[-1]
        # "At least" must go with the lower end, and "under" with the upper.
        fits = (signs != {">"} or is_lower) and (signs != {"<"} or is_upper)
        is_reversed = len(wordings[0].figures) == 1 and bool(contradictions[-1]) and not fits
        is_half = len(ends) == len(wordings[0].figures) == 2 and any(is_end) and not all(is_end)
        return figures if all(contradictions) or is_reversed or (is_half and contradictions[-1]) else ""

    def meaning(self, files: ProjectFiles) -> str:
        """A new measurement is no change to the evidence."""
        return self.expected

    def confirmed(self, case: Case) -> WrittenSource:
        if isinstance(case.verdict.problem, ValueChanged):
            raise Unsure("only its author can choose a new bound; give it with `--source`")
        return Declared.confirmed(self, case)
