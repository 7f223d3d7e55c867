"""External contracts: records of the outside behaviour that code or prose relies on."""

from sphinx_evidence.core.features import Feature
from sphinx_evidence.features.contracts.config import ContractSettings
from sphinx_evidence.features.contracts.model import MARKER

FEATURE = Feature(
    __name__,
    title="External contracts",
    commands={"contracts": "commands:command"},
    settings=ContractSettings,
    directives={"external-contracts": "directives:RegisterDirective"},
    fences={MARKER: "directives:take_fence"},
    find_files="scan:scan_project",
    build_step="build:ContractStep",
)
