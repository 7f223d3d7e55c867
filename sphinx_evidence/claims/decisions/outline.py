"""A page's source as front matter and sections of plain lines, with code and comments left out.

Decision records are read from their source because the parsed page has lost what we need: MyST drops
a link's target in front matter, and front matter that is not quite YAML.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_FENCE = re.compile(r"\s*(`{3,}|~{3,}|:{3,})(.*)")
_UNDERLINE = re.compile(r"""([=\-~^"'`#*+:._])\1{2,}\s*""")
_NOTES = "admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|list-table"
_MARKDOWN_NOTE = re.compile(rf"\s*\{{?(?:{_NOTES})\b\}}?\s*(.*)")
_RST_NOTE = re.compile(rf"\s*\.\. (?:{_NOTES})::\s*(.*)")
_STRUCK_OUT = re.compile(r"~~.*?~~|<(s|del|strike)>.*?</\1>")
_LONGEST_LINE = 600


@dataclass
class Section:
    heading: str
    level: int
    lines: list[str] = field(default_factory=list)


def outline(text: str, *, markdown: bool) -> tuple[list[str], list[Section]]:
    """The front matter's lines, and the sections. The first section is what precedes any heading."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    front = _FRONT_MATTER.match(text) if markdown else None
    body = [line[:_LONGEST_LINE] for line in text[front.end() if front else 0 :].split("\n")]
    lines = _inline_links(_markdown_prose(body)) if markdown else _rst_prose(body)
    sections, styles = [Section("", 0)], {"=": 1, "-": 2} if markdown else {}
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if markdown and "#" in line and (hashed := re.match(r" {0,3}(#{1,6})\s+(.*)", line)):
            sections.append(Section(hashed[2].rstrip("# \t"), len(hashed[1])))
        elif _UNDERLINE.fullmatch(line):
            continue
        elif line.strip() and _underlines(following, line, markdown):
            sections.append(Section(line.strip(), styles.setdefault(following[0], len(styles) + 1)))
        else:
            sections[-1].lines.append(line)
    return [line[:_LONGEST_LINE] for line in front[1].split("\n")] if front else [], sections


def _underlines(line: str, above: str, markdown: bool) -> bool:
    if not line or (markdown and (line[:1] not in "=-" or re.match(r"\s*[-*+|>]\s", above))):
        return False
    # A title of one or two characters may have an underline as short.
    return bool(_UNDERLINE.fullmatch(line.rstrip() * (3 if len(line) >= len(above) else 1)))


def _markdown_prose(source: list[str]) -> list[str]:
    lines, fence, in_comment = [], "", False
    notes: list[str] = []  # the fences of open admonitions, whose content is prose
    for line in source:
        match = None if in_comment else _FENCE.match(line)
        closes = match[1] if match and not match[2].strip() else ""
        if fence:
            fence, line = "" if closes.startswith(fence) else fence, ""
        elif notes and closes.startswith(notes[-1]):
            notes.pop()
            line = ""
        elif match and (note := _MARKDOWN_NOTE.match(match[2])):
            notes.append(match[1])
            line = note[1]
        elif match and not (match[1][0] == "`" and "`" in match[2]):
            fence, line = match[1], ""
        elif in_comment or "<!--" in line:
            line = re.sub(r"<!--.*?-->", "", f"<!--{line}" if in_comment else line)
            line, opened, _ = line.partition("<!--")
            in_comment = bool(opened)
        lines.append(_STRUCK_OUT.sub("", line))
    return lines


def _inline_links(lines: list[str]) -> list[str]:
    """Write ``[text][name]`` as ``[text](target)``."""
    found = (re.match(r"\[([^\]]+)\]:\s*(\S+)", line) for line in lines if line.startswith("["))
    targets = {match[1].lower(): match[2] for match in found if match}
    if not targets:
        return lines

    def inlined(link: re.Match[str]) -> str:
        target = targets.get((link[2] or link[1]).lower())
        return f"[{link[1]}]({target})" if target else link[0]

    return [re.sub(r"\[([^\[\]]+)\](?:\[([^\]]*)\])?(?![(:])", inlined, line) for line in lines]


def _rst_prose(source: list[str]) -> list[str]:
    lines: list[str] = []
    skip_deeper_than: int | None = None
    for line in source:
        indent = len(line) - len(line.lstrip())
        if skip_deeper_than is not None and (not line.strip() or indent > skip_deeper_than):
            lines.append("")
        elif note := _RST_NOTE.match(line):
            skip_deeper_than = None
            lines.append(note[1])
        else:
            explicit = bool(re.match(r"\s*\.\.(?:\s|$)", line))  # a comment, target or other directive
            literal = line.rstrip().endswith("::") and not _UNDERLINE.fullmatch(line)
            skip_deeper_than = indent if explicit or literal else None
            lines.append("" if explicit else line)
    return lines
