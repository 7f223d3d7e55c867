"""``python -m sphinx_evidence``."""

from sphinx_evidence.cli import main

if __name__ == "__main__":
    main()
