"""One spelling for characters that differ only in type. An offset means the same before and after."""

from __future__ import annotations

import re

_HYPHENS = "\u2010\u2011\u2212\ufe63\uff0d"
_LONG_DASHES = "\u2012\u2013\u2014\u2015\u2e3a\ufe58"
_FOLDED = {
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys(_HYPHENS, "-"),
    **dict.fromkeys(_LONG_DASHES, "—"),
}
_FOLDABLE = re.compile(f"[{''.join(_FOLDED)}]")


def fold(text: str) -> str:
    """Straighten quotes, narrow full-width forms, and leave one kind of hyphen and one of dash."""
    return _FOLDABLE.sub(lambda found: _FOLDED[found[0]], text)
