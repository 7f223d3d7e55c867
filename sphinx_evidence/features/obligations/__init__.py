"""Obligations: one set of files must account for every unit of another."""

from sphinx_evidence.core.features import Feature

FEATURE = Feature(
    __name__,
    title="Obligations",
    commands={"obligations": "commands:command"},
    build_step="directives:Obligations",
)
