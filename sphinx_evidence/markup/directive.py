"""Splitting a directive's text into its argument, options and body, alike for rST and Markdown.

MyST reads options as something like YAML: `` #42`` cuts a value short and a leading quoted phrase drops
every option. A shortened quote could be falsely verified, so we read the author's own lines instead.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.suggest import did_you_mean

_OPTION = re.compile(r"(\s*):([A-Za-z][\w-]*):(?!`)\s*")
_YAML_OPTION = re.compile(r"(\s*)([A-Za-z][\w-]*):(?:\s+|$)")
_NEAR_MISS = re.compile(r"(\s*:\s*)?([A-Za-z]+(?:[ _-][A-Za-z]+)?)(?:\s*:(?!`)|(?(1)\s|(?!)))")
_FENCE = re.compile(r"\s*(```|~~~|:::)")
_SENTENCE_END = re.compile(r"""[.!?。]["'”’)*_]*$""")
_OPENS_CLAIM = re.compile(r"\.\. +(?:evidence:)?(?:claim|evidence-map)::")
_PROSE = ("excerpt", "accept-risk", "stake", "title")
"""Options whose value goes on over following lines even when they are not indented."""


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    place: Place
    """Where ``text`` starts."""


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    value: str
    place: Place
    """Where the value starts."""


@dataclass
class Block:
    place: Place
    last_line: int = 0
    argument: str = ""
    argument_place: Place | None = None
    options: list[Option] = field(default_factory=list)
    body: Sequence[Line] = ()
    findings: list[Finding] = field(default_factory=list)

    def all(self, name: str) -> list[Option]:
        return [option for option in self.options if option.name == name and option.value]

    def one(self, name: str) -> Option | None:
        """An option that may be given once. An empty value counts as not given."""
        given = self.all(name)
        for repeat in given[1:]:
            self.reject(repeat, f"`:{name}:` is given twice", "Keep one; use `claim-source` for more quotes.")
        return given[0] if given else None

    def text(self, name: str) -> str:
        option = self.one(name)
        return option.value if option else ""

    def words(self, name: str, separators: str = r"[,\s]+") -> list[Option]:
        """Each item of a list option, which may be given several times."""
        return [
            Option(name, word, option.place)
            for option in self.all(name)
            for item in re.split(separators, _unbracket(option.value))
            if (word := item.strip().strip("\"'")) not in ("", "-")
        ]

    def choose(self, option: Option, allowed: Sequence[str]) -> str | None:
        value = re.sub(r"[\s_]+", "-", option.value.lower())
        if value in allowed:
            return value
        fix = did_you_mean(value, allowed) or f"Use one of: {', '.join(allowed)}."
        self.reject(option, f"`:{option.name}:` cannot be `{option.value}`", fix)
        return None

    def reject(self, option: Option, message: str, fix: str | None = None) -> None:
        self.findings.append(finding("invalid-option", option.place, message, fix=fix))


def _unbracket(value: str) -> str:
    return value[1:-1] if value.startswith("[") and value.endswith("]") else value


def with_options_indented(docstring: list[str]) -> list[str]:
    """Python takes the indent off all but a docstring's first line, which cuts a claim from its options."""
    if len(docstring) > 1 and _OPENS_CLAIM.match(docstring[0]) and docstring[1][:1].strip():
        return [docstring[0], *(line and f"   {line}" for line in docstring[1:])]
    return docstring


def split_block(lines: Sequence[Line], known: Collection[str], *, markdown: bool, wraps: bool) -> Block:
    """``lines[0]`` is the rest of the directive's first line. With ``wraps``, the argument may go on."""
    block = Block(Place(lines[0].place.file, lines[0].place.line), lines[-1].place.line)
    block.argument_place = lines[0].place
    texts = [line.text for line in lines]
    end = head_end = _head_end(texts, markdown)
    start = next(
        (i for i in range(1, end) if _OPTION.match(texts[i]) or _opens_yaml(texts[i], markdown)), end
    )
    if not wraps and start > 1:
        start = end = 1
    elif start == end and markdown and _SENTENCE_END.search(texts[0].rstrip()):
        start = end = 1  # a finished sentence with a body straight under it
    block.argument = " ".join(" ".join(texts[:start]).split()) if wraps else texts[0].strip()

    if start < end and _opens_yaml(texts[start], markdown):
        end = start + _read_yaml_options(block, lines[start:], wraps)
    elif start < end:
        end = start + _read_options(block, lines[start:end], _OPTION, markdown)

    _check_near_misses(block, lines[1:head_end], known, colon_optional=wraps or bool(block.options))
    while end < len(lines) and not texts[end].strip():
        end += 1
    block.body = lines[end:]
    _check_names(block, known)
    return block


