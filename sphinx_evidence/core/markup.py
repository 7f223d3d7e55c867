"""Facts about rST and MyST that several readers need."""

import re

LITERAL_DIRECTIVE = re.compile(
    r"(?:code|source|literal|parsed-literal|doctest|test(?:code|output|setup|cleanup)|ipython|jupyter).*"
    r"|raw|math|highlight|mermaid|graphviz|digraph|uml|claim-source"
)
"""The names of directives whose content is not markup.

The fingerprints of reviews depend on it: a change would expire some that users have stored.
"""
