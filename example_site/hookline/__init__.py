"""Hookline, a small webhook relay. It exists so that the example site has real code to quote."""
