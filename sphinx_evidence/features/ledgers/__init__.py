"""Claim ledgers: what checking did to each statement of one draft."""

from sphinx_evidence.core.features import Feature

FEATURE = Feature(
    __name__,
    title="Ledgers",
    commands={"ledger": "commands:command"},
    directives={"claim-ledger": "directives:LedgerDirective"},
    build_step="build:LedgerStep",
    offers={"check-ledger": "rules:defects_in_text"},
)
