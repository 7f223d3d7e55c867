"""Check the claims in documentation the way a compiler checks code."""

__version__ = "0.1.0"
