"""``kb``: the commands that keep a knowledge base consistent."""

from sphinx_evidence.cli import LazyGroup

command = LazyGroup(
    "kb",
    __name__,
    (
        "create",
        "add",
        "dedup",
        "match",
        "ingest",
        "connect",
        "expand",
        "query",
        "maintain",
        "merge",
        "plan",
        "apply",
        "statement",
        "map",
    ),
    help="Keep a linked base of problems, claims, facts and plans.",
)
