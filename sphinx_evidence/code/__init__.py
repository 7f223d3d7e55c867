"""Declarations, comments and words in code, which is read and never run. One file for each language."""
