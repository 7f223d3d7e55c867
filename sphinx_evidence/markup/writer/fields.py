"""Finding a field where a parser saw it, and making the edit that changes it. Each may raise ``Refused``."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import quote, unquote

from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup.marks import Marks
from sphinx_evidence.markup.writer import readings
from sphinx_evidence.markup.writer.data import scalar
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Refused, Splice
from sphinx_evidence.markup.writer.readings import words

_DOUBLE_QUOTED = re.compile(r'(?P<value>"(?:[^"\\]|\\.)*")')
_PLAIN_IN_DATA = re.compile(r"""(?:^|[^:\w-])[\w-]+["']?: +$|- +$""")
_OPTION_LEAD = re.compile(r"""(?P<lead>(?:[\s>]|#:|")*:?)[\w-]+: *""")
_ROLE = r"(?:\{(?:evidence:)?evidence\}|:(?:evidence:)?evidence:)"
_OPENS_MARK = re.compile(rf"[\[`]|{_ROLE}")
_LINK_END = re.compile(
    r"""\]\(\s*(?:<(?P<angled>[^<>\r\n]*)>|(?P<bare>\S+))\s+\\?["'(]evidence\\?["')]""", re.IGNORECASE
)
_PARAGRAPH_END = re.compile(r"(?:\r\n?+|\n)[ \t]*[\r\n]|\Z")


def _pattern(document: Document, text: str) -> str:
    """A pattern for these words, however the file wraps and spells them."""
    spelt = ("|".join(map(re.escape, document.syntax.spellings(word))) for word in text.split())
    return document.syntax.gap.join(f"(?:{word})" for word in spelt)


def _splice(document: Document, span: tuple[int, int], text: str) -> Splice:
    return Splice(*span, document.syntax.spellings(text)[0])


def _value_at(document: Document, place: Place, value: str) -> tuple[re.Match[str], Callable[[str], str]]:
    """The value that starts at ``place``, and a function that writes another in the same style."""
    start = document.offset(place)
    line_start, line_end = document.line_span(place.line)
    if "\t" in (line := document.text[line_start:line_end]) and line.count(value) == 1:
        start = line_start + line.index(value)  # docutils counts a tab as several columns
    # JSON and YAML can escape one character in several ways.
    if (quoted := _DOUBLE_QUOTED.match(document.text, start)) and _unescaped(quoted[0]) == words(value):
        return quoted, partial(json.dumps, ensure_ascii="\\u" in quoted[0])

    def styles() -> Iterator[tuple[str, Callable[[str], str]]]:
        """What stands before the value in each style, and how the style spells a value."""
        yield "", partial(json.dumps, ensure_ascii=False)
        yield "", lambda text: scalar(text, "'")
        yield rf"[|>][+-]?{document.syntax.gap}|<", str
        yield "", str

    for before, spelt in styles():
        pattern = re.compile(rf"\s*(?:{before})(?P<value>{_pattern(document, spelt(value))})")
        if found := pattern.match(document.text, start):
            is_in_data = _PLAIN_IN_DATA.search(document.text[max(line_start, start - 80) : start])
            return found, scalar if is_in_data and spelt is str and not before else spelt
    raise Refused(f"line {place.line} does not hold `{words(value)}` as plain text")


def _unescaped(quoted: str) -> str | None:
    try:
        return words(json.loads(quoted))
    except ValueError:
        return None


def set_value(document: Document, place: Place, old: str, new: str) -> Edit:
    """For the value of an option, an argument that is an address, an excerpt, or a string in data."""
    found, spelt = _value_at(document, place, old)
    return Edit(_splice(document, found.span("value"), spelt(new)), words(old), words(new))


def set_word(document: Document, place: Place, old: str, new: str) -> Edit:
    """For one item of an option that is a list, whose value starts at ``place``."""
    pattern = re.compile(rf"(?<![\w.:#@-]){_pattern(document, old)}(?![\w@])", re.IGNORECASE)
    start = document.offset(place)
    found = pattern.search(document.text, start, _paragraph_end(document, start))
    if found is None:
        raise Refused(f"line {place.line} does not hold `{old}`")
    return Edit(_splice(document, found.span(), new), found[0], new)


def _option_lead(document: Document, place: Place) -> tuple[int, str]:
    """Where the line of an option starts, and what stands on it before the option's name."""
    start = document.line_span(place.line)[0]
    found = _OPTION_LEAD.fullmatch(document.text, start, document.offset(place))
    if found is None:
        raise Refused("its options share their lines with something else")
    return start, found["lead"]


def remove_option(document: Document, place: Place, name: str, value: str) -> Edit:
    """``place`` is that of the option's value."""
    start, _lead = _option_lead(document, place)
    end = _value_at(document, place, value)[0].end()
    # In a notebook, each line is a string in a list.
    rest = re.compile(r"""(?:\\n",)?[ \t]*(?:\r\n?|\n|\Z)""").match(document.text, end)
    if rest is None:
        raise Refused("its options share their lines with something else")
    return Edit(Splice(start, rest.end(), ""), readings.option(name, value), "")


def add_option(document: Document, above: Place, name: str, value: str) -> Edit:
    """``above`` is the value of another option. Below one, the new line could cut a value that goes on."""
    start, lead = _option_lead(document, above)
    line = document.syntax.spellings(f"{name}: {value}")[0] + ('\\n",' if '"' in lead else "")
    return Edit(Splice(start, start, lead + line + document.newline), "", readings.option(name, value))


