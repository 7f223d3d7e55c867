"""Plain text: paragraphs between blank lines, less underlined titles and indented blocks."""

from __future__ import annotations

import re
from itertools import groupby

from sphinx_evidence.features.audit.prose.page import Paragraph, Prose
from sphinx_evidence.sources.formats.plain import underlined_titles

_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,3}[.)])\s+")


def read(text: str, prose: Prose) -> None:
    titles = {title.line: title for title in underlined_titles(prose.rows)}
    margin = min((len(row) - len(row.lstrip()) for row in prose.rows if row.strip()), default=0)
    for filled, run in groupby(enumerate(prose.rows, 1), lambda numbered: bool(numbered[1].strip())):
        rows = [(line, row) for line, row in run if filled and not prose.comment(row, line)]
        if not rows:
            continue
        if not all(row.expandtabs().startswith(" " * (margin + 4)) for _, row in rows):
            paragraph = None
            for line, row in rows:
                if line in titles:
                    prose.heading(titles[line].level, titles[line].text)
                elif line - 1 not in titles:
                    paragraph = _continued(prose, paragraph, line, row)
            if paragraph:
                prose.add(paragraph)
        prose.end_block()


def _continued(prose: Prose, paragraph: Paragraph | None, line: int, row: str) -> Paragraph:
    bullet = _BULLET.match(row)
    if paragraph and not bullet:
        paragraph.add("\n")
    else:
        if paragraph:
            prose.add(paragraph)
        paragraph = Paragraph(line, "item" if bullet else "text")
    for index, piece in enumerate(re.split(r"`([^`]+)`", row[bullet.end() if bullet else 0 :].strip())):
        if index % 2:
            paragraph.add_code(piece)
        else:
            paragraph.add(piece)
    return paragraph
