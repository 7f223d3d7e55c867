"""Telling the product's own code from its tests and examples, by the words in a file's path."""

from __future__ import annotations

import re
from pathlib import Path

_NOT_THE_PRODUCT = (
    re.compile(
        r"t|it|tests?|testing|testdata|conftest|specs?|e2e|cypress|playwright|(?:mock|fixture|fake|stub)s?"
    ),
    re.compile(r"(?:example|sample|demo|snippet|tutorial|doc)s?|stor(?:y|ies|ybook)|bench\w*|vendor|third"),
)
"""Words in the paths of tests, and in those of other code that users do not run."""
_WORD = re.compile(r"e2e|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def roles_of(file: Path, root: Path) -> set[int]:
    """Empty for a file of the product. Two files with the same role have the same number in it."""
    words = [word.lower() for word in _WORD.findall(file.relative_to(root).as_posix())]
    return {role for role, pattern in enumerate(_NOT_THE_PRODUCT) if any(map(pattern.fullmatch, words))}
