"""The claims in running text of one version of a page."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from sphinx_evidence.claims.inline import inline_claim, split_role, stand_in
from sphinx_evidence.claims.model import Claim
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup import Markup

MAY_HAVE_ONE = r"""evidence[}:]`|["'(]evidence["')]"""
_MARK = re.compile(
    r"""(?<!`)(?:\{(?:evidence:)?evidence\}(?P<ticks>`+)(?P<myst>.+?)(?P=ticks)(?!`)
      | :(?:evidence:)?evidence:`(?P<rst>(?:\\.|[^`\\])+)`
      | \[(?P<words>[^\[\]]*)\]\((?P<link><[^<>]*>|\S+)\s+["'(]evidence["')]\))
    | (?P<code>`+)(?!`).+?(?P=code)""",
    re.VERBOSE | re.DOTALL,
)


def inline_claims(markup: Markup, file: str) -> Iterator[Claim]:
    for prose in markup.walk("prose", "heading"):
        text = prose.text
        for found in _MARK.finditer(text) if "evidence" in text else ():
            if not found["code"]:
                words, address = _parts(found)
                place = Place(file, prose.first + text.count("\n", 0, found.start()))
                before, after = _plain(text[: found.start()]), _plain(text[found.end() :])
                yield inline_claim(before, _plain(words), after, address, place)


def _parts(found: re.Match[str]) -> tuple[str, str]:
    if found["link"]:
        return found["words"], unquote(found["link"].strip("<>"))
    return split_role(found["myst"] or found["rst"].replace("\\`", "`"))


def _plain(text: str) -> str:
    """Near enough to what readers see that a change of markup alone rewords nothing."""

    def shown(found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        words, address = _parts(found)
        return words or stand_in(address)

    text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", _MARK.sub(shown, text))
    return re.sub(r"(?:\{[\w:-]+\}|:[\w:-]+:)?`+|\*\*", "", text)
