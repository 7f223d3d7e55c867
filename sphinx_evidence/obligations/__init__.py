"""Obligations: every unit of one set of files is answered by another."""
