"""Decoding a text source: by its byte order mark, then its header, then what it declares itself."""

from __future__ import annotations

import codecs
import contextlib
import re

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import NotText, decode
from sphinx_evidence.sources.formats import Content

NOT_TEXT = "the source is not in a format that can be read"

_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([\w:.-]+)""", re.IGNORECASE)
_DECLARED = re.compile(
    r"""(?:<meta\b[^>]{0,200}?charset|<\?xml\b[^>]{0,100}?encoding|^#.{0,40}?coding)\s*[=:]\s*["']?\s*([\w:.-]+)""",
    re.IGNORECASE | re.MULTILINE,
)
# As in browsers, these labels stand for the larger sets that their users really have.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_ALIASES = {"windows-31j": "cp932", "x-sjis": "cp932", "windows-874": "cp874", "x-gbk": "gbk"}
_CONTROL = re.compile(r"[\x00-\x06\x0e-\x1a]")
_NOT_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "undefined", "utf-7")


def decode_text(content: Content) -> tuple[str, str]:
    """The text with ``\\n`` line ends, and a doubt about it when its encoding had to be guessed."""
    text, doubt = _decode(content)
    head = text[:8192]
    if len(_CONTROL.findall(head)) > 2 + len(head) / 100:
        kind = content.content_type.partition(";")[0].strip() or content.suffix
        raise Unreadable(f"{NOT_TEXT} (`{kind}`)" if kind else NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n"), doubt


def _decode(content: Content) -> tuple[str, str]:
    data = content.data
    declared = _CHARSET.search(content.content_type), _DECLARED.search(data[:4096].decode("latin-1"))
    labels = [codec for found in declared if found and (codec := _codec(found[1]))]
    # Other encodings are almost never valid UTF-8 by chance, so a label that says otherwise is wrong.
    # The exception is ISO-2022, which is written in ASCII.
    with contextlib.suppress(NotText):
        decoded = decode(data)
        if decoded.bom or not any(label.startswith("iso2022") for label in labels):
            return decoded.text, ""
    for label in labels:
        with contextlib.suppress(UnicodeError, LookupError):
            return data.decode(label), ""

    text, is_doubtful = _guess(data)
    problem = (
        f"is not in its declared charset ({labels[0]})" if labels else "is not UTF-8 and declares no charset"
    )
    return text, f"the source {problem}" if is_doubtful else ""


def _guess(data: bytes) -> tuple[str, bool]:
    from charset_normalizer import from_bytes

    # The library read 0 of 40 samples of UTF-8 with one stray byte rightly, and browsers read them all.
    lenient = data.decode("utf-8", "replace")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) > 2 * lenient.count("\ufffd"):
        return lenient, False
    # Left to choose freely, it took 19 of 60 short Western texts for another alphabet.
    western = from_bytes(data, cp_isolation=["cp1252"]).best()
    if western is not None:
        return str(western), False
    other = from_bytes(data).best()
    return data.decode("cp1252", "replace") if other is None else str(other), True


def _codec(label: str) -> str | None:
    try:
        name = codecs.lookup(_ALIASES.get(label.lower(), label)).name
    except LookupError:
        return None
    return None if name in _NOT_CHARSETS else _SUPERSETS.get(name, name)
