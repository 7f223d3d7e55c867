"""reStructuredText, as rendered and as written.

Inline markup is taken off by patterns, because docutils does not know the line of an inline element.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from sphinx_evidence.markup import read_markup
from sphinx_evidence.sources.document import DEAD, BlockStart, Document, painted
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.charset import decode_text
from sphinx_evidence.sources.formats.metadata import stated_date
from sphinx_evidence.sources.formats.own_text import claims_in, without_lines
from sphinx_evidence.sources.formats.plain import line_view, underlined_titles
from sphinx_evidence.sources.formats.withdrawn import MAX_PARSED, Stretch, blanked, stretches_of
from sphinx_evidence.sources.normalise import tidy

_INSIDE = r"\S(?:(?:[^\n]|\n(?!\s*\n)){0,500}?\S)??"
_INLINE = re.compile(
    rf"""(?<![^\s'"(\[{{<:/‘“—–-])(?:
        ``(?P<literal>{_INSIDE})``
      | \*\*(?P<strong>{_INSIDE})\*\*
      | \*(?!\*)(?P<emphasis>{_INSIDE})\*
      | (?P<role>:[\w:.+-]{{1,40}}:)?`(?!`)(?P<interpreted>{_INSIDE})`_{{0,2}}
      | (?P<reference>[^\W_][\w.-]{{0,80}}?)(?<!_)__?
    )(?![^\s'")\]}}>:/.,;!?\\’”—–-])
    | \\(?P<escaped>.)""",
    re.VERBOSE,
)
_TARGET = re.compile(r"\s*<[^<>]+>$")
_MARKER = re.compile(
    r"^[ \t]*(?:([!-/:-@\[-`{-~])\1{2,}[ \t]*$|\.\. _.*|\.\. [\w:-]+::|[*+•|-] |#\. )", re.MULTILINE
)
_MAY_HIDE = re.compile(r"(?<!\S)\.\.(?:$|\s(?![\w:.+-]+ ?::|[_\[|]))|claim|evidence-map", re.I | re.M)
_USUAL_COMMENT = re.compile(
    r"^( *+)(?P<comment>\.\.(?:$(?!\n\n)| (?![\w:.+-]+ ?::|[_\[|]).*)(?:\n++\1 .*)*+)", re.MULTILINE
)
_FIELD = re.compile(r"^:(author|organization|date):[ \t]*(.+)", re.IGNORECASE | re.MULTILINE)


def read(content: Content, max_bytes: int) -> Document:
    text, doubt = decode_text(content)
    text = without_lines(tidy(text), content.own_lines)
    comments: list[Stretch] = []
    if len(text) > MAX_PARSED:
        comments = [found.span("comment") for found in _USUAL_COMMENT.finditer(text)]
    elif _MAY_HIDE.search(text):
        markup = read_markup(text, markdown=False)
        comments = stretches_of(markup, markup.walk("comment"))
        text = without_lines(text, claims_in(markup))
    dead = [(start, end, DEAD) for start, end in comments]
    lines = blanked(text, comments).split("\n")
    titles = [title._replace(text=_INLINE.sub(_visible, title.text)) for title in underlined_titles(lines)]
    rendered = _INLINE.sub(_visible, _MARKER.sub("", "\n".join(lines)))
    rendered = re.sub(r"(?<=\S)::$", ":", rendered, flags=re.MULTILINE)
    fields = {name.lower(): value for name, value in _FIELD.findall(text[:2000])}
    return Document(
        [
            line_view(rendered.split("\n"), titles),
            line_view(text.split("\n"), titles, lambda: painted(len(text), dead)),
        ],
        doubt=doubt,
        title=titles[0].text if titles else "",
        publisher=fields.get("organization") or fields.get("author", ""),
        published=stated_date(fields.get("date", "")),
        block_starts=lambda: _block_starts(text),
    )


def _block_starts(text: str) -> Iterator[BlockStart]:
    for element in read_markup(text, markdown=False).walk() if len(text) <= MAX_PARSED else ():
        if not element.is_inline:
            yield BlockStart(element.first, 0, element.kind in ("prose", "definition"))


def _visible(markup: re.Match[str]) -> str:
    """What a reader sees of one inline element, on as many lines as it took."""
    text = markup[markup.lastgroup or 0]
    if markup.lastgroup == "escaped":
        return text.strip()
    if markup.lastgroup == "interpreted":
        text = _TARGET.sub("", text) or text.strip("<>")
        if markup["role"]:
            text = text.rpartition(".")[2] if text.startswith("~") else text.removeprefix("!")
    return text + "\n" * (markup[0].count("\n") - text.count("\n"))
