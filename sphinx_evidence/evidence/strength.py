"""Whether an edit to a source makes its check ask for less, so that it would pass where it failed."""

from __future__ import annotations

from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.kinds.absence import Absence, _terms
from sphinx_evidence.evidence.kinds.bound import Bound
from sphinx_evidence.evidence.kinds.value import Value
from sphinx_evidence.evidence.model import Evidence


def asks_less(old: Evidence, new: Evidence, files: ProjectFiles) -> bool:
    """Both are tried on today's files, which shows a new file that ``new`` leaves out."""
    if isinstance(old, Absence) and isinstance(new, Absence):
        old_terms, new_terms = set(_terms(old.expected)), set(_terms(new.expected))
        has_fewer_files = not set(new.searched(files)).issuperset(old.searched(files))
        return bool(old_terms & new_terms) and (has_fewer_files or not new_terms >= old_terms)
    if isinstance(old, Value) and isinstance(new, Bound) and old.named.name == new.named.name:
        return not isinstance(old, Bound) or new._ends[0] < old._ends[0] or new._ends[1] > old._ends[1]
    return False


def only_searches_more(old: Evidence, new: Evidence, files: ProjectFiles) -> bool:
    if not (isinstance(old, Absence) and isinstance(new, Absence)) or asks_less(old, new, files):
        return False
    before, after = set(old.searched(files)), set(new.searched(files))
    old_terms, new_terms = set(_terms(old.expected)), set(_terms(new.expected))
    return bool(before) and new_terms >= old_terms and (after > before or new_terms > old_terms)
