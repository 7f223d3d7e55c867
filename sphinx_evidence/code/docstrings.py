"""A Python file as the writer edits it: code that must stay as it is, around docstrings in rST."""

from __future__ import annotations

import ast
import inspect
import re
from pathlib import Path

from sphinx_evidence.code.languages.python.syntax import parse
from sphinx_evidence.code.model import Unparsed
from sphinx_evidence.core.files import LINE_BREAK
from sphinx_evidence.markup.directive import with_options_indented
from sphinx_evidence.markup.writer import readings
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.syntaxes import Rst, syntax_of

_DOC_COMMENT = re.compile(r"#:.*(?:\n[ \t]*#:.*)*")


class Docstrings(Rst):
    def read(self, text: str) -> str:
        text = LINE_BREAK.sub("\n", text)
        try:
            tree = parse(text)
        except Unparsed:
            return readings.part("unparsed", "")
        pages: list[tuple[int, str]] = []
        for node in ast.walk(tree):
            match node:
                case ast.Expr(value=ast.Constant(value=str(docstring)) as string):
                    pages.append((node.lineno, inspect.cleandoc(docstring)))
                    string.value = ""
        written = [page for _line, page in sorted(pages)]
        written += (re.sub(r"(?m)^[ \t]*#: ?", "", comment) for comment in _DOC_COMMENT.findall(text))
        rst = ("\n".join(with_options_indented(page.split("\n"))) for page in written)
        return ast.dump(tree) + "".join(readings.part("docstring", readings.of_rst(page)) for page in rst)


def open_document(path: Path) -> Document:
    """Any file in which claims can stand, ready to be edited."""
    document = Document.open(path, Docstrings())
    if path.suffix.lower() not in (".py", ".pyi"):
        document.syntax = syntax_of(path, document.text)
    return document
