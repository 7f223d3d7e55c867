"""Knowledge in a build."""

from sphinx_evidence.sphinxext.features.base import Feature


class Knowledge(Feature):
    pass
