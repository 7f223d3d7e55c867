"""The fingerprints of ``@ttsc/evidence``, which are accepted beside ours and never written."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache

from sphinx_evidence.features.obligations.model import TaggedFile, Unit
from sphinx_evidence.features.obligations.readers.document import DocumentSource
from sphinx_evidence.features.obligations.references.base import Population

DIGITS = 7


def fingerprint(unit: Unit, population: Population) -> str:
    """Empty for Prisma and OpenAPI, of which that tool hashes its own parser's output."""
    source, rows = unit.source, []
    if source.type not in ("markdown", "typescript"):
        return ""
    for each in _scopes(source)[unit]:
        if isinstance(source, DocumentSource):
            name = population.path_of(source) + (f"#{each.detail.anchor}" if each.detail else "")
            text = "\n".join(_own_lines(each, source))
        else:
            name, text = each.title, "".join(f"{part}\0" for part in source.as_written(each))
        text = "\n".join(line.rstrip(" \t") for line in text.split("\n")).rstrip("\n")
        rows.append((name, each.kinds[0], f"\0withdrawn:{each.withdrawn}" if each.withdrawn else _sha(text)))
    return _sha("".join(f"{field}\0" for row in sorted(rows) for field in row))[:DIGITS]


def _sha(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@lru_cache(maxsize=64)
def _scopes(source: TaggedFile) -> dict[Unit, list[Unit]]:
    """For each unit, itself and then its descendants."""
    scopes: dict[Unit, list[Unit]] = {}
    for unit in source.units:
        for above in unit.lineage():
            scopes.setdefault(above, []).append(unit)
    return scopes


def _own_lines(unit: Unit, source: DocumentSource) -> Iterator[str]:
    """Up to its first subsection. A comment that is a paragraph takes one of its two blank lines along."""
    (first, last), inner = unit.spans[0], _scopes(source)[unit][1:2]
    after_blank = after_comment = False
    for number in range(first, inner[0].spans[0][0] if inner else last + 1):
        line = source.lines[number - 1]
        cuts = sorted(source.outline.cuts.get(number, ()), key=lambda cut: -cut[0])
        # To that tool MyST's labels and comments are text.
        cuts = [
            cut for cut in cuts if cut[1] is not None or not re.match(r"\s*(?:%|\(.*\)=\s*$)", line[cut[0] :])
        ]
        for start, end in cuts:
            line = line[:start] + ("" if end is None else line[end:])
        is_blank = not line.strip()
        if is_blank and (cuts or (after_comment and after_blank)):
            after_comment = bool(cuts)
        else:
            after_blank, after_comment = is_blank, False
            yield line
