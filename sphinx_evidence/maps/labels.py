"""The label and the id that a node gets when its author gives none."""

from __future__ import annotations

import re
import textwrap
import unicodedata

_LONGEST = 60


def short_label(text: str) -> str:
    """Return the first words of the text. A first word that is too long is cut."""
    text = " ".join(text.split()).removesuffix(".")
    if len(text) <= _LONGEST:
        return text
    return textwrap.wrap(text, _LONGEST - 1, break_on_hyphens=False)[0].rstrip(",;:") + "…"


def slug(text: str) -> str:
    """Return its words in lower case, joined by hyphens. Authors store these in links."""
    text = re.sub("['’]", "", unicodedata.normalize("NFC", text).lower())
    # Letters, their accents and digits: `\w` leaves out the vowel signs of many scripts.
    return "-".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split())