def set_markup(document: Document, span: tuple[int, int], new: str, old: str | None = None) -> Edit:
    """For inline markup. ``old`` is what the span holds, if that is wrapped or escaped there."""
    was = document.syntax.read_line(document.text[slice(*span)] if old is None else old)
    means = document.syntax.read_line(new)
    if readings.BAD_MARKUP in means:
        raise Refused("its inline markup is not valid rST")
    return Edit(_splice(document, span, new), was, means)


def set_statement(document: Document, first: int, last: int, old: str, new: str) -> Edit:
    """For the statement of the claim on these lines."""
    start, end = document.line_span(first)[0], document.line_span(last)[1]
    opening = re.compile(r"claim(?:\}| ?::)", re.IGNORECASE).search(document.text, start, end)
    pattern = re.compile(rf"(?<![^\s\"]){_pattern(document, old)}")
    # A statement that is not on the first line is the body's first paragraph, below any options.
    found = list(pattern.finditer(document.text, opening.end(), end)) if opening else []
    alone = (each for each in found if not _follows_option(document.text, each.start()))
    if (statement := next(alone, None)) is None:
        raise Refused(f"line {first} does not hold the statement as plain text")
    return set_markup(document, statement.span(), new, old)


def _follows_option(text: str, offset: int) -> bool:
    line = text[max(text.rfind("\n", 0, offset), 0) : offset]
    return bool(re.match(r"\W*:[\w-]+: ", line))


def _paragraph_end(document: Document, start: int) -> int:
    found = _PARAGRAPH_END.search(document.text, start)
    assert found
    return found.start()


def _address_of_mark(document: Document, place: Place, address: str) -> re.Match[str]:
    """The address of the claim in running text that starts at ``place``, in a role or a link."""
    start = document.offset(place)
    written = _pattern(document, address)
    pattern = re.compile(rf"(?:<|{_ROLE}`+ *)(?P<role>{written})(?=>? *`)|{_LINK_END.pattern}", re.IGNORECASE)
    end = min(_paragraph_end(document, start), start + 20_000)
    for found in pattern.finditer(document.text, start, end):
        if found["role"] or unquote(found["angled"] or found["bare"]) == unquote(address):
            if _is_in_other_column(document.text, start, found):
                continue
            return found
    raise Refused(f"line {place.line} does not hold `{address}` in a role or a link")


def _is_in_other_column(text: str, start: int, found: re.Match[str]) -> bool:
    """In an rST table, whether a match on a later line stands in a cell to the left of ``start``."""
    own_row, row = (text.rfind("\n", 0, offset) + 1 for offset in (start, found.start()))
    cells = list(re.compile(r"\S(?:  +|\s*\|\s*)").finditer(text, own_row, start))
    return row != own_row and bool(cells) and found.end() - row < cells[-1].end() - own_row


def link_address(address: str) -> str:
    """An address as the destination of a Markdown link."""
    return address if "://" in address else quote(address, safe="/#=@:+,$")


def set_address(document: Document, place: Place, old: str, new: str) -> Edit:
    """``place`` is that of the address itself, or of the claim in running text that holds it."""
    if not _OPENS_MARK.match(document.text, document.offset(place)):
        return set_value(document, place, old, new)
    found = _address_of_mark(document, place, old)
    if found["role"]:
        return Edit(_splice(document, found.span("role"), new), words(old), words(new))
    span, written = (
        (found.span("angled"), new) if found["angled"] else (found.span("bare"), link_address(new))
    )
    was = unquote(found["angled"] or found["bare"])
    return Edit(_splice(document, span, written), was, unquote(written))


def set_marked_words(document: Document, place: Place, address: str, new: str) -> Edit:
    """Write the whole mark again, since new words may need other backticks around them."""
    text, start = document.text, document.offset(place)
    own = text[start : _paragraph_end(document, start)]
    found = _address_of_mark(document, place, address)
    if not found["role"]:
        span, markup = (text.rfind("[", start, found.start()) + 1, found.start()), new
    elif (mark := next(Marks().find(own), None)) and mark.role and not mark.start:
        span, markup = (start, start + mark.end), role(new, address, is_myst=mark.role.startswith("{"))
    else:
        raise Refused(f"line {place.line} does not hold the marked words as plain text")
    old = re.sub(document.syntax.gap, " ", text[slice(*span)])
    return set_markup(document, span, markup, old)


def role(marked: str, address: str, *, is_myst: bool) -> str:
    """The ``evidence`` role. Backticks in the marked words keep the look of code."""
    if not is_myst:
        escaped = re.sub("`+", r"\\`", marked.replace("\\", "\\\\"))
        return f":evidence:`{escaped} <{address}>`"
    ticks = "`" * (1 + max(map(len, re.findall("`+", marked)), default=0))
    return f"{{evidence}}{ticks}{' ' if marked.startswith('`') else ''}{marked} <{address}>{ticks}"


def add_blocks(document: Document, offset: int, text: str) -> Edit:
    """For new lines, written with LF, which must leave all that the document says as it is."""
    return Edit(Splice(offset, offset, text.replace("\n", document.newline)), "", None)
