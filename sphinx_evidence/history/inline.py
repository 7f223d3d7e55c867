"""The claims in running text of one version of a page."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sphinx_evidence.claims.inline import inline_claim, stand_in
from sphinx_evidence.claims.model import Claim
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup import Markup
from sphinx_evidence.markup.marks import Marks


def inline_claims(markup: Markup, file: str) -> Iterator[Claim]:
    for prose in markup.walk("prose", "heading"):
        text = prose.text
        for mark in Marks().find(text) if "evidence" in text else ():
            place = Place(file, prose.first + text.count("\n", 0, mark.start))
            before, after = _plain(text[: mark.start]), _plain(text[mark.end :])
            yield inline_claim(before, _plain(mark.words), after, mark.address, place)


def _plain(text: str) -> str:
    """Near enough to what readers see that a change of markup alone rewords nothing."""
    text = Marks().replace(text, lambda mark: mark.words or stand_in(mark.address))
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    return re.sub(r"(?:\{[\w:-]+\}|:[\w:-]+:)?`+|\*\*", "", text)
