import sys
from pathlib import Path

from sphinx_evidence import __version__

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = "sphinx-evidence"
author = "The sphinx-evidence authors"
copyright = "2026, the sphinx-evidence authors"
version = __version__

extensions = ["myst_parser", "sphinx_evidence", "evidence_reference", "examples", "lexers"]
myst_enable_extensions = ["colon_fence"]
myst_heading_anchors = 3
exclude_patterns = ["_build", "sample/draft.md"]

html_title = project
html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
