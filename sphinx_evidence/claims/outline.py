"""A page's source as front matter and sections of plain lines, with code and comments left out.

Decision records are read from their source because the parsed page has lost what we need: MyST drops
a link's target in front matter, and front matter that is not quite YAML.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_UNDERLINE = re.compile(r"""([=\-~^"'`#*+:._])\1{2,}\s*""")
_LITERAL_DIRECTIVE = re.compile(
    r"\s*\.\. (?:(?:code|code-block|sourcecode|raw)::|(?!\S+ ?::)[^_\[|]).*|\s*\.\."
)


@dataclass
class Section:
    heading: str
    lines: list[str] = field(default_factory=list)


def outline(text: str, *, markdown: bool) -> tuple[list[str], list[Section]]:
    """The front matter's lines, and the sections. The first section is what precedes any heading."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    front = _FRONT_MATTER.match(text) if markdown else None
    lines = _markdown_prose(text[front.end() if front else 0 :]) if markdown else _rst_prose(text)
    sections = [Section("")]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if markdown and (hashed := re.match(r" {0,3}#{1,6}\s+(.*)", line)):
            sections.append(Section(hashed[1].rstrip("# \t")))
        elif _UNDERLINE.fullmatch(line):
            continue
        elif line.strip() and _underlines(following, line, markdown):
            sections.append(Section(line.strip()))
        else:
            sections[-1].lines.append(line)
    return (front[1].split("\n") if front else []), sections


def _underlines(line: str, above: str, markdown: bool) -> bool:
    if markdown and (line[:1] not in "=-" or re.match(r"\s*[-*+|>]\s", above)):
        return False
    return bool(_UNDERLINE.fullmatch(line))


def _markdown_prose(text: str) -> list[str]:
    lines, fence, in_comment = [], "", False
    for line in text.split("\n"):
        match = _FENCE.match(line)
        if fence:
            if match and match[1].startswith(fence) and not match[2].strip():
                fence = ""
            line = ""
        elif match and not in_comment and not (match[1][0] == "`" and "`" in match[2]):
            fence, line = match[1], ""
        else:
            line = re.sub(r"<!--.*?-->", "", f"<!--{line}" if in_comment else line)
            line, opened, _ = line.partition("<!--")
            in_comment = bool(opened)
        lines.append(line)
    return lines


def _rst_prose(text: str) -> list[str]:
    lines: list[str] = []
    skip_deeper_than: int | None = None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip())
        if skip_deeper_than is not None and (not line.strip() or indent > skip_deeper_than):
            lines.append("")
            continue
        literal = _LITERAL_DIRECTIVE.fullmatch(line.rstrip())
        opens = literal or (line.rstrip().endswith("::") and not line.lstrip().startswith(".."))
        skip_deeper_than = indent if opens and not _UNDERLINE.fullmatch(line) else None
        lines.append("" if literal else line)
    return lines
