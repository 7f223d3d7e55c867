"""`go.mod`. Its grammar is a verb and its words on each line, or a verb before a block of such lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from sphinx_evidence.code.data import DataModule, Table, uncertain
from sphinx_evidence.code.definitions import Files
from sphinx_evidence.code.model import Unparsed

_WORD = re.compile(r'//.*|"([^"]*)"|`([^`]*)`|([()]|=>|(?:(?!//|=>)[^\s()])+)')
_WORDS_AFTER = {"module": 1, "go": 1, "toolchain": 1, "require": 2}


def read(text: str, file: Path, files: Files) -> DataModule:
    table, statements = Table(), list(_statements(text))
    replaced = {tuple(words[: words.index("=>")]): words for _, verb, words in statements if "=>" in words}
    for line, verb, words in statements:
        if len(words) != _WORDS_AFTER.get(verb, len(words)):
            raise Unparsed(f"`{verb}` has too many or too few words", line)
        if verb == "require":
            other = replaced.get(tuple(words)) or replaced.get((words[0],))
            version = uncertain("a `replace` gives it another source", " ".join(other)) if other else words[1]
            table.add((verb, words[0]), version, line, line)
        elif verb in _WORDS_AFTER:
            table.add((verb,), words[0], line, line)
    return table.module(file)


def _statements(text: str) -> Iterator[tuple[int, str, list[str]]]:
    block, opened = "", 0
    for line, row in enumerate(text.split("\n"), 1):
        words = [word for parts in _WORD.findall(row) if (word := "".join(parts))]
        if words[1:] == ["("]:
            block, opened = words[0], line
        elif words == [")"]:
            block = ""
        elif words and words[1:] != ["(", ")"]:
            yield (line, block, words) if block else (line, words[0], words[1:])
    if block:
        raise Unparsed("a bracket is never closed", opened)
