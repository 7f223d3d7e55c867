"""Rules about quotes, their sources and the lock file."""

from sphinx_evidence.core.catalogue.rule import Rule

RULES: tuple[Rule, ...] = ()
