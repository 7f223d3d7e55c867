"""The places where a page gives a setting's default, or the least version of Python."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sphinx_evidence.claims.inline import MARK
from sphinx_evidence.core.findings import Place
from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.english.words import any_of, masked
from sphinx_evidence.features.audit.in_code.subjects import NAME, Entry, Outline, name_in
from sphinx_evidence.features.audit.in_code.tables import default_cells
from sphinx_evidence.features.audit.prose.page import CLAIM, EVERYTHING, Paragraph, Prose, blocks_with_leads
from sphinx_evidence.features.audit.sentences import Sentence, is_of_its_day

PYTHON = "requires-python"

_UNIT = (
    r"(?: ?(?:(?:milli)?seconds?|secs?|ms|s|minutes?|hours?|days?|weeks?|(?:kilo|mega)?bytes?|[KMGk]i?B)\b)?"
)
_VALUE = (
    r"""(?P<value>`[^`]+`|"[^"]*"|'[^']*'|-?\d+(?:,\d{3})*(?:\.\d+)?|\[\]|\{\}|(?i:true|false|none|null)\b"""
    r"|(?:(?<=: )|(?<=s to ))[A-Za-z/][\w/:-]*(?:\.\w+)*(?=\.?$|\)))"
    rf"(?P<unit>{_UNIT})"
)
_UNSET = r"(?i:(?:if|when) (?:it is )?(?:not (?:set|specified|given|provided|defined)|omitted|unset))"
_ENDS = (
    r"(?=$|[.;:)\]](?!\w)|, | \(| [-–—] | (?:which|meaning|and|so|to|i\.e)\b"
    rf"| {_UNSET}|(?<=\d) [a-z]+s\.?$)"
)
_CODE = rf"`(?P<name>{NAME})`(?: (?:setting|option|parameter|argument|flag|attribute))?"
_IS = (
    r"(?i:defaults? to|defaults:"
    r"|defaults?(?: value| setting)?(?: (?:of|for) this \w+)?(?: is(?: set to)?| ?[:=]:?)?)"
)
_NAMED = (
    rf"{_CODE},? (?:which )?(?:defaults to|has a default(?: value)? of|\({_IS}) {_VALUE}{_ENDS}",
    rf"(?i:default)(?: value)?(?: of| for)?(?: the)? {_CODE} is {_VALUE}{_ENDS}",
    rf"{_CODE} is (?:set to )?{_VALUE} by default{_ENDS}",
    rf"By default,? {_CODE} is (?:set to )?{_VALUE}{_ENDS}",
)
_OPENS = (
    r"(?:^(?:: )?|[(\[]|\((?:bool|int|str)\w* |[,;.] (?:and )?| [-–—] |(?<=[`)]): |(?=Default))"
    r"(?:(?i:the|it|its|this(?: setting| option| value| parameter| argument)?) )?"
    r"(?:is optional,? and (?:the |it )?)?(?:will )?"
)
_UNNAMED = (
    rf"{_OPENS}{_IS} ?{_VALUE}{_ENDS}",
    rf"{_OPENS}(?:is )?(?:(?i:set) to )?{_VALUE} by default{_ENDS}",
    r"^`Default: (?P<value>[^`]+)(?P<unit>)`",
    rf"^By default,? (?:it|this) is (?:set to )?{_VALUE}{_ENDS}",
)
_FORMS = [re.compile(form) for form in (*_NAMED, *_UNNAMED)]
_ROLE = re.compile(rf"[:{{]{MARK}[:}}](?:`` |`)(.+?) <[^<>]+>`+")
_LABEL = re.compile(r"(?i)default(?: value)?:")
_OWN_LINE = re.compile(rf"Default(?: value)?: {_VALUE} ")
_LEAST_PYTHON = re.compile(
    r"^(?:(?:(?P<who>\S+|This \w+) )?(?i:(?:currently |will )?(?:requires?|supports|needs?|runs on"
    r"|works (?:on|with))|(?:prerequisite|requirement)s?:) |(?P<bare>))"
    r"Python (?:version )?(?P<least>(?:>=|≥) ?)?(?P<value>[23]\.\d+(?:\.\d+)?)(?P<unit>)"
    r"(?(least)|(?:\+| (?:or|and) (?:later|newer|higher|above|greater|up)))"
)
_NOT_TODAY = any_of(
    r"""previous(?:ly)?|former(?:ly)?|used to (?:be|default)|changed (?:in|from|to)|prior to
    |(?:before|until) (?:version|v?\d\S*)
    |(?:older|earlier|future) (?:versions?|releases?)|will (?:change|become)|overrid(?:e|den) the default"""
)
_CONDITION = re.compile(r"(?i)\b(?:if|when|unless|otherwise)\b|^(?:on|in|for|with|under) ")
_QUALIFIED = re.compile(r"(?i)[,;]? \(?(?:if|when|unless|except|but|or|and `|on|for(?! no )|in)\b|, [`\d]")
_FOR_THE_READER = any_of(r"prerequisites?|requirements?|install\w*|getting started|before you \w+")
_OF_A_PART = any_of(r"develop\w*|contribut\w*|build\w*|docs|documentation|test\w*|plugins?|extras?")
_ANNOUNCES = re.compile(rf"(?:(?:^|\. )(?:The )?|{_CODE},? ){_IS}:?$")
_EXAMPLE = any_of(r"examples?")


