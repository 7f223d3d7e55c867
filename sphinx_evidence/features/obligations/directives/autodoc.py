"""Under autodoc, a docstring's tags leave its text and come back as links."""

from __future__ import annotations

import contextlib
import inspect
import json
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from sphinx_evidence.core.config import Config
from sphinx_evidence.sphinxext.nodes import evidence_entry

_DIRECTIVE = "evidence-docstring-tags"
"""Private: only the hook below writes it."""


class _Tags(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        from sphinx_evidence.features.obligations.directives.coverage import DocstringEntry
        from sphinx_evidence.sphinxext.places import place_of

        file, *tags = map(json.loads, self.content)
        record = DocstringEntry(place_of(*self.get_source_info()), file, tuple(map(tuple, tags)))
        node = evidence_entry(record=record, findings=[])
        self.set_source_info(node)
        return [node]


def setup(app: Sphinx, config: Config) -> None:
    def connect(app: Sphinx) -> None:
        if "sphinx.ext.autodoc" in app.extensions:
            app.add_directive(_DIRECTIVE, _Tags)
            # Before napoleon, which would take a tag for part of the section above it.
            app.connect("autodoc-process-docstring", _lift_tags, priority=400)

    app.connect("builder-inited", connect, priority=100)


def _lift_tags(app: Sphinx, what: str, name: str, obj: Any, options: Any, lines: list[str]) -> None:
    if not any("@" in line for line in lines):
        return
    from sphinx_evidence.features.obligations.tags import Style, read_comment

    tags = read_comment([(number, 0, line) for number, line in enumerate(lines)], name, Style.DOCSTRING).tags
    if not tags:
        return
    for tag in reversed(tags):
        del lines[tag.place.line : tag.end[0] + 1]
    file = ""
    with contextlib.suppress(TypeError, ValueError):  # a value has no file; only `@link` needs one
        file = inspect.getsourcefile(inspect.unwrap(getattr(obj, "fget", obj))) or ""
    if shown := [(tag.excludes, tag.target, tag.reason) for tag in tags if not tag.is_review]:
        # Two blank lines end any section of napoleon's.
        lines += [
            "",
            "",
            f".. {_DIRECTIVE}::",
            "",
            *(f"   {json.dumps(item)}" for item in (file, *shown)),
            "",
        ]
