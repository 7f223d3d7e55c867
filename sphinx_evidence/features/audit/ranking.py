"""Which statements most need a source. A rank has no threshold to get wrong, so it never fails a run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sphinx_evidence.claims.model import Rating
from sphinx_evidence.english.words import any_of, names
from sphinx_evidence.features.audit import phrases
from sphinx_evidence.features.audit.model import Flag, Statement
from sphinx_evidence.features.audit.rules import IN_CODE
from sphinx_evidence.features.audit.sentences import Sentence
from sphinx_evidence.features.audit.wording import next_step

_WEIGHTS = {"a price": 3, "a figure": 2, "an outside party": 2, "a capability": 2, "a pattern": 1}
_OUTSIDE_FIGURE = {"a figure", "an outside party", "a capability"}
_OF_CODE = {rule.id for rule in IN_CODE}
_LABEL = re.compile(r"^[^:.]{1,40}: ")
"""After one such as "Cost:", a capital letter is no sign of a name."""
_CAPABILITY = any_of(
    r"""supports?|supported|offers?|provides?|guarantees?|allows?|limits?|limited|charges?|costs?|lacks?
    |requires?|cannot|can't|(?:does|do) not|doesn't|has no|handles?|scales?"""
)


def needs_of(sentence: Sentence, flags: Sequence[Flag]) -> tuple[str, ...]:
    if sentence.links or sentence.references or sentence.supposed or not sentence.narrates:
        return ()
    text = _LABEL.sub("", sentence.plain)
    quantities = [figure for figure in sentence.figures if figure.is_quantity and figure.unit]
    named = (
        bool(names(text) or (text == sentence.plain and sentence.names_something))
        and not phrases.READER.search(text)
        and not phrases.OURS.search(text)
    )
    signs = {
        "a price": any(figure.is_money for figure in quantities),
        "a figure": bool(quantities),
        "an outside party": named,
        "a capability": named and bool(_CAPABILITY.search(text)),
        "a pattern": bool(flags),
    }
    found = tuple(sign for sign, shows in signs.items() if shows)
    return () if found == ("an outside party",) else found


def most_in_need(statements: Iterable[Statement]) -> list[tuple[Statement, str]]:
    """Each with its signs. Among equals, the order is the pages'."""
    unsettled = (s for s in statements if s.needs and s.rating is not Rating.VERIFIED)
    ranked = sorted(unsettled, key=lambda statement: -sum(_WEIGHTS[sign] for sign in statement.needs))
    return [(statement, ", ".join(statement.needs)) for statement in ranked]


def in_a_draft(statements: Iterable[Statement]) -> Iterator[tuple[Statement, list[str], str]]:
    """Those that need a source, in the page's order, each with its signs and its next step."""
    for statement in statements:
        flags = [flag for flag in statement.flags if flag.advice and flag.rule not in _OF_CODE]
        if statement.rating is Rating.VERIFIED:
            continue
        if flags:
            signs = [f"{flag.message} [{flag.rule}]" for flag in flags]
            yield statement, signs, next_step(replace(statement, flags=flags))
        elif {*statement.needs} >= _OUTSIDE_FIGURE and not statement.flags and statement.risk != "low":
            yield statement, ["a figure on what an outside party can do has no source"], next_step(statement)
