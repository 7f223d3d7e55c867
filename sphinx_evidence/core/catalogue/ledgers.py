"""Rules about ledgers."""

from sphinx_evidence.core.catalogue.rule import Rule

RULES: tuple[Rule, ...] = ()
