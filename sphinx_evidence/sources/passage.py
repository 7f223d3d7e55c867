"""From a few remembered words to an exact excerpt and its locator, for `cite`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.sources.document import Document, View
from sphinx_evidence.sources.locators import Lines, Part, parse_fragment
from sphinx_evidence.sources.matching import Haystack, Match
from sphinx_evidence.sources.model import MAX_EXCERPT
from sphinx_evidence.sources.normalise import BARRIER, is_unspaced, one_line
from sphinx_evidence.sources.regions import Region, describe
from sphinx_evidence.sources.worth import is_dead

_BLOCK_END = re.compile(rf"[\f{BARRIER}]")
_LINE_END = re.compile(rf"[\n\f{BARRIER}]")
_EDGE = f" \n\f{BARRIER}"
_MAX_PLACES = 200
_MARGIN = 20


@dataclass(frozen=True, slots=True)
class Passage:
    excerpt: str
    locator: str


def find_passages(document: Document, words: str, address: str, *, at_least: int = 0) -> list[Passage]:
    """The sentences that hold the words, in any letter case. The likeliest come first."""
    linked = parse_fragment(address.partition("#")[2])
    for exact in (True, False):
        for view in document.views:
            found = view.haystack.find(words) if exact else _in_any_case(view, words)
            matches = [match for match in found if not is_dead(view, match)]
            if matches:
                whole = [_widened(view, match, document.is_code, at_least) for match in matches[:_MAX_PLACES]]
                ranked = sorted(dict.fromkeys(whole), key=lambda match: _rank(view, match, linked))
                return [passage_at(document, view, match) for match in ranked]
    return []


def passage_at(document: Document, view: View, match: Match) -> Passage:
    return Passage(_typed(view, match), describe(view, match, [Lines(1, 1)] if document.is_code else []))


def _in_any_case(view: View, words: str) -> list[Match]:
    lowered = view.text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    return Haystack(lowered, typeset=bool(view.pages)).find(words.lower())


def _rank(view: View, match: Match, linked: list[Part]) -> tuple[bool, bool]:
    """Prefer the place that the address points to, and a sentence to a heading or a contents line."""
    regions = [Region(part, view) for part in linked]
    elsewhere = any(region.checkable and not region.holds(match) for region in regions)
    return elsewhere, not re.search(r"[^\s.][.!?。！？]\W?$", view.text[match.start : match.end])


def _widened(view: View, match: Match, is_code: bool, at_least: int) -> Match:
    """The whole sentences, or lines of code, around the match, as far as the length allows."""
    text = view.text
    room = max(MAX_EXCERPT - (match.end - match.start), 0)
    low, high = max(match.start - room, 0), min(match.end + room, len(text))
    ends = {end.start() for end in (_LINE_END if is_code else _BLOCK_END).finditer(text, low, high + 1)}
    if not is_code:  # the margin shows whether a full stop at the edge ends a sentence
        ends.update(low + end for _start, end in split_sentences(text[low : high + _MARGIN]))
    cuts = sorted({0, len(text), *ends})
    before = [cut for cut in cuts if low <= cut <= match.start] or [match.start]
    after = [cut for cut in reversed(cuts) if match.end <= cut <= high] or [match.end]
    start, end = before.pop(), after.pop()
    while len(text[start:end].strip(_EDGE)) < at_least:
        if after and BARRIER not in text[end : after[-1]]:
            end = after.pop()
        elif before and BARRIER not in text[before[-1] : start + 2]:
            start = before.pop()
        else:
            break
    if end - start > MAX_EXCERPT:
        start = match.start
    passage = text[start:end]
    return Match(start + len(passage) - len(passage.lstrip(_EDGE)), start + len(passage.rstrip(_EDGE)))


def _typed(view: View, match: Match) -> str:
    """The passage on one line, with the words that a line break had split made whole."""

    def rejoin(split: re.Match[str]) -> str:
        head, tail = split.groups()
        word = head + tail
        was_hyphenated = (
            view.pages and word.isalpha() and tail.islower() and f"{head}-{tail}" not in view.text
        )
        return word if was_hyphenated else f"{head}-{tail}"

    text = re.sub(r"(\w+)-\n(\w+)", rejoin, view.text[match.start : match.end])
    return one_line(
        re.sub(r"(?<=(.))\n(?=(.))", lambda at: "" if all(map(is_unspaced, at.groups())) else " ", text)
    )
