"""The directives that show a project's data. A new one takes a function, and one entry here."""

from __future__ import annotations

from typing import NamedTuple


class ViewKind(NamedTuple):
    function: str
    """As ``module:name`` in this package. From the project, the page's name and the ``ViewEntry``, it gives
    a block and the claims whose ratings that shows."""
    options: tuple[str, ...]
    summary: str
    manual_page: str = "views"
    takes_targets: bool = False
    lists_claims: bool = False
    """The claims that it shows need no table at the foot of the page."""
    draws_graph: bool = False
    reads_git: bool = False
    keeps_to_pages: bool = False
    """It shows nothing of the pages that its ``:page:`` option leaves out, so their edits pass it by."""
    only_counts: bool = False
    """It shows no words of a claim that is in no trouble, so rewording one passes it by."""


_FILTERS = ("page", "tag", "rating", "category", "flag")
VIEWS = {
    "claim-table": ViewKind(
        "tables:claim_table_view",
        _FILTERS,
        "Claims with their ratings and checks",
        lists_claims=True,
        keeps_to_pages=True,
    ),
    "claim-graph": ViewKind(
        "claim_graph:claim_graph",
        (*_FILTERS, "depth"),
        "The links between claims",
        takes_targets=True,
        draws_graph=True,
    ),
    "decision-log": ViewKind(
        "tables:decision_log_view",
        ("page",),
        "Decision records with their status",
        "decisions",
        keeps_to_pages=True,
        only_counts=True,
    ),
    "evidence-trail": ViewKind(
        "trail:trail_view",
        ("page",),
        "History from git",
        "trail",
        takes_targets=True,
        reads_git=True,
        keeps_to_pages=True,
    ),
    "evidence-summary": ViewKind("summary:summary", ("page",), "What needs attention", only_counts=True),
}
