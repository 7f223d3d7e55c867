"""Telling the checkable statements from the rest.

The rules are for English. Backticks mark code, which is never read as words.
"""

from __future__ import annotations

import re

from sphinx_evidence.english.figures import Figure, figures
from sphinx_evidence.english.references import AUTHOR_YEAR, references
from sphinx_evidence.english.words import MASK, any_of, masked, word_set

CATEGORIES = ("factual", "statistical", "citation", "entity", "causal", "temporal")
UNFALSIFIABLE = "unfalsifiable"
LONGEST_SENTENCE = 1500
"""Anything longer is data that happens to stand in a paragraph."""

_IMPERATIVES = word_set(
    """add adjust aim allow always apply ask assume avoid be begin build call change check choose click
    clone close compare configure confirm consider contact copy create declare define delete deploy disable
    do don't download edit enable ensure enter execute feel fill find follow get give go head imagine
    implement import include inspect install keep launch learn leave let let's limit look make modify move
    navigate never notice open pass paste pick place please prefer press provide put read recall refer
    remember remove rename repeat replace restart restrict return review run save say see select send set
    specify start stop store submit suppose switch take tell test think treat try turn type update upgrade
    use validate verify visit wait watch write"""
)
_FINITE = word_set("is are was were has have had does did can cannot will of time times rates costs")
_LEAD_IN = re.compile(
    r"(?:(?:first|then|next|now|finally|also|just|simply|instead|so|and|or|but|otherwise|optionally),? )+"
    r"|(?:to|if|when|once|after|before|for|in|on) [^,]{1,120}, (?:then )?",
    re.IGNORECASE,
)
_ADVICE = any_of(
    r"""you(?:'ll| will)? (?:should|must|need|may want|might want|can|could|have to|want)
    |(?:we|i) (?:strongly |highly )?(?:recommend|suggest|advise|encourage)
    |it(?: is|'s) (?:\w+ly )?(?:recommended|advisable|a good idea|important to)"""
)
_ABOUT_THE_TEXT = any_of(
    r"""(?:this|the (?:next|following|previous)) (?:section|chapter|page|guide|tutorial|document|article|post)
    [ ](?:\w+ )?(?:describes|explains|covers|shows|lists|introduces|discusses|provides|contains|walks)
    |we(?:'ll| will) (?:now |then )?(?:see|look|cover|discuss|use|show|create|add|start|explore|talk)
    |^(?:listing|figure|table) \d|^(?:what|how|which) (?!is more)\w+ (?:to|do|does|is|are|can|should)
    |for more (?:information|details)|welcome to|thanks? (?:you|for)"""
)
_OPINION = any_of(
    r"""(?:i|we) (?:\w+ly )?(?:think|believe|feel|hope|like|love|prefer|guess|suspect|wish)
    |in (?:my|our) (?:opinion|view)|imho|personally|hopefully|arguably"""
)
_IMAGINED = any_of(
    r"""suppose|supposing|imagine|let's|let us|hypothetical(?:ly)?|fictional|fictitious|pretend
    |once upon a time|dreamt|whispered|sighed"""
)
_VAGUE = any_of(
    r"""best[- ]in[- ]class|world[- ]class|cutting[- ]edge|next[- ]generation|game[- ]chang\w+|revolutionary
    |seamless(?:ly)?|effortless(?:ly)?|blazing(?:ly)?(?:[- ]fast)?|delightful|beautiful|elegant|awesome
    |amazing|magical|intuitive|future[- ]proof|unparalleled|a joy to|the future of|may or may not
    |(?:is|are) (?:\w+ly |very |so )?(?:great|powerful|wonderful|nice|fun|cool|easy to use)"""
)
_CITES = any_of(
    r"""according to (?:the |an? )?(?:(?-i:[A-Z])\w*|\d{4}|study|survey|report|research)
    |(?:stud(?:y|ies)|papers?|surveys?|research(?:ers)?|trials?|reports?|experts) (?:by|from|published|found
    |finds?|shows?|showed|suggests?|agree)|(?-i:[A-Z]\w+ v\.? [A-Z]\w+)|\d+ (?:U\.S\.C|C\.F\.R)|isbn"""
)
_CAUSAL = any_of(
    r"""because|caus(?:es?|ed|ing)|leads? to|led to|results? in|resulted in|due to|as a result|therefore
    |owing to|thanks to|prevents?|prevented|reduces|reduced|increases|increased|improves|triggers"""
)
_TEMPORAL = any_of(
    r"""currently|at present|presently|nowadays|recently|latest|newest|no longer|not yet|as of|these days
    |time of (?:this )?writing|(?:last|this|next) (?:year|month)|years? ago|deprecated|today"""
)
_ENTITY = re.compile(
    r"\b(?:founded|created|developed|maintained|written|invented|designed|acquired|owned|published|sponsored"
    r"|funded|led|built|made|operated|coined|introduced|proposed) by (?:the )?[A-Z]"
    r"|[A-Z]\w+ (?:acquired|founded|invented|owns|coined|bought|is (?:based|headquartered|located) in)\b"
    r"|\b(?:CEO|CTO|founder|author|creator|president|director|capital|subsidiary|inventor) of\b"
)
_WORDS = re.compile(rf"[^\W\d_][\w'-]*|{MASK}+|\d[\d.,]*")
_COMMAND = re.compile(r"\s*(?:[$>#] |>>>|sudo |\w+ --?[a-z])|.*(?:[{};]\s*$| [=!]= | && |\w\(.*\);)")
_VERB = any_of(r"is|are|was|were|has|have|had|can|cannot|will|does|did|proven|\w{3,}ed")


