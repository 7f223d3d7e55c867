"""The passages of a document that can stand alone as statements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from sphinx_evidence.english.sentences import split_sentences
from sphinx_evidence.english.words import any_of
from sphinx_evidence.sources.document import Document, View
from sphinx_evidence.sources.matching import Match
from sphinx_evidence.sources.model import MAX_EXCERPT
from sphinx_evidence.sources.normalise import BARRIER, BLOCK

_SPOKEN_WORDS = 30
_WORD = re.compile(r"\S+")
# What parts items and cells in a text that has no markup to say so: a bullet, a number, a bar or a rule.
_SEPARATOR = re.compile(
    rf"""[{BLOCK}{BARRIER}] | (?<!\S)\|(?!\S)
    | (?<![^\n{BLOCK}])(?:(?:[-*+•◦▪‣·–]|\(?(?:\d\d?|[a-z])[.)])[ ](?:\[[ xX]\][ ])?
        |[-=+|:][-=+|: ]{{2,}}(?![^\n{BLOCK}]))""",
    re.VERBOSE,
)
_VERB = any_of(
    r"""is|are|was|were|has|have|had|can|cannot|could|will|would|shall|should|must|may|might
    |do|does|did|\w+n['’]t
    |(?<=\w )(?:\w{3,}ed(?! (?:by|on|in|to|for|with|from)\b(?! \d)))
    |(?<=\w )\w{3,}s(?= (?:the|an?|no|all|every|\d+)\b)
    |(?<=\w )(?:rose|fell|grew|spent|took|made|paid|ran)
    |(?<=\w )(?:won|lost|went|came|gave|got|left|chose|sold|became)
    |(?<=\w )(?:keeps?|needs?|lacks?|uses|takes?|requires?|allows?|supports|provides?|arrives?|fails?)"""
)
_LEANS = re.compile(
    r"(?:This|These|That|Those|They|Such|Otherwise|Hence|Thus|Therefore|Instead|But|However)\b"
    r"|For (?:example|instance)\b"
    r"|It (?!(?:is|was|should be) \w+ (?:that|to)\b)|\(",
)
"""A sentence that opens so goes on from the one before it."""
_NAMES_NOTHING = re.compile(
    r"(?:This|These|That|Those) (?:is|are|was|were|has|have|means|will|would|can|could|may|should|does)\b"
    r"|They |Otherwise|Hence|Thus|\(.*\)$"
)
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:found|available|described|listed|shown|see) (?:here|below|above)\W*$"
)


_NOUN_PHRASE = re.compile(r"\w+ (?:of|for|around) (.*?)(?:, (?:since|because|which)\b|$)")
"""A list's items often end in a full stop, though they are only "Support for refunds"."""


def has_verb(text: str) -> bool:
    """A guess, good enough to tell a clause from a label."""
    return bool(_VERB.search(text))


def statements(document: Document) -> Iterator[Match]:
    view = document.views[0]
    for low, high in _blocks(document, view):
        found: list[Match] = []
        for start, end in split_sentences(view.text[low:high]):
            start, end = low + start, low + end
            text = " ".join(view.text[start:end].split())
            if view.cues:  # automatic captions have no full stops
                runs = re.finditer(rf"(?:\S+\s+){{0,{_SPOKEN_WORDS - 1}}}\S+", view.text[start:end])
                spans = [run.span() for run in runs] if end - start > MAX_EXCERPT else [(0, end - start)]
                found += (Match(start + first, start + last) for first, last in spans)
            elif end - start > MAX_EXCERPT or not _is_whole(text):
                continue
            elif (
                _LEANS.match(text)
                and found
                and start - found[-1].end <= 1
                and end - found[-1].start <= MAX_EXCERPT
            ):
                found[-1] = Match(found[-1].start, end)
            elif not _NAMES_NOTHING.match(text):
                found.append(Match(start, end))
        yield from found


def _is_whole(text: str) -> bool:
    if text[-1] in ":," or text.count("(") != text.count(")") or _POINTS_ELSEWHERE.search(text):
        return False
    if (phrase := _NOUN_PHRASE.match(text)) and not has_verb(phrase[1]):
        return False
    return text.rstrip("\"'”’)]")[-1:] in ".!?。！？" or has_verb(text)


def _blocks(document: Document, view: View) -> Iterator[tuple[int, int]]:
    """Each paragraph, list item and table cell, but no heading, and no code that stands among prose."""
    is_prose: dict[int, bool] = {}
    for line, words_before, prose in document.block_starts():
        words = _WORD.finditer(view.text, view.lines.start_of(line))
        if line <= max(view.lines.values[-1:], default=0) and (
            word := next(islice(words, words_before, None), None)
        ):
            is_prose[word.start()] = prose
    headings = {(heading.start + offset) for heading in view.headings for offset in (0, 1)}
    for low, high in pairwise(sorted({0, *is_prose, len(view.text)})):
        if is_prose.get(low, True):
            cuts = [
                low,
                *(at for cut in _SEPARATOR.finditer(view.text, low, high) for at in cut.span()),
                high,
            ]
            for start, end in zip(cuts[::2], cuts[1::2], strict=True):
                if not (start in headings and end - start < 120 and "\n" not in view.text[start:end].strip()):
                    yield start, end
