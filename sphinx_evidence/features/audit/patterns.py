"""The patterns that can be seen in a sentence alone. Each rule is a function that yields flags.

A warning has to be worth an author's time, so a sign that is often harmless is only advice.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import pairwise

from sphinx_evidence.english.figures import Figure
from sphinx_evidence.english.references import AUTHOR_YEAR, impossibility, references
from sphinx_evidence.english.words import MASK, names
from sphinx_evidence.features.audit import phrases
from sphinx_evidence.features.audit.model import Flag
from sphinx_evidence.features.audit.sentences import Sentence, is_of_its_day, is_reference_page


def flags_of(sentence: Sentence, today: date) -> list[Flag]:
    """At most one for each rule."""
    found = [*_impossible(sentence, today), *_out_of_order(sentence, today)]
    if sentence.narrates:
        seen = [flag for rule in _RULES for flag in rule(sentence)]
        # A reference page is the source for its own project's limits, and is versioned with them.
        lenient = bool(seen) and is_reference_page(sentence.place.file)
        for flag in seen:
            answered = sentence.source_above and flag.rule != "temporal-confusion"
            found.append(replace(flag, advice=True) if lenient or answered else flag)
    strongest: dict[str, Flag] = {}
    for flag in sorted(found, key=lambda flag: flag.advice):
        strongest.setdefault(flag.rule, flag)
    return list(strongest.values())


def _said(sentence: Sentence, words: re.Match[str] | Figure) -> str:
    start, end = (words.start, words.end) if isinstance(words, Figure) else words.span()
    return f"“{sentence.text[start:end]}”"


def _is_unasserted(sentence: Sentence, words: re.Match[str]) -> bool:
    """The words are quoted, or stand in a condition."""
    return sentence.in_quotes(words.start()) or bool(
        phrases.IF_CLAUSE.search(sentence.plain, 0, words.start())
    )


@lru_cache(maxsize=8)
def _holds(phrase: re.Pattern[str], paragraph: str) -> bool:
    """Once for a paragraph, and not once for each of its sentences."""
    return bool(phrase.search(paragraph))


@lru_cache(maxsize=1)
def _tells_method(page: str) -> bool:
    """Once for a page. In the cache of ``_holds``, the page's own paragraphs would push it out."""
    return bool(phrases.METHOD.search(page))


def _impossible(sentence: Sentence, today: date) -> Iterator[Flag]:
    for reference in references(sentence.plain, sentence.addresses):
        if (reason := impossibility(reference, today)) and not sentence.supposed:
            yield Flag("fabricated-citation", f"{reference} cannot exist: {reason}")


def _out_of_order(sentence: Sentence, today: date) -> Iterator[Flag]:
    dates, text = [figure for figure in sentence.figures if figure.unit == "date"], sentence.plain
    if not dates or sentence.supposed:
        return
    fix = "Check the dates against a source."
    for first, second in pairwise(dates):
        between, shared = text[first.end : second.start], min(len(first.parts), len(second.parts))
        earlier, later = first.parts[:shared], second.parts[:shared]
        is_range = between.strip() in ("to", "until") and text[: first.start].lower().endswith("from ")
        if (earlier > later and (is_range or phrases.THEN.search(between))) or (
            earlier < later and phrases.BEFORE_THAT.search(between)
        ):
            message = f"{first.text} and {second.text} are in the wrong order for what is told"
            yield Flag("temporal-confusion", message, fix=fix)
    for figure in dates:
        now = today.timetuple()[: len(figure.parts)]
        if figure.parts > now and phrases.PAST_EVENT.search(text, max(figure.start - 40, 0), figure.start):
            # The build's date only ever takes this finding away.
            yield Flag("temporal-confusion", f"{figure.text} is told as past, and is yet to come", fix=fix)


def _undated(sentence: Sentence) -> Iterator[Flag]:
    if sentence.dated or sentence.quoted or _holds(phrases.ANCHOR, sentence.paragraph.text):
        return
    if any(figure.unit == "date" for figure in sentence.figures):
        return
    words, strong = _perishable(sentence)
    if words:
        weak = sentence.supposed or _is_unasserted(sentence, words) or is_of_its_day(sentence.place.file)
        yield Flag("temporal-confusion", f"{_said(sentence, words)} has no date", weak or not strong)


