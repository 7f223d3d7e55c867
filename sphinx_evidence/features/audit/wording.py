"""The words in which a report gives its reasons, next steps and limits."""

from __future__ import annotations

from sphinx_evidence.core.i18n import _
from sphinx_evidence.core.rules import RULES
from sphinx_evidence.features.audit.model import Basis, Statement


def reason(basis: Basis) -> str:
    return {
        Basis.UNKNOWN_REFERENCE: _("its reference does not exist as it is given"),
        Basis.SOURCE_DISAGREES: _("a source says otherwise"),
        Basis.STATEMENTS_DISAGREE: _("another statement says otherwise"),
        Basis.PASSAGE: _("a passage of a primary source bears it out"),
        Basis.SECONDARY: _("only a secondary source bears it out"),
        Basis.CLOSE_PASSAGE: _("a passage comes close, but does not settle it"),
        Basis.REFERENCE_EXISTS: _("its reference exists, but was not seen to say this"),
        Basis.MODEL_OPINION: _("a model believes it, with no passage to show"),
        Basis.UNDECIDED: _("the nearest passage does not settle it"),
        Basis.UNREADABLE: _("its source could not be read"),
        Basis.NOTHING_FOUND: _("no source was found, which does not make it wrong"),
        Basis.NOT_LOOKED_FOR: _("no source was looked for"),
    }[basis]


def next_step(statement: Statement) -> str:
    """The fix of its gravest finding, if it has one."""
    # A source that was read tells more than a weak sign does.
    flags = [flag for flag in statement.flags if not (flag.advice and statement.evidence)]
    flag = next((flag for flag in flags if flag.rule in RULES), None)
    if flag:
        return flag.fix or RULES[flag.rule].fix
    if statement.basis is Basis.PASSAGE:
        return _("Cite the passage in a claim, so that it stays checked.")
    if statement.basis is Basis.SECONDARY:
        return _("Look for the primary source.")
    if any(item.passage for item in statement.evidence):
        return _("Read the passage, and judge for yourself.")
    return (
        _("Open its source and check it.")
        if statement.evidence
        else _("Find a source, or soften the statement.")
    )


def limits() -> list[str]:
    """Every report ends with these, and no setting changes them."""
    return [
        _("This audit does not replace a person’s review."),
        _("A search misses recent and paywalled work."),
        _("A reviewing model can share the writer’s blind spots."),
        _("Verified means that a source was found, not that it is right."),
        _("Plausible can be wrong."),
    ]


def layer_name(name: str) -> str:
    return {
        "extract": _("reading the text"),
        "documents": _("searching documents"),
        "code": _("comparing with the code"),
        "links": _("opening web links"),
        "registries": _("looking up references"),
        "search": _("searching the web"),
        "judge": _("judging by an entailment model"),
        "review": _("review by a language model"),
    }[name]
