"""Jupyter notebooks: the cells and their printed output, as a reader sees them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sphinx_evidence.sources.document import Document, Ruler
from sphinx_evidence.sources.formats import Content, markdown, plain
from sphinx_evidence.sources.formats.charset import decode_text

_SUFFIXES = {"r": ".r", "julia": ".jl"}


def read(content: Content, max_bytes: int) -> Document:
    """The prose is read as Markdown, the code as code, and the output as plain text. None has lines."""
    notebook = json.loads(decode_text(content)[0])
    cells, metadata = notebook["cells"], notebook.get("metadata", {})
    language = str(metadata.get("kernelspec", {}).get("language", "")).lower()
    suffix = metadata.get("language_info", {}).get("file_extension") or _SUFFIXES.get(language, ".py")

    def part(name: str, texts: Iterator[Any]) -> Content:
        return Content("\n\n".join(map("".join, texts)).encode(errors="replace"), name)

    def sources(kind: str) -> Iterator[Any]:
        return (cell["source"] for cell in cells if cell["cell_type"] == kind)

    prose = markdown.read(part("cells.md", sources("markdown")), max_bytes)
    code = plain.read(part(f"cells{suffix}", sources("code")), max_bytes)
    printed = plain.read(part("output.txt", _outputs(cells)), max_bytes)
    views = [*prose.views, *code.views, printed.views[0]]
    for view in views:
        view.lines, view.unindented = Ruler(), b""
    return replace(prose, views=views)


def _outputs(cells: list[dict[str, Any]]) -> Iterator[Any]:
    for cell in cells:
        for output in cell.get("outputs", ()):
            yield output.get("text") or output.get("data", {}).get("text/plain", "")
