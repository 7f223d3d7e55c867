"""Telling code from comments and strings, in any language that Pygments knows.

The answer is a string as long as the text, with one of the letters below for each of its characters.
"""

from __future__ import annotations

import re
from collections import defaultdict
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

PLAIN, OPERATOR, KEYWORD, STRING, COMMENT, DOCSTRING = ".okscd"
MAX_LEXED = 2**20
"""In a longer text, which would take Pygments many seconds, comments are known by their usual markers."""

_USUAL_COMMENT = re.compile(r"^[ \t]*+(?:#|//|;|--[ \t]).*|(?<=[ \t])(?:#|//)[ \t].*", re.MULTILINE)
_SHEBANG = re.compile(r"#!\S*?(?:env +)?([a-z]+)[\d.]*\s")


@cache
def _patterns() -> tuple[dict[str, list[str]], list[tuple[str, str]]]:
    """Languages by a whole name or a ``*.suffix``, and by any other glob. Pygments' own search is slow."""
    from pygments.lexers import get_all_lexers

    simple, globs = defaultdict(list), []
    for _title, aliases, patterns, _types in get_all_lexers(plugins=False):
        for pattern in patterns if aliases else ():
            if re.search(r"[*\[?]", pattern.removeprefix("*.")):
                globs.append((pattern, aliases[0]))
            else:
                simple[pattern].append(aliases[0])
    return dict(simple), globs


def language_of(name: str, text: str) -> str:
    """Pygments' name for the language of a file with this name and text, or nothing."""
    from pygments.lexers import find_lexer_class_for_filename

    simple, globs = _patterns()
    for spelling in (name, name.lower()):
        dots = (at for at, character in enumerate(spelling) if character == ".")
        keys = [spelling, *(f"*{spelling[at:]}" for at in dots)]
        found = next((simple[key] for key in keys if key in simple), None)
        found = found or [language for glob, language in globs if fnmatchcase(spelling, glob)]
        if len(found) > 1:  # such as `.m` and `.h`
            chosen: Any = find_lexer_class_for_filename(spelling, text[:4096])
            found = chosen.aliases if chosen else found
        if found:
            return "" if found[0] == "text" else found[0]
    program = _SHEBANG.match(text)
    return program[1] if program and _lexer(program[1]) else ""


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None


@cache
def _letter(kind: Any) -> str:
    from pygments.token import Comment, Keyword, Literal, Number, Operator, Punctuation, String

    letters = (
        (Comment.Preproc, PLAIN),  # `#define`, and a template's tags
        (Comment.PreprocFile, PLAIN),
        (Comment.Hashbang, PLAIN),
        (Comment, COMMENT),
        (String.Doc, DOCSTRING),
        (Number, PLAIN),
        (Literal, STRING),
        (Operator.Word, KEYWORD),
        (Keyword, KEYWORD),
        (Operator, OPERATOR),
        (Punctuation, OPERATOR),
    )
    return next((letter for family, letter in letters if kind in family), PLAIN)


def kinds_of(text: str, language: str) -> str:
    lexer = _lexer(language) if language and len(text) <= MAX_LEXED else None
    kinds = _lexed(text + "\n", lexer) if lexer else ""
    if len(kinds) == len(text) + 1:  # a few lexers drop or add text
        return kinds[:-1]
    letters = bytearray(PLAIN.encode()) * len(text)
    for comment in _USUAL_COMMENT.finditer(text):
        letters[comment.start() : comment.end()] = COMMENT.encode() * len(comment[0])
    return letters.decode()


def _lexed(text: str, lexer: Any) -> str:
    from pygments.token import Comment

    has_preprocessor = lexer.aliases[0] in ("c", "cpp", "objective-c")
    parts: list[str] = []
    last_code = "\n"
    for _at, kind, value in lexer.get_tokens_unprocessed(text):
        letter = _letter(kind)
        if letter == DOCSTRING and "python" in lexer.aliases and last_code in "([{,=+%\\":
            letter = STRING  # Pygments takes any long string that starts a line for a docstring
        # Each line comment must start afresh. The lines under `#if 0` are one comment.
        ends_line = letter in (COMMENT, DOCSTRING) and not (has_preprocessor and kind is Comment)
        size = len(value.rstrip("\n")) if ends_line else len(value)
        parts += (letter * size, PLAIN * (len(value) - size))
        if letter != COMMENT and value.strip():
            last_code = value.rstrip()[-1]
    return "".join(parts)
