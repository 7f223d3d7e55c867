"""Finding a record's status, date and relations among its front matter, title lines and sections."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from sphinx_evidence.claims.decisions.outline import RecordSection
from sphinx_evidence.claims.decisions.words import plain

SUPERSEDED = r"(?:super[sc]e+d+e?d|replaced)"
SUPERSEDES = r"(?:super[sc]e+de?s|replaces)"
_KEYS = {
    "status": r"(?:(?:current|decision|adr) )?status(?: history)?|state",
    "date": r"(?:(?:decision|created|creation) )?date(?: (?:accepted|created|decided|documented|started))?"
    r"|created|decided",
    "superseded by": rf"{SUPERSEDED}[ _-]?by",
    "supersedes": SUPERSEDES,
}
_KEY = "|".join(_KEYS.values())
_FIELD = re.compile(
    rf"""[\W_]*({_KEY})(?:[\s*_`"']*[:|](?![\w:]+:`)[*_]*\s*|\s+(?=\d{{4}}-)|[\s*_]*$)(.*)""", re.I
)
_MAY_BE_FIELD = re.compile(
    r"(?:status(?: history)?|state|date(?: [a-z]+ed)?|created|decided)[^a-z\d\n]*?(?:[:|<~]|$|\d{4}-)"
    r"|super[sc]e|replaces|amend(?:s|ed by)|(?:replaced|deprecated)[\W_]*(?:by|see|in|on)",
    re.MULTILINE,
)
"""Matches wherever `_FIELD` does, and in every remark about another record."""
_NEXT_FIELD = re.compile(r"\s*(?:[|·•]|<br ?/?>)\s*(?=[*_]*\w[\w ]{1,20}[*_]*:)")
_OTHER_FIELD = re.compile(r"\W*[^\W\d][a-z -]{1,20}[*_]*:[*_]*(?:\s|$)", re.I)
_BULLET = re.compile(r"\s*[-*+]\s+(.*)")
_BODY = re.compile(r"(?:\w+ - )?(?:context(?: and .*|/.*)?|decisions?(?: outcome| drivers)?)")
_RELATED = ("links", "related", "related decisions", "more information")

Field = tuple[str, str]
"""One of the keys above, or ``remark`` for a line that may name another record; and its text."""


def _name(section: RecordSection) -> str:
    return plain(section.heading).lower().lstrip("0123456789. ")


def may_have_fields(text: str) -> bool:
    return bool(_MAY_BE_FIELD.search(text.lower()))


def has_usual_headings(sections: Sequence[RecordSection]) -> bool:
    return any(_BODY.fullmatch(_name(section)) for section in sections[2:])


def has_context_and_decision(sections: Sequence[RecordSection]) -> bool:
    usual = [name for name in map(_name, sections[2:]) if _BODY.fullmatch(name)]
    return any("context" in name for name in usual) and any("decision" in name for name in usual)


def fields(front: Sequence[str], sections: Sequence[RecordSection]) -> Iterator[Field]:
    yield from _in_front_matter(front)
    in_body, top_level = False, min((section.level for section in sections[2:]), default=0)
    for number, section in enumerate(sections):
        name, titled = _name(section), _field(section.heading) if number > 1 else None
        in_body = in_body or (number > 1 and bool(_BODY.fullmatch(name)))
        if in_body and section.level > top_level:
            continue  # the status of one option is not the record's
        if titled and titled[1]:
            yield titled
            yield from _labelled(section.lines, "remark")
        elif titled:
            yield from _labelled(section.lines, titled[0])
        elif number <= 1 or name in ("metadata", "meta"):
            yield from _labelled(section.lines, "remark")
        elif name in _RELATED:
            yield from (
                field for field in _labelled(section.lines, "remark") if field[0] not in ("status", "date")
            )


def _in_front_matter(front: Sequence[str]) -> list[Field]:
    entries = [re.sub(r"\s+#\s.*", "", line) for line in front if not line.lstrip().startswith("#")]
    # A nested key belongs to something else; a nested list holds the values of the key above.
    top = [line for line in entries if not line[:1].isspace() or _BULLET.match(line)]
    return [field for field in _labelled(top, "remark", loose=False) if field[0] != "remark"]


def _field(line: str) -> Field | None:
    match = _FIELD.match(re.sub(r"^\d+\. ", "", line))
    if match is None:
        return None
    key = next(key for key, spelt in _KEYS.items() if re.fullmatch(spelt, match[1], re.I))
    return key, match[2].strip(" |")


def _labelled(lines: Sequence[str], default: str, *, loose: bool = True) -> Iterator[Field]:
    """Each line's field. A key with no value takes the list under it or, if ``loose``, the next line."""
    waiting, listing, loose_here = "", False, False
    for line in _unwrapped(_table_rows(lines)) if loose else lines:
        item = _BULLET.match(line)
        for part in _NEXT_FIELD.split(line.strip()):
            field = _field(part)
            if field:
                waiting, listing = "" if field[1] else field[0], False
                loose_here = loose and not item  # prose under an empty bullet is not its value
                if field[1]:
                    yield field
            elif waiting and not _OTHER_FIELD.match(part) and (item or (loose_here and not listing)):
                yield waiting, item[1] if item else part
                waiting, listing = waiting if item else "", True
            elif part:
                waiting = ""
                yield default, part


def _unwrapped(lines: Sequence[str]) -> list[str]:
    """Join a line to the one above when it plainly goes on with it."""
    joined = [""]
    for line in (re.sub(r"^\s*>\s?", "", line).rstrip() for line in lines):
        mid_sentence = re.match(r"\s*[a-z]", line) and re.search(r"\w \w+[\w,]$", joined[-1])
        goes_on = mid_sentence or re.search(r"\w (?:by|and|of)$|^supersedes$", joined[-1], re.I)
        if line and goes_on and not _BULLET.match(line) and not _OTHER_FIELD.match(line):
            joined[-1] += f" {line.strip()}"
        else:
            joined.append(line)
    return [line for line in joined if line]


def is_table_head(line: str, following: str) -> bool:
    """Whether a line has the keys of a table across its top, and not a key beside its value."""
    cells = line.strip(" |").split("|")
    has_rule = re.fullmatch(r"\s*\|[\s:|-]+", following)
    return bool(has_rule) and (len(cells) > 2 or all(_field(cell.strip()) for cell in cells))


def _table_rows(lines: Sequence[str]) -> list[str]:
    """Rewrite a list-table, or a table with its keys across the top, as ``key: value`` lines."""
    rows, heads = list[str](), list[str]()
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        cells = [cell.strip() for cell in line.strip(" |").split("|")]
        if re.fullmatch(r"\s*\|[\s:|-]+", line):
            continue
        if is_table_head(line, following):
            heads = cells
        elif heads and "|" in line:
            row = dict(filter(None, (_field(f"{k}: {v}") for k, v in zip(heads, cells, strict=False))))
            # The date stays beside its status, so that the latest of several rows can be told.
            rows += (
                f"{key}: {text} {row.get('date', '') if key == 'status' else ''}" for key, text in row.items()
            )
        else:
            heads = []
            rows.append(re.sub(r"^\s*\* - ", "", line))
    return rows
