"""What the docstrings of one file say of the code, in Sphinx's, Google's or NumPy's style.

They are read by their lines. Docutils would take as long over them as the build itself does.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from sphinx_evidence.code.languages.python.api import Member, members_within
from sphinx_evidence.core.findings import Place
from sphinx_evidence.features.audit.in_code.mentions import KNOWS_IT, Mentions
from sphinx_evidence.features.audit.in_code.stated import default_in
from sphinx_evidence.features.audit.in_code.uses import NameUse, Parameter, Site, Use
from sphinx_evidence.features.audit.prose.page import only_lines

_FIELD = re.compile(
    r":(?:param|parameter|arg|argument|key|keyword) +(?:[^:]*[ \]])?(?P<names>[\\*]*\w+) *:(?P<text>.*)"
)
_TITLE = r"(?:Args|Arguments|(?:Other )?Parameters|Params|Keyword (?:Args|Arguments))"
_GOOGLE = re.compile(r"(?P<names>[\\*]*\w+)(?P<text> *(?:\(.*?\))? *:(?: .*|$))")
_NUMPY = re.compile(r"(?P<names>[\\*]*\w+(?:, *[\\*]*\w+)*)(?P<text> *:(?: .*|$)|$)")
_UNDERLINE = re.compile(r"\s*[-=~]{3,}\s*")
_SPAN = re.compile(r"(?::([\w:]+):|\{([\w:]+)\})?(?<!`)(``?)([^`]+?)\3(?![`_])")
_BLOCK = re.compile(
    r"(?m)^ *```(?P<fenced>\w*).*\n(?P<inside>(?:.*\n)*?) *```"
    r"|^(?P<margin> *)(?:\.\. (?:code|code-block|sourcecode):: *(?P<language>\w*)|(?!\.\. ).*::) *\n"
    r"(?P<indented>(?: *\n|(?P=margin) .*\n)+)"
    r"|(?P<session>(?:^ *>>>.*\n(?: *\S.*\n)*)+)"
)
_VERSION_NOTE = re.compile(r"(?m)^( *)\.\. (?:version|deprecated).*\n(?: *\n|\1 .*\n)*")
_IGNORES = re.compile(r"audit: *ignore")


def documented_parameters(text: str) -> Iterator[tuple[str, int, str]]:
    """Each with its line, counted from 1, and its description on one line."""
    rows = text.split("\n")
    entry, margin = _FIELD, 0
    outer = next((_indent(row) for row in rows[1:] if row.strip()), 0)
    for index, row in enumerate(rows):
        words, indent = row.strip(), _indent(row)
        is_underlined = index + 1 < len(rows) and bool(_UNDERLINE.fullmatch(rows[index + 1]))
        # A section that is indented further belongs to an example, or to the description of a callback.
        if (
            re.fullmatch(f"{_TITLE}:?", words)
            and (is_underlined or words.endswith(":"))
            and (indent <= outer or not index)
        ):
            below = next((each for each in rows[index + 1 :] if each.strip()), "")
            entry, margin = _NUMPY if is_underlined else _GOOGLE, _indent(below)
            if not is_underlined and margin <= indent and index:
                entry = _FIELD
        elif words and (is_underlined or indent < margin):
            entry, margin = _FIELD, 0
        found = _FIELD.fullmatch(words) or (entry.fullmatch(words) if indent == margin else None)
        if not found or is_underlined:
            continue
        later = range(index + 1, len(rows))
        end = next((at for at in later if rows[at].strip() and _indent(rows[at]) <= indent), len(rows))
        more = rows[index + 1 : end]
        described = " ".join(" ".join(more).split())
        if not (described or found["text"].strip(" :")) or re.fullmatch(r"[A-Z][a-z]+s?", found["names"]):
            continue  # a word such as "None" or "Note", which is no parameter
        description = f"{found['text'].strip(' :')}{'.' if found.re is _NUMPY else ''} {described}".strip()
        for name in re.split(", *", found["names"]):
            if "*" not in name:
                yield name.replace("\\", ""), index + 1, re.sub("`+", "`", description)


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())


def docstring_uses(module: Member) -> Iterator[Use]:
    for member in members_within(module):
        if member.docstring[1] and not _IGNORES.search(member.docstring[1]):
            yield from _Docstring(member).uses()


class _Docstring:
    def __init__(self, member: Member) -> None:
        self._member, self._mentions = member, Mentions()
        self._first, self._text = member.docstring
        self._rows = self._text.split("\n")
        sizes = range(len(member.name), len(member.module) - 1, -1)
        self._mentions.scopes = tuple(member.name[:size] for size in sizes)

    def uses(self) -> Iterator[Use]:
        if self._member.kind in ("class", "function") and (parameters := tuple(self._parameters())):
            yield NameUse(parameters[0].site, self._member.name, "docstring", (), parameters)
        if self._member.kind == "function" and (written := self._signature()):
            yield written
        text = _VERSION_NOTE.sub(only_lines, f"{self._text}\n")
        for block in _BLOCK.finditer(text):
            group = next(name for name in ("inside", "indented", "session") if block[name] is not None)
            above = text.count("\n", 0, block.start(group))
            language = block["fenced"] or block["language"] or ""
            yield from self._mentions.in_block(block[group], language, partial(self._site, above=above))
        prose = _BLOCK.sub(only_lines, text)
        for span in _SPAN.finditer(prose):
            code = " ".join(span[4].split())
            code = code.rpartition("<")[2].rstrip(">") if span[1] or span[2] else code
            line = prose.count("\n", 0, span.start()) + 1
            site = self._site(line, code.lstrip("~."))
            if KNOWS_IT.search(" ".join(self._rows[max(line - 2, 0) : line + 1])):
                site = site._replace(excuse="the docstring tells of the past there")
            yield from self._mentions.in_font(code, span[1] or span[2] or "", site)

    def _signature(self) -> NameUse | None:
        """The one that autodoc takes from the first line, in place of the function's own."""
        name = self._member.name[-1]
        found = re.match(rf"\s*{name}\((?:.*\\\n)*.*\)(?= *(?:->.*)?$)", self._text, re.MULTILINE)
        written = " ".join(found[0].replace("\\", " ").split()) if found else ""
        use = self._mentions.in_signature(written, self._site(1, name), "docstring")
        if use is None:
            return None
        placed = (each._replace(site=self._first_site(each.name)) for each in use.parameters)
        return use._replace(steps=self._member.name, parameters=tuple(placed))

    def _first_site(self, word: str) -> Site:
        return self._site(next(at for at, row in enumerate(self._rows, 1) if word in row), word)

    def _parameters(self) -> Iterator[Parameter]:
        for name, line, description in documented_parameters(self._text):
            default = default_in(description)
            site = self._site(line, name)
            if re.search(r"(?i)\bdeprecated\b|\bremoved\b", description):
                site = site._replace(excuse="the docstring tells of the past there")
            yield Parameter(name, site, *(default.group("value", "unit") if default else ()))

    def _site(self, line: int, word: str, above: int = 0) -> Site:
        line += above
        row = self._rows[line - 1] if line <= len(self._rows) else ""
        place = Place(str(self._member.file), self._first + line - 1, max(row.find(word), 0) + 1)
        return Site(place, row.strip())
