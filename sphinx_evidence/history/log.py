"""Every commit that leads to HEAD, with the files that it changed, from two git processes."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sphinx_evidence.core.git import Repository


class Edit(NamedTuple):
    """A file's blob before and after; empty where there is no file."""

    old: str
    new: str


Edits = dict[str, Edit]


@dataclass(eq=False, slots=True)
class Commit:
    id: str
    author: str = ""
    date: str = ""
    """The day where the author was, so that the builder's time zone does not matter."""
    edits: dict[str, Edits] = field(default_factory=dict, repr=False)
    """Against each parent, by its id. A first commit has one parent, with an empty id."""
    boundary: bool = False
    """It has parents, but not in this clone."""


def read_log(repository: Repository, head: str, suffixes: Collection[str]) -> list[Commit]:
    """Children come before their parents. Only files whose names end in ``suffixes`` are listed."""
    shallow = set(repository.shallow_commits())
    listing = repository.run(
        *("rev-list", "--author-date-order", "--encoding=UTF-8", "--format=%P%x00%aN%x00%ai", head, "--")
    )
    commits, pairs = [], []
    for name, parents, author, date in re.findall(
        r"^commit (\w+)\n(.*)\0(.*)\0(.*)$", listing.decode("utf-8", "replace"), re.MULTILINE
    ):
        commit = Commit(name, author, date[:10], boundary=name in shallow)
        commits.append(commit)
        pairs += [(commit, parent) for parent in parents.split() or [""]]

    # Renames are found later, from the claims themselves: git's guess misses a page that was split.
    patterns = [":(icase)*" + re.sub(r"([*?[\\])", r"\\\1", suffix) for suffix in sorted(suffixes)]
    changed = repository.run(
        *("diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--raw", "--no-renames", "--no-abbrev"),
        *("--", *patterns),
        feed="".join(f"{commit.id} {parent}".strip() + "\n" for commit, parent in pairs).encode(),
    )
    for (commit, parent), edits in zip(pairs, _edits(changed), strict=True):
        commit.edits[parent] = edits
    return commits


def _edits(output: bytes) -> Iterator[Edits]:
    """Each commit's id is followed by ``:mode mode blob blob status`` and a path, for each file."""
    fields = iter(output.split(b"\0")[1:-1])
    edits: Edits = {}
    for item in fields:
        if item.startswith(b":"):
            old_mode, new_mode, old, new, _ = item[1:].decode().split()
            edit = Edit(old if old_mode.startswith("100") else "", new if new_mode.startswith("100") else "")
            edits[os.fsdecode(next(fields))] = edit
        else:
            yield edits
            edits = {}
    yield edits
