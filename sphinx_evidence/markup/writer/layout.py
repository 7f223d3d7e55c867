"""Making room for an edit where markup depends on widths: in rST headings and tables, and in fences."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from docutils.utils import column_width

from sphinx_evidence.markup.model import Element
from sphinx_evidence.markup.writer.edit import Splice, spliced
from sphinx_evidence.markup.writer.rows import Rows
from sphinx_evidence.markup.writer.tables import redrawn, tables_in

_RULE = re.compile(r"""(\s*)(([!-/:-@\[-`{-~])\3*)\s*""")
_ENDS_DOCSTRING = ('"""', "'''")


def with_room_in_rst(text: str, splices: Sequence[Splice]) -> list[Splice]:
    """The splices, with those that keep each edited heading and table well formed."""
    rows = Rows(text)
    by_row, result = rows.group(splices)
    for table in tables_in(rows.texts):
        inside = {number: by_row.pop(number) for number in table.stops if number in by_row}
        if inside:
            result += (
                rows.replace(number, row) for number, row in redrawn(table, rows.texts, inside).items()
            )
    for number, own in by_row.items():
        title = spliced(rows.texts[number], own)
        result += (rows.replace(number, title), *_heading_rules(rows, number, title))
    return result


def _heading_rules(rows: Rows, number: int, title: str) -> Iterator[Splice]:
    """If the row is a title: its underline and overline, at the length that the new title needs."""
    rule = _RULE.fullmatch(rows.texts[number + 1]) if number + 1 < len(rows.texts) else None
    if rule is None or rule[2] in _ENDS_DOCSTRING:
        return
    old, new = (column_width(row.rstrip()) - len(rule[1]) for row in (rows.texts[number], title))
    if len(rule[2]) < min(old, 4) or (len(rule[2]) >= new and len(rule[2]) != old):
        return
    has_overline = number > 0 and rows.texts[number - 1].rstrip() == rule[0].rstrip()
    for other in (number - 1, number + 1) if has_overline else (number + 1,):
        yield Splice(rows.starts[other] + rule.start(2), rows.starts[other] + rule.end(2), rule[3] * new)


def safe_fences(text: str, splices: Sequence[Splice]) -> list[Splice]:
    """Splices that turn a backtick fence into one of tildes where its first line gains a backtick."""
    with_backtick = [splice for splice in splices if "`" in splice.text]
    if not with_backtick or "```{" not in text:
        return []
    from sphinx_evidence.markup.markdown import read_markdown

    rows = Rows(text)
    lines = {rows.number_at(splice.start) + 1 for splice in with_backtick}
    result: list[Splice] = []

    def longest_tildes(element: Element) -> int:
        """Give the element the fence that it needs, and return the longest fence of tildes in it."""
        inner = max(map(longest_tildes, element.children), default=0)
        is_broken = element.marker.startswith("`") and element.first in lines
        if not (is_broken or element.marker.startswith("~")):
            return inner
        fence = "~" * max(len(element.marker), inner + 1)
        for line in (element.first, element.last) if element.is_closed else (element.first,):
            old = re.search(f"{element.marker}{element.marker[0]}*", rows.texts[line - 1])
            if old and fence != element.marker:
                result.append(
                    Splice(rows.starts[line - 1] + old.start(), rows.starts[line - 1] + old.end(), fence)
                )
        return len(fence)

    for element in read_markdown(text).elements:
        longest_tildes(element)
    return result
