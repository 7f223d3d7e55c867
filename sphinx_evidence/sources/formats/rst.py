"""reStructuredText, as rendered and as written.

Inline markup is taken off by patterns, because docutils does not know the line of an inline element.
"""

from __future__ import annotations

import re

from sphinx_evidence.sources.document import Document
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.charset import decode_text
from sphinx_evidence.sources.formats.citations import without_citations
from sphinx_evidence.sources.formats.metadata import stated_date
from sphinx_evidence.sources.formats.plain import line_view, underlined_titles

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
_FIELD = re.compile(r"^:(author|organization|date):[ \t]*(.+)", re.IGNORECASE | re.MULTILINE)


def read(content: Content, max_bytes: int) -> Document:
    text, doubt = decode_text(content)
    lines = without_citations(text, content)
    titles = [title._replace(text=_INLINE.sub(_visible, title.text)) for title in underlined_titles(lines)]
    rendered = _INLINE.sub(_visible, _MARKER.sub("", "\n".join(lines)))
    rendered = re.sub(r"(?<=\S)::$", ":", rendered, flags=re.MULTILINE)
    fields = {name.lower(): value for name, value in _FIELD.findall(text[:2000])}
    return Document(
        [line_view(rendered.split("\n"), titles), line_view(lines, titles)],
        doubt=doubt,
        title=titles[0].text if titles else "",
        publisher=fields.get("organization") or fields.get("author", ""),
        published=stated_date(fields.get("date", "")),
    )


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
