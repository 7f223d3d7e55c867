"""Finding a quote in a text. Nothing fuzzy ever counts as a match.

Spaces and dashes are the characters whose comparison needs judgement. So the search runs on
*skeletons*, which are the texts without them, and then compares the *joints*: the runs taken out.
"""

from __future__ import annotations

import heapq
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.english.folding import fold
from sphinx_evidence.sources.normalise import BARRIER, SHAPERS, is_unspaced, is_word, one_line, tidy

MAX_GAP = 400
"""The most characters that one ellipsis may leave out."""
_MAX_CANDIDATES = 250_000
"""The most places that have a quote's letters, each of which costs time to look at."""
GAVE_UP = "the search gave up"
_CHUNK = 128
_JOINERS = f" \n\f-—{SHAPERS}"
_JOINT = re.compile(f"[{re.escape(_JOINERS)}]+")
_SOLID = re.compile(f"[^{re.escape(_JOINERS)}]")
_PLAIN = str.maketrans("\n\f—", "  -", SHAPERS)
# Three dots, perhaps after a full stop. A longer row, as in a table of contents, is just dots.
_GAP = re.compile(r"\[ ?\.\.\. ?\]|(?<!\.\.)\.\.\.(?!\.)")
_FIRST_WORD = re.compile(r"""["'(\[¿¡«]*([^\W\d_])(\w*)""")

# What makes the characters on each side of a cut one word or number, though one is punctuation.
_ENDS_INSIDE = re.compile(r"(?<=\d)[.,:/]\d|(?<=\w)-\n?\w|(?<=[^\W\d])'(?!s\b)[^\W\d]|(?<=\d)[%‰]")
_STARTS_INSIDE = re.compile(
    r"(?<=\d[.,:/])\d|(?<=\w-)\w|(?<=\w-\n)\w|(?<=n')t\b|(?<=-)\d|(?<=\W\.)(?<!\.\.)\d"
)


@dataclass(frozen=True, slots=True)
class Match:
    start: int
    end: int
    gaps: tuple[tuple[int, int], ...] = ()
    """The stretches that the quote's ellipses leave out."""


def comparable(excerpt: str) -> str:
    return fold(one_line(tidy(excerpt)))


def quote_parts(excerpt: str) -> list[str]:
    """The runs of words between a quote's ellipses."""
    return [part.strip() for part in _GAP.split(one_line(tidy(excerpt))) if part.strip()]


def is_one_word(excerpt: str) -> bool:
    words = re.findall(r"\w+(?:['’-]\w+)*", excerpt)
    return len(words) < 2 and sum(map(is_unspaced, excerpt)) < 4


