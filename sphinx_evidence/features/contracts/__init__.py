"""External contracts: records of the outside behaviour that code or prose relies on."""

from sphinx_evidence.core.features import Feature

FEATURE = Feature(
    __name__,
    title="External contracts",
    commands={"contracts": "commands:command"},
    build_step="directives:Contracts",
)
