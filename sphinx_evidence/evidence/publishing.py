"""What a page, an export or a log may show of a file in the project.

Docs are often public while their repository is not. So by default they get the cited value or the author's
own excerpt, and nothing around it. From a file that git ignores, they get only what the author typed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.model import DiffPart

WITHHELD = "[…]"
IS_IGNORED = "git ignores the file"
_FIGURE = re.compile(r"\d+(?:[.,_]\d+)*")
_LINES_OR_PAGES = re.compile(r"(?:L|lines? |pp?\. ?|pages? |page=)\d+(?:[-–]L?\d+)?", re.IGNORECASE)


class Exposure(Enum):
    """How much of a file may be shown."""

    TYPED = auto()
    """Only what the author typed."""
    CITED = auto()
    """Also the value that is cited, and a figure that has taken the place of a quoted one."""
    CODE = auto()
    """Also declarations, and the passage nearest to a lost quote."""


def published(verdict: Verdict, exposure: Exposure) -> Verdict:
    """The verdict on a quote, less the file's own words that may not be shown."""
    if exposure is Exposure.CODE:
        return verdict
    # A heading is the file's text too.
    locator, fragment = (
        place if _LINES_OR_PAGES.fullmatch(place) else ""
        for place in (verdict.suggested_locator, verdict.suggested_fragment)
    )
    return replace(
        verdict,
        diff=tuple(_published_diff(verdict.diff, exposure)),
        omitted=("",) * len(verdict.omitted),
        suggested_locator=locator,
        suggested_fragment=fragment,
    )


def _published_diff(diff: tuple[DiffPart, ...], exposure: Exposure) -> Iterator[DiffPart]:
    for (kind_before, before), (kind, words) in pairwise([("same", ""), *diff]):
        is_new_figure = kind_before == "removed" and _FIGURE.sub("0", before) == _FIGURE.sub("0", words)
        if kind == "added" and not (is_new_figure and exposure is Exposure.CITED):
            yield "added", WITHHELD
        else:
            yield kind, words
