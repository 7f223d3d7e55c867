"""A quote inside a declaration: ``PATH#NAME`` with an excerpt, and perhaps also a value or a pin."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.code.address import CodeAddress
from sphinx_evidence.code.definitions import Definition
from sphinx_evidence.code.languages import language_module
from sphinx_evidence.evidence.kinds.bound import Bound
from sphinx_evidence.evidence.kinds.declared import Declared
from sphinx_evidence.evidence.kinds.pin import Pin
from sphinx_evidence.evidence.kinds.quote import excerpt_change, quoted_part, verdict_for, with_new_excerpt
from sphinx_evidence.evidence.kinds.value import Value
from sphinx_evidence.evidence.kinds.version import Version
from sphinx_evidence.evidence.model import Case, Change, Part, Statement
from sphinx_evidence.evidence.problems import Problem
from sphinx_evidence.evidence.publishing import published
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.evidence.files import ProjectFiles


@dataclass(frozen=True)
class DeclaredQuote(Declared):
    reads_statement = True

    @staticmethod
    def accepts(written: WrittenSource, named: CodeAddress) -> bool:
        # In a file of another language, the fragment beside an excerpt is only a hint for readers.
        # So is an id in XML, where a key has the root element before it.
        is_id = named.path.lower().endswith(".xml") and len(named.name) == 1
        return bool(written.excerpt and (named.ending or (language_module(Path(named.path)) and not is_id)))

    @property
    def _recorded(self) -> Declared | None:
        """The value or the pin that the address also has."""
        kinds = (Pin, Bound, Version, Value) if self.named.ending else ()
        return next(filter(None, (kind.parse(self.written) for kind in kinds)), None)

    def judge(self, definition: Definition, seen: Seen, statement: Statement, files: ProjectFiles) -> Verdict:
        from sphinx_evidence.sources.examine import examine
        from sphinx_evidence.sources.formats import Content, extract

        outer = Verdict(Status.MATCHED, seen=replace(seen, kind="quote"))
        if recorded := self._recorded:
            outer = recorded.judge(definition, replace(seen, kind=recorded.word), statement, files)
        if not outer.found:
            return outer
        above = definition.first - 1
        own = files.own_lines.get(str(definition.file), ())
        lines = tuple((first - above, last and last - above) for first, last in own if first > above)
        text = "\n".join(files.code.lines(definition)).encode(errors="replace")
        document = extract(Content(text, definition.file.name, is_file=True, own_lines=lines), len(text))
        verdict = verdict_for(examine(document, replace(self.written, address="", locator="")))
        if verdict.status is Status.NOT_FOUND:
            verdict = replace(
                verdict, status=Status.CHANGED, problem=Problem(f"the quote is not in it ({seen.where})")
            )
        return replace(
            published(verdict, files.exposure),
            locator_checked=True,
            lines=tuple(line + above for line in verdict.lines),
            seen=outer.seen,
            summary=outer.summary,
            weakness=verdict.weakness or outer.weakness,
        )

    def places(self, verdict: Verdict, files: ProjectFiles) -> list[Part]:
        seen = verdict.seen
        if seen is None:
            return []
        if seen.first and not verdict.lines:
            return [Part(files.root / seen.file, seen.first, seen.last, seen.name, seen.snippet)]
        return [quoted_part(self, verdict, files.root / seen.file, seen.name)]

    def repair(self, case: Case) -> WrittenSource:
        pin = Pin.parse(self.written)
        return pin.repair(case) if pin else super().repair(case)

    def has_changed_since_written(self, case: Case) -> bool:
        return bool(self._recorded and self._recorded.has_changed_since_written(case))

    def change(self, case: Case) -> Change:
        if self._recorded and _is_about_the_address(case.verdict):
            return self._recorded.change(case)
        return excerpt_change(self, case)._replace(candidates=self.candidates(case))

    def confirmed(self, case: Case) -> WrittenSource:
        if self._recorded and _is_about_the_address(case.verdict):
            return self._recorded.confirmed(case)
        return with_new_excerpt(self, case)


def _is_about_the_address(verdict: Verdict) -> bool:
    """Whether what needs a person is the value or the pin, and not the quote."""
    return verdict.found or bool(verdict.problem and verdict.problem.rule)
