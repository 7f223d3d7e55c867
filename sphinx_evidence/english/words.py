"""The words of an English sentence, reduced to what two wordings of one statement share."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache

from sphinx_evidence.english.folding import fold
from sphinx_evidence.english.stop_words import STOP_WORDS


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(pattern: str) -> re.Pattern[str]:
    """Whole words in any letter case. A line break in ``pattern`` and the indent after it are dropped."""
    joined = re.sub(r"\n *", "", pattern)
    return re.compile(rf"(?<![\w-])(?:{joined})(?![\w-]|'t\b)", re.IGNORECASE)


MASK = "\ufffd"
_CODE = re.compile(r"`[^`\n]+`")
_ADDRESS = re.compile(r"""\b(?:https?://|www\.)[^\s<>"`]*[^\s<>"`.,;:!?)\]']""")
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:'[a-z]+)?")
_NEGATION = any_of(
    r"""not(?! only| just)|no(?! more than| less than| fewer than| later than)|never|cannot|none|neither
    |\w+n't|unable to|fails? to|failed to|lacks?|unsupported"""
)
_NAME = re.compile(r"(?<![\w.])(?:[A-Z][\w+#]*[\w+#]|[a-z]+[A-Z]\w*)")
_CALENDAR = word_set(
    """January February March April May June July August September October November December Monday
    Tuesday Wednesday Thursday Friday Saturday Sunday"""
)


def _blank(found: re.Match[str]) -> str:
    return MASK * len(found[0])


def masked(text: str) -> str:
    """``text`` at the same length, with straight quotes and with its code and addresses blanked out."""
    text = text if text.isascii() else fold(text)
    text = _CODE.sub(_blank, text) if "`" in text else text
    return _ADDRESS.sub(_blank, text) if "://" in text or "www." in text else text


def addresses(text: str) -> list[re.Match[str]]:
    """The web addresses that are written out, other than in code."""
    return list(_ADDRESS.finditer(_CODE.sub(_blank, text))) if "://" in text else []


def code_in(text: str) -> list[str]:
    return [code.strip("`") for code in _CODE.findall(text)]


@cache
def _stemmer() -> Callable[[str], str]:
    import snowballstemmer

    stem_word: Callable[[str], str] = snowballstemmer.stemmer("english").stemWord
    return stem_word


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    return _stemmer()(word.lower()) if len(word) < 40 else word.lower()


def content_words(text: str) -> list[str]:
    words = _WORD.findall(_ADDRESS.sub(" ", fold(text)))
    return [word for word in words if word.lower() not in STOP_WORDS and not word.endswith("n't")]


def stems(text: str) -> list[str]:
    return [stem(word) for word in content_words(text)]


def is_negated(text: str) -> bool:
    return len(_NEGATION.findall(masked(text))) % 2 == 1


def names(text: str) -> list[str]:
    """The proper names. A sentence's first word counts only if its spelling shows it, as ``SQLite`` does."""
    found = _NAME.finditer(masked(text))
    return [
        name[0]
        for name in found
        if name[0] not in _CALENDAR
        and name[0].lower() not in STOP_WORDS
        and (name.start() > 1 or not name[0].istitle())
    ]


def is_english(text: str) -> bool:
    """Too few words to tell count as English."""
    words = _WORD.findall(masked(text[:20_000]).lower())
    common = sum(word in ("the", "and", "of", "to", "is", "that", "for", "with", "are") for word in words)
    return len(words) < 80 or common >= 0.025 * len(words)
