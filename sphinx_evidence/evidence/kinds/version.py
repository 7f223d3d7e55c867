"""A name in a data file. A dependency, an image or a version is checked as far as it is stated."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING

from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.definitions import Definition, Unknown
from sphinx_evidence.code.dependencies import is_indirect, versioned
from sphinx_evidence.code.languages import is_data
from sphinx_evidence.code.spelling import in_address, is_written
from sphinx_evidence.core.i18n import _
from sphinx_evidence.evidence.kinds.name import Name
from sphinx_evidence.evidence.kinds.value import Found, Value, ValueChanged, ValueNotStated
from sphinx_evidence.evidence.model import Case, Statement, Unsure
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles
    from sphinx_evidence.evidence.versions import VersionWording


@dataclass(frozen=True)
class Version(Name):
    @staticmethod
    def accepts(written: WrittenSource, named: CodeAddress) -> bool:
        return is_data(PurePath(named.path)) and (named.value is not None or not written.excerpt)

    def _wording(self, definition: Definition, statement: Statement) -> VersionWording | None:
        """None for any other value."""
        kind = versioned(definition.file, definition.name)
        if kind is None or statement.prints:
            return None
        from sphinx_evidence.evidence.versions import VersionWording

        wording = VersionWording(definition, kind, statement)
        return wording if wording.applies else None

    def judge(self, definition: Definition, seen: Seen, statement: Statement, files: ProjectFiles) -> Verdict:
        wording = self._wording(definition, statement)
        if wording and self.named.value is None and wording.is_denied:
            message = f"this rules it out, but `{seen.name}` has it ({seen.where})"
            fix = "Correct the statement or the code. To say that something is not used, write `:absent:`."
            return Verdict.failed(ValueChanged(message, fix), seen)
        if wording and wording.is_dependency:
            is_about_use = self.named.value is None and statement.text and wording.gives_nothing
            if is_about_use and is_indirect(definition.file, files.code.lines(definition)[-1]):
                message = f"`{seen.name}` is only an indirect dependency ({seen.where})"
                fix = f"Correct the statement; if it is right all the same, write `{self.named.bare}=*`."
                return Verdict.failed(ValueChanged(message, fix), seen)
            is_any = self.expected == "*" and not any(each.is_own for each in wording.stated)
            if is_any or is_about_use:
                return Verdict(Status.MATCHED, seen=seen, summary=_("`{name}` is declared", name=seen.name))
        return super().judge(definition, seen, statement, files)

    def compare(
        self, found: Found, definition: Definition, statement: Statement, files: ProjectFiles
    ) -> Verdict:
        wording = self._wording(definition, statement)
        verdict = None
        if wording and wording.versions:
            told = found if found.value.is_single or found.is_private else found.showing(f'"{wording.text}"')
            judge = self._by_words if self.named.value is None else self._by_record
            verdict = judge(told, wording)
        elif wording and wording.stated and not found.value.is_single and self.named.value is None:
            raise Unknown("it is declared with no version", "Cite the place that has its version.")
        other = Name.compare if self.named.value is None else Value.compare
        return verdict or other(self, found, definition, statement, files)

    def _by_record(self, found: Found, wording: VersionWording) -> Verdict:
        if not (is_written(self.expected, found.value.data) or wording.fits_record(self.expected)):
            fix = "" if found.is_private else f"If the statement still holds, write `{self._right(wording)}`."
            return found.fails(ValueChanged(f"this says {self.expected}, but {found.now}", fix))
        return _contradicted(found, wording) if wording.is_contradicted else found.holds()

    def _by_words(self, found: Found, wording: VersionWording) -> Verdict | None:
        """None if the statement is to be read as that of any other value."""
        from sphinx_evidence.evidence.wording import Fit

        fit = wording.fit()
        record = f"`{self.named.bare}=VALUE`" if found.is_private else f"`{self._right(wording)}`"
        if fit is None:
            return None
        if fit is Fit.ONLY:
            return found.holds()
        if fit is Fit.AMONG_RIVALS:
            advice = f"Record it as {record}, or run `sphinx-evidence check --fix`."
            return replace(found.holds(), weakness=Weakness.RIVALS, advice=advice)
        if not (wording.fitting and wording.versions and wording.versions.image):
            return _contradicted(found, wording)
        fix = f"Correct the statement; if it is right in its own words, write {record}."
        return found.fails(ValueNotStated(f"the statement does not name the image: {found.now}", fix))

    def _right(self, wording: VersionWording) -> str:
        return f"{self.named.bare}={wording.record(self.expected) or in_address(wording.text)}"

    def has_changed_since_written(self, case: Case) -> bool:
        """An update that the statement says nothing of is no change."""
        with contextlib.suppress(Unsure, Unknown):
            then, now = (
                self._wording(self.definition(each), case.statement) for each in (case.then(), case.now)
            )
            if then and now and then.versions and now.versions:
                return self._right(then) != self._right(now)
        return super().has_changed_since_written(case)

    def confirmed(self, case: Case) -> WrittenSource:
        wording = None
        if case.verdict.found or isinstance(case.verdict.problem, ValueChanged):
            wording = self._wording(self.definition(case.now), case.statement)
        if not (wording and wording.versions) or (self.named.value is None and not case.verdict.found):
            return super().confirmed(case)
        if old := wording.image_left(self.expected):
            raise Unsure(f"the statement still says {old}, and the evidence no longer does; edit it first")
        right = replace(self.written, address=self._right(wording))
        if (verdict := case.check(right, case.statement)).lost:
            raise Unsure(verdict.reason)
        return right


def _contradicted(found: Found, wording: VersionWording) -> Verdict:
    said = " or ".join(f"{each.direction}{each.text}" for each in wording.stated)
    fix = "Correct the statement, or correct the code."
    if not found.is_private and wording.is_in_range:
        fix = "A range gives its lowest version. For the one that is installed, cite the lock file."
    return found.fails(ValueChanged(f"this says {said}, but {found.now}", fix))
