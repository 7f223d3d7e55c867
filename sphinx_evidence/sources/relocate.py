"""Rewriting a source's address, locator or excerpt in the file that cites it, and nothing else there."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote as percent_encode

from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import NotText, decode, replace_unless_edited
from sphinx_evidence.core.findings import Place
from sphinx_evidence.sources.model import Quote
from sphinx_evidence.sources.normalise import one_line

MAYBE_TWIN = "what was found may be another place with the same words; check it, and edit the locator"

_KEY = re.compile(r"""(?P<option>:)?["']?(?:locator|excerpt)["']?\s*:[ \t]*|^[ \t]*""", re.IGNORECASE)
_DOUBLE = re.compile(r'"(?:[^"\\]|\\.)*"')
_SINGLE = re.compile(r"'(?:[^']|'')*'")
_PLAIN_YAML = re.compile(r"[A-Za-z§][\w .-]*")
_AFTER_OPTION = re.compile(r"""\s*(?:$|\||\"{3}|'{3}|\\[rn])|\s\s|"\s*(?:$|[,\]}])""")
"""What ends an option's value: the line, a table's cell, a docstring, or a notebook's string."""
_GRID_BORDER = re.compile(r"\+[-=]+\+\s+(?:\|.*\s+)*\Z")
_SIMPLE_BORDER = re.compile(r"\s*=+(?: +=+)+\s*")


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class _CannotFix(Exception):
    pass


@dataclass
class Relocation:
    fixed: dict[Quote, Quote] = field(default_factory=dict)
    refused: dict[Quote, str] = field(default_factory=dict)
    """Why each of the others was left alone."""


def relocate(
    corrections: Mapping[Quote, Quote], every_quote: Sequence[Quote], *, write: bool = True
) -> Relocation:
    """Make each quote's file say what its correction does."""
    outcome = Relocation()
    by_file = defaultdict(list)
    for quote in corrections:
        by_file[quote.place.file].append(quote)
    for file, quotes in by_file.items():
        neighbours = [quote for quote in every_quote if quote.place.file == file]
        try:
            _rewrite(Path(file), {quote: corrections[quote] for quote in quotes}, neighbours, outcome, write)
        except (OSError, NotText, EvidenceError) as error:
            outcome.refused |= dict.fromkeys(quotes, getattr(error, "strerror", None) or str(error))
    return outcome


def _rewrite(
    path: Path, corrections: dict[Quote, Quote], neighbours: list[Quote], outcome: Relocation, write: bool
) -> None:
    data = path.read_bytes()
    decoded = decode(data)
    text = decoded.text
    lines = [line.span() for line in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", text)]
    edits: dict[int, _Edit] = {}
    done = {}
    for quote, right in corrections.items():
        try:
            own = _edits(text, lines, quote, right, neighbours)
            if any(edits.get(edit.start, edit) != edit for edit in own):
                raise _CannotFix("another quote shares its locator, and is somewhere else")
        except _CannotFix as error:
            outcome.refused[quote] = str(error)
        else:
            edits |= {edit.start: edit for edit in own}
            done[quote] = right
    for edit in sorted(edits.values(), reverse=True):
        text = text[: edit.start] + edit.text + text[edit.end :]
    if edits and write:
        replace_unless_edited(path, data, decoded.encode(text))
    outcome.fixed |= done


def _edits(
    text: str, lines: list[tuple[int, int]], quote: Quote, right: Quote, neighbours: list[Quote]
) -> list[_Edit]:
    edits = []
    if right.excerpt != quote.excerpt:
        edits.append(_excerpt_edit(text, lines, quote, right.excerpt))
    if right.locator != quote.locator:
        place = quote.locator_place
        if place is None or place.file != quote.place.file or place.line > len(lines):
            raise _CannotFix("the locator is not written beside the quote")
        start, end = lines[place.line - 1]
        edit = _locator_edit(text[start:end].rstrip("\r\n"), place, quote.locator, right.locator)
        edit = _Edit(start + edit.start, start + edit.end, edit.text)
        edits.append(edit if right.locator else _whole_option(text, edit))
    if right.address != quote.address:
        edits.append(
            _address_at_place(text, lines, quote, right.address)
            or _address_edit(text, quote, right.address, neighbours)
        )
    if not edits:
        raise _CannotFix("it has no locator to rewrite")
    return [_within_cell(text, lines, edit) for edit in edits]


def words_at(text: str, start: int, words: str, reach: int) -> re.Match[str] | None:
    """The first place within ``reach`` of ``start`` that has these words, however they are wrapped."""
    pattern = r"(?:\s+(?:(?:>|#:?)\s+)*)".join(map(re.escape, words.split()))
    found = re.compile(rf"(?<!\w){pattern}(?!\w)").search(text, start)
    return found if found and found.start() <= start + reach else None


def _line(lines: list[tuple[int, int]], place: Place) -> tuple[int, int]:
    if place.line > len(lines):
        raise _CannotFix(f"the file has no line {place.line} now")
    return lines[place.line - 1]


def _excerpt_edit(text: str, lines: list[tuple[int, int]], quote: Quote, new: str) -> _Edit:
    start, end = _line(lines, quote.place)
    if quote.address_place is None:  # in a map
        edit = _locator_edit(text[start:end].rstrip("\r\n"), quote.place, quote.excerpt, new)
        return _Edit(start + edit.start, start + edit.end, edit.text)
    at = min(start + quote.place.column - 1, end)
    found = words_at(text, at, quote.excerpt, end - at)
    if not found or (new and _spellings(quote.place.file)[0](new) != new):
        raise _CannotFix(f"line {quote.place.line} does not hold the excerpt as plain text")
    edit = _Edit(*found.span(), new)
    return edit if new else _whole_option(text, edit)


def _whole_option(text: str, value: _Edit) -> _Edit:
    """Take an option out with its lines, if nothing else stands on them."""
    start = max(text.rfind("\n", 0, value.start), text.rfind("\r", 0, value.start)) + 1
    rest = re.compile(r"""["']?[ \t]*(?:\r\n|\r|\n|\Z)""").match(text, value.end)
    if not rest or not re.fullmatch(r"""[\s>#:]*\w+: *["']?""", text[start : value.start]):
        raise _CannotFix("its options share their lines with something else")
    return _Edit(start, rest.end(), "")


def _address_at_place(text: str, lines: list[tuple[int, int]], quote: Quote, new: str) -> _Edit | None:
    """Marked words may run over a line or two before their address."""
    place = quote.address_place
    if place is None:
        return None
    start, end = _line(lines, place)
    start, end = min(start + place.column - 1, end), lines[min(place.line + 2, len(lines) - 1)][1]
    for spelt in [*_spellings(place.file), _in_link]:
        pattern = rf"""(?<![^\s"'`<(]){re.escape(spelt(quote.address))}(?![^\s"'`>)\\|])"""
        if found := re.compile(pattern).search(text, start, end):
            return _Edit(
                *found.span(), _in_link(new) if text.endswith("](", 0, found.start()) else spelt(new)
            )
    return None


def _within_cell(text: str, lines: list[tuple[int, int]], edit: _Edit) -> _Edit:
    """An rST table is drawn in columns, so an edit in one must leave the rest of its line in place."""
    if re.search("[\r\n]", text[edit.start : edit.end]):
        return edit
    number = bisect_right(lines, (edit.start, len(text))) - 1
    start, end = lines[number]
    rest = text[edit.end : end].rstrip()
    if "|" in text[start : edit.start] and rest.lstrip().startswith("|"):
        limit = edit.end + rest.index("|")
    elif (
        "|" in text[start : edit.start]
        and "|" in rest
        and _GRID_BORDER.search(text, max(start - 5000, 0), start)
    ):
        raise _CannotFix("it stands in a grid table, whose columns would shift")
    elif column_end := _simple_column_end(text, lines[:number], edit.start - start):
        limit = start + column_end
    else:
        return edit
    if edit.start + len(edit.text) > limit:
        raise _CannotFix(f"its table cell is too narrow for `{edit.text}`")
    if not rest:
        return edit
    width = max(edit.end - edit.start, len(edit.text))
    return _Edit(edit.start, edit.start + width, edit.text.ljust(width))


def _simple_column_end(text: str, above: list[tuple[int, int]], column: int) -> int | None:
    """Where a simple table's column ends. The last one has no end."""
    for start, end in reversed(above):
        if _SIMPLE_BORDER.fullmatch(text, start, end):
            if re.compile(r"[ \t]*[\r\n]").match(text, end):  # the border under a finished table
                return None
            ends = [rule.end() for rule in re.finditer("=+", text[start:end])][:-1]
            return next((each for each in ends if each > column), None)
    return None


def _locator_edit(line: str, place: Place, old: str, new: str) -> _Edit:
    """Replace the value at ``place`` in the style in which it is written, if it still is ``old``."""
    nearby = (0, *range(max(place.column - 100, 0), place.column + 100))  # a map may be one long line
    keys = [key for at in nearby if (key := _KEY.match(line, at))]
    key = min(keys, key=lambda key: (abs(key.end() + 1 - place.column), key.start()), default=None)
    start = key.end() if key else 0
    rest = line[start:].rstrip()
    if key and key["option"]:  # a directive's option: plain text
        for mark in ("", '"', "'"):
            for spelt in _spellings(place.file):
                words = r"\s+".join(map(re.escape, spelt(f"{mark}{old}{mark}").split()))
                if (found := re.match(words, rest)) and _AFTER_OPTION.match(rest, found.end()):
                    return _Edit(start, start + found.end(), spelt(f"{mark}{new}{mark}"))
    elif (found := _DOUBLE.match(rest)) and _unescaped(found[0]) == old:
        return _Edit(start, start + found.end(), json.dumps(new, ensure_ascii="\\u" in found[0]))
    elif (found := _SINGLE.match(rest)) and found[0][1:-1].replace("''", "'") == old:
        return _Edit(start, start + found.end(), "'" + new.replace("'", "''") + "'")
    elif re.match(rf"{re.escape(old)}(?:$|\s+#|\s*[,}}])", rest):
        written = new if _PLAIN_YAML.fullmatch(new) else json.dumps(new, ensure_ascii=False)
        return _Edit(start, start + len(old), written)
    raise _CannotFix(f"line {place.line} does not hold the whole of `{one_line(old)}`")


def _spellings(file: str) -> list[Callable[[str], str]]:
    """The ways in which this file may hold a page's text."""
    if file.lower().endswith(".ipynb"):
        return [lambda text: json.dumps(text, ensure_ascii=False)[1:-1], lambda text: json.dumps(text)[1:-1]]
    return [_in_docstring if file.endswith((".py", ".pyi")) else str]


def _in_link(address: str) -> str:
    return percent_encode(address, safe="/#=@:")


def _in_docstring(text: str) -> str:
    if re.search(r"""\\|\"{3}|'{3}""", text):
        raise _CannotFix(f"`{text}` would need escaping in a docstring")
    return text


def _unescaped(string: str) -> object:
    try:
        return json.loads(string)
    except ValueError:
        return None


def _address_edit(text: str, quote: Quote, new: str, neighbours: list[Quote]) -> _Edit:
    """An address has no recorded place. Its mentions are paired with its quotes, if the numbers agree."""
    places = sorted({other.place for other in neighbours if other.address == quote.address})
    mentions = list(re.finditer(rf"""(?<![^\s"']){re.escape(quote.address)}(?![^\s"',}}\\|])""", text))
    if len(mentions) != len(places) or re.search(r"""[\s"'\\]""", new.partition("#")[2]):
        raise _CannotFix("its address cannot be told from the other mentions of it in the file")
    return _Edit(*mentions[places.index(quote.place)].span(), new)
