"""The words by which components are searched and compared."""

from __future__ import annotations

import atexit
import re
import sqlite3
import unicodedata
from functools import cache, lru_cache

from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.features.knowledge.spelling import american

_TOKEN = re.compile(
    r"\d+(?:[.,]\d+)*|[^\s!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f«»，！？：；（）]+(?:\+\+|#|'[a-z]+)?"
)
_ACCENT = re.compile("[\u0300-\u036f]")
_FILLERS = frozenset(("a", "an", "the"))


@cache
def _stemmer() -> sqlite3.Connection:
    """SQLite's own Porter stemmer, which unlike the Python ones takes no time to load."""
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.execute("CREATE VIRTUAL TABLE word USING fts5 (text, content = '', tokenize = 'porter ascii')")
    db.execute("CREATE VIRTUAL TABLE stem USING fts5vocab (word, instance)")
    atexit.register(db.close)
    return db


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    word = word.removesuffix("'s")
    if not (word.isascii() and word.isalpha()):
        return word
    db = _stemmer()
    db.execute("INSERT INTO word VALUES (?)", (american(word),))
    found: str = db.execute("SELECT term FROM stem").fetchone()[0]
    db.rollback()
    return found


def _is_unspaced(token: str) -> bool:
    from sphinx_evidence.sources.normalise import is_unspaced

    return any(map(is_unspaced, token))


def _tokens(text: str) -> list[str]:
    text = text.casefold().replace("’", "'")
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _TOKEN.findall(text)


@lru_cache(maxsize=2**14)
def terms(text: str) -> tuple[str, ...]:
    """Stems and numbers; in scripts with no spaces, each pair of characters."""
    found: list[str] = []
    for token in _tokens(text):
        if not token.isascii() and _is_unspaced(token):
            found += [token[at : at + 2] for at in range(max(len(token) - 1, 1))]
        elif token[0].isdigit():
            found.append(token.replace(",", "").replace(".", "·"))
        elif token not in STOP_WORDS and not token.endswith("n't"):
            found.append(stem(token).replace("+", "p").replace("#", "sharp").replace("'", ""))
    return tuple(found)


@lru_cache(maxsize=2**14)
def title_key(title: str) -> str:
    """Equal for titles that differ only in case, punctuation, articles and word endings."""
    return " ".join(stem(token) for token in _tokens(title) if token not in _FILLERS) or title


def conflict(one: str, other: str) -> str:
    """Why two wordings that look alike do not say the same, if that shows."""
    from sphinx_evidence.english.amounts import has_figures, not_quoted
    from sphinx_evidence.english.words import is_negated

    if has_figures(one) and has_figures(other) and (not_quoted(one, other) or not_quoted(other, one)):
        return "their figures differ"
    return "only one of them is negated" if is_negated(one) != is_negated(other) else ""
