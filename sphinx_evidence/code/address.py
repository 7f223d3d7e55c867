"""``PATH#NAME``, with a value after ``=`` or a pin after ``@``."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from sphinx_evidence.code.definitions import Name, dotted

_DOCUMENTS = re.compile(
    r"\.(?:md|markdown|mdx|myst|rst|rest|txt|text|x?html?|pdf|docx|vtt|srt|ipynb|adoc)$", re.I
)
_STEP = r""""[^"]*"|'[^']*'|[^\s."'=#:]+?(?::[^\s."'=#:]+?)*?"""
_ADDRESS = re.compile(
    rf"""(?P<path>[^#]*?\.\w+)(?:\#|::)(?!/|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?$)
    (?P<name>(?:{_STEP})(?:(?:\.|::)(?:{_STEP}))*?)
    (?:\ ?=\ ?(?P<value>.*)|@(?P<pin>[0-9a-fA-F]*))?""",
    re.VERBOSE,
)
_MAX_LENGTH = 1000


@dataclass(frozen=True, slots=True)
class CodeAddress:
    path: str
    name: Name
    value: str | None = None
    pin: str | None = None

    @property
    def bare(self) -> str:
        return f"{self.path}#{dotted(self.name)}"


@lru_cache(maxsize=4096)
def parse_address(address: str) -> CodeAddress | None:
    """None for the web, a document's section, a range of lines, or a whole file."""
    address = address.strip()
    found = _ADDRESS.fullmatch(address) if len(address) <= _MAX_LENGTH else None
    if not found or re.match(r"(?!file:)[a-z]{2,}://", address, re.I) or _DOCUMENTS.search(found["path"]):
        return None
    steps = re.findall(r""""([^"]*)"|'([^']*)'|([^."]+?)(?=\.|::|$)""", found["name"].replace("::", "."))
    pin = None if found["pin"] is None else found["pin"].lower()
    return CodeAddress(found["path"], tuple(map("".join, steps)), found["value"], pin)
