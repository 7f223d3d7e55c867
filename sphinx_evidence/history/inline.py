"""The claims in running text of one version of a page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from sphinx_evidence.claims.inline import inline_claim, stand_in
from sphinx_evidence.claims.model import Claim
from sphinx_evidence.core.findings import Place
from sphinx_evidence.core.i18n import _
from sphinx_evidence.markup import Markup
from sphinx_evidence.markup.marks import Marks


def inline_claims(markup: Markup, file: str) -> Iterator[Claim]:
    for prose in markup.walk("prose", "heading"):
        text = prose.text
        for mark in Marks().find(text) if "evidence" in text else ():
            place = Place(file, prose.first + text.count("\n", 0, mark.start))
            before, after = _plain(text[: mark.start]), _plain(text[mark.end :])
            claim = inline_claim(before, _plain(mark.words), after, mark.address, place)
            if claim.prints and claim.marked:
                start, end = claim.marked
                sentence = claim.statement[:start] + _value_of(mark.address) + claim.statement[end:]
                claim = replace(claim, statement=sentence)
            yield claim


def _value_of(address: str) -> str:
    """The page shows a value here. Its bare name would read as a word of the sentence."""
    return _("[the value of {name}]", name=stand_in(address))


def _plain(text: str) -> str:
    """Near enough to what readers see that a change of markup alone rewords nothing."""
    text = Marks().replace(text, lambda mark: mark.words or _value_of(mark.address))
    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
    return re.sub(r"(?:\{[\w:-]+\}|:[\w:-]+:)?`+|\*\*", "", text)
