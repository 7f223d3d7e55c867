"""Views in HTML pages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from docutils import nodes
from sphinx.builders.singlehtml import SingleFileHTMLBuilder

from sphinx_evidence.render.blocks import Block, Target
from sphinx_evidence.render.claim_view import Card, MarkedWords, Mention
from sphinx_evidence.render.html import HtmlWriter
from sphinx_evidence.sphinxext.plain_output import PlainOutput


class HtmlOutput(PlainOutput):
    def blocks(self, blocks: Iterable[Block]) -> list[nodes.Node]:
        shown = list(blocks)
        return [_raw(self._writer().write(shown))] if shown else []

    def card(self, card: Card, content: Sequence[nodes.Node]) -> list[nodes.Node]:
        inside = (*self.blocks(card.before), *content, *self.blocks(card.after))
        classes = ["evidence-claim", f"evidence-tone-{card.tone}"]
        # Not a `container`: Bootstrap themes give that class a width and margins of its own.
        return [nodes.compound("", *inside, ids=[card.anchor, *card.old_anchors], classes=classes)]

    def mention(self, mention: Mention, text: nodes.Node) -> list[nodes.Node]:
        whole = nodes.inline("", "", self.link(mention.target, text), classes=["evidence-mention"])
        for tag in mention.tags:
            classes = ["evidence-tag", f"evidence-tone-{tag.tone}"]
            whole += [nodes.Text(" "), nodes.inline("", tag.text, classes=classes)]
        if mention.tip:
            whole += _raw(f'<span class="evidence-tip" role="tooltip"> {escape(mention.tip)}</span>')
        return [whole]

    def marked_words(self, marked: MarkedWords, words: Sequence[nodes.Node]) -> list[nodes.Node]:
        text = nodes.inline("", "", *words, classes=["evidence-inline", f"evidence-tone-{marked.tone}"])
        (whole,) = self.mention(Mention(Target("", marked.anchor), marked.tags, marked.tip), text)
        assert isinstance(whole, nodes.Element)
        whole["ids"] = [marked.anchor]
        return [whole]

    def link(self, target: Target | str, text: nodes.Node) -> nodes.Node:
        address = target if isinstance(target, str) else self._href(target)
        return nodes.reference("", "", text, refuri=address, internal=True)

    def _writer(self) -> HtmlWriter:
        return HtmlWriter(self._href, self.level)

    def _href(self, target: Target) -> str:
        fragment = f"#{target.anchor}" if target.anchor else ""
        if fragment and (target.page in ("", self.page) or isinstance(self.builder, SingleFileHTMLBuilder)):
            return fragment
        return self.builder.get_relative_uri(self.page, target.page) + fragment


def _raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html", evidence=True)