class Haystack:
    """A tidy text, prepared once for any number of searches."""

    def __init__(self, text: str, *, typeset: bool = False) -> None:
        """In ``typeset`` text a line may end inside a word, and spaces are an extractor's guesses."""
        self.text = fold(text)
        self._typeset = typeset
        chunks = [_skeleton(self.text[at : at + _CHUNK]) for at in range(0, len(text), _CHUNK)]
        self._skeleton = "".join(chunks)
        self._chunk_starts = list(accumulate(map(len, chunks), initial=0))
        self._resume = 0

    def find(self, excerpt: str) -> list[Match]:
        return list(self.search(excerpt, 0, len(self.text)))

    def search(
        self, excerpt: str, start: int, end: int, *, gaps: bool = True, any_spacing: bool = False
    ) -> Iterator[Match]:
        """Each occurrence that starts between the offsets. An ellipsis is a gap unless the text has it."""
        quote = comparable(excerpt)
        parts = [fold(part) for part in quote_parts(excerpt)]
        if not parts or BARRIER in quote:
            return
        has_whole = False
        for match in self._find_opening(quote, start, end, any_spacing):
            has_whole = True
            yield match
        if has_whole or not gaps or parts == [quote]:
            return
        # Working backward, each chain is joined to the nearest one that can complete it.
        found = [list(self._find_opening(parts[0], start, end, any_spacing))]
        reach = end + len(quote) + MAX_GAP * len(parts)
        found += (list(self._find_part(part, start, reach, any_spacing)) for part in parts[1:])
        chains = found.pop()
        while found and chains:
            chains = _join(found.pop(), chains)
        yield from chains

    def holds(self, excerpt: str) -> bool:
        """Quick for quotes that come in the text's own order, since it looks on from the last one."""
        quote = comparable(excerpt)
        if BARRIER not in quote and (
            ahead := next(self._find_part(quote, self._resume, len(self.text)), None)
        ):
            self._resume = ahead.start
            return True
        return bool(self.find(excerpt))

    def _find_opening(self, part: str, start: int, end: int, any_spacing: bool) -> Iterator[Match]:
        """A quote may start in the other case, unless the word is one like ``mW`` or ``MUST``."""
        spellings = [part]
        word = _FIRST_WORD.match(part)
        if word and word[2] == word[2].lower() and word[1].swapcase() != word[1]:
            spellings.append(part[: word.start(1)] + word[1].swapcase() + part[word.end(1) :])
        found = (self._find_part(spelling, start, end, any_spacing) for spelling in spellings)
        return heapq.merge(*found, key=lambda match: match.start)

    def _find_part(self, part: str, low: int, high: int, any_spacing: bool = False) -> Iterator[Match]:
        core = part.strip(_JOINERS)
        if not core:
            return
        lead = part[: part.index(core)]
        trail = part[len(lead) + len(core) :]
        skeleton = _skeleton(core)
        at = self._chunk_starts[low // _CHUNK] - 1
        for _ in range(_MAX_CANDIDATES):
            at = self._skeleton.find(skeleton, at + 1)
            if at < 0 or (first := self._offset(at)) - len(lead) >= high:
                return
            last = self._offset(at + len(skeleton) - 1) + 1
            start, end = max(first - len(lead), 0), last + len(trail)
            edges = _plain(self.text[start:first] + self.text[last:end])
            if start < low or edges != _plain(lead + trail) or not self._is_bounded(start, end):
                continue
            passage = self.text[first:last]
            if self._joints_agree(core, passage, skeleton) or (
                any_spacing and _unspaced(core) == _unspaced(passage)
            ):
                yield Match(start, end)
        raise Unreadable(f"{GAVE_UP} after {_MAX_CANDIDATES:,} places that are like the quote")

    def _offset(self, position: int) -> int:
        """Where the skeleton's character at ``position`` is in the text."""
        chunk = bisect_right(self._chunk_starts, position) - 1
        solids = _SOLID.finditer(self.text, chunk * _CHUNK)
        return next(islice(solids, position - self._chunk_starts[chunk], None)).start()

    def _is_bounded(self, start: int, end: int) -> bool:
        """Whether the stretch cuts no word or number in two: ``30`` is not in ``300`` or ``30.5``."""
        for cut, inside in ((start, _STARTS_INSIDE), (end, _ENDS_INSIDE)):
            before, after = self.text[max(cut - 1, 0) : cut], self.text[cut : cut + 1]
            if is_word(before) and is_word(after):
                return False
            if inside.match(self.text, cut) and not (is_unspaced(before) or is_unspaced(after)):
                return False
        return True

    def _joints_agree(self, quote: str, passage: str, skeleton: str) -> bool:
        if quote == passage:
            return True
        ours, theirs = _joints(quote), _joints(passage)
        return all(
            self._same_joint(ours.get(at, ""), theirs.get(at, ""), skeleton, at) for at in ours | theirs
        )

    def _same_joint(self, ours: str, theirs: str, skeleton: str, at: int) -> bool:
        if _plain(ours) == _plain(theirs):
            return True
        before, after = skeleton[at - 1], skeleton[at]
        if theirs in ("-\n", "-\f"):
            return ours == "-" or (not ours and self._typeset and before.isalpha() and after.isalpha())
        if theirs.endswith("-\n") and ours == theirs[:-1] and not after.isdigit():
            return True
        if "—" in ours + theirs:
            return _is_dash(ours, after) and _is_dash(theirs, after)
        if (ours + theirs).strip():
            return False
        # One text has a space here and the other has none.
        if is_unspaced(before) or is_unspaced(after):
            return True
        if not self._typeset or (is_word(before) and is_word(after)):
            return False
        return not re.search(r"\d[.,]\d", skeleton[max(at - 2, 0) : at + 2])


def _skeleton(text: str) -> str:
    for joiner in _JOINERS:
        text = text.replace(joiner, "")
    return text


def _unspaced(text: str) -> str:
    """A hyphen that ends a line between letters goes too."""
    return _plain(re.sub(r"(?<=[^\W\d])-\n(?=[^\W\d])", "", text)).replace(" ", "")


def _joints(text: str) -> dict[int, str]:
    """Each joint, by the number of skeleton characters before it."""
    joints, removed = {}, 0
    for joint in _JOINT.finditer(text):
        joints[joint.start() - removed] = joint[0]
        removed += len(joint[0])
    return joints


def _plain(joint: str) -> str:
    return joint.translate(_PLAIN)


def _is_dash(joint: str, after: str) -> bool:
    """Whether the joint is a way of typing a dash, and not the sign of the number after it."""
    is_sign = after.isdigit() and _plain(joint) == " -"
    return joint.strip() in ("—", "-", "--", "---") and not is_sign


def _join(heads: list[Match], tails: list[Match]) -> list[Match]:
    """Join each head to the nearest tail after it. Of the heads that share a tail, the last is kept."""
    starts = [tail.start for tail in tails]
    joined = {}
    for head in heads:
        index = bisect_left(starts, head.end)
        if index < len(tails) and starts[index] - head.end <= MAX_GAP:
            tail = tails[index]
            joined[index] = Match(head.start, tail.end, ((head.end, tail.start), *tail.gaps))
    return list(joined.values())
