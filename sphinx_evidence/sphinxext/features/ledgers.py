"""Ledgers in a build."""

from sphinx_evidence.sphinxext.features.base import Feature


class Ledgers(Feature):
    pass
