"""The ``evidence-map`` directive. It reads an outline; any other map is read by the analysis."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

from docutils import nodes
from sphinx.environment import BuildEnvironment

from sphinx_evidence.claims.model import MapEntry
from sphinx_evidence.claims.outline import OutlineReader, is_outline
from sphinx_evidence.claims.read import option_places, read_acceptances, read_name
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup.directive import Block
from sphinx_evidence.render.map_view import PARTS
from sphinx_evidence.sphinxext.base import OwnOptions
from sphinx_evidence.sphinxext.catalogue import messages_of
from sphinx_evidence.sphinxext.inline_marks import marks_of_page
from sphinx_evidence.sphinxext.nodes import evidence_entry

_SUBSTITUTION = {True: re.compile(r"\{\{.+?\}\}"), False: re.compile(r"(?<![\w`\\])\|[^\s|][^|]*\|(?!`)")}
"""In Markdown, and in rST."""


def default_name(file: str) -> str:
    stem = re.sub(r"(?:\.doubt)?\.[^.]*$", "", Path(file).name, flags=re.I)
    return re.sub(r"[^\w.]+", "-", stem).strip("-.") or "map"


class MapDirective(OwnOptions):
    summary, manual_page = "A map, from an outline or a file", "maps"
    known = ("name", "question", "show", "accept-risk")

    def run(self) -> list[nodes.Node]:
        block = self.read_block()
        entry = self._record(block)
        node = self.placeholder(block, entry)
        if entry and is_outline(block):
            node["outline"] = block, self.markdown
            node += self._substitutions(block)
        return [node]

    def _record(self, block: Block) -> MapEntry | None:
        name = read_name(block, block.one("name"))
        show = tuple(filter(None, (block.choose(word, PARTS) for word in block.words("show")))) or PARTS
        has_body = bool(block.body) or is_outline(block)
        if bool(block.argument) == has_body:
            has = "both a path and a body" if has_body else "neither a path nor a body"
            has = has if block.body else has.replace("and a body", "and a question")
            self.complain(
                block, f"`evidence-map` has {has}", "Name a map file, or write the map as the body."
            )
            return None
        file = self.path_of(block, block.argument) if block.argument else None
        if name is None and file is None:
            number = self.env.new_serialno("evidence-map") + 1
            name = default_name(f"{self.env.docname.replace('/', '-')}-map-{number}.json")
        entry = MapEntry(
            name or default_name(file or ""),
            block.place,
            show,
            file,
            last_line=block.last_line,
            acceptances=read_acceptances(block),
            option_places=option_places(block),
        )
        if file or not block.body:
            return entry if file else replace(entry, origin=block.place)
        text = dedent("\n".join(line.text for line in block.body))
        first = block.body[0]
        indent = len(first.text) - len(text.partition("\n")[0])
        origin = Place(first.place.file, first.place.line, first.place.column + indent)
        return replace(entry, inline=text + "\n", origin=origin)

    def _substitutions(self, block: Block) -> list[nodes.Node]:
        """Return a node for each substitution. By the end of the page, Sphinx has made them all."""
        found: list[nodes.Node] = []
        question = ((option.value, option.place) for option in block.all("question"))
        for text, place in (*question, *((line.text, line.place) for line in block.body)):
            for written in _SUBSTITUTION[self.markdown].findall(text):
                inline, messages = self.state.inline_text(written, self.lineno)
                found += (nodes.inline(written, "", *inline), *messages)
                for node in inline:
                    node.source, node.line = place.file, place.line
        return found


def with_outline(entry: MapEntry, node: evidence_entry, env: BuildEnvironment) -> MapEntry:
    """Return the entry with its outline, which is read once the page's substitutions are made."""
    block, markdown = node.attributes.pop("outline")
    made = {child.rawsource: child.astext() for child in node.children if isinstance(child, nodes.inline)}

    def expand(markup: str) -> str:
        def escaped(found: re.Match[str]) -> str:
            return re.sub(r"[\\`*_|\[<&]", r"\\\g<0>", made[found[0]]) if found[0] in made else found[0]

        return _SUBSTITUTION[markdown].sub(escaped, markup)

    outline = OutlineReader(block, entry.name, markdown, marks_of_page(env), expand).read()
    messages = messages_of(env)
    translations = {text: messages[text] for text, _place in outline.messages() if messages.get(text)}
    return replace(entry, outline=outline, translations=translations)
