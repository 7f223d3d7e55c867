"""PDF: each page's text layer. PDFium is not thread-safe, so only one thread may call this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import size_limit
from sphinx_evidence.sources.document import Document, Heading, Page, View, ViewBuilder
from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.formats.metadata import stated_date
from sphinx_evidence.sources.formats.pdf_layout import Bookmark, Sheet, mark_furniture, mark_headings
from sphinx_evidence.sources.formats.pdf_text import TextLayer
from sphinx_evidence.sources.normalise import BLOCK, LINE, one_line, tidy

_MAX_BOOKMARKS = 20_000


def read(content: Content, max_bytes: int) -> Document:
    try:
        with closing(pdfium.PdfDocument(content.data)) as pdf:
            sheets = list(_sheets(pdf, max_bytes))
            bookmarks = list(_bookmarks(pdf))
            title, author = (_property(pdf, key) for key in ("Title", "Author"))
    except pdfium.PdfiumError as error:
        encrypted = getattr(error, "err_code", None) in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable("the PDF is encrypted" if encrypted else "the PDF is broken") from None
    if not any(sheet.lines for sheet in sheets):
        raise Unreadable("the PDF has no text layer")
    mark_furniture(sheets)
    mark_headings(sheets, bookmarks)

    # Without running heads a quote can cross a page; with them nothing is lost to a wrong guess.
    views = [_view(sheets, furniture=False)]
    if any(line.furniture for sheet in sheets for line in sheet.lines):
        views.append(_view(sheets, furniture=True))
    scanned = tuple(Page(sheet.number, sheet.label) for sheet in sheets if sheet.scanned)
    return Document(
        views,
        doubt="most of the PDF has no text layer" if 2 * len(scanned) >= len(sheets) else "",
        scanned=scanned,
        title=title,
        publisher=author,
        # The file's own dates say when it was last generated, so only a date on its first page counts.
        published=next(filter(None, (stated_date(line.text) for line in sheets[0].lines[:15])), ""),
    )


def _sheets(pdf: Any, max_bytes: int) -> Iterator[Sheet]:
    size = 0
    whole_words: set[str] = set()
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            size += layer.count_chars()
            if size > max_bytes:
                raise size_limit(max_bytes)
            lines = list(TextLayer(layer, whole_words).lines())
            pictures = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
            scanned = len(lines) < 2 and next(pictures, None) is not None
        yield Sheet(index + 1, pdf.get_page_label(index), lines, scanned)


def _bookmarks(pdf: Any) -> Iterator[Bookmark]:
    for entry, _ in zip(pdf.get_toc(), range(_MAX_BOOKMARKS), strict=False):
        target = entry.get_dest()
        index = target.get_index() if target else None
        if index is not None:
            mode, position = target.get_view()
            top = position[1] if mode == raw.PDFDEST_VIEW_XYZ and len(position) > 1 else None
            yield Bookmark(one_line(tidy(entry.get_title())), entry.level + 1, index, top)


def _property(pdf: Any, key: str) -> str:
    try:
        value = one_line(tidy(pdf.get_metadata_value(key)))
    except UnicodeError:
        return ""
    return "" if value.lower() in ("untitled", "anonymous", "unknown") else value


def _view(sheets: list[Sheet], *, furniture: bool) -> View:
    builder = ViewBuilder()
    steps = Counter(
        round(a.bottom - b.bottom) for s in sheets for a, b in zip(s.lines, s.lines[1:], strict=False)
    )
    leading = max(steps, key=steps.__getitem__, default=0)
    for sheet in sheets:
        builder.view.pages.mark(builder.offset, Page(sheet.number, sheet.label))
        above = None
        for line in sheet.lines:
            if line.furniture and not furniture:
                continue
            if line.headings or (above and (above.headings or above.bottom - line.bottom > 1.3 * leading)):
                builder.separate(BLOCK)
            builder.view.headings += [Heading(title, level, builder.offset) for title, level in line.headings]
            builder.add(line.text)
            builder.separate(LINE)
            above = line
    return builder.finish()
