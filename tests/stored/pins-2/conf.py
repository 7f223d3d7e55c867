extensions = ["myst_parser", "sphinx_evidence"]
