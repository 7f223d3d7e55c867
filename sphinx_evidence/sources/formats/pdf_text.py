"""The lines of a PDF page, corrected by where its characters stand."""

from __future__ import annotations

import ctypes
import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from typing import Any

import pypdfium2.raw as raw

from sphinx_evidence.sources.formats.pdf_layout import PrintedLine
from sphinx_evidence.sources.normalise import one_line, raised, tidy

# PDFium puts U+FFFE in place of a hyphen that ends a line, and joins the two lines.
_LINE = re.compile(r"([^\s\ufffe\x02][^\r\n\ufffe\x02]*)([\ufffe\x02])?")
_TOKEN = re.compile(r"^(?P<mark>[0-9]{1,3})[A-Z]|[A-Za-z]{3,}|[0-9]+[-−]?[0-9]+")
_LETTER = re.compile(r"[^\W\d]")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_ACCENTS = dict(
    zip("´ˆ˜¯˘˙¨˚˝ˇ¸", "\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", strict=True)
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")
_RAISE = 0.2
_WORD_SPACE = 0.17
"""The narrowest gap between words, as a share of the type size."""


class TextLayer:
    def __init__(self, layer: Any, whole_words: set[str]) -> None:
        """``whole_words`` grows over a document: measuring each word once is what keeps this quick."""
        self._layer = layer.raw
        self._text: str = layer.get_text_range(errors="replace")
        self._astral = [found.start() for found in _ASTRAL.finditer(self._text)]
        self._whole_words = whole_words

    def lines(self) -> Iterator[PrintedLine]:
        for found in _LINE.finditer(self._text):
            start, end = found.span(1)
            text = _TOKEN.sub(partial(self._corrected, line_start=start), found[1])
            text = _LOOSE_ACCENT.sub(_accented, re.sub("\xad\\s*$", "-", text))
            if words := one_line(tidy(text)):
                # A line may start with a footnote's mark or a large initial, so its middle is measured.
                middle = _LETTER.search(self._text, (start + end) // 2, end)
                index = self._index(middle.start() if middle else start)
                yield PrintedLine(
                    words + "-" * bool(found[2]), self._baseline(index), round(self._size(index), 1)
                )

    def _corrected(self, token: re.Match[str], line_start: int) -> str:
        word, start = token[0], line_start + token.start()
        if word in self._whole_words:
            return word
        first, last = self._index(start), self._index(start + len(word) - 1)
        if last - first != len(word) - 1:
            return word
        if token["mark"]:  # a footnote's number is no part of its first word
            is_raised = self._baseline(first) > self._baseline(last) + _RAISE * self._size(last)
            return f"{token['mark']} {word[-1]}" if is_raised else word
        return self._with_exponent(word, first) if word[0].isdigit() else self._with_space(word, first)

    def _with_space(self, word: str, first: int) -> str:
        """PDFium can miss the space where the font changes, as after a link in italics."""
        if self._same_run(first, first + len(word) - 1):
            self._whole_words.add(word)
            return word
        for at in range(1, len(word)):
            before, after = first + at - 1, first + at
            gap = self._box(after).left - self._box(before).right
            if gap > _WORD_SPACE * self._size(after) and not self._same_run(before, after):
                return f"{word[:at]} {word[at:]}"
        return word

    def _with_exponent(self, number: str, first: int) -> str:
        """The text layer gives 10⁶ as 106."""
        last = first + len(number) - 1
        if self._same_run(first, last):
            return number
        level = self._baseline(first) + _RAISE * self._size(first)
        if self._baseline(last) <= level or abs(self._box(last).left - self._box(first).left) < 1:
            return number
        at = next(at for at in range(len(number)) if self._baseline(first + at) > level)
        return number[:at] + (raised(number[at:]) or number[at:])

    def _index(self, offset: int) -> int:
        """PDFium's index of a character. It counts the text in UTF-16 units."""
        units = offset + bisect_left(self._astral, offset)
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._layer, units))

    def _same_run(self, one: int, other: int) -> bool:
        runs = (raw.FPDFText_GetTextObject(self._layer, index) for index in (one, other))
        return len({ctypes.cast(run, ctypes.c_void_p).value for run in runs}) == 1

    def _box(self, index: int) -> Any:
        box = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._layer, index, box)
        return box

    def _baseline(self, index: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._layer, index, x, y)
        return y.value if math.isfinite(y.value) else 0

    def _size(self, index: int) -> float:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._layer, index, matrix)
        return abs(float(raw.FPDFText_GetFontSize(self._layer, index))) * math.hypot(matrix.c, matrix.d)


def _accented(found: re.Match[str]) -> str:
    """TeX draws an accent and then its letter. A pair that makes no known letter is left as it is."""
    letter = tidy(found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 else found[0]
