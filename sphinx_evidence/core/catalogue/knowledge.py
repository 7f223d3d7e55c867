"""Rules about knowledge."""

from sphinx_evidence.core.catalogue.rule import Rule

RULES: tuple[Rule, ...] = ()
