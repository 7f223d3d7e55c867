"""Setting a statement against one passage: its figures, its negation, its limits and whose word it is.

A model may read the wording, but never overrules a figure. When in doubt the answer is "undecided".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sphinx_evidence.english.figures import Agreement, Figure, agreement, figures, without_figures
from sphinx_evidence.english.words import any_of, code_in, is_negated, masked, names, stem, stems
from sphinx_evidence.features.audit import phrases
from sphinx_evidence.features.audit.judge import Judge
from sphinx_evidence.features.audit.model import Evidence, Flag, Stance
from sphinx_evidence.features.audit.passages import Passage
from sphinx_evidence.sources.address import host_of, is_web
from sphinx_evidence.sources.normalise import one_line

_CITED = r"(?:(?:RFC|PEP)[ -]?\d+|CVE-[\d-]+|doi: ?\S+?|arXiv: ?\S+?|https?://\S+?)"
_SAYS = r"(?:says?|states?|said|wrote|notes?|reports?|reported|found|finds?|shows?|showed|specifies)"
_SCAFFOLD = re.compile(
    rf"^(?:(?:According to|Per|As of) [^,]{{1,80}}, |[^,]{{1,90}}? {_SAYS} that )"
    rf"|,? according to [^,.]{{1,80}}(?=\.?$)|,? ?\((?:see |source:? ?)?{_CITED}\)"
    r"|,? ?\([^()]*(?:19|20)\d\d\)"
    r"|\s*\[\d{1,3}\]| (?:doi: ?|https?://)\S*[^\s.]",
    re.IGNORECASE,
)
_PERSON = r"(?P<who>[A-Z][\w'-]+(?: [A-Z][\w'-]+){0,3})"
_ATTRIBUTIONS = [
    re.compile(rf"\b(?:[Aa]ccording to|(?:ed|written|made|built|study|survey|report) by) (?:the )?{_PERSON}"),
    re.compile(
        rf"{_PERSON}(?: et al\.?)?(?: \(\d{{4}}\))? (?:once )?(?:{_SAYS}|ruled|held|invented|coined)\b"
    ),
]
_EXCEPTION = any_of(
    r"""except|unless|excluding|provided that|as long as|only (?:if|when|in|on|for|with|to|under)
    |subject to|applies only|does not apply"""
)
_HEDGE = any_of(r"may|might|sometimes|usually|typically|often|generally|in (?:some|most) cases|by default")
_DOUBT = any_of(r"if|whether|would|should|myth|false|falsely|wrong|untrue|claims?|claimed|used to|formerly")
_UNIVERSAL = any_of(r"all|every|always|never|everywhere|everyone|any|none|worldwide")
_PARTIAL = any_of(
    r"some|most|many|several|certain|usually|typically|often|rarely|sometimes|only|in (?-i:[A-Z])\w+"
)
_REPEATS = any_of(
    r"according to|as (?:cited|quoted|reported) (?:in|by)|citing|(?:study|survey|report) (?:by|from)"
)
_SLANT = any_of(r"faster|fastest|best|better|cheaper|cheapest|safest|outperforms?|leading|most \w+")
_OWN_WORD = any_of(r"its own|their own|vendor|claims?|says?|according to|documented")
_GLUE = frozenset(stems("all every always"))


@dataclass(frozen=True)
class Comparison:
    evidence: Evidence
    flags: tuple[Flag, ...]
    closeness: float
    """The share of the statement's words that the passage has."""


def proposition(statement: str) -> str:
    """What a statement says, without the words that say who says so."""
    bare = _SCAFFOLD.sub("", statement).strip()
    return bare[:1].upper() + bare[1:] if len(stems(bare)) >= 2 else statement


def closeness(said: str, passage: str) -> float:
    ours = set(stems(without_figures(said))) - _GLUE
    return len(ours & set(stems(passage))) / len(ours) if ours else 0.0


def figures_hold(said: str, passage: str) -> bool:
    return all(result == "same" for result, _, _ in _figure_results(said, passage))


def compare(statement: str, passage: Passage, judge: Judge | None = None) -> Comparison:
    said, text = proposition(statement), passage.text
    stance, note = _by_words(said, passage)
    judged = ""
    if judge and stance in (Stance.LEANS, Stance.UNDECIDED):
        opinion = _bounded(judge.stance(text, said.replace("`", "")), said, passage)
        if opinion is not Stance.UNDECIDED:
            stance, judged = opinion, judge.name
    return challenged(statement, passage, stance, judged, note)


