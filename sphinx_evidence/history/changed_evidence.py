"""What happened to a source that no longer holds, for the person who reviews it."""

from __future__ import annotations

import contextlib
import difflib
from dataclasses import dataclass, field

from sphinx_evidence.claims.evidence import parts_of
from sphinx_evidence.claims.project import Project
from sphinx_evidence.claims.subjects import CheckedQuote, Subject
from sphinx_evidence.code.address import parse_address
from sphinx_evidence.code.definitions import Unknown, dotted
from sphinx_evidence.code.spelling import shown
from sphinx_evidence.history.moves import places_it_may_go, successors
from sphinx_evidence.history.past import History, Tree
from sphinx_evidence.history.repair import readdressed
from sphinx_evidence.sources.code_checks import is_flat
from sphinx_evidence.sources.local import file_of
from sphinx_evidence.sources.nearest import source_text

_MOST_CANDIDATES = 5


@dataclass
class ChangedEvidence:
    address: str
    before: str = ""
    after: str = ""
    """The lines that differ, or the cited value."""
    commit: str = ""
    """The last at which the source held, if git knows one."""
    candidates: list[str] = field(default_factory=list)
    """For a name that is gone, the addresses that may have replaced it."""


def changed_evidence(
    subject: Subject, source: CheckedQuote, project: Project, history: History | None
) -> ChangedEvidence:
    quote, checker, root = source.quote, project.index.checker, project.config.root
    path, named = file_of(quote, root), parse_address(quote.address)
    check = checker.check_in_full(quote)
    change = ChangedEvidence(quote.address, source.quoted_words, source_text(check.diff))
    if quote.form or path is None or (check.code and check.code.is_private):
        return change
    then = history.last_held(subject, source, checker.consulted(quote)) if history else None
    change.commit = then.commit if then else ""
    if not (named and check.code):
        return change
    now = Tree(project.config)
    if not quote.excerpt and check.code.kind != "pin":
        change.before, change.after = _value(source, then, project), _value(source, now, project)
    elif not quote.excerpt and then:
        change.before, change.after = _changed_lines(*(declarations(source, tree) for tree in (then, now)))
    if history and then and check.code.rule == "name-missing":
        old = then.code.find(path, named.name)
        found = successors(old, then, now, places_it_may_go(old.file, history.touched_since(then), root))
        change.candidates = [readdressed(quote, path, each, root) for each in found[:_MOST_CANDIDATES]]
        if check.code.kind == "pin":  # all of it is gone, which the message says
            change.before = ""
    return change


def declarations(source: CheckedQuote, tree: Tree) -> str:
    """The text of what a source names, and of the constants that this reads."""
    return "\n".join(part.text for part in parts_of(source, tree.code))


def _value(source: CheckedQuote, tree: Tree | None, project: Project) -> str:
    path, named = file_of(source.quote, project.config.root), parse_address(source.quote.address)
    with contextlib.suppress(Unknown):
        if tree and path and named and is_flat(value := tree.code.find(path, named.name).value()):
            return f"{dotted(named.name)} = {shown(value.data, python=path.suffix == '.py')}"
    return ""


def _changed_lines(before: str, after: str) -> tuple[str, str]:
    old, new = before.split("\n"), after.split("\n")
    steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changed = [step for step in steps if step[0] != "equal"]
    gone = (line for _kind, start, end, _, _ in changed for line in old[start:end])
    come = (line for _kind, _, _, start, end in changed for line in new[start:end])
    return "\n".join(gone), "\n".join(come)
