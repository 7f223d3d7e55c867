"""Hookline, a small webhook relay. It exists so that the example site has real code to quote.

@evidenceExclude decisions/0005-run-on-two-hosts.md Both hosts run the same code; see `deploy/hosts.toml`.
"""
