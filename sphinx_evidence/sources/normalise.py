"""The differences between two texts that cannot change their meaning.

There are two steps. `tidy` may change a text's length, and gives the form that people are shown.
`english.folding.fold` swaps characters one for one, so that an offset means the same before and after it.
"""

from __future__ import annotations

import re
import unicodedata

LINE = "\n"
BLOCK = "\f"
"""Tidy text has one character between words: a space, `LINE`, or `BLOCK` between paragraphs."""
BARRIER = "\ufffc"
"""Stands for text that was taken out, so that no quote can match across the hole."""

SHAPERS = "\u200c\u200d"
"""Zero-width, but part of the spelling of Persian words and emoji: shown there, and never compared."""

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060-\u2064\ufe0e\ufe0f\ufeff]"
    r"(?:(?<=\x1b)\[[\d;]*m)?"  # the rest of a colour in a saved log
)
_IDLE_SHAPER = re.compile(rf"[{SHAPERS}](?:(?<![^\0-\u05ff\s].)|(?![^\0-\u05ff\s]))")
_SURROGATE = re.compile("[\ud800-\udfff]")
# Ligatures, the ellipsis and half-width kana: the only compatibility forms that are safe to expand.
_EXPANDED = re.compile("[\u0132\u0133\u2026\ufb00-\ufb06\ufb13-\ufb17\uff61-\uff9f\uffe0-\uffe6]+")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u2e80-\u312f\u31a0-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)


def tidy(text: str) -> str:
    """Compose accents, expand ligatures and drop what is invisible. Whitespace is left alone."""
    text = _INVISIBLE.sub("", text)
    if text.isascii():
        return text
    text = _EXPANDED.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _IDLE_SHAPER.sub("", text))
    return unicodedata.normalize("NFC", _SURROGATE.sub("\ufffd", text))


def one_line(text: str) -> str:
    return " ".join(text.split())


def is_unspaced(character: str) -> bool:
    """Whether the character's script puts no spaces between words, as Chinese and Thai do not."""
    return bool(_UNSPACED.match(character))


def is_word(character: str) -> bool:
    """Whether the character is part of a word, in a script that marks where words end."""
    if not character or is_unspaced(character):
        return False
    return character.isalnum() or character == "_" or unicodedata.category(character).startswith("M")


def raised(number: str) -> str:
    """A whole number in superscript characters; nothing for any other text."""
    return number.translate(_RAISED) if re.fullmatch(r"[-+−–]?[0-9]+", number) else ""
