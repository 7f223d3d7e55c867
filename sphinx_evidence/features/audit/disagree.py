"""Statements that say the same thing but for one figure, or but for a "not"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.core.files import shown_path
from sphinx_evidence.english.figures import agreement, figures, without_figures
from sphinx_evidence.english.statements import UNFALSIFIABLE
from sphinx_evidence.english.stop_words import STOP_WORDS
from sphinx_evidence.english.words import any_of, code_in, is_negated, stems
from sphinx_evidence.features.audit.model import Flag, Statement
from sphinx_evidence.features.audit.phrases import FINITE
from sphinx_evidence.features.audit.sentences import Sentence, is_reference_page

_LIGHT = frozenset(
    stems("allows permits accepts gives gets takes uses limited capped only just exactly currently now still")
)
_LEANS_ON_CONTEXT = any_of(
    r"""it|its|this|that|these|those|they|their|here|there|then|now|otherwise|instead|if|when|where
    |above|below|following|previous|next|first|second|other|another|also|but|however|you|your|we
    |the default|by default"""
)
_DEFINES = re.compile(
    r"^(?:\w+s (?:an?|the)|\w+ed (?:in|as of|since)\w*|The (?:\w+ )?(?:number|count|size|length) of) |: "
)
"""A definition, a version note or a labelled field leaves out its subject, which stands above it."""
_FEATURE = re.compile(r"\d+x? (?!percent)")
"""An item such as "4 serial ports" describes whatever its page is about."""
_LARGEST_GROUP = 40
"""So many sentences of one form are a generated list, whose items are meant to differ."""


class Comparable(NamedTuple):
    statement: Statement
    form: tuple[frozenset[str], tuple[str, ...], frozenset[str]]
    """Its words, the units of its figures, and its code."""
    kind: str
    headings: tuple[str, ...]


def comparable(statement: Statement, sentence: Sentence) -> Comparable | None:
    """Only a sentence that names its own subject means the same wherever it stands."""
    paragraph = sentence.paragraph
    if not sentence.narrates or paragraph.kind in ("cell", "quote") or not sentence.text.endswith("."):
        return None
    if statement.category == UNFALSIFIABLE or "statements-disagree" in statement.ignored:
        return None
    if _LEANS_ON_CONTEXT.search(sentence.plain) or _DEFINES.search(sentence.plain) or sentence.supposed:
        return None
    if paragraph.kind == "item" and _FEATURE.match(sentence.plain) and not FINITE.search(sentence.plain):
        return None
    words = frozenset(stems(without_figures(statement.text))) - _LIGHT
    units = tuple(sorted(figure.unit for figure in sentence.figures))
    form = words, units, frozenset(code_in(statement.text))
    return Comparable(statement, form, paragraph.kind, paragraph.headings) if len(words) >= 3 else None


def note_disagreements(comparables: Iterable[Comparable], root: Path) -> None:
    groups = defaultdict(list)
    for entry in comparables:
        groups[entry.form].append(entry)
    for group in groups.values():
        for one, other in combinations(group if len(group) <= _LARGEST_GROUP else (), 2):
            difference = _difference(one.statement.text, other.statement.text)
            if difference and not _are_parallel(one, other):
                _note(one.statement, other.statement, difference, root)
                _note(other.statement, one.statement, difference[::-1], root)


def _are_parallel(one: Comparable, other: Comparable) -> bool:
    """Items of a list, and pages or sections of one plan, tell of different things in the same words."""
    ours, theirs = Path(one.statement.place.file), Path(other.statement.place.file)
    if ours == theirs and one.kind == other.kind == "item":
        return True
    if ours != theirs and is_reference_page(str(ours)) and is_reference_page(str(theirs)):
        return True
    if len(one.headings) > 2 and one.headings != other.headings and one.headings[:2] == other.headings[:2]:
        return True  # entries of one catalogue
    names = {re.sub(r"\d", "", path.stem) for path in (ours, theirs)}
    if ours != theirs and len(names) == 1 and names != {"index"}:
        return True
    here, there = (set(stems(" ".join(entry.headings[-1:]))) for entry in (one, other))
    return one.headings != other.headings and 3 * len(here & there) > len(here | there)


def _difference(one: str, other: str) -> tuple[str, str] | None:
    ours, theirs = (sorted(figures(text), key=lambda figure: figure.unit) for text in (one, other))
    pairs = [
        (a, b) for a, b in zip(ours, theirs, strict=True) if agreement(a, b) == agreement(b, a) == "differs"
    ]
    if is_negated(one) != is_negated(other):
        sides = ("denies it", "affirms it")
        # Of "the file" both may be true, at different times.
        unnamed = one.partition(" ")[0].lower() in STOP_WORDS and not code_in(one)
        return None if pairs or unnamed else sides if is_negated(one) else (sides[1], sides[0])
    if len(pairs) != 1:
        return None
    first, second = pairs[0]
    # A date or a version beside other figures says which case is meant, and a bare number is often a label.
    if (first.parts and len(ours) > 1) or not first.unit:
        return None
    return f"says {first.text}", f"says {second.text}"


def _note(statement: Statement, rival: Statement, difference: tuple[str, ...], root: Path) -> None:
    if not statement.rivals:
        statement.flags = [flag for flag in statement.flags if flag.rule != "statements-disagree"]
        place = f"{shown_path(rival.place.file, root)}:{rival.place.line}"
        statement.flags.append(
            Flag("statements-disagree", f"this {difference[0]}, and {place} {difference[1]}")
        )
    statement.rivals.append(rival)