def challenged(statement: str, passage: Passage, stance: Stance, judged: str, note: str = "") -> Comparison:
    """Whoever took the stance, a passage that shows one of the patterns does not verify."""
    said, source = proposition(statement), passage.source
    near = closeness(said, passage.text)
    flags: list[Flag] = []
    if stance is not Stance.UNDECIDED or near >= 0.5:
        flags += _rounding(said, passage.text)
        if misattributed := _wrong_association(statement, passage):
            flags.append(misattributed)
            stance, note = Stance.CONTRADICTS, misattributed.message
    if stance in (Stance.SUPPORTS, Stance.LEANS):
        flags += _overreach(statement, passage)
        holding_back = [flag for flag in flags if not flag.advice and flag.rule != "chain-of-quotes"]
        stance = Stance.LEANS if holding_back else stance
    second_hand = any(flag.rule == "chain-of-quotes" for flag in flags)
    evidence = Evidence(
        source.address,
        source.origin,
        stance,
        kind="secondary" if second_hand else source.kind,
        title=one_line(source.document.title),
        published=source.document.published,
        locator=passage.locator,
        passage=passage.text,
        judge=judged,
        note=note,
    )
    return Comparison(evidence, tuple(flags), near)


def _figure_results(said: str, passage: str) -> Iterator[tuple[Agreement, Figure, Figure | None]]:
    """For each figure of the statement, its best match among the passage's."""
    ours, theirs = figures(said), figures(passage)
    for figure in ours:
        alike = [other for other in theirs if other.unit == figure.unit]
        results = {agreement(figure, other): other for other in reversed(alike)}
        best = next((result for result in ("same", "rounded", "open") if result in results), None)
        if best:
            yield best, figure, results[best]
        elif any(_is_same_count(figure, other) for other in theirs):
            yield "same", figure, None
        else:
            # With more figures of one kind in the passage, there is no telling which is meant.
            paired = alike and figure.unit and len(alike) <= sum(f.unit == figure.unit for f in ours)
            yield ("differs", figure, alike[0]) if paired else ("open", figure, None)


def _is_same_count(figure: Figure, other: Figure) -> bool:
    """``100 requests`` and ``100 calls``."""
    counts = all(f.unit[:1] in ("", "#") for f in (figure, other))
    return counts and figure.value == other.value and agreement(figure, other) == "same"


def _is_about_the_same(said: str, passage: Passage, *, strictly: bool) -> bool:
    """Whether the source names what the statement names: anywhere, or else in the passage or above it."""
    wanted = set(stems(" ".join([*names(said), *code_in(said)])))
    near = set(stems(f"{passage.text} {passage.heading}"))
    opening = stems(without_figures(said))[:1]  # a first word may be a name too
    if strictly:
        return wanted <= near and (set(opening) <= near or len(wanted) > 0)
    # An abbreviation may be spelt out in the source, and a name may not.
    spelt = [name for name in names(said) if name.isalpha() and not name[1].isupper()]
    return set(stems(" ".join([*spelt, *code_in(said)]))) <= passage.source.words


def _by_words(said: str, passage: Passage) -> tuple[Stance, str]:
    text = passage.text
    near = closeness(said, f"{text} {' '.join(names(f'- {passage.heading}'))}")
    results = list(_figure_results(said, text))
    flipped = is_negated(said) != is_negated(text)
    # The more else the passage says, the likelier that it tells of another case.
    fills = max(closeness(clause, said) for clause in (text, *text.split("; ")))
    sure = _speaks_plainly_of_it(said, passage)
    if wrong := _differing(results):
        figure, other = wrong[0]
        if sure and near >= 0.75 and fills >= 0.4 and not flipped and len(wrong) == 1:
            return Stance.CONTRADICTS, f"the source says {other.text}, and this says {figure.text}"
        return Stance.UNDECIDED, ""
    agreements = {result for result, _, _ in results}
    held = sure and agreements <= {"same"}
    if flipped:
        if held and near >= 0.99 and fills >= 0.75:
            return Stance.CONTRADICTS, "one of the two has a negation that the other lacks"
        return Stance.UNDECIDED, ""
    if held and fills >= 0.7 and _says_the_same(said, text):
        return Stance.SUPPORTS, ""
    if (
        near >= 0.7
        and agreements <= {"same", "rounded"}
        and _is_about_the_same(said, passage, strictly=False)
    ):
        return Stance.LEANS, ""
    return Stance.UNDECIDED, ""


def _differing(results: list[tuple[Agreement, Figure, Figure | None]]) -> list[tuple[Figure, Figure]]:
    return [(figure, other) for result, figure, other in results if result == "differs" and other]


def _speaks_plainly_of_it(said: str, passage: Passage) -> bool:
    doubts = _DOUBT.search(passage.text) and not _DOUBT.search(said)
    if doubts or passage.text.endswith("?"):
        return False
    return len(set(stems(without_figures(said)))) >= 2 and _is_about_the_same(said, passage, strictly=True)


def _says_the_same(said: str, passage: str) -> bool:
    """The passage has the statement's words in their order, and adds no hedge."""
    following = iter(stems(without_figures(passage)))
    in_order = all(word in following for word in stems(without_figures(said)))
    hedged = _HEDGE.search(passage) and not _HEDGE.search(said)
    return in_order and not hedged and _same_relations(said, passage)


