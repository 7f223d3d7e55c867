"""The passage most like a quote that is not there. It explains a miss and never makes a match."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice

from sphinx_evidence.english.folding import fold
from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.sources.document import View
from sphinx_evidence.sources.matching import Match, comparable
from sphinx_evidence.sources.model import DiffPart
from sphinx_evidence.sources.normalise import BARRIER, is_unspaced, is_word, one_line, tidy

_MIN_SCORE = 55
_GOOD_SCORE = 90
_MAX_QUOTE = 2000
_SMALL_TEXT = 5000
_SEEDS = 20
_SPARE_WORDS = 6
_ASSIGNED = re.compile(r"""(?:[a-z]+ ){0,4}["']?([\w.-]+)["']?(?:: [\w.\[\]]+ =| ?=(?!=)|: (?=\S+$))""")
_LITERAL = re.compile(r"\d\w*|true|false|none|null|nil|[.-]")
_COMMON_IN_CODE = frozenset(
    ("self", "cls", "def", "class", "return", "import", "const", "let", "var", "else")
)
_WORD = re.compile(r"(?:(?<=\w)-\n|\S)+")
"""A word, which a hyphen may carry over the end of a line."""


def nearest_passage(views: Sequence[View], excerpt: str) -> tuple[View, int, int] | None:
    from rapidfuzz import fuzz

    quote = comparable(excerpt)[:_MAX_QUOTE]
    best, best_score = None, float(_MIN_SCORE)
    for view in views if quote else ():
        text = view.haystack.text
        for start, end in _likely_stretches(text, quote):
            found = fuzz.partial_ratio_alignment(quote, re.sub(r"\s", " ", text[start:end]))
            # A stretch shorter than the quote is scored on its own length, which flatters it.
            score = found.score * min(1, 2 * (end - start) / len(quote)) if found else 0
            if found and score > best_score:
                best, best_score = (view, start + found.dest_start, start + found.dest_end), score
        if best_score >= _GOOD_SCORE:
            break
    if best is None:
        return None
    view, start, end = best
    while start and is_word(view.text[start - 1]) and is_word(view.text[start]):
        start -= 1
    while is_word(view.text[end - 1]) and is_word(view.text[end : end + 1]):
        end += 1
    return view, start, end


def _likely_stretches(text: str, quote: str) -> Iterator[tuple[int, int]]:
    """Short pieces of the quote vote for where it starts, so that a long text is not scored whole."""
    if len(text) <= _SMALL_TEXT:
        yield 0, len(text)
        return
    size, width = len(quote), min(10, max(len(quote) // 3, 1))
    votes: Counter[int] = Counter()
    for at in range(0, size - width + 1, max(size // _SEEDS, 1)):
        votes.update({max(hit - at, 0) // size for hit in islice(_hits(text, quote[at : at + width]), 200)})
    for bucket, _ in votes.most_common(8):
        yield max(bucket - 1, 0) * size, min((bucket + 3) * size, len(text))


def _hits(text: str, piece: str) -> Iterator[int]:
    at = -1
    while (at := text.find(piece, at + 1)) >= 0:
        yield at


def word_diff(views: Sequence[View], excerpt: str) -> tuple[DiffPart, ...]:
    """The quote against the nearest passage, or nothing when no passage is near."""
    nearest = nearest_passage(views, excerpt)
    if nearest is None:
        return ()
    view, start, end = nearest
    ours = one_line(tidy(excerpt))[:_MAX_QUOTE].split()
    theirs = _WORD.findall(view.text[start:end])
    # The passage is as long as the quote, so words added to the source push its ends out of view.
    before = _WORD.findall(view.text[max(start - 200, 0) : start])[-_SPARE_WORDS:]
    after = _WORD.findall(view.text[end : end + 200])[:_SPARE_WORDS]
    if view.text[start : start + 1].strip() and view.text[max(start - 1, 0) : start].strip():
        theirs[0] = before.pop() + theirs[0]
    if view.text[end - 1 : end].strip() and view.text[end : end + 1].strip():
        theirs[-1] += after.pop(0)
    passage = one_line(" ".join(theirs))
    theirs = [word for word in (*before, *theirs, *after) if BARRIER not in word]

    steps = SequenceMatcher(None, _keys(ours), _keys(theirs), autojunk=False).get_opcodes()
    if not any(step[0] == "equal" for step in steps):
        return (("removed", " ".join(ours)), ("added", passage))
    parts: list[DiffPart] = []
    shown = 0
    for index, (kind, a, b, c, d) in enumerate(steps):
        if kind != "equal" and index == 0:
            c = shown = max(c, d - (b - a))
        elif kind != "equal" and index == len(steps) - 1:
            d = min(d, c + (b - a))
            # A call that gained an argument is shown to its end, or the change itself would be cut off.
            ends = (at for at in range(d, len(theirs) + 1) if _depth(theirs[shown:at]) <= _depth(ours))
            d = next(ends, d)
        parts += _changes(ours[a:b], theirs[c:d], paired=kind == "equal")
    return _merged(parts)


def _depth(words: list[str]) -> int:
    """How many brackets the words leave open."""
    return sum((letter in "([{") - (letter in ")]}") for word in words for letter in word)


def _keys(words: list[str]) -> list[str]:
    """Words line up whatever punctuation they carry; `_changes` then shows any that differs."""
    return [re.sub("-\n?", "", fold(word)).strip(""".,;:!?"'()""").lower() or word for word in words]


def _changes(ours: list[str], theirs: list[str], *, paired: bool) -> Iterator[DiffPart]:
    pairs = zip(ours, theirs, strict=True) if paired else [(" ".join(ours), " ".join(theirs))]
    for old, new in pairs:
        if fold(old) in (fold(new).replace("-\n", joint) for joint in ("", "-")):
            yield "same", old
        else:
            yield "removed", old
            yield "added", new.replace("\n", "")


def _merged(parts: list[DiffPart]) -> tuple[DiffPart, ...]:
    merged: list[DiffPart] = []
    for kind, words in parts:
        if words and merged and merged[-1][0] == kind:
            merged[-1] = (kind, f"{merged[-1][1]} {words}")
        elif words:
            merged.append((kind, words))
    return tuple(merged)


def source_text(diff: Sequence[DiffPart]) -> str:
    """What the source says, according to a diff."""
    return " ".join(words for kind, words in diff if kind != "removed")


def with_neighbours(view: View, match: Match, *, after: bool) -> tuple[DiffPart, ...]:
    """The words of a match, with those just after or before it that change its meaning."""
    words = one_line(view.text[match.start : match.end])
    if after:
        more = re.split(r"[\n\f]|(?<=[.!?]) ", view.text[match.end : match.end + 60].lstrip("\n\f"))[0]
        if more.startswith(" ") or view.text[match.end].isspace():
            return ("same", words), ("added", more.strip())
        head, _, last = words.rpartition(" ")
        return _merged([("same", head), ("removed", last), ("added", last + more)])
    more = re.split(r"\f|[.!?:]\s", view.text[max(match.start - 30, 0) : match.start])[-1]
    more = " ".join(more.split()[-3:])
    if view.text[match.start - 1].isspace():
        return ("added", more), ("same", words)
    first, _, tail = words.partition(" ")
    return _merged([("removed", first), ("added", more + first), ("same", tail)])


def _sides(diff: Sequence[DiffPart]) -> tuple[str, str]:
    """The quote, and what the source has."""
    return " ".join(words for kind, words in diff if kind != "added"), source_text(diff)


def is_near_miss(diff: Sequence[DiffPart], *, is_code: bool) -> bool:
    """Whether the nearest passage is the quote after an edit, and not some other line that looks like it."""
    ours, theirs = _sides(diff)
    if (assigned := _ASSIGNED.match(ours)) and (is_code or "=" in assigned[0]):
        return bool(re.search(rf"(?<![\w.-]){re.escape(assigned[1])}\W? ?[:=]", theirs))
    if any(map(is_unspaced, ours)):
        return SequenceMatcher(None, ours, theirs, autojunk=False).ratio() >= 0.7
    said, there = ({word.lower() for word in re.findall(r"\w+", side)} for side in (ours, theirs))
    # Figures are what an edit changes, and the commonest words are in every line.
    telling = {word for word in said - STOP_WORDS - _COMMON_IN_CODE if not word[0].isdigit()} or said
    kept = len(telling & there)
    if is_code:
        return kept > 0 and kept >= 0.75 * len(telling)
    return kept > 0 and kept >= 0.5 * len(telling) and len(said & there) >= 0.6 * len(said)


def differs_in_one_value(diff: Sequence[DiffPart], *, is_code: bool) -> bool:
    """Whether the two say different things of one subject. In code only a literal may differ."""
    ours, theirs = (re.findall(r"\w+|[^\w\s]", fold(side).lower()) for side in _sides(diff))
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    edits = [step for step in steps if step[0] != "equal"]
    if len(edits) != 1 or len(steps) < 2:
        return False
    _kind, a, b, c, d = edits[0]
    changed = [*ours[a:b], *theirs[c:d]]
    if a == 0 or max(b - a, d - c) > 3 or 2 * (b - a) >= len(ours) or not any(map(str.isalnum, changed)):
        return False
    return not is_code or (c < d and all(_LITERAL.fullmatch(token) for token in changed))