def _perishable(sentence: Sentence) -> tuple[re.Match[str] | None, bool]:
    """The words that tie it to the day of writing, and whether it is likely to go stale."""
    text = sentence.plain
    if words := phrases.PERISHABLE.search(text):
        of_data = phrases.WRITES_DATA.search(text, 0, words.start())
        versioned = phrases.WRITING.search(words[0]) and phrases.VERSIONED.search(sentence.text)
        return words, not (of_data or versioned or phrases.NOT_LATEST.search(text))
    if words := phrases.UNFINISHED.search(text):
        return words, False
    measured = any(_is_empirical(f, text) and f.unit != "bandwidth" for f in sentence.figures)
    if words := phrases.AS_OF_NOW.search(text):
        return words, measured or bool(phrases.STATUS.search(text))
    if measured and (words := phrases.RELATIVE.search(text)):
        return words, not (_shows_its_origin(sentence) or phrases.CONDITION.match(text))
    if words := phrases.STATE_OF.search(text):
        # What a product can do it will go on doing. A count or a gap is what goes stale.
        lasting = words["able"] and not (sentence.figures or phrases.EXTENT.search(text))
        own = not words["expected"] and sentence.is_topic(words["product"])
        return words, not (lasting or own)
    return None, False


def _figures(sentence: Sentence) -> Iterator[Flag]:
    if not sentence.figures or sentence.sourced or sentence.paragraph.kind == "cell" or sentence.supposed:
        return
    text, stated = sentence.plain, _states_a_finding(sentence)
    if words := phrases.ONE_IN.search(text):
        yield Flag("unsourced-precision", f"{_said(sentence, words)} has no source", not stated)
    for figure in sentence.figures:
        if _is_empirical(figure, text):
            is_round = _is_counted(figure) and figure.is_round and figure.bound
            rule = "round-number" if is_round else "unsourced-precision"
            weak = _is_the_authors_own(figure, sentence) or not stated or sentence.in_quotes(figure.start)
            yield Flag(rule, f"{_said(sentence, figure)} has no source", weak)
        elif stated and _is_exact(figure):
            yield Flag("unsourced-precision", f"{_said(sentence, figure)} has no source", advice=True)


def _states_a_finding(sentence: Sentence) -> bool:
    text = sentence.plain
    # An entry in a list of expenses or results is a record, and asserts nothing.
    is_entry = not text.rstrip("\"')").endswith((".", "!")) and (
        ": " in text or len(sentence.figures) > 2 or text[0].islower() or text[0] == MASK
    )
    addressed = phrases.READER.search(text) and not phrases.PROMISE.search(text)
    return not (is_entry or addressed or phrases.NOT_A_FINDING.search(text) or _shows_its_origin(sentence))


def _is_counted(figure: Figure) -> bool:
    return figure.unit.startswith("#") or figure.is_money


def _is_the_authors_own(figure: Figure, sentence: Sentence) -> bool:
    """Those who write are the source for their own numbers, but not for a comparison."""
    text = sentence.plain
    if sentence.first_hand or (figure.unit not in ("percent", "factor") and phrases.OURS.search(text)):
        return True
    if figure.is_money:
        return bool(phrases.GRANTED.search(text) or sentence.is_own_history)
    timed = not (_is_counted(figure) or phrases.SHARE_OF.match(text, figure.end))
    return timed and _tells_method(sentence.page)


def _shows_its_origin(sentence: Sentence) -> bool:
    """The page tells how it was measured, or the figure follows from what stands beside it."""
    paragraph = sentence.paragraph
    measuring = any(map(phrases.MEASURING.search, paragraph.headings))
    derived = paragraph.after_data or sentence.quoted or phrases.DERIVED.search(sentence.text)
    return measuring or bool(derived) or sentence.text.endswith(":") or _holds(phrases.ORIGIN, paragraph.text)


def _is_exact(figure: Figure) -> bool:
    """Three significant digits, and no power of two, which somebody chose."""
    exact = figure.is_quantity and not figure.bound and figure.value / figure.step >= 100
    return exact and bool(figure.unit) and not math.log2(figure.value).is_integer()


def _is_empirical(figure: Figure, text: str) -> bool:
    """Whether somebody would have had to count or measure it, as opposed to choosing it."""
    if not (figure.is_quantity and figure.unit):
        return False
    before, after = text[max(figure.start - 70, 0) : figure.start], text[figure.end : figure.end + 50]
    if figure.unit in ("percent", "factor"):
        return _is_empirical_ratio(figure, text, before, after)
    if figure.is_money:
        # A small sum that is nobody's price is an example.
        return bool(phrases.MONEY.search(text) and (figure.value >= 1000 or names(f"- {text}")))
    if not re.search(r"\d|illion", figure.text):
        return False
    if "/" in figure.unit:
        if figure.text.endswith("year"):
            return bool(phrases.POPULATION.search(figure.text))
        return bool(phrases.PERFORMS.search(before) or phrases.RATE_LIMIT.search(before))
    if figure.unit.startswith("#"):
        return _is_empirical_count(figure, text, before)
    measured = phrases.MEASURE.search(f"{before[-40:]} {after[:20]}") or (
        figure.bound and phrases.PERFORMS.search(before)
    )
    return figure.unit in ("time", "bandwidth") and bool(measured)


