"""How the evidence has changed: reading git, the audit trail, and comparing two states of a project."""
