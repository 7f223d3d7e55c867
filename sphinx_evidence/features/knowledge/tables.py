"""The tables that index a base. Each function gives the text as it should be, and what was wrong with it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.features.knowledge.model import Component
from sphinx_evidence.features.knowledge.sheet import Sheet, cells, dated, row
from sphinx_evidence.features.knowledge.taxonomy import PREFIX, TYPES, Type, canonical, type_named
from sphinx_evidence.features.knowledge.text import escaped, plain, shortened

Repair = tuple[str, list[str]]
_CODE = re.compile(rf"\W{{0,4}}((?:{PREFIX})-\d{{1,9}})\b", re.IGNORECASE)
_NOTHING_YET = re.compile(r"[\s*_(]*(?:no [\w -]{1,40}|none) yet[\s.*_)]*", re.IGNORECASE)
_NO_CODE = re.compile(rf"[\s*_(]*(?:none|empty|n/a|(?:{PREFIX})-[NX]+|[—–-]+)[\s.*_)]*", re.IGNORECASE)
_SAFE_NAME = re.compile(r"[\w.-]+")


def _code_of(line: str, kind: Type) -> str | None:
    match = _CODE.match(next(iter(cells(line)), ""))
    return canonical(match[1]) if match and match[1][:2].upper() == kind.code else None


def _is_placeholder(line: str) -> bool:
    first = next((cell for cell in cells(line) if cell.strip()), "")
    return not first or bool(_NOTHING_YET.fullmatch(first) or _NO_CODE.fullmatch(first))


def _is_header(line: str, kind: Type) -> bool:
    first, *rest = cells(line)
    named = re.fullmatch(r"(.*?)[\s-]*\b(?:id|code)", plain(first).lower())
    return bool(rest and named and (not named[1] or type_named(named[1]) == kind))


def type_index(text: str | None, kind: Type, components: Sequence[Component], today: str) -> Repair:
    word = kind.name.upper().replace("-", " ")
    titled = "NAME" if kind.code in ("PE", "OR") else "TITLE"
    header = f"| {word} ID | {word} {titled} | SHORT and MEANINGFUL DESCRIPTION |"
    sheet = Sheet(
        text or f"# {kind.plural} Index\n\n---\n\n*Last updated: {today}*\n",
        lambda line: _is_header(line, kind),
        lambda line: bool(_code_of(line, kind)) or _is_placeholder(line),
    )
    notes = [at for at, line in enumerate(sheet.lines) if _NOTHING_YET.fullmatch(line)]
    is_bare = notes and not (components or sheet.rows or sheet.header)  # an empty index needs no table
    faults = []
    if text is None:
        faults.append("it is missing")
    elif not is_bare:
        faults += sheet.faults()
    body, row_faults = _type_rows(
        sheet, kind, components, len(cells(sheet.header or header)), has_notes=bool(notes)
    )
    faults += row_faults
    if text and not faults:
        return text, []
    body = body or ["", f"*No {kind.folder.replace('-', ' ')} yet.*"]
    return sheet.rebuilt(header, body, today, without=notes), faults


def _type_rows(
    sheet: Sheet, kind: Type, components: Sequence[Component], width: int, *, has_notes: bool
) -> tuple[list[str], list[str]]:
    """The rows that the index should have, and what is wrong with those that it has."""
    body, faults = [], []
    rows: dict[str | None, list[str]] = defaultdict(list)
    for line in map(sheet.lines.__getitem__, sheet.rows):
        rows[_code_of(line, kind)].append(line)
    if (rows.pop(None, None) or has_notes) and components:
        faults.append("a placeholder stands beside real rows")
    faults += (f"`{code}` has two rows" for code, lines in rows.items() if lines[1:])
    # Two rows with one code may be for two components, one of which has since been given a new code.
    spare = {_title_of(line): line for lines in rows.values() if lines[1:] for line in lines}
    for component in components:
        title, own = plain(escaped(component.title)), rows.pop(component.code, [])
        best = max(own, key=lambda line: (_title_of(line) == title, len(line)), default=spare.get(title))
        body.append(_component_row(component, best, width))
        if body[-1] not in own:
            faults.append(f"the row of `{component.code}` is {'out of date' if own else 'missing'}")
    faults += (f"`{code}` has a row and no file" for code in rows)
    return body, faults


def _title_of(line: str) -> str:
    return plain("".join(cells(line)[1:2]))


def _component_row(component: Component, line: str | None, width: int) -> str:
    """A row that is there keeps its description, which may be the author's."""
    code, title, name = component.code, f" {escaped(component.title)} ", PurePosixPath(component.file).name
    link = f" [{code}]({name}) " if _SAFE_NAME.fullmatch(name) else f" {code} "
    if line is None:
        return row([link, title, f" {escaped(shortened(component.summary, 140))} ", *[" "] * width][:width])
    if component.broken:
        return line
    parts = cells(line)
    if _code_of(line, component.type) != code:
        line = row([link, *parts[1:]])
    elif _title_of(line) != plain(title):
        spilt = component.title.count("|") if len(parts) > width else 0  # a bar that was never escaped
        line = row([f"{parts[0].rstrip()} ", title, *parts[2 + spilt :]])
    own_file = rf"(\]\((?:\./)?){code[:3]}0*{int(code[3:])}(?:-[\w.-]*)?\.md(?=\))"
    return re.sub(own_file, lambda match: match[1] + name, line) if _SAFE_NAME.fullmatch(name) else line


def _counted(line: str) -> tuple[Type, int] | None:
    """The type that a row of counts is for, and which cell has the count."""
    parts = [plain(cell) for cell in cells(line)]
    kind = next(filter(None, (type_named(re.sub(r"\s*\(\w\w\)", "", cell)) for cell in parts[:2])), None)
    at = next((at for at, cell in enumerate(parts) if cell.isdecimal()), None)
    return (kind, at) if kind and at else None


def _counts(text: str) -> Sheet:
    def is_header(line: str) -> bool:
        return not _counted(line) and "count" in (plain(cell).lower() for cell in cells(line))

    return Sheet(text, is_header, lambda line: bool(_counted(line)))


def with_counts(text: str, counts: Mapping[str, int]) -> Repair:
    sheet, faults = _counts(text), []
    pieces = re.split(f"({LINE_BREAK.pattern})", text)
    for at in sheet.rows:
        parts, found = cells(sheet.lines[at]), _counted(sheet.lines[at])
        assert found
        kind, column = found
        if plain(parts[column]) != str(counts[kind.code]):
            faults.append(f"the count of {kind.folder} is not {counts[kind.code]}")
            parts[column] = f" {counts[kind.code]} "
            pieces[2 * at] = row(parts)
    return "".join(pieces), faults


def main_index(text: str, counts: Mapping[str, int], today: str) -> Repair:
    text, miscounts = with_counts(text, counts)
    sheet = _counts(text)
    rows = {
        found[0].code: sheet.lines[at] for at in reversed(sheet.rows) if (found := _counted(sheet.lines[at]))
    }
    faults = [
        *sheet.faults(),
        *(f"{TYPES[code].folder} have no row" for code in TYPES if counts[code] and code not in rows),
    ]
    if len(rows) < len(sheet.rows):
        faults.append("a type has two rows")
    if not faults:
        return dated(text, today) if miscounts else text, miscounts
    new = {
        code: f"| {kind.plural} | {counts[code]} | [View](components/{kind.folder}/INDEX.md) |"
        for code, kind in TYPES.items()
    }
    return sheet.rebuilt("| Type | Count | Index |", list((new | rows).values()), today), [
        *miscounts,
        *faults,
    ]
