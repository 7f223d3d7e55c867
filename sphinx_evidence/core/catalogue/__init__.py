"""Every rule's id, default severity, summary and fix. ``explain`` and the manual are made from this."""

from sphinx_evidence.core.catalogue import (
    audit,
    claims,
    contracts,
    knowledge,
    ledgers,
    maps,
    obligations,
    sources,
)
from sphinx_evidence.core.catalogue.rule import Rule, Severity

__all__ = ["CONTRACT", "GROUPS", "RULES", "Rule", "Severity"]

GROUPS: dict[str, tuple[Rule, ...]] = {
    "Map contract": maps.CONTRACT,
    "Map advice": maps.ADVICE,
    "Claims and pages": claims.RULES,
    "Sources": sources.RULES,
    "Ledgers": ledgers.RULES,
    "External contracts": contracts.RULES,
    "Prose audit": audit.RULES,
    "Obligations": obligations.RULES,
    "Knowledge base": knowledge.RULES,
}
RULES: dict[str, Rule] = {rule.id: rule for group in GROUPS.values() for rule in group}
CONTRACT = frozenset(rule.id for rule in maps.CONTRACT)
"""The rules that decide whether a map is valid. They can be lowered only all together."""
