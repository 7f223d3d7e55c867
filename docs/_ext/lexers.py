"""Highlighting for the manual. Pygments misreads MyST's fences, and takes `# output` for a command."""

from __future__ import annotations

from typing import ClassVar

from pygments.lexer import RegexLexer, bygroups
from pygments.token import Generic, Keyword, Name, Punctuation, String, Text
from sphinx.application import Sphinx


class Myst(RegexLexer):
    tokens: ClassVar = {
        "root": [
            (r"^#+ .*", Generic.Heading),
            (r"^(`{3,}|~{3,})(\{[\w:-]+\})?", bygroups(Punctuation, Keyword)),
            (r"^:[\w-]+:", Name.Builtin),
            (r"(\{[\w:-]+\})(`[^`]*`)", bygroups(Keyword, String)),
            (r"\w+|.|\n", Text),
        ]
    }


class Console(RegexLexer):
    tokens: ClassVar = {
        "root": [
            (r"(\$ )(.*\n)", bygroups(Generic.Prompt, Generic.Strong)),
            (r".*\n", Generic.Output),
        ]
    }


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_lexer("markdown", Myst)
    app.add_lexer("console", Console)
    return {"parallel_read_safe": True}
