"""Obligations: one set of files must account for every unit of another."""
