"""Splitting English prose into sentences. Backticks mark code, in which no sentence ends."""

from __future__ import annotations

import re
from itertools import pairwise

from sphinx_evidence.english.words import masked

_END = re.compile(
    r"""(?<![.!?])[.!?]+["')\]*_]*(?:\[\^?\w{1,20}\])*(?=\s)"""
    r"|[。！？][」』）]*|(?=\n[ \t]*\n|\f)"
)
_ABBREVIATION = re.compile(
    r"(?:(?<![\w'])(?:(?i:e\.g|i\.e|eg|ie|cf|vs?|viz|approx|ca|fig|figs|eq|vol|pp?|sec|resp|incl|a\.k\.a)"
    r"|Dr|Mrs?|Ms|Prof|St|Jr|Sr|Art|al|U\.S|U\.K|U\.S\.C|C\.F\.R|Ph\.D)"
    r"|(?:^|[A-Z]\S* |by |and |[,.]\W? )[A-Z]|\.\.)$"
)
_ENDS_UNLESS_CONTINUED = re.compile(
    r"\b(?:etc|Inc|Ltd|Co|Corp|No|no|[ap]\.m|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)$"
)
_NEXT = re.compile(r"\s*(\S?)")


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and end of each sentence of a plain paragraph, without the space around it."""
    plain = masked(text)
    cuts = [0, *(end.end() for end in _END.finditer(plain) if _ends_sentence(plain, end)), len(text)]
    spans = []
    for start, end in pairwise(cuts):
        piece = text[start:end]
        if words := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(words)))
    return spans


def _ends_sentence(text: str, end: re.Match[str]) -> bool:
    if end[0][:1] not in (".", "!", "?"):
        return True
    before = text[max(end.start() - 24, 0) : end.start()]
    following = _NEXT.match(text, end.end())
    continues = bool(following and following[1] and not following[1].isupper())
    if end[0] != "." and not end[0].startswith(".["):  # a quoted or bracketed end, or an ellipsis
        return not (following and following[1].islower())
    return not (_ABBREVIATION.search(before) or (continues and _ENDS_UNLESS_CONTINUED.search(before)))
