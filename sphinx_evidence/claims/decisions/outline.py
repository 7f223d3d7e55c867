"""A page's source as front matter and sections of plain lines, with code and comments left out.

Decision records are read from their source because the parsed page has lost what we need: MyST drops
a link's target in front matter, and front matter that is not quite YAML.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from sphinx_evidence.markup import Element, Markup, read_markup

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_UNDERLINE = re.compile(r"""([=\-~^"'`#*+:._])\1{2,}\s*""")
_NOTE = re.compile(
    r"\{?(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|list-table)"
    r"\b\}?\s*(.*)"
)
_MAY_END_HEADING = re.compile(r"^(?:#+ .*|.+\n([-=~^*#+])\1* *)\n", re.MULTILINE)
_STRUCK_OUT = re.compile(r"~~.*?~~|<(s|del|strike)>.*?</\1>")
_LONGEST_LINE = 600


@dataclass
class RecordSection:
    heading: str
    level: int
    lines: list[str] = field(default_factory=list)


def outline(text: str, *, markdown: bool, to_title: bool = False) -> tuple[list[str], list[RecordSection]]:
    """The front matter's lines, and the sections. The first section is what precedes any heading.

    With ``to_title``, what follows the first heading may be left unread.
    """
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    front = _FRONT_MATTER.match(text) if markdown else None
    entries = [line[:_LONGEST_LINE] for line in front[1].split("\n")] if front else []
    body = "\n" + text[front.end() if front else 0 :]
    # A link in the title may be defined further down.
    if to_title and (title := _MAY_END_HEADING.search(body)) and "[" not in title[0]:
        sections = _sections(body[: title.end()], markdown)
        if len(sections) > 1:
            return entries, sections
    return entries, _sections(body, markdown)


def _sections(text: str, markdown: bool) -> list[RecordSection]:
    markup = read_markup(text, markdown=markdown, enter=lambda directive: bool(_NOTE.match(directive.info)))
    lines = [line[:_LONGEST_LINE] for line in _prose(markup)]
    if markdown:
        lines = _inline_links([_STRUCK_OUT.sub("", line) for line in lines])
    headings = {_title_line(heading): heading for heading in markup.walk("heading")}
    sections = [RecordSection("", 0)]
    for number, line in enumerate(lines, 1):
        heading = headings.get(number)
        if heading and heading.first < heading.last:
            sections.append(RecordSection(line.strip(), heading.level))
        elif heading and line.lstrip().startswith("#"):  # and not one in a list or a quotation
            sections.append(RecordSection(line.lstrip().lstrip("#").lstrip().rstrip("# \t"), heading.level))
        elif not _UNDERLINE.fullmatch(line):
            sections[-1].lines.append(line)
    return sections


def _title_line(heading: Element) -> int:
    return max(heading.first, heading.last - 1)


def _prose(markup: Markup) -> list[str]:
    """The lines, blank where they are not prose. An admonition's content is prose."""
    lines = markup.without_comments()
    for element in markup.walk("directive", "literal", "label", "definition"):
        note = _NOTE.match(element.info)
        if note and element.is_markdown:
            lines[element.first - 1] = note[1]
            if element.is_closed:
                lines[element.last - 1] = ""
        elif note:
            lines[element.first - 1] = element.argument
        elif element.marker not in ("", ">>>"):  # records often indent their fields
            for number in range(element.first, element.last + 1):
                lines[number - 1] = ""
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
