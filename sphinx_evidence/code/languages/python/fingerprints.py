"""The words that a review's fingerprint of Python code is taken from. This is a stored format."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sphinx_evidence.code.words import CLOSERS, OPENERS, WORD, literal, unwrapped

_TOKEN = re.compile(
    rf"""(?P<skip>\#[^\n]*|\\\n) | (?P<end>\n[ \t]*)
      | (?P<string>[A-Za-z]{{0,2}}(?P<long>'''|\"\"\")(?:\\.|.)*?(?P=long)
          | (?i:[ft]r?|r[ft])(?P<f>['"])(?:\\.|\{{\{{|\{{[^{{}}\n]*\}}|(?!(?P=f))[^\n])*+(?P=f)
          | [A-Za-z]{{0,2}}(?P<short>['"])(?:\\.|(?!(?P=short))[^\n])*+(?P=short))
      | {WORD}""",
    re.VERBOSE | re.DOTALL,
)


def words_of(code: str) -> Iterator[str]:
    """Each statement's depth and words, without comments and docstrings."""
    widths: list[int] = []
    words: list[str] = []
    width = brackets = strings = 0
    for token in _TOKEN.finditer(f"\n{code}\n"):
        text = token[0]
        if token["skip"] or (token["end"] and brackets > 0):
            continue
        if not token["end"]:
            if text in OPENERS:
                brackets += 1
            elif text in CLOSERS:
                brackets -= 1
            strings = strings + 1 if token["string"] else 0
            words.append(literal(text))
            continue
        if strings and words[0] in ("def", "async", "class") and words[-strings - 1] == ":":
            del words[-strings:]
        elif strings == len(words):
            words.clear()
        if words:
            widths = [*(outer for outer in widths if outer < width), width]
            yield f"\n{len(widths)}"
            yield from unwrapped(words)
        words, strings, width = [], 0, len(text.expandtabs())
