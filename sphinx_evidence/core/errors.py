"""The exception that reaches users, and those for a source that cannot be read."""


class EvidenceError(Exception):
    """A command could not run. The message is complete, and is shown without a traceback (exit 2)."""


class Unreadable(Exception):
    """A source gave no text to search. The message says why, as a lower-case phrase."""


class Gone(Unreadable):
    """The source is not there, as opposed to there but out of reach."""
