"""The words by which components are searched and compared."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from sphinx_evidence.audit.words import STOP_WORDS, is_negated, stem
from sphinx_evidence.sources.normalise import is_unspaced

_TOKEN = re.compile(
    r"\d+(?:[.,]\d+)*|[^\s!-/:-@\[-`{-~\u2000-\u206f\u3000-\u303f«»，！？：；（）]+(?:\+\+|#|'[a-z]+)?"
)
_ACCENT = re.compile("[\u0300-\u036f]")
_FILLERS = frozenset(("a", "an", "the"))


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
        if not token.isascii() and any(map(is_unspaced, token)):
            found += [token[at : at + 2] for at in range(max(len(token) - 1, 1))]
        elif token[0].isdigit():
            found.append(token.replace(",", "").replace(".", "·"))
        elif token not in STOP_WORDS and not token.endswith("n't"):
            found.append(stem(token).replace("+", "p").replace("#", "sharp").replace("'", ""))
    return tuple(found)


def title_key(title: str) -> str:
    """Equal for titles that differ only in case, punctuation, articles and word endings."""
    return " ".join(stem(token) for token in _tokens(title) if token not in _FILLERS) or title


def conflict(one: str, other: str) -> str:
    """Why two wordings that look alike do not say the same, if that shows."""
    ours, theirs = ({term for term in terms(text) if term[0].isdigit()} for text in (one, other))
    if ours and theirs and ours != theirs:
        return "their figures differ"
    return "only one of them is negated" if is_negated(one) != is_negated(other) else ""
