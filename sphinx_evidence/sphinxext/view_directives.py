"""The directives that show the project's data: tables, graphs, the decision log, summaries and trails."""

from __future__ import annotations

import functools
import posixpath
from typing import ClassVar

from docutils import nodes

from sphinx_evidence.claims.model import FLAGS, Rating, ViewEntry
from sphinx_evidence.markup.directive import Block
from sphinx_evidence.render.views import VIEWS
from sphinx_evidence.sphinxext.base import OwnOptions


class ViewDirective(OwnOptions):
    directive: ClassVar[str]
    takes_targets: ClassVar[bool] = False

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        if block.body or (block.argument and not self.takes_targets):
            extra = "body" if block.body else "argument"
            options = ", ".join(f"`:{name}:`" for name in self.known)
            self.complain(block, f"`{self.directive}` takes no {extra}", f"Use its options: {options}.")
        ratings = (block.choose(word, list(Rating)) for word in block.words("rating", r",|\s+(?!risk)"))
        flags = (block.choose(word, FLAGS) for word in block.words("flag", r",|\s+(?!risk)"))
        record = ViewEntry(
            self.directive,
            block.place,
            targets=tuple(block.argument.replace(",", " ").split()) if self.takes_targets else (),
            pages=tuple(self._glob(word.value) for word in block.words("page", ",")),
            tags=tuple(word.value for word in block.words("tag")),
            ratings=tuple(filter(None, ratings)),
            categories=tuple(word.value for word in block.words("category", ",")),
            flags=tuple(filter(None, flags)),
            depth=self._depth(block),
        )
        return [self.placeholder(block, record)]

    def _glob(self, pattern: str) -> str:
        """Globs start from the source folder, or from this page's folder when they start with a dot."""
        if pattern.startswith(("./", "../")):
            return posixpath.normpath(posixpath.join(posixpath.dirname(self.env.docname), pattern))
        return pattern

    @staticmethod
    def _depth(block: Block) -> int:
        option = block.one("depth")
        if option and option.value.isdecimal() and len(option.value) < 7:
            return int(option.value)
        if option:
            block.reject(
                option, f"`:depth:` cannot be `{option.value}`", "Give a number of links, such as 2."
            )
        return 2


@functools.cache
def view_directive(name: str) -> type[OwnOptions]:
    view = VIEWS[name]

    class Named(ViewDirective):
        directive, known, takes_targets = name, view.options, view.takes_targets
        summary, manual_page = view.summary, view.manual_page

    return Named