def categorise(sentence: str) -> str | None:
    """One of ``CATEGORIES``, or None for what is not a checkable statement."""
    kind = classify(" ".join(sentence.split()))
    return None if kind == UNFALSIFIABLE else kind


def classify(sentence: str, *, cited: bool = False) -> str | None:
    """As `categorise`, but vague praise is ``UNFALSIFIABLE``. ``cited``: it links to a reference."""
    if len(sentence) > LONGEST_SENTENCE:
        return None
    text = masked(sentence)
    words = _WORDS.findall(text)
    if cited or references(sentence) or AUTHOR_YEAR.search(text):
        return "citation"  # even in an instruction, the reference has to exist
    if len(words) < 3 or _asserts_nothing(text):
        return None
    found = figures(sentence)
    if any(map(_is_statistic, found)):
        return "statistical"
    if _CITES.search(text):
        return "citation"
    if _ADVICE.search(text) or (text.rstrip("\"')*")[-1:] not in ".!。" and not _VERB.search(text)):
        return None
    if _ENTITY.search(text):
        return "entity"
    if any(figure.parts for figure in found) or _TEMPORAL.search(text):
        return "temporal"
    if _VAGUE.search(text):
        return UNFALSIFIABLE
    if text.endswith(":") and len(words) < 12:  # it only announces a list or some code
        return None
    return "causal" if _CAUSAL.search(text) else "factual"


def _asserts_nothing(text: str) -> bool:
    """A question, a command, an instruction, a remark on the text, an opinion or a story."""
    if text.rstrip("\"')*").endswith("?") or _COMMAND.match(text) or _is_instruction(text):
        return True
    return any(pattern.search(text) for pattern in (_ABOUT_THE_TEXT, _OPINION, _IMAGINED))


def _is_statistic(figure: Figure) -> bool:
    """A bare count that is spelt out, as in "three ways", is not one."""
    if not (figure.is_quantity and figure.unit):
        return False
    return figure.unit[0] != "#" or not figure.text[0].isalpha() or bool(figure.bound)


def _is_instruction(text: str) -> bool:
    lead = _LEAD_IN.match(text)
    for start in {0, lead.end() if lead else 0}:
        first, second, *_ = [*text[start : start + 60].lower().split(), "", ""]
        if first.strip("(\"',") in _IMPERATIVES and (second not in _FINITE or first in ("do", "don't")):
            return True
    return False