def _same_relations(said: str, passage: str) -> bool:
    """Small words that stems leave out can turn a statement round, and so can swapped figures."""
    small = re.compile(r"\b(?:by|from|than|over|under|must|can|or|was|were|will)\b", re.IGNORECASE)
    ours, theirs = ({word.lower() for word in small.findall(without_figures(t))} for t in (said, passage))
    others = iter(figures(passage))
    in_order = all(any(o.unit == f.unit and agreement(f, o) == "same" for o in others) for f in figures(said))
    return ours == theirs and in_order


def _bounded(opinion: Stance, said: str, passage: Passage) -> Stance:
    """Such models take any two unrelated sentences for a contradiction, and are poor at numbers."""
    if opinion is Stance.CONTRADICTS:
        related = closeness(said, passage.text) >= 0.3 and _is_about_the_same(said, passage, strictly=True)
        return opinion if related else Stance.UNDECIDED
    if any(result == "differs" for result, _, _ in _figure_results(said, passage.text)):
        return Stance.UNDECIDED
    sound = figures_hold(said, passage.text) and _is_about_the_same(said, passage, strictly=False)
    return Stance.LEANS if opinion is Stance.SUPPORTS and not sound else opinion


def _rounding(said: str, passage: str) -> Iterator[Flag]:
    for result, figure, other in _figure_results(said, passage):
        overstated = result == "differs" and figure.bound in ("over", "under") and figure.is_round
        if other and (result == "rounded" or overstated):
            yield Flag("round-number", f"this says {figure.text}, where the source says {other.text}")


def _attributed(text: str) -> list[str]:
    found = (match["who"] for pattern in _ATTRIBUTIONS for match in pattern.finditer(masked(text)))
    return [who for who in found if names(f"- {who}") and not re.match(r"(?:RFC|PEP|CVE)\b", who)]


def _wrong_association(statement: str, passage: Passage) -> Flag | None:
    ours, theirs = _attributed(statement), _attributed(passage.text)
    if not ours or not theirs or any(stem(word) in passage.source.words for word in ours[0].split()[-1:]):
        return None
    if closeness(proposition(statement).replace(ours[0], ""), passage.text) < 0.7:
        return None
    return Flag("wrong-association", f"this names {ours[0]}, where the source names {theirs[0]}")


def _overreach(statement: str, passage: Passage) -> Iterator[Flag]:
    text, said, address = passage.text, masked(statement), passage.source.address
    universal, partial = _UNIVERSAL.search(said), _PARTIAL.search(text)
    if universal and not _UNIVERSAL.search(text) and not (partial and partial[0].lower() in said.lower()):
        narrower = f"the source says “{partial[0]}”" if partial else "the source does not"
        yield Flag("overgeneralisation", f"this says “{universal[0]}”, and {narrower}")
    yield from _missing_qualifiers(statement, text)
    if figures(proposition(statement)) and (repeats := _REPEATS.search(text)):
        origin = " ".join(text[repeats.start() :].split()[:6]).partition(",")[0].rstrip(".")
        yield Flag("chain-of-quotes", f"the source itself has it at second hand: “{origin}”")
    if is_web(address) and not _OWN_WORD.search(said):
        yield from _own_word(said, address)


def _missing_qualifiers(statement: str, text: str) -> Iterator[Flag]:
    said = masked(statement)
    if (limit := _EXCEPTION.search(text)) and not _EXCEPTION.search(said):
        clause = re.split(r"[,;]|\.(?:\s|$)", text[limit.start() :])[0]
        yield Flag("missing-qualifier", f"the source adds “{clause[:100]}”")
    elif (hedge := _HEDGE.search(text)) and not _HEDGE.search(said):
        yield Flag("missing-qualifier", f"the source says “{hedge[0]}”", advice=True)
    capped = {(figure.unit, figure.value) for figure in figures(text) if figure.bound == "limit"}
    for figure in figures(statement):
        if (
            not figure.bound
            and (figure.unit, figure.value) in capped
            and figure.unit in ("percent", "factor")
        ):
            yield Flag("missing-qualifier", f"the source gives {figure.text} only as the most")


def _own_word(said: str, address: str) -> Iterator[Flag]:
    labels = host_of(address).split(".")
    owner = next((word for word in re.findall(r"[A-Z]\w+", said) if word.lower() in labels), None)
    if owner and _SLANT.search(said):
        yield Flag(
            "borrowed-authority", f"the source is {owner}'s own site, and the statement hides that stake"
        )
    elif phrases.RUN_TIME.search(said) and re.search(r"//docs?\.|/(?:docs?|manual)/", address):
        yield Flag("vendor-word-as-behaviour", "only documentation says that this happens", advice=True)
