extensions = ["sphinx_evidence", "myst_parser"]
