"""Obligations in a build."""

from sphinx_evidence.sphinxext.features.base import Feature


class Obligations(Feature):
    pass
