"""Python's public names, and the tags in their docstrings."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from sphinx_evidence.code.languages.python.fingerprints import words_of
from sphinx_evidence.code.languages.python.outline import Docstring, Outline
from sphinx_evidence.code.model import Declaration
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.tags import HINT, OPENING, Comment, Style, block_rows, read_comment

_IN_COMMENT = re.compile(rf"#[#: \t]*(?={OPENING})")


class PythonSource(TaggedFile):
    type = "python"

    def __init__(self, file: str, text: str) -> None:
        super().__init__(file, text)
        code = Outline(text)
        self._lines = text.split("\n")
        self.imports, self.stars = code.imports, code.stars
        self.module = self.add("module", Path(file).name, 1)
        self.module.spans.append((1, len(self._lines)))
        taken = {self._document(self.module, code, code.docstring)}
        units: dict[Declaration | None, Unit] = {None: self.module}
        for declared, first, last, docstring in code.parts:
            if not declared.is_public:
                continue
            if declared not in units:
                owner = units[declared.parent]
                unit = units[declared] = self.add(
                    declared.kinds[0], declared.dotted_name, declared.line, owner
                )
                unit.kinds, owner.members[declared.name] = declared.kinds, unit
            units[declared].spans.append((first, last))
            taken.add(self._document(units[declared], code, docstring))
        if len(HINT.findall(text)) > sum(len(HINT.findall(found.value)) for found in taken if found):
            self._report_strays(code, taken)

    def _document(self, unit: Unit, code: Outline, docstring: Docstring | None) -> Docstring | None:
        """Give the unit the docstring's tags, and return the docstring if it may hold any."""
        if docstring is None or not HINT.search(docstring.value):
            return None
        self._tags(code, docstring).attach(unit)
        unit.spans.append((docstring.first, docstring.last))
        return docstring

    def _tags(self, code: Outline, docstring: Docstring) -> Comment:
        written = code.as_written(docstring)
        opening = self._lines[written.line - 1]
        margin = opening[: len(opening) - len(opening.lstrip())]
        # The first row starts after the quotes, and counts as level with them.
        rows = block_rows(margin + written.text, written.line, written.column - len(margin))
        return read_comment(rows, self.file, Style.DOCSTRING, f"\n{margin}")

    def _report_strays(self, code: Outline, taken: set[Docstring | None]) -> None:
        for docstring in code.docstrings():
            if docstring not in taken and HINT.search(docstring.value):
                where = "in the docstring of something that is not public"
                fix = "Move it to a public name, which `__all__` lists if there is one."
                self._tags(code, docstring).refuse(self, where, fix)
        if not _IN_COMMENT.search(self.text):
            return
        for comment in code.comments():
            if marker := _IN_COMMENT.match(f"#{comment.text}"):
                row = (comment.line, comment.column - 1 + marker.end(), marker.string[marker.end() :])
                tags = read_comment([row], self.file, Style.CODE)
                tags.refuse(self, "in a `#` comment", "Move it into the docstring.")

    def wording(self, unit: Unit) -> Iterable[str]:
        read_to = 0
        for first, last in sorted(unit.spans, key=lambda span: (span[0], -span[1])):
            if last > read_to:
                yield from words_of("\n".join(self._lines[first - 1 : last]))
                read_to = last