@dataclass(frozen=True, slots=True)
class Stated:
    entry: Entry
    words: str
    """The value as the page has it, in backticks if it is set as code."""
    text: str
    start: int
    """The sentence, and where the words start in it."""
    place: Place
    span: tuple[int, int] | None
    """The words' columns in their line, where those are certain."""
    unit: str = ""
    ignored: frozenset[str] = frozenset()
    is_history: bool = False
    is_claimed: bool = False
    """The build checks it. It still counts here, so that linking one value changes nothing for the others."""


def stated_values(prose: Prose, sentences: Sequence[Sentence], outline: Outline) -> list[Stated]:
    found = [
        stated
        for sentence in sentences
        if ("efault" in sentence.text or "Python" in sentence.text)
        and not outline.tells_of_the_past(sentence.paragraph)
        for stated in _in_sentence(sentence, prose, outline)
    ]
    if prose.paragraphs:
        read = {(stated.place.line, stated.words) for stated in found}
        found += (s for s in _in_cells(prose, outline) if (s.place.line, s.words) not in read)
        found += _in_blocks(prose, outline)
    # An entry with two defaults tells of its parts, or of two cases. A lone "Default:" is its own.
    values = Counter(entry for entry, _ in {(stated.entry, stated.words.strip("`")) for stated in found})
    labels = Counter(stated.entry for stated in found if _LABEL.match(stated.text))
    kept = (s for s in found if values[s.entry] == 1 or (labels[s.entry] == 1 and _LABEL.match(s.text)))
    return [replace(stated, is_history=is_of_its_day(outline.file)) for stated in kept]


def default_in(text: str) -> re.Match[str] | None:
    """The one default that the description of a parameter gives it, with a ``value`` and a ``unit``."""
    if "efault" not in text or _NOT_TODAY.search(text):
        return None
    sentences = (text[start:end] for start, end in split_sentences(text))
    found = [match for each in sentences for match in _matches(each, len(each), _FORMS[len(_NAMED) :])]
    return found[0] if len({match["value"].strip("`") for match in found}) == 1 else None


def _matches(
    text: str, end: int, forms: Sequence[re.Pattern[str]], *, is_supposed: bool = False
) -> Iterator[re.Match[str]]:
    """Each value that the sentence gives with no condition, once."""
    seen = set()
    for match in (match for form in forms for match in form.finditer(text, 0, end)):
        start = match.start("value")
        clause = re.split(r"\((?=[^)]*$)|(?=Default)", masked(text)[:start])[-1]
        clause, rest = re.sub(_UNSET, "", clause), re.sub(f" {_UNSET}", "", text[match.end() :])
        is_example = is_supposed and not re.match(r"(?i)default|the default", clause)
        if not (start in seen or _CONDITION.search(clause) or _QUALIFIED.match(rest) or is_example):
            seen.add(start)
            yield match


def _is_of_the_project(match: re.Match[str], paragraph: Paragraph) -> bool:
    """Whether a least Python with no subject of its own is what the reader needs to install the project."""
    if match["bare"] is None and (match["who"] or "").lower() != "you" and ":" not in match[0]:
        return True
    headings = " ".join(paragraph.headings)
    is_item = match["bare"] is None or paragraph.kind == "item"
    return is_item and bool(_FOR_THE_READER.search(headings)) and not _OF_A_PART.search(headings)


