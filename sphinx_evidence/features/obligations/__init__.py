"""Obligations: one set of files must account for every unit of another."""

from sphinx_evidence.core.features import Feature
from sphinx_evidence.features.obligations.config import ObligationSettings

FEATURE = Feature(
    __name__,
    title="Obligations",
    commands={"obligations": "commands:command"},
    settings=ObligationSettings,
    is_configured=lambda settings: settings.obligations,
    directives={"evidence-coverage": "directives.coverage:CoverageDirective"},
    setup="directives.autodoc:setup",
    offers={"impact": "impact:resting_on_code"},
    build_step="build:ObligationStep",
)
