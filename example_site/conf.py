from importlib.util import find_spec

project = "Hookline"
author = "The sphinx-evidence authors"
copyright = "2026, the sphinx-evidence authors"
version = "1.0"

extensions = ["myst_parser", "sphinx_evidence"]
myst_enable_extensions = ["colon_fence"]
exclude_patterns = ["_build"]
suppress_warnings = ["epub.unknown_project_files"]  # Sphinx's own cache, when it is in the output folder

html_title = "Hookline"
html_theme = "furo" if find_spec("furo") else "alabaster"