def _in_sentence(sentence: Sentence, prose: Prose, outline: Outline) -> Iterator[Stated]:
    text, paragraph = sentence.text, sentence.paragraph
    if _NOT_TODAY.search(sentence.plain) or any(map(_EXAMPLE.search, paragraph.headings[-1:])):
        return
    for match in _matches(text, _end_of(sentence), (*_FORMS, _LEAST_PYTHON), is_supposed=sentence.supposed):
        start, end = match.span("value")
        at = paragraph.text.find(text, sentence.start) + start
        line = paragraph.line_at(at)
        entry: Entry | None
        if match.re is _LEAST_PYTHON:
            who = "it" if match["who"] in (None, "You") else match["who"]
            entry = Entry(PYTHON, (who,), line) if _is_of_the_project(match, paragraph) else None
        elif "name" in match.groupdict():
            entry = outline.named(match["name"], paragraph)
        else:
            entry = outline.entry_of(paragraph, at)
            assigned = re.match(r"`([A-Z]\w*) = ", match["value"])
            if assigned and (entry is None or entry.name != assigned[1]):
                entry = outline.named(assigned[1], paragraph)
        links = [link.address for link in paragraph.links if link.start <= at < link.end]
        if entry is None:
            continue
        words = text[start:end]
        same_line = [m.start() for m in _token(words).finditer(paragraph.text)]
        same_line = [offset for offset in same_line if paragraph.line_at(offset) == line]
        written = [m.span() for m in _token(words).finditer(outline.row(line))]
        is_sure = not links and at in same_line and len(written) == len(same_line)
        span = written[same_line.index(at)] if is_sure else None
        place = Place(outline.file, line, span[0] + 1) if span else sentence.place
        ignored, is_claimed = prose.ignored | paragraph.ignored, any(a.startswith(CLAIM) for a in links)
        yield Stated(entry, words, text, start, place, span, match["unit"], ignored, is_claimed=is_claimed)


def _end_of(sentence: Sentence) -> int:
    """A line such as "Default: 5" needs no full stop before the description below it."""
    text, breaks = sentence.text, (at - sentence.start for at in sentence.paragraph.breaks)
    for start, end in pairwise([0, *(at for at in breaks if 0 < at < len(text))]):
        if _OWN_LINE.fullmatch(text, start, end) and re.match("[A-Z][a-z]", text[end:]):
            return end - 1
    return len(text)


def _token(words: str) -> re.Pattern[str]:
    if words.startswith("`"):
        return re.compile(rf"(?<![`:}}])`+{re.escape(words[1:-1])}`+")
    return re.compile(rf"(?<![\w.`-]){re.escape(words)}(?![\w`]|\.\d)")


def _in_blocks(prose: Prose, outline: Outline) -> Iterator[Stated]:
    """A block of code that follows "Default:"."""
    for block, lead in blocks_with_leads(prose):
        announced = _ANNOUNCES.search(lead.text) if lead and "efault" in lead.text else None
        ignored = prose.ignored | block.ignored
        if (
            not lead
            or not announced
            or outline.tells_of_the_past(lead)
            or EVERYTHING in ignored | lead.ignored
        ):
            continue
        name = announced["name"]
        if entry := outline.named(name, lead) if name else outline.entry_of(lead, announced.start()):
            words = f"`{' '.join(re.sub(r'(?m)(?:^| )# .*', '', block.text).split())}`"
            yield Stated(entry, words, words, 0, Place(outline.file, block.line), None, "", ignored)


def _in_cells(prose: Prose, outline: Outline) -> Iterator[Stated]:
    """A table's column of defaults, and a directive's ``:default:`` option."""
    for cell in default_cells(outline):
        paragraph = min(prose.paragraphs, key=lambda paragraph: abs(paragraph.line - cell.line))
        words, claims = _ROLE.subn(lambda role: role[1].replace("\\", ""), cell.text)
        text, name = re.sub("`+", "`", words), name_in(cell.name)
        match = re.fullmatch(rf"{_VALUE}(?: \([^()]*\))?", text)
        if not match or not name or EVERYTHING in paragraph.ignored or outline.tells_of_the_past(paragraph):
            continue
        written = _token(match["value"]).match(outline.row(cell.line), cell.column)
        span = written.span() if written and cell.takes_role else None
        entry = replace(outline.named(name, paragraph), line=cell.line)
        place = Place(outline.file, cell.line, cell.column + 1)
        ignored = prose.ignored | paragraph.ignored
        yield Stated(
            entry, match["value"], text, 0, place, span, match["unit"], ignored, is_claimed=claims > 0
        )