def _head_end(texts: Sequence[str], markdown: bool) -> int:
    """The argument and options end at a blank line or, in Markdown, at a fence."""
    end = 1
    while end < len(texts) and texts[end].strip() and not (markdown and _FENCE.match(texts[end])):
        end += 1
    return end


def _opens_yaml(text: str, markdown: bool) -> bool:
    return markdown and text.rstrip() == "---"


def _read_yaml_options(block: Block, lines: Sequence[Line], wraps: bool) -> int:
    """Add the options between two rules, and say how many lines they take."""
    close = next((i for i in range(1, len(lines)) if lines[i].text.startswith("---")), None)
    if close is None and not wraps:  # the start of an inline YAML document
        return 0
    close = close or len(lines)
    _read_options(block, lines[1:close], _YAML_OPTION, markdown=True)
    return close + 1


def _read_options(block: Block, lines: Sequence[Line], pattern: re.Pattern[str], markdown: bool) -> int:
    """Add the options at the start of ``lines``, and say how many lines they take."""
    matches = [pattern.match(line.text) for line in lines]
    indent = next((len(match[1]) for match in matches if match), 0)
    starts = [(i, match) for i, match in enumerate(matches) if match and len(match[1]) <= indent]
    end = len(lines)
    for number, (index, match) in enumerate(starts):
        name = match[2].lower()
        if number + 1 < len(starts):
            end = starts[number + 1][0]
        elif name in _PROSE or pattern is _YAML_OPTION:
            end = len(lines)
        else:
            end = index + 1
            while end < len(lines) and lines[end].text[indent : indent + 1].isspace():
                end += 1
        first = lines[index].text[match.end() :].strip()
        rest = [line.text.strip() for line in lines[index + 1 : end]]
        if rest and re.fullmatch(r"[|>][+-]?", first):
            value = " ".join(rest).strip()
        else:
            value = " ".join([first, *rest]).strip()
            value = _unquote(value) if markdown else value
        at = lines[index].place
        block.options.append(Option(name, value, Place(at.file, at.line, at.column + match.end())))
    return end


def _unquote(value: str) -> str:
    """MyST's users quote a whole value as in YAML. Quotes around only a part of it are the author's."""
    if re.fullmatch(r'"(?:[^"\\]|\\.)*"', value):
        return re.sub(r'\\(["\\])', r"\1", value[1:-1])
    if re.fullmatch(r"'(?:[^']|'')*'", value):
        return value[1:-1].replace("''", "'")
    return value


def _check_near_misses(
    block: Block, head: Sequence[Line], known: Collection[str], colon_optional: bool
) -> None:
    """A mistyped option would pass for part of the statement, the value above it, or the body."""
    read = {option.place.line for option in block.options}
    for line in head:
        match = _NEAR_MISS.match(line.text)
        if (
            match is None
            or line.place.line in read
            or not (match[1] or (colon_optional and match[2].islower()))
        ):
            continue
        name = re.sub(r"[ _]", "-", match[2].lower())
        if name in known:
            fix = f"Write `:{name}: value`, level with the other options."
            block.findings.append(
                finding("invalid-option", line.place, f"this is not read as `:{name}:`", fix=fix)
            )


def _check_names(block: Block, known: Collection[str]) -> None:
    for option in block.options:
        if option.name not in known:
            listed = f"The options are: {', '.join(known)}." if known else "This directive has no options."
            fix = did_you_mean(option.name, known) or listed
            block.reject(option, f"unknown option `:{option.name}:`", fix)
    for line in block.body:
        # Options that a blank line has cut off would silently become part of the body.
        if not line.text.strip() or _FENCE.match(line.text) or line.text.startswith(".. "):
            break
        match = _OPTION.match(line.text)
        if match and match[2].lower() in known:
            message = f"`:{match[2]}:` is in the body, where it has no effect"
            fix = "Remove the blank line above the options."
            block.findings.append(finding("invalid-option", line.place, message, fix=fix))
            break
