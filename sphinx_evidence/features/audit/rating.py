"""From what was found about a statement to its rating and its risk."""

from __future__ import annotations

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.rules import Severity
from sphinx_evidence.features.audit.model import RISKS, Basis, Flag, Stance, Statement
from sphinx_evidence.features.audit.rules import IN_CODE, PATTERNS

_ORDER = {rule.id: index for index, rule in enumerate((*IN_CODE, *PATTERNS))}
_ANSWERED_BY_A_PASSAGE = (
    "unsourced-precision",
    "round-number",
    "confident-specifics",
    "unsourced-comparison",
    "high-stakes-unsourced",
)


def rate(statement: Statement, config: Config, *, searched: bool = False, believed: bool = False) -> None:
    """``searched``: sources were looked for. ``believed``: a model holds it to be true, with no passage."""
    statement.evidence.sort(key=lambda item: (list(Stance).index(item.stance), item.kind != "primary"))
    # Silencing a finding must not raise a rating, so the basis is taken first.
    statement.basis = _basis(statement, searched, believed)
    flags = statement.flags
    if statement.basis is Basis.PASSAGE:
        fix = "A source bears it out: cite it, as `--emit claims` does."
        flags = [
            Flag(f.rule, f.message.replace("has no source", "cites no source"), True, fix)
            if f.rule in _ANSWERED_BY_A_PASSAGE
            else f
            for f in flags
        ]
    shown = (
        flag
        for flag in flags
        if flag.rule not in statement.ignored and config.severity.get(flag.rule) != Severity.OFF
    )
    statement.flags = sorted(dict.fromkeys(shown), key=lambda flag: (flag.advice, _ORDER[flag.rule]))
    if statement.flags:
        statement.risk = min(
            statement.risk, "medium" if statement.flags[0].advice else "high", key=RISKS.index
        )


def _basis(statement: Statement, searched: bool, believed: bool) -> Basis:
    unknown = any(flag.rule == "fabricated-citation" and not flag.advice for flag in statement.flags)
    if unknown or statement.basis is Basis.UNKNOWN_REFERENCE:
        return Basis.UNKNOWN_REFERENCE
    best = statement.evidence[0] if statement.evidence else None
    stance = best.stance if best else None
    if stance is Stance.CONTRADICTS:
        return Basis.SOURCE_DISAGREES
    if statement.rivals:
        return Basis.STATEMENTS_DISAGREE
    if best and stance is Stance.SUPPORTS:
        return Basis.PASSAGE if best.kind == "primary" else Basis.SECONDARY
    if stance is Stance.LEANS:
        return Basis.CLOSE_PASSAGE
    if believed:
        return Basis.MODEL_OPINION
    if any(item.origin == "registry" and item.stance is Stance.UNDECIDED for item in statement.evidence):
        return Basis.REFERENCE_EXISTS
    if stance is Stance.UNDECIDED:
        return Basis.UNDECIDED
    if stance is Stance.UNREAD:
        return Basis.UNREADABLE
    return Basis.NOTHING_FOUND if searched else Basis.NOT_LOOKED_FOR
