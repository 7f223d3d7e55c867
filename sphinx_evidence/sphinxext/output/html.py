"""Views in HTML pages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from html import escape

from docutils import nodes
from sphinx.builders.singlehtml import SingleFileHTMLBuilder
from sphinx.util.osutil import relative_uri

from sphinx_evidence.render.blocks import Block, Group, Target
from sphinx_evidence.render.claim_view import Card, MarkedWords, Mention
from sphinx_evidence.render.html import HtmlWriter
from sphinx_evidence.sphinxext.output.plain import PlainOutput

_VERSION = re.compile(r"(?<=@)([0-9a-f]{8})(?=</code>)")


class HtmlOutput(PlainOutput):
    def blocks(self, blocks: Iterable[Block]) -> list[nodes.Node]:
        shown = list(blocks)
        return [_raw(self._writer().write(shown))] if shown else []

    def foot(self, foot: Group) -> list[nodes.Node]:
        # It has the same words on every page, so a search for one of them would find all pages.
        html = _raw(self._writer().write([foot]))
        html["classes"].append("no-search")
        return [html]

    def card(self, card: Card, content: Sequence[nodes.Node]) -> list[nodes.Node]:
        classes = ["evidence-claim", f"evidence-tone-{card.tone}"]
        if card.sign:
            statement, *body = content
            label = escape(card.sign.words)
            summary = (
                f'<summary class="evidence-sign evidence-shape-{card.sign.shape}" title="{label}">'
                f'<span class="evidence-unseen">{label}</span></summary>'
            )
            fold = f'<details class="evidence-mark">{summary}{self._writer().write(card.after)}</details>'
            inside = (statement, *_versions_unsearched(fold), *self.blocks(card.before), *body)
            classes.append("evidence-quiet")
        else:
            after = _versions_unsearched(self._writer().write(card.after)) if card.after else []
            inside = (*self.blocks(card.before), *content, *after)
            classes.append("evidence-card")
        # Not a `container`: Bootstrap themes give that class a width and margins of its own.
        return [nodes.compound("", *inside, ids=[card.anchor, *card.old_anchors], classes=classes)]

    def endnotes(self, cards: Iterable[Card]) -> list[nodes.Node]:
        return []

    def mention(self, mention: Mention, text: nodes.Node) -> list[nodes.Node]:
        whole = nodes.inline("", "", self.link(mention.target, text), classes=["evidence-mention"])
        if sign := mention.sign:
            classes = ["evidence-sign", f"evidence-tone-{sign.tone}", f"evidence-shape-{sign.shape}"]
            if mention.tip:  # without our style sheet the sentence must stay whole, so it gains no words
                label = escape(sign.words)
                whole += _raw(f'<span class="{" ".join(classes)}" role="img" aria-label="{label}"></span>')
            else:  # in a heading, whose markup the search results would show
                word = nodes.inline("", f" {sign.words}", classes=["evidence-unseen"])
                whole += nodes.inline("", "", word, classes=classes)
        for tag in () if sign else mention.tags:
            classes = ["evidence-tag", f"evidence-tone-{tag.tone}"]
            whole += [nodes.Text(" "), nodes.inline("", tag.text, classes=classes)]
        tip = self._writer().in_line(mention.tip)
        whole += _raw(f'<span class="evidence evidence-tip" hidden>{tip}</span>') if tip else []
        return [whole]

    def marked_words(self, marked: MarkedWords, words: Sequence[nodes.Node]) -> list[nodes.Node]:
        classes = [
            "evidence-inline",
            f"evidence-tone-{marked.sign.tone}",
            f"evidence-shape-{marked.sign.shape}",
        ]
        text = nodes.inline("", "", *words, classes=classes)
        (whole,) = self.mention(Mention(Target("", marked.anchor), marked.tags, marked.tip), text)
        assert isinstance(whole, nodes.Element)
        whole["ids"] = [marked.anchor]
        return [whole]

    def link(self, target: Target | str, text: nodes.Node) -> nodes.Node:
        address = target if isinstance(target, str) else self._href(target)
        return nodes.reference("", "", text, refuri=address, internal=True) if address else text

    def _writer(self) -> HtmlWriter:
        return HtmlWriter(self._href, self.level)

    def _href(self, target: Target) -> str:
        if target.file:
            return relative_uri(self.builder.get_target_uri(self.page), target.file)
        fragment = f"#{target.anchor}" if target.anchor else ""
        query = f"?{target.query}" if target.query else ""
        if fragment and (target.page in ("", self.page) or isinstance(self.builder, SingleFileHTMLBuilder)):
            return query + fragment
        return self.builder.get_relative_uri(self.page, target.page) + query + fragment


def _raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html", evidence=True)


def _versions_unsearched(html: str) -> list[nodes.Node]:
    """Nobody searches for the digits in `id@version`, and they would double the words in the index."""
    return [
        nodes.inline("", piece, classes=["no-search"]) if at % 2 else _raw(piece)
        for at, piece in enumerate(_VERSION.split(html))
    ]
