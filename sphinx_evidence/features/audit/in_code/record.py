"""``evidence.names``: the names that the docs use and the code had, and the definition of each default.

It is a stored format. Each line stands alone, so git merges two branches by keeping the lines of both.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from sphinx_evidence.core.files import UnreadableFile, read_text, shown_path
from sphinx_evidence.features.audit.config import RECORD_FILE
from sphinx_evidence.features.audit.in_code.stated import Stated

VERSION = 1
Row = tuple[str, ...]

_HEAD = "# sphinx-evidence names, version {}. `sphinx-evidence check --fix` keeps this file current."
_VERSION = re.compile(r"# sphinx-evidence names, version (\d{1,9})\b.*")
_FIELDS = {"name": 2, "flag": 2, "path": 2, "default": 5}
_CONFLICT = re.compile(r"(?:<{7}|={7}|>{7}|\|{7})(?: .*)?")


class Record:
    def __init__(self, root: Path, rows: Iterable[Row] = ()) -> None:
        self.root, self.rows = root, set(rows)
        self._definitions = defaultdict(set)
        for row in self.rows:
            if row[0] == "default":
                self._definitions[row[:3]].add((root / row[3], row[4]))

    def key_of(self, stated: Stated) -> Row:
        """How the row of a default starts. Its definition's file and name follow."""
        name = ".".join((*stated.entry.owners, stated.entry.name))
        return "default", shown_path(stated.place.file, self.root), name

    def definitions_of(self, stated: Stated) -> set[tuple[Path, str]]:
        return self._definitions.get(self.key_of(stated), set())

    def text(self) -> str:
        rows = ("\t".join(row) for row in sorted(self.rows) if all(part.isprintable() for part in row))
        return "\n".join([_HEAD.format(VERSION), *rows, ""])


def read_record(root: Path, *, merging: bool = False) -> Record:
    """Raises `UnreadableFile`. With ``merging``, both sides of a conflict are taken."""
    path = root / RECORD_FILE
    if not path.is_file() or not path.resolve().is_relative_to(root):
        fix = "Run `sphinx-evidence check --fix`, and commit the file."
        raise UnreadableFile(str(path), "the project has no such file", 1, fix)
    rows, has_version = [], False
    for line, text in enumerate(read_text(path, 100 * 2**20).text.splitlines(), 1):
        row = tuple(text.strip().split("\t"))
        if version := _VERSION.fullmatch(text):
            has_version = True
            if int(version[1]) > VERSION:
                raise UnreadableFile(
                    str(path), "it comes from a newer release", line, "Upgrade sphinx-evidence."
                )
        elif _CONFLICT.fullmatch(text):
            if not merging:
                fix = "Run `sphinx-evidence check --fix`, which keeps both sides."
                raise UnreadableFile(str(path), "it has a merge conflict", line, fix)
        elif has_version and _FIELDS.get(row[0]) == len(row):
            rows.append(row)
        elif text.strip():
            cause = (
                "the line is not a kind and a name, with a tab between"
                if has_version
                else "it gives no version"
            )
            raise UnreadableFile(str(path), cause, line)
    if not has_version:
        raise UnreadableFile(str(path), "it gives no version")
    return Record(root, rows)
