"""Claim ledgers: what checking did to each statement of one draft."""
