"""Repairing the Markdown tables that index a base. What people wrote in and around them is kept."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from sphinx_evidence.knowledge.model import Component
from sphinx_evidence.knowledge.taxonomy import PREFIX, TYPES, Type, canonical, type_named
from sphinx_evidence.knowledge.text import escaped, newline_of, plain, shortened

_BAR = re.compile(r"(?<!\\)\|")
_RULER = re.compile(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?)?\s*")
_CODE = re.compile(rf"\W{{0,4}}((?:{PREFIX})-\d{{1,9}})\b", re.IGNORECASE)
_EMPTY = re.compile(
    rf"[\s*_(]*(?:no [\w -]{{1,40}} yet|none(?: yet)?|empty|n/a|(?:{PREFIX})-[NX]+)[\s.*_)]*|[\s*_—–-]*", re.I
)
_FOOTER = re.compile(r"\s*(?:-{3,}\s*$|[*_]*(?:created:.*)?last updated)", re.IGNORECASE)
_UPDATED = re.compile(r"(last updated[*_]*:[*_]* *)\d{4}-\d\d-\d\d", re.IGNORECASE)


def _cells(line: str) -> list[str]:
    return (
        _BAR.split(line.strip().removeprefix("|"))[: -1 if line.rstrip().endswith("|") else None]
        if line.lstrip().startswith("|")
        else []
    )


def _row(cells: Sequence[str]) -> str:
    return f"|{'|'.join(cells)}|"


def _ruler(header: str) -> str:
    return _row(["---"] * len(_cells(header)))


def _code_of(line: str) -> str | None:
    match = _CODE.match(next(iter(_cells(line)), ""))
    return canonical(match[1]) if match else None


def _is_placeholder(line: str) -> bool:
    if cells := _cells(line):
        return (
            not _RULER.fullmatch(line)
            and bool(_EMPTY.fullmatch(cells[0]))
            and all(_EMPTY.fullmatch(cell) or cells[0].strip() for cell in cells)
        )
    return bool(re.search(r"\byet\b", line) and _EMPTY.fullmatch(line))


def _is_header(line: str) -> bool:
    cells = _cells(line)
    return (
        len(cells) > 1
        and not _code_of(line)
        and bool(re.search(r"\b(?:ID|CODE)\W*$", cells[0], re.IGNORECASE))
    )


def _rebuilt(lines: Sequence[str], ours: Sequence[int], table: Sequence[str], text: str, today: str) -> str:
    """With the lines at ``ours`` replaced by the table, which stands before the footer."""
    footer, taken = _footer(lines, ours), set(ours)
    at = min([*ours, footer])
    after: list[str] = []
    for index, line in enumerate(lines[at:], at):
        if index not in taken and (
            line.strip() or (after and after[-1].strip()) or (after and index - 1 not in taken)
        ):
            after.append(line)
    before = list(lines[:at])
    gap = [""] if before and before[-1].strip() else []
    whole = newline_of(text).join([*before, *gap, *table, "", *after, ""]).rstrip("\r\n") + newline_of(text)
    return _UPDATED.sub(rf"\g<1>{today}", whole)


def _footer(lines: Sequence[str], ours: Sequence[int]) -> int:
    """Where the closing rule and date start."""
    dated = next(
        (i for i, line in enumerate(lines) if _FOOTER.match(line) and "-" not in line.strip()[:1]), None
    )
    if dated is None:
        first = next((i for i in ours if _RULER.fullmatch(lines[i])), len(lines))
        return next((i for i in range(first, len(lines)) if _FOOTER.match(lines[i])), len(lines))
    above = max((i for i in range(dated) if lines[i].strip()), default=dated)
    return above if _FOOTER.match(lines[above]) else dated


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text.rstrip("\r\n"))


def type_index(
    text: str | None, kind: Type, components: Sequence[Component], today: str
) -> tuple[str, list[str]]:
    """The index as it should be, and what was wrong. A sound one comes back as it is."""
    word = kind.name.upper().replace("-", " ")
    titled = "NAME" if kind.code in ("PE", "OR") else "TITLE"
    header = f"| {word} ID | {word} {titled} | SHORT and MEANINGFUL DESCRIPTION |"
    faults = ["it is missing"] if text is None else []
    text = text or f"# {kind.plural} Index\n\n---\n\n*Last updated: {today}*\n"
    lines = _lines(text)
    headers = [i for i, line in enumerate(lines) if _is_header(line)]
    written = [
        (i, code) for i, line in enumerate(lines) if (code := _code_of(line)) and code[:2] == kind.code
    ]
    empties = [i for i, line in enumerate(lines) if _is_placeholder(line)]
    rulers = [
        i
        for i, line in enumerate(lines)
        if _RULER.fullmatch(line)
        and (i == 0 or _is_header(lines[i - 1]) or not _cells(lines[i - 1]) or _code_of(lines[i - 1]))
    ]
    ours = sorted({*headers, *rulers, *empties, *(i for i, _code in written)})
    header = lines[headers[0]] if headers else header
    rows: dict[str, str] = {}
    for index, code in written:
        if code in rows:
            faults.append(f"`{code}` has two rows")
        rows[code] = max(rows.get(code, ""), lines[index], key=len)

    is_whole = bool(headers) and headers[0] + 1 in rulers
    faults += ["its table has lost its header"] * (
        not is_whole and bool(components or text.count("|") or not empties)
    )
    faults += ["a placeholder stands beside real rows"] * bool(empties and components)
    in_table = (
        {
            *range(
                headers[0],
                next((i for i in range(headers[0], len(lines)) if not _cells(lines[i])), len(lines)),
            )
        }
        if is_whole
        else set()
    )
    faults += [
        f"the row of `{code}` is outside the table" for i, code in written if is_whole and i not in in_table
    ][:1]
    table = [header, lines[headers[0] + 1] if is_whole else _ruler(header)]
    for component in components:
        row, fault = _component_row(component, rows.pop(component.code, None), len(_cells(header)))
        table.append(row)
        faults += filter(None, [fault])
    faults += (f"`{code}` has a row and no file" for code in rows)
    table += () if components else ("", f"*No {kind.folder.replace('-', ' ')} yet.*")
    return (_rebuilt(lines, ours, table, text, today) if faults else text), faults


def _component_row(component: Component, row: str | None, width: int) -> tuple[str, str]:
    title, name = f" {escaped(component.title)} ", PurePosixPath(component.file).name
    if row is None:
        code = f"[{component.code}]({name})" if re.fullmatch(r"[\w.-]+", name) else component.code
        cells = [f" {code} ", title, f" {escaped(shortened(component.summary, 140))} ", *[" "] * width]
        return _row(cells[:width]), f"`{component.code}` has no row"
    cells = _cells(row)
    if component.broken:
        return row, ""
    fault = ""
    if len(cells) < 2 or plain(cells[1]) != plain(title):
        extra = component.title.count("|") if len(cells) > width else 0  # a bar that was never escaped
        first = cells[0] + " " * cells[0].endswith("\\")
        row, fault = _row([first, title, *cells[2 + extra :]]), "title"
    own = rf"(\]\((?:\./)?){component.code[:3]}0*{int(component.code[3:])}(?:-[\w.-]*)?\.md(?=\))"
    linked = re.sub(own, lambda match: match[1] + name, row) if re.fullmatch(r"[\w.-]+", name) else row
    fault = fault or "link" * (linked != row)
    return linked, fault and f"the {fault} of `{component.code}` is out of date"


def _counted(line: str) -> tuple[Type, int] | None:
    """The type that a row of counts is for, and which cell has the count."""
    cells = [plain(cell) for cell in _cells(line)]
    kind = next(filter(None, (type_named(re.sub(r"\s*\(\w\w\)", "", cell)) for cell in cells[:2])), None)
    at = next((at for at, cell in enumerate(cells) if cell.isdecimal()), None)
    return (kind, at) if kind and at else None


def with_counts(text: str, counts: Mapping[str, int]) -> tuple[str, list[str]]:
    """Correct the count in each row that has one for a type."""
    faults = []

    def corrected(match: re.Match[str]) -> str:
        cells, found = _cells(match[0]), _counted(match[0])
        if found is None or plain(cells[found[1]]) == str(counts[found[0].code]):
            return match[0]
        faults.append(f"the count of {found[0].folder} is not {counts[found[0].code]}")
        cells[found[1]] = re.sub(r"\d+", str(counts[found[0].code]), cells[found[1]], count=1)
        return _row(cells)

    return re.sub(r"(?<![^\r\n])\|[^\r\n]*", corrected, text), faults


def main_index(text: str, counts: Mapping[str, int], today: str) -> tuple[str, list[str]]:
    text, faults = with_counts(text, counts)
    lines = _lines(text)
    written = [(i, found[0].code) for i, line in enumerate(lines) if (found := _counted(line))]
    headers = [
        i
        for i, line in enumerate(lines)
        if not _counted(line) and "count" in (cell.strip(" *").lower() for cell in _cells(line))
    ][:1]
    rulers = [
        i
        for i, line in enumerate(lines)
        if _RULER.fullmatch(line) and (i - 1 in headers or not _cells(lines[i - 1]))
    ]
    rows = {code: lines[i] for i, code in reversed(written)}
    header = lines[headers[0]] if headers else "| Type | Count | Index |"
    is_whole = bool(headers) and headers[0] + 1 in rulers
    wrong = ["its table has lost its header"] * (not is_whole) + ["a type has two rows"] * (
        len(rows) < len(written)
    )
    wrong += (f"{TYPES[code].folder} have no row" for code in TYPES if counts[code] and code not in rows)
    wrong += ["a row is outside the table"] * (
        is_whole and any(not _cells(lines[i - 1]) for i, _code in written)
    )
    if wrong:
        new = {
            c: f"| {t.plural} | {counts[c]} | [View](components/{t.folder}/INDEX.md) |"
            for c, t in TYPES.items()
        }
        ours = sorted({*headers, *rulers, *(i for i, _code in written)})
        text = _rebuilt(lines, ours, [header, _ruler(header), *(new | rows).values()], text, today)
    return (_UPDATED.sub(rf"\g<1>{today}", text) if faults else text), [*faults, *wrong]
