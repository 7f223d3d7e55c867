"""The grammar of tags. Each reader hands over a comment's rows, without the comment's own markers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum

from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.features.obligations.model import Tag, TaggedFile, Unit

Row = tuple[int, int, str]
"""A line's number, the offset in that line at which the text starts, and the text."""

NAMES = ("evidence", "evidenceExclude", "evidenceReview", "evidenceExcludeReview")
FILE_LINK = r"(?!\w+://)[^\s#]+\.[cm]?[jt]sx?#\S+"
# `@link` has other uses, so only a link into a TypeScript file is ours.
OPENING = rf"@(?:(?i:evidence(?:exclude)?(?:review)?):?(?!\S)|link(?=[ \t]+{FILE_LINK}))"
HINT = re.compile(r"@(?:[eE]vidence|EVIDENCE|link\b|internal\b|hidden\b|ignore\b)")
"""Text without this holds nothing for us."""

_OPENING = re.compile(OPENING)
_HEADING_FORM = re.compile(rf"#+[ \t]+{OPENING}")
_OTHER_TAG = re.compile(r"@[A-Za-z]\w*")
_WITHDRAWALS = ("@internal", "@hidden", "@ignore")
_TARGET = re.compile(r"(\{@link(?:code|plain)? [^{}]*\}|\S*) ?(.*)")
_FINGERPRINT = re.compile(r"#([0-9a-fA-F]{7,64})(?: |$)")
_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,})")
_EXAMPLE = re.compile(
    r"@example\b|Examples?:$|\.\. (?:code|sourcecode|doctest|test|parsed-lit)|(?!\.\. ).*::$"
)
_DOCSTRING_PART = re.compile(r":\w[^:`]*:(?!\S)|[A-Z][a-z]+(?: [A-Z][a-z]+)?:$|\.\. \w")
_RULE = re.compile(r"\s*-{3,}\s*")
_LOOSE = re.compile(rf"^[^\w\n]*{OPENING}[ \t]+(\{{@link[^}}\n]*\}}|\S+)", re.MULTILINE)


class Style(Enum):
    DOCUMENT = "only our own tags end a reason"
    CODE = "any tag ends a reason, and some withdraw the declaration"
    DOCSTRING = "as in code, and a field or section ends a reason too"


@dataclass(slots=True)
class Comment:
    tags: list[Tag] = field(default_factory=list)
    withdrawal: str = ""
    findings: list[Finding] = field(default_factory=list)

    def attach(self, host: Unit) -> None:
        host.tags += self.tags
        host.withdrawal = host.withdrawal or self.withdrawal
        host.source.findings += self.findings

    def refuse(self, source: TaggedFile, where: str, fix: str) -> None:
        """Report its tags, which stand where none can."""
        source.findings += self.findings
        for tag in self.tags:
            source.findings.append(finding("misplaced-tag", tag.place, f"`@{tag.name}` is {where}", fix=fix))


def read_comment(rows: Sequence[Row], file: str, style: Style, joint: str = "") -> Comment:
    comment = Comment()
    parts: list[list[Row]] = []
    is_open = False
    for index, row in _prose(rows):
        line, offset, text = row
        if not text:  # an example
            is_open = False
        elif text[0] == "@" and _OPENING.match(text):
            parts.append([row])
            is_open = True
        elif text[0] == "#" and _HEADING_FORM.match(text):
            message = "a tag written as a heading is not supported"
            comment.findings.append(finding("unsupported-tag", Place(file, line, offset + 1), message))
            is_open = False
        elif style is not Style.DOCUMENT and (other := _OTHER_TAG.match(text)):
            if text.split(None, 1)[0] in _WITHDRAWALS:
                comment.withdrawal = other[0]
            is_open = False
        elif is_open and style is Style.DOCSTRING and _opens_part(text, rows[index + 1 : index + 2]):
            is_open = False
        elif is_open:
            parts[-1].append(row)
    for part in parts:
        _add_tag(comment, part, file, joint)
    return comment


def _opens_part(text: str, following: Sequence[Row]) -> bool:
    return bool(_DOCSTRING_PART.match(text) or (following and _RULE.fullmatch(following[0][2])))


def _prose(rows: Sequence[Row]) -> Iterator[tuple[int, Row]]:
    """The rows that are not blank, stripped. A row of a code example comes with no text."""
    fence, example_indent, doctest = "", None, False
    for index, (line, offset, raw) in enumerate(rows):
        text = raw.strip()
        if not text:
            doctest = False
            continue
        indent = len(raw) - len(raw.lstrip())
        if fence:
            fence, text = "" if text.startswith(fence) and not text.strip(fence[0]) else fence, ""
        elif doctest or (example_indent is not None and indent > example_indent):
            text = ""
        elif text[0] in "`~" and (opened := _FENCE.match(text)):
            fence, text = opened[1] or opened[2], ""
        elif text.startswith(">>>"):
            doctest, text = True, ""
        else:
            may_open = text[-1] == ":" or text.startswith(("@ex", ".. "))
            example_indent = indent if may_open and _EXAMPLE.match(text) else None
        yield index, (line, offset + indent, text)


def _add_tag(comment: Comment, rows: Sequence[Row], file: str, joint: str) -> None:
    written, *words = " ".join([row[2] for row in rows]).split()
    place = Place(file, rows[0][0], rows[0][1] + 1)
    name = written[1:]
    if name not in NAMES and name != "link":
        meant = next(known for known in NAMES if known.casefold() == name.rstrip(":").casefold())
        message = f"`{written}` is not a tag"
        comment.findings.append(finding("unsupported-tag", place, message, fix=f"did you mean `@{meant}`?"))
        return
    split = _TARGET.match(" ".join(words))
    assert split
    target, reason, fingerprint = split[1], split[2], ""
    if name.endswith("Review") and (stated := _FINGERPRINT.match(reason)):
        fingerprint, reason = stated[1].lower(), reason[stated.end() :]
    line, offset, text = rows[-1]
    comment.tags.append(Tag(name, target, reason, fingerprint, place, (line, offset + len(text)), joint))


def block_rows(text: str, line: int, offset: int, margin: re.Pattern[str] | None = None) -> list[Row]:
    """The rows of a comment's inside, which starts at ``offset``. ``margin`` decorates later lines."""
    first, *rest = text.split("\n")
    rows = [(line, offset, first)]
    for number, row in enumerate(rest, line + 1):
        start = found.end() if margin and (found := margin.match(row)) else 0
        rows.append((number, start, row[start:]))
    return rows


_STAR = re.compile(r"[ \t]*\*(?!\*)")


def read_starred(text: str, file: str, line: int, offset: int) -> Comment:
    """A whole ``/* */`` or ``/** */`` comment."""
    start = 3 if text.startswith("/**") and len(text) > 4 else 2
    rows = block_rows(text[start:-2].rstrip("*"), line, offset + start, _STAR)
    margin = text.split("\n", 2)[1].partition("*")[0] if len(rows) > 1 and rows[1][1] else " " * (offset + 1)
    return read_comment(rows, file, Style.CODE, f"\n{margin}* ")


def apparent_targets(text: str) -> list[str]:
    """What a file that does not parse seems to cite."""
    return list(dict.fromkeys(_LOOSE.findall(text)))
