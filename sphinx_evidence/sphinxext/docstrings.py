"""Where the docstring is written that autodoc shows for a name."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from sphinx_evidence.code.languages.python.outline import Docstring, Outline
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.core.files import LINE_BREAK, NotText, decode
from sphinx_evidence.core.findings import Place


def docstring_starts(file: str, name: str) -> list[Place]:
    """Each place where it may start, the likeliest first. autodoc names the heir, not the class above it."""
    known, guessed = list[Place](), list[Place]()
    for path, dotted in dict.fromkeys([(file, name), *definitions_of(name)]):
        try:
            starts = _starts(Path(path).read_bytes())
        except (OSError, NotText, Unparsed):
            continue
        parts = dotted.split(".")
        tails = (".".join(parts[skipped:]) for skipped in range(len(parts)))
        line = next((starts[tail] for tail in tails if tail in starts), None)
        if line:
            known.append(Place(path, line))
        else:
            guessed.append(Place(path, starts.get("", 1)))
    return known + guessed


def definitions_of(name: str) -> Iterator[tuple[str, str]]:
    """The file and name of the object in each class that may define it. autodoc has imported them all."""
    parts = name.split(".")
    split = next((n for n in range(len(parts), 0, -1) if ".".join(parts[:n]) in sys.modules), 0)
    owner, found = None, sys.modules.get(".".join(parts[:split]))
    for part in parts[split:]:
        owner, found = found, inspect.getattr_static(found, part, None)
    for holder, member in ((owner, f".{parts[-1]}"), (found, "")):
        bases: tuple[type, ...] = holder.__mro__ if isinstance(holder, type) else ()
        for base in bases:
            if file := getattr(sys.modules.get(base.__module__), "__file__", None):
                yield file, base.__qualname__ + member


@lru_cache(maxsize=16)
def _starts(code: bytes) -> dict[str, int]:
    """For the module (named "") and each documented name in it, the line of its first words."""
    lines = LINE_BREAK.split(decode(code).text)
    module = Outline("\n".join(lines))
    starts = {"": _first_words(module.docstring)} if module.docstring else {}
    for part in module.parts:
        line = part.first
        while line > 1 and lines[line - 2].lstrip().startswith("#:"):
            line -= 1
        if part.docstring:
            starts[part.declaration.dotted_name] = _first_words(part.docstring)
        elif "#:" in lines[line - 1]:
            starts[part.declaration.dotted_name] = line
    return starts


def _first_words(docstring: Docstring) -> int:
    text = docstring.value
    return docstring.first + text[: len(text) - len(text.lstrip())].count("\n")
