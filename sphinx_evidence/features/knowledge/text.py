"""The parts of a component's text, and the codes in it. Offsets are into the text as it is saved."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.features.knowledge.taxonomy import PREFIX, code_of

_FRONT_MATTER = re.compile(
    r"\A\s*---[ \t]*(?:\r\n|\r|\n)(?:(.*?)(?<![^\r\n])(?:---|\.\.\.)[ \t]*(?![^\r\n]))?", re.S
)
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})")
_SECTION = re.compile(r"##[ \t]+(\S.*)")
_REFERENCE = re.compile(
    rf"""(?<!`)(`+)[^`]+\1(?!`) | \\. | https?://[^\s<>)\]]+
    | \[(?P<bracketed>(?i:{PREFIX})-[0-9]{{1,9}})(?=\]|:?[ ][^\[\]]{{1,200}}\]|,)
      (?![^\[\]]{{0,200}}\]\(https?:)
      (?=[^\[\]]{{0,200}}\](?:\((?P<path>[^()\s]{{1,300}})\))?)
    | (?<![\w/-])(?<!\]\()(?<!\\\[)(?P<bare>(?:{PREFIX})-[0-9]{{5}})(?![\w-])""",
    re.VERBOSE,
)
_SPECIAL = re.compile(r"[\\`*\[\]<|]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|^[#>+~=-]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_INLINE = re.compile(r"\\([!-/:-@\[-`{-~])|\[([^\[\]]*)\]\([^()\s]*\)|\*\*|`")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


class Row(NamedTuple):
    number: int
    start: int
    end: int
    """Past its line break."""
    text: str
    section: str
    """The title of the ``##`` section that it is in or opens, in lower case."""
    is_heading: bool
    is_code: bool
    fence: str
    """The fence that is open after it."""


class Reference(NamedTuple):
    code: str
    start: int
    end: int
    bracketed: bool
    path: tuple[int, int] | None
    """Where the address stands, if the code is the text of a Markdown link."""


def front_matter(text: str) -> re.Match[str] | None:
    """Group 1 is the YAML, or None if it is never closed."""
    return _FRONT_MATTER.match(text)


def body_rows(text: str) -> list[Row]:
    head = front_matter(text)
    start = head.end() if head else 0
    first, section, fence, rows = len(LINE_BREAK.findall(text[:start])) + 1, "", "", []
    for number, line in enumerate(_LINE.finditer(text, start), first):
        mark, inside = _FENCE.match(line[1]), bool(fence)
        if mark and not fence:
            fence = mark[1]
        elif mark and mark[1].startswith(fence) and not line[1][mark.end() :].strip():
            fence = ""
        heading = None if fence else _SECTION.match(line[1])
        section = heading[1].strip("# \t:").lower() if heading else section
        if line[0]:
            rows.append(
                Row(number, *line.span(), line[1], section, bool(heading), inside or bool(fence), fence)
            )
    return rows


def references(line: str) -> Iterator[Reference]:
    """Codes in brackets, and five-digit ones without; but not in code, an address or a link to the web."""
    for match in _REFERENCE.finditer(line):
        if (group := "bracketed" if match["bracketed"] else "bare") and match[group]:
            code = code_of(match[group][:2].upper(), int(match[group][3:]))
            yield Reference(
                code, *match.span(group), group == "bracketed", match.span("path") if match["path"] else None
            )


def title_after(line: str, reference: Reference) -> str:
    """The words that follow a code, which are often its title."""
    rest = line[reference.path[1] + 1 if reference.path else reference.end :]
    return plain(re.split(r" [—–] | -- |[,;] *\[|(?<!\\)\]", rest.lstrip("]:(—–- *"), maxsplit=1)[0]).strip(
        " ().*"
    )


def clean(text: str) -> str:
    """On one line, with nothing that a file or terminal cannot hold."""
    return " ".join(_CONTROL.sub("", text).split())


def escaped(text: str) -> str:
    """Plain text as Markdown, which also serves in a table's cell."""
    return _SPECIAL.sub(r"\\\g<0>", clean(text))


def plain(markdown: str) -> str:
    return clean(_INLINE.sub(lambda match: match[1] or match[2] or "", markdown))


def capitalised(text: str) -> str:
    """A first word such as ``eSIM`` or ``send_event`` stays as it is."""
    first = text.partition(" ")[0]
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    head = text[:limit]
    return (head.rpartition(" ")[0] or head[:-1]).rstrip(" ,;:") + "…"


def slug(title: str) -> str:
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", letters.replace("'", "")))
    return words if len(words) <= 50 else words[:51].rpartition("-")[0] or words[:50]


def newline_of(text: str) -> str:
    first = LINE_BREAK.search(text)
    return first[0] if first else "\n"
