"""A TypeScript module's exported declarations, and the tags in their JSDoc."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from sphinx_evidence.code.languages.javascript.outline import Export, Outline
from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.tags import HINT, Comment, Style, read_comment, read_starred

_HINT = re.compile(HINT.pattern.encode())


class TypeScriptSource(TaggedFile):
    type = "typescript"

    def __init__(self, file: str, text: str) -> None:
        super().__init__(file, text)
        self.outline = Outline(Path(file), text, _HINT)
        self.unit_of: dict[Export, Unit] = {}
        docs, used = self._doc_comments(), set[int]()
        for declared, first, last, starts in self.outline.parts:
            unit = self.unit_of.get(declared) or self._add_unit(declared)
            for start in starts:
                for opening, comment in docs.get(start, ()):
                    # In `namespace A.B`, the comment is A's alone.
                    if start not in used or not (unit.parent and unit.parent.spans[-1][0] == opening):
                        comment.attach(unit)
                    first = min(first, opening)
                used.add(start)
            unit.spans.append((first, last))
        for start in docs.keys() - used:
            for _line, comment in docs[start]:
                where = "on something that is not an exported declaration or a public member of one"
                fix = "Move it directly above one. Enums, constructors and accessors hold no tags."
                comment.refuse(self, where, fix)

    def _add_unit(self, declared: Export) -> Unit:
        parent = self.unit_of[declared.parent] if declared.parent else None
        unit = self.add(declared.kinds[0], declared.dotted_name, declared.line, parent)
        unit.kinds, unit.detail, self.unit_of[declared] = declared.kinds, declared, unit
        if parent and parent.detail.members.get(declared.name) is declared:
            parent.members[declared.name] = unit
        return unit

    def _doc_comments(self) -> dict[int, list[tuple[int, Comment]]]:
        """The JSDoc blocks with their first lines, by where the code after them starts."""
        docs: dict[int, list[tuple[int, Comment]]] = {}
        for (marker, text, line, column), code_start in self.outline.comments:
            if marker.startswith("/*"):
                comment = read_starred(marker + text, self.file, line, column - len(marker))
            else:
                inside = text.lstrip("/")
                comment = read_comment(
                    [(line, column + len(text) - len(inside), inside)], self.file, Style.CODE
                )
            if marker == "/**":
                docs.setdefault(code_start, []).append((line, comment))
            else:
                where = "in a `/* */` comment" if marker == "/*" else "in a `//` comment"
                comment.refuse(self, where, "Move it into a `/** */` block above an export.")
        return docs

    def wording(self, unit: Unit) -> Iterable[str]:
        return [word for start, end in unit.detail.ranges for word in self.outline.wording.words(start, end)]

    def as_written(self, unit: Unit) -> Iterable[str]:
        return [self.outline.wording.undocumented(start, end) for start, end in unit.detail.ranges]
