"""A name alone, ``PATH#NAME``: the statement gives its value or, if it has none, it exists."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.definitions import Definition
from sphinx_evidence.code.spelling import in_address
from sphinx_evidence.core.i18n import _
from sphinx_evidence.evidence.kinds.value import Found, Value, ValueChanged, ValueNotStated
from sphinx_evidence.evidence.model import Statement
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles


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
        advice = "" if found.value.is_single else self.pin_advice(definition, files)
        if not statement.text:
            return _exists(found.seen, advice)
        wording = self.wording(found, statement, files)
        if wording.gives_as_literal():
            return found.showing(found.text).holds()
        if not found.value.is_single:
            if not (wording.figures or wording.has_list):
                return _exists(found.seen, advice)
            told = found.showing(found.text) if found.is_flat and wording.has_list else found
            return found.fails(ValueNotStated(f"{told.now}, which is not one value", advice))
        outright = f"`{self.named.bare}={'VALUE' if found.is_private else in_address(found.value.data)}`"
        if wording.has_spare_figures:
            listed = ", ".join(amount.text for amount in wording.figures[:5])
            message = f"the statement has more figures ({listed}) than the claim has values; {found.now}"
            return found.fails(ValueNotStated(message, f"Say which is meant: write {outright}."))
        if wording.gives():
            return found.holds()
        if said := wording.said_instead():
            fix = f"Correct the statement{found.text and f' to say {found.text}'}, or correct the code."
            return found.fails(ValueChanged(f"this says {said}, but {found.now}", fix))
        fix = f"Correct the statement; if it is right in its own words, write {outright}."
        return found.fails(ValueNotStated(f"the statement does not give the value: {found.now}", fix))


def _exists(seen: Seen, advice: str) -> Verdict:
    summary = _("`{name}` exists", name=seen.name)
    return Verdict(Status.MATCHED, seen=seen, summary=summary, weakness=Weakness.EXISTS, advice=advice)
