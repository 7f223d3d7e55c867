"""Taking our own citations out of a text, since a quote must not be found in a copy of itself."""

from __future__ import annotations

import re
from collections.abc import Sequence

from sphinx_evidence.sources.formats import Content
from sphinx_evidence.sources.normalise import BARRIER

_NAMES = r"(?:evidence:)?(?P<name>claim-source|claim|evidence-map)"
_FENCED = re.compile(rf"[\s>*+-]*(?P<fence>`{{3,}}|~{{3,}}|:{{3,}})\s*\{{{_NAMES}\}}")
_INDENTED = re.compile(rf"[\s*+-]*(?=\.\.\s+{_NAMES}::)")
_EXCERPT = re.compile(r"\s*(?=:?excerpt:)")
_MAP_SUFFIXES = (".json", ".yaml", ".yml")


def without_citations(text: str, content: Content) -> list[str]:
    """The text's lines, with a barrier in place of each line of an excerpt.

    In the citing file itself a whole claim goes, since its statement may repeat the excerpt.
    """
    lines = text.split("\n")
    if content.citing and content.suffix in _MAP_SUFFIXES:
        return [BARRIER] * len(lines)
    if "claim" not in text and "evidence-map" not in text:
        return lines
    kept = list(lines)
    claim_end = skip_to = 0
    for start, line in enumerate(lines):
        if start < skip_to:
            continue
        if opening := _FENCED.match(line) or _INDENTED.match(line):
            stays = opening["name"] == "claim" and not content.citing
            if stays and start < claim_end:
                continue
            end = _fence_end(lines, start, opening["fence"]) if opening.re is _FENCED else None
            end = end or indent_end(lines, start, opening.end())
            if stays:
                claim_end = end
                continue
        elif start < claim_end and (option := _EXCERPT.match(line)):
            end = indent_end(lines, start, option.end())
        else:
            continue
        kept[start:end] = [BARRIER if line.strip() else "" for line in lines[start:end]]
        skip_to = end
    return kept


def _fence_end(lines: list[str], start: int, fence: str) -> int:
    for at in range(start + 1, len(lines)):
        line = lines[at].strip(" \t>")
        if line.startswith(fence) and not line.strip(fence[0]):
            return at + 1
    return len(lines)


def indent_end(lines: Sequence[str], start: int, indent: int) -> int:
    """The first line after ``start`` with text at column ``indent`` or before it."""
    ends = (at for at in range(start + 1, len(lines)) if lines[at][: indent + 1].strip())
    return next(ends, len(lines))