def _is_empirical_ratio(figure: Figure, text: str, before: str, after: str) -> bool:
    if figure.unit == "percent":
        if figure.value in (0, 100):
            return bool(phrases.COMPARED.match(after))
        if phrases.AVAILABILITY.match(after):
            return bool(phrases.OFFERS.search(before))
        if phrases.SHARE_OF.match(after) or (
            phrases.SHARE_OF_SOME.match(after) and phrases.SURVEYED.search(text)
        ):
            return True
    named = before.endswith((" a ", " an ")) and not phrases.RIVAL.search(text)  # "a 2x speed-up"
    return bool((phrases.COMPARED.match(after) and not named) or phrases.CHANGED_BY.search(before))


def _is_empirical_count(figure: Figure, text: str, before: str) -> bool:
    if figure.bound == "limit" or (figure.value < 1e6 and phrases.A_LIMIT.search(before[-20:])):
        return False
    told = figure.bound or figure.value >= 1e6 or phrases.COUNTED.search(text)
    return figure.value >= 100 and bool(told and phrases.POPULATION.search(figure.text))


def _specifics(sentence: Sentence) -> Iterator[Flag]:
    dates = [figure for figure in sentence.figures if figure.unit == "date"]
    if sentence.sourced or not dates or sentence.supposed or sentence.paragraph.kind == "cell":
        return
    told = re.search(r"(?i)\b(?:in|on|during) (?:\w+ ){0,3}$", sentence.plain[: dates[0].start])
    event = told and phrases.EVENT.search(sentence.plain)
    if told and (event or phrases.AUTHORSHIP.search(sentence.plain)) and names(sentence.text):
        own = phrases.OURS.search(sentence.plain) or sentence.first_hand or sentence.is_own_history
        weak = not event or sentence.quoted or own
        yield Flag("confident-specifics", f"the event of {dates[0].text} has no source", bool(weak))


def _generalisation(sentence: Sentence) -> Iterator[Flag]:
    if sentence.sourced or sentence.supposed or phrases.CONDITION.match(sentence.plain):
        return
    if words := phrases.ALL_OF_THEM.search(sentence.plain):
        message = f"{_said(sentence, words)} covers more than the page shows"
        narrowed = any(
            phrase.search(sentence.plain) for phrase in (phrases.INTENDED, phrases.RUNS_ON, phrases.EXCEPTED)
        )
        fragment = words.start() > 0 and not phrases.FINITE.search(sentence.plain)
        yield Flag("overgeneralisation", message, narrowed or fragment or _is_unasserted(sentence, words))


def _authority(sentence: Sentence) -> Iterator[Flag]:
    text = sentence.plain
    if sentence.sourced:
        return
    if words := phrases.UNNAMED_AUTHORITY.search(text) or phrases.COMMON_KNOWLEDGE.search(text):
        trite = words.re is phrases.COMMON_KNOWLEDGE and not (sentence.figures or phrases.CAUSES.search(text))
        message = f"{_said(sentence, words)} names no source that a reader can open"
        yield Flag("borrowed-authority", message, trite or _is_unasserted(sentence, words))
    elif (
        words := phrases.NAMED_AUTHORITY.search(text)
        or phrases.ACCORDING_TO.search(text)
        or AUTHOR_YEAR.search(text)
    ):
        bare = words.re is phrases.ACCORDING_TO and not any(figure.is_quantity for figure in sentence.figures)
        weak = bare or words.re is AUTHOR_YEAR or sentence.supposed
        yield Flag(
            "borrowed-authority", f"{_said(sentence, words)} has no link to the words themselves", weak
        )


def _unrun(sentence: Sentence) -> Iterator[Flag]:
    words = phrases.UNRUN.search(sentence.plain)
    if words and not sentence.supposed:
        message = f"{_said(sentence, words)} tells of a check that was not run"
        yield Flag("unrun-check", message)


def _comparison(sentence: Sentence) -> Iterator[Flag]:
    text = sentence.plain
    if sentence.sourced or sentence.supposed or phrases.CONDITION.match(text):
        return
    if words := phrases.SUPERLATIVE.search(text) or phrases.OUTDOES.search(text):
        mild = phrases.HEDGED.search(text, 0, words.end()) or phrases.MILD.search(text, words.start())
        # With nobody named, "an order of magnitude faster" compares techniques, as any textbook does.
        unnamed = words.re is phrases.OUTDOES and not (
            sentence.names_something if " than " in text else names(text)
        )
        measured = words.re is phrases.OUTDOES and _tells_method(sentence.page)
        weak = bool(mild) or unnamed or measured or _shows_its_origin(sentence)
        yield Flag("unsourced-comparison", f"{_said(sentence, words)} has no source", weak)


_RULES: tuple[Callable[[Sentence], Iterator[Flag]], ...] = (
    _figures,
    _specifics,
    _undated,
    _generalisation,
    _authority,
    _unrun,
    _comparison,
)
