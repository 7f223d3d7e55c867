"""The features, in the order in which a build runs them."""

from sphinx_evidence.sphinxext.features.audit import Audit
from sphinx_evidence.sphinxext.features.base import Feature
from sphinx_evidence.sphinxext.features.contracts import Contracts
from sphinx_evidence.sphinxext.features.knowledge import Knowledge
from sphinx_evidence.sphinxext.features.ledgers import Ledgers
from sphinx_evidence.sphinxext.features.obligations import Obligations

FEATURES: tuple[type[Feature], ...] = (Ledgers, Contracts, Knowledge, Audit, Obligations)
