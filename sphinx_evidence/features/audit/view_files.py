"""The full report of an audit as a file of its own: one HTML page, or Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from markupsafe import Markup

from sphinx_evidence.core.i18n import _
from sphinx_evidence.features.audit.model import Report
from sphinx_evidence.features.audit.stored import relative
from sphinx_evidence.features.audit.view import AuditView
from sphinx_evidence.history.prose import MARKDOWN
from sphinx_evidence.render.blocks import Block, Bullets, Excerpt, Group, Heading, Para, Span, Table
from sphinx_evidence.render.html import STATIC, HtmlWriter, templates

_IN_ADDRESS = str.maketrans({"(": "%28", ")": "%29"})


def _view(report: Report, root: Path) -> Group:
    view = AuditView(report, root, lambda place: Span(f"{relative(place.file, root)}:{place.line}", "code"))
    return view.full(Heading(_("Prose audit"), "question", 0))


def as_html(report: Report, root: Path) -> str:
    def inline(*names: str) -> Markup:
        return Markup("".join((STATIC / name).read_text("utf-8") for name in names))

    body = HtmlWriter(lambda target: f"#{target.anchor}", level=1).write([_view(report, root)])
    style, script = inline("evidence.css", "evidence-standalone.css"), inline("evidence.js")
    page = templates().get_template("standalone.html")
    return page.render(title=_("Prose audit"), body=Markup(body), style=style, script=script)


def as_markdown(report: Report, root: Path) -> str:
    """The comment keeps a report that is saved among the pages from being audited itself."""
    return "\n\n".join(["<!-- audit: ignore-file -->", *_written([_view(report, root)])]) + "\n"


def _written(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Para():
                yield _line(block)
            case Heading():
                yield f"{'#' * (block.depth + 1)} {MARKDOWN.words(block.text)}"
            case Excerpt():
                yield f"> “{MARKDOWN.words(block.text)}”"
            case Group():
                yield from _written(block.blocks)
            case Bullets():
                for item in block.items:
                    yield "- " + "\n\n".join(_written(item.blocks)).replace("\n\n", "\n\n  ")
            case Table():
                cells = [["<br>".join(_written(c.blocks)) for c in row] for row in block.rows]
                titles = [title for title, _share in block.columns]
                rows = [titles, ["---"] * len(titles), *cells]
                yield "\n".join(f"| {' | '.join(map(_in_cell, row))} |" for row in rows)


def _in_cell(text: str) -> str:
    """A bar ends a cell even inside code."""
    return text.replace("\\|", "|").replace("|", "\\|")


def _line(paragraph: Para) -> str:
    line = "".join(map(_span, paragraph.spans)).strip()
    return re.sub(r"^\d+(?=[.)] )|^(?=[-+=])", r"\g<0>\\", line)  # or it would start a list


def _span(span: Span) -> str:
    text = MARKDOWN.name(span.text) if span.style == "code" else MARKDOWN.words(span.text)
    if span.style in ("strong", "tag") and (words := text.strip()):
        text = text.replace(words, f"**{words}**", 1)
    return (
        f"[{text}]({span.link.translate(_IN_ADDRESS)})" if span.link and isinstance(span.link, str) else text
    )
