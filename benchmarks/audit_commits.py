"""Draws commits that may have corrected an error in the docs, for `audit_errors.py` to be tried on.

    python benchmarks/audit_commits.py CLONE... [--each 14]

It shares nothing with the audit. It takes the small commits since 2016 whose subject speaks of a correction,
that change nothing but pages or docstrings, and that replace a word which looks like code. It prints a random
sample of them with their diffs, to be labelled before the audit is run.
"""

from __future__ import annotations

import argparse
import ast
import random
import re
import subprocess
import warnings
from pathlib import Path

CORRECTS = r"fix|correct|wrong|typo|outdated|stale|mismatch|obsolete|nonexist"
NOT_THE_MANUAL = re.compile(r"(?i)change|news|release|history|whats|upgrad|migrat|test|contribut|example")
LIKE_CODE = re.compile(
    r"--[a-z][\w-]+|\w+(?:[._]\w\w+)+|[A-Za-z]+[a-z][A-Z]\w+|(?<=`)\w+(?=`)|(?<=:param )\w+"
)
VALUE = re.compile(r"\d[\d.]*|True|False|None|(?<=[\"'])\w+(?=[\"'])")
ENTRY = re.compile(r"^[-+]\s+(\w+) ?(?:\(.*\))?:", re.MULTILINE)
MOST_LINES = 12


def git(root: Path, *arguments: str) -> str:
    return subprocess.run(["git", "-C", root, *arguments], capture_output=True).stdout.decode(
        errors="replace"
    )


def without_docstrings(text: str) -> str:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.dump(tree)


def changes_only_docstrings(root: Path, commit: str, file: str) -> bool:
    try:
        old, new = (
            without_docstrings(git(root, "show", f"{each}:{file}")) for each in (f"{commit}^", commit)
        )
    except SyntaxError:
        return False
    return old == new


def words_in(rows: list[str]) -> set[str]:
    text = re.sub(r"https?://\S+", "", "\n".join(rows))
    values = (value for row in rows if "efault" in row for value in VALUE.findall(row))
    return {*LIKE_CODE.findall(text), *ENTRY.findall(text), *values}


def drawn(root: Path, count: int) -> list[str]:
    log = git(root, "log", "--no-merges", "--since=2016-01-01", "--numstat", "--format=%x00%H %s")
    commits = log.split("\0")[1:]
    random.Random(30).shuffle(commits)
    found = []
    for head, *stats in (filter(None, commit.split("\n")) for commit in commits):
        commit, files = head[:40], [row.split("\t") for row in stats]
        size = sum(int(count) for row in files for count in row[:2] if count.isdigit())
        names = [row[2] for row in files]
        if not re.search(CORRECTS, head, re.IGNORECASE) or not 0 < size <= MOST_LINES:
            continue
        if any(NOT_THE_MANUAL.search(name) or not name.endswith((".rst", ".md", ".py")) for name in names):
            continue
        rows = git(root, "show", "-U0", "--format=", commit).split("\n")
        old, new = ([row for row in rows if row[:1] == sign and row[:3] != sign * 3] for sign in "-+")
        code = (name for name in names if name.endswith(".py"))
        if words_in(old) - words_in(new) and all(
            changes_only_docstrings(root, commit, name) for name in code
        ):
            found.append("\n".join([f"{root.name} {commit[:10]}{head[40:]} [{' '.join(names)}]", *old, *new]))
        if len(found) == count:
            break
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--each", type=int, default=14)
    options = parser.parse_args()
    for root in options.clones:
        print(*drawn(root, options.each), sep="\n\n", end="\n\n")


if __name__ == "__main__":
    main()
