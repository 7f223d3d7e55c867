"""The one reader of Markdown and rST outside Sphinx. Nothing in a text is run, and no other file is read."""

from __future__ import annotations

from collections.abc import Callable

from sphinx_evidence.markup.model import LITERAL_DIRECTIVE, Element, Markup, holds_markup

__all__ = ["LITERAL_DIRECTIVE", "Element", "Markup", "holds_markup", "read_markup"]


def read_markup(text: str, *, markdown: bool, enter: Callable[[Element], bool] = holds_markup) -> Markup:
    """``enter`` says whether a directive's content is read too. Each parser is loaded on first use."""
    if markdown:
        from sphinx_evidence.markup.markdown import read_markdown

        return read_markdown(text, enter)
    from sphinx_evidence.markup.rst import read_rst

    return read_rst(text, enter)
