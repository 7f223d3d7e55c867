"""The settings of external contracts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sphinx_evidence.core.settings import TEXTS, count, setting


@dataclass(frozen=True)
class ContractSettings:
    skip_contracts: Sequence[str] = setting(
        (), TEXTS, "Patterns, as in `.gitignore`, of files that are not searched for external contracts."
    )
    contract_max_age_days: int = setting(
        365, count(), "Days after its `verified` date at which an external contract is stale."
    )
