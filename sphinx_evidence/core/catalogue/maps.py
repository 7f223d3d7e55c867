"""Rules about evidence maps."""

from sphinx_evidence.core.catalogue.rule import Rule

CONTRACT: tuple[Rule, ...] = ()
ADVICE: tuple[Rule, ...] = ()
