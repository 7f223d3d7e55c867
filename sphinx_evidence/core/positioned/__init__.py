"""JSON and YAML, read so that every value can say where it was written.

``from_json`` and ``from_yaml`` are imported by name, so that reading JSON never loads the YAML library.
"""

from sphinx_evidence.core.positioned.tree import (
    DataPath,
    Lines,
    ParseError,
    Span,
    TooLarge,
    Tree,
    path_text,
)

__all__ = ["DataPath", "Lines", "ParseError", "Span", "TooLarge", "Tree", "path_text"]
