"""``PATH#NAME``, with a value after ``=`` or a pin after ``@``."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from sphinx_evidence.code.definitions import Name, dotted
from sphinx_evidence.code.languages import is_data, is_page

_DOCUMENTS = re.compile(
    r"(?:\.(?:md|markdown|mdx|myst|rst|rest|txt|text|x?html?|pdf|docx|vtt|srt|ipynb|adoc)"
    r"|(?:^|/)(?:readme|licen[cs]e|copying|notice|change\w+|news|authors))$",
    re.I,
)
# Without a suffix it must look like a file, since `RFC 9110#section-4` and `owner/repo#12` are sources too.
_PATH = r"[^#]*?\.\w+|(?:\.{0,2}/|file:)[^#]*?\w|[^#\s]*?(?:file(?:[_-]\w+)*|pylintrc)"
_STEP = r""""[^"]*"|'[^']*'|[^\s."'=#:]+?(?::[^\s."'=#:]+?)*?"""
_ADDRESS = re.compile(
    rf"""(?P<path>{_PATH})(?:\#|::)(?!/|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?$)
    (?P<name>(?:{_STEP})(?:(?:\.|::)(?:{_STEP}))*?)
    (?:\ ?=\ ?(?P<value>.*)|@(?P<pin>[0-9a-fA-F]*(?:[vV]\d+)?))?""",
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

    @property
    def ending(self) -> str:
        """What follows the name: the value after `=`, the pin after `@`, or nothing."""
        if self.value is not None:
            return f"={self.value}"
        return "" if self.pin is None else f"@{self.pin}"


@lru_cache(maxsize=4096)
def parse_address(address: str) -> CodeAddress | None:
    """None for the web, a document's section with no pin, a range of lines, or a whole file."""
    address = address.strip()
    found = _ADDRESS.fullmatch(address) if len(address) <= _MAX_LENGTH else None
    if not found or re.match(r"(?!file:)[a-z]{2,}://", address, re.I):
        return None
    path = PurePath(found["path"])
    is_pinned_section = found["pin"] is not None and is_page(path)
    if _DOCUMENTS.search(found["path"]) and not (is_pinned_section or is_data(path)):
        return None
    steps = re.findall(r""""([^"]*)"|'([^']*)'|([^."]+?)(?=\.|::|$)""", found["name"].replace("::", "."))
    pin = None if found["pin"] is None else found["pin"].lower()
    return CodeAddress(found["path"], tuple(map("".join, steps)), found["value"], pin)


def split_test_address(address: str) -> tuple[str, str]:
    """A file, and a test's name or title as written. A title may have spaces and dots in it."""
    found = re.fullmatch(r"([^#]*?\.\w+)(?:#|::)(.+)", address.strip()[:_MAX_LENGTH])
    return (found[1], found[2].strip()) if found else (address.strip(), "")


_TESTS = (  # how each language names a file of tests, and a test
    (r"(?:^|/)(?:test[^/]*|[^/]*_test)\.py$", r"(?:\w+(?:\.|::))*test\w*(?:\[.*\])?"),
    (r"_test\.go$", r"(?:Test|Fuzz|Example)\w*(?:/.+)?"),
    (r"(?:Tests?|TestCase|IT|(?:^|/)Test\w*)\.java$", r"(?:\w+(?:\.|::))*[a-z]\w*"),
    (r"(?:^|/)tests(?:/.*)?\.rs$", r"(?:\w+(?:\.|::))*[a-z]\w*"),
    (r"\.rs$", r"(?:\w+(?:\.|::))*tests?(?:\.|::)[a-z]\w*"),
    (
        r"(?:[.-](?:test|spec)|(?:^|/)(?:__tests__|tests?)/.*)\.[cm]?[jt]sx?$",
        r"(?![A-Z_\d]+$|[\w$.]+ ?[=@]).+",
    ),
)


def is_test_address(address: str) -> bool:
    """By naming convention alone. With a value or a pin, an address in a file of tests names code."""
    path, name = split_test_address(re.sub(r' as ".+"$', "", address))
    return "://" not in path and any(
        re.search(file, path) and re.fullmatch(test, name) and not re.fullmatch(r"L\d+(?:-L?\d+)?", name)
        for file, test in _TESTS
    )
