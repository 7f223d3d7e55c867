"""The one exception that reaches users."""


class EvidenceError(Exception):
    """A command could not run. The message is complete, and is shown without a traceback (exit 2)."""
