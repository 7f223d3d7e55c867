"""A file that is being edited. It takes only edits after which it reads the same but for what was meant."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

from sphinx_evidence.core.files import LINE_BREAK, Decoded, read_text, replace_unless_edited
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup.writer.edit import Edit, Refused
from sphinx_evidence.markup.writer.syntaxes import Syntax

Key = TypeVar("Key", bound=Hashable)
_MAX_BYTES = 100 * 2**20
_STRIDE = 4096


class Document:
    def __init__(self, path: Path, saved: Decoded, syntax: Syntax) -> None:
        """``saved`` is the file as it was read. Its encoding and line endings are kept."""
        self.path, self.saved, self.syntax = path, saved, syntax
        self._take(saved.text)

    @classmethod
    def open(cls, path: Path, syntax: Syntax) -> Document:
        return cls(path, read_text(path, _MAX_BYTES), syntax)

    @classmethod
    def of(cls, text: str, syntax: Syntax) -> Document:
        """A document for a text that is in no file yet."""
        return cls(Path(), Decoded(text, "utf-8", b""), syntax)

    def _take(self, text: str) -> None:
        self.text = text
        self._reading: str | None = None
        self._starts = [0, *(found.end() for found in LINE_BREAK.finditer(text))]

    @property
    def newline(self) -> str:
        first = LINE_BREAK.search(self.text)
        return first[0] if first else "\n"

    def line_span(self, line: int) -> tuple[int, int]:
        """Where a line starts, and where it ends before its line break. Lines count from 1."""
        if not 0 < line <= len(self._starts):
            raise Refused(f"the file has no line {line} now")
        start = self._starts[line - 1]
        end = LINE_BREAK.search(self.text, start)
        return start, end.start() if end else len(self.text)

    def offset(self, place: Place) -> int:
        start, end = self.line_span(place.line)
        return min(start + place.column - 1, end)

    def apply(self, *edits: Edit) -> None:
        """Make all the edits, or raise ``Refused`` and make none."""
        self._take(self._checked(edits))

    def apply_each(self, groups: Mapping[Key, Sequence[Edit]]) -> dict[Key, str]:
        """Make each group of edits that is safe, and return why each of the others is not."""
        taken: list[Edit] = []
        refused: dict[Key, str] = {}
        text = self.text
        # Nearly always all are safe, and one parse shows it. Otherwise halving finds the few that are not.
        pending = [list(groups)] if groups else []
        while pending:
            keys = pending.pop()
            edits = [edit for key in keys for edit in groups[key]]
            try:
                text = self._checked([*taken, *edits])
            except Refused as error:
                if len(keys) == 1:
                    refused[keys[0]] = str(error)
                else:
                    pending += keys[len(keys) // 2 :], keys[: len(keys) // 2]
            else:
                taken += edits
        self._take(text)
        return refused

    def set_data(self, wanted: object) -> None:
        """Make a JSON or YAML file hold this data, or raise ``Refused``."""
        from sphinx_evidence.markup.writer.data import with_data

        self._take(with_data(self.text, wanted, is_yaml=self.syntax.is_yaml))

    def save(self) -> None:
        """Write the file whole, unless nothing changed. Raises if someone has edited it since it was read."""
        if self.text != self.saved.text:
            replace_unless_edited(self.path, self.saved.encode(self.saved.text), self.saved.encode(self.text))
            self.saved = Decoded(self.text, self.saved.encoding, self.saved.bom)

    def _checked(self, edits: Sequence[Edit]) -> str:
        """The text after the edits, if it reads as they intend."""
        ordered = sorted(dict.fromkeys(edits), key=lambda edit: edit.splice.start)
        text = self.syntax.laid_out(self.text, [edit.splice for edit in ordered])
        try:
            self.saved.encode(text)
        except UnicodeError:
            raise Refused("the new text is not valid Unicode") from None
        if self._reading is None:
            self._reading = self.syntax.read(self.text)
        if not _differs_only_by(self._reading, self.syntax.read(text), ordered):
            raise Refused("the markup there cannot hold the new text as it is")
        return text


def _differs_only_by(before: str, after: str, edits: Sequence[Edit]) -> bool:
    """Whether ``after`` is ``before`` with the ``was`` of each edit replaced once by its ``means``."""
    waiting = [edit for edit in reversed(edits) if edit.was != edit.means]
    old = new = 0
    while waiting:
        same = _common_length(before, old, after, new)
        if waiting[-1].means is None:
            return len(waiting) == 1 and after[new + same :].endswith(before[old + same :])
        # The cells of a table are read in another order than they are written, so any edit may come next.
        for index in reversed(range(len(waiting))):
            _splice, was, means = waiting[index]
            means = means or ""
            # The first difference lies inside the edit, or in text after it that starts as the edit does.
            for skip in range(same, max(same - len(was) - len(means), 0) - 1, -1):
                if before.startswith(was, old + skip) and after.startswith(means, new + skip):
                    break
            else:
                continue
            old, new = old + skip + len(was), new + skip + len(means)
            del waiting[index]
            break
        else:
            return False
    return before[old:] == after[new:]


def _common_length(one: str, start: int, other: str, other_start: int) -> int:
    """How far the two texts are alike from these offsets."""
    length = 0
    while True:
        ours, theirs = start + length, other_start + length
        pieces = [one[ours : ours + _STRIDE], other[theirs : theirs + _STRIDE]]
        if pieces[0] != pieces[1] or not pieces[0]:
            return length + sum(1 for _same in takewhile(bool, map(operator.eq, *pieces)))
        length += len(pieces[0])
