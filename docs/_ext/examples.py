"""The ``example`` directive: the same source in both markups, above the result of running it."""

from __future__ import annotations

from typing import ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

DIVIDER = "--- rst"
"""The line between the MyST source and the rST source."""


def split(text: str) -> tuple[str, str]:
    myst, rst = text.split(f"\n{DIVIDER}\n")
    return myst.strip("\n"), rst.strip("\n")


class Example(SphinxDirective):
    """With ``:image:``, a screenshot stands in for a result that this manual cannot have."""

    has_content = True
    option_spec: ClassVar = {"image": directives.uri, "alt": directives.unchanged_required}

    def run(self) -> list[nodes.Node]:
        myst, rst = split("\n".join(self.content))
        group = f"example-{self.env.new_serialno('example')}"
        sources = nodes.container(classes=["example-sources"])
        for title, language, text in (("MyST", "markdown", myst), ("rST", "rst", rst)):
            # Radio buttons make tabs that need no script, and that a keyboard can reach.
            checked = " checked" if text is myst else ""
            tab = f'<label><input type="radio" name="{group}"{checked}>{title}</label>'
            sources += nodes.raw("", tab, format="html")
            sources += nodes.literal_block(text, text, language=language)

        result = nodes.container(classes=["example-result"])
        if "image" in self.options:
            image = nodes.image(uri=self.options["image"], alt=self.options["alt"])
            self.set_source_info(image)
            result += image
            result["classes"].append("example-screenshot")
        else:
            result += self.parse_text_to_nodes(myst, offset=self.content_offset)
        return [nodes.container("", sources, result, classes=["example"])]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("example", Example)
    return {"parallel_read_safe": True}
