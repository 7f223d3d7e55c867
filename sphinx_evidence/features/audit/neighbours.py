"""Two sentences in a row that cannot both hold. Nobody has measured how often, so this is advice."""

from __future__ import annotations

from sphinx_evidence.english.figures import agreement, without_figures
from sphinx_evidence.english.words import any_of, code_in, stems
from sphinx_evidence.features.audit.model import Flag
from sphinx_evidence.features.audit.sentences import Sentence

_BEGINS = any_of(r"began|begun|started|opened|launched")
_ENDS = any_of(r"completed|finished|ended|closed|concluded")
_ANOTHER_CASE = any_of(
    r"""if|when|unless|but|however|whereas|while|otherwise|instead|other|another|previous(?:ly)?|now|then
    |new|old|first|second|next|least|most|minimum|maximum|default|was|were"""
)


def against_the_one_before(before: Sentence, sentence: Sentence) -> list[Flag]:
    if before.paragraph is not sentence.paragraph or sentence.supposed or not sentence.narrates:
        return []
    if len(before.figures) != 1 or len(sentence.figures) != 1:
        return []
    (first,), (second,) = before.figures, sentence.figures
    ours, theirs = (set(stems(without_figures(s.text))) for s in (before, sentence))
    if not first.unit or first.unit != second.unit or not ours & theirs:
        return []
    if first.unit == "date":
        shared = min(len(first.parts), len(second.parts))
        is_reversed = second.parts[:shared] < first.parts[:shared]
        if is_reversed and _BEGINS.search(before.plain) and _ENDS.search(sentence.plain):
            message = f"it ends in {second.text}, and the sentence before has it begin in {first.text}"
            return [Flag("temporal-confusion", message, True, "Check the dates against a source.")]
        return []
    is_alike = len(ours & theirs) >= max(2, len(ours) - 1) and code_in(before.text) == code_in(sentence.text)
    differs = agreement(first, second) == agreement(second, first) == "differs"
    if is_alike and differs and not _ANOTHER_CASE.search(f"{before.plain} {sentence.plain}"):
        message = f"this says {second.text}, and the sentence before says {first.text}"
        return [Flag("statements-disagree", message, advice=True)]
    return []
