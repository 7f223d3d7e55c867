project = "Order importer"
extensions = ["myst_parser", "sphinx_evidence"]
