"""References that a registry can confirm: DOIs, arXiv ids, RFCs, CVEs, PEPs and releases on PyPI."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple
from urllib.parse import unquote


class Reference(NamedTuple):
    registry: str
    key: str

    def __str__(self) -> str:
        forms = {"doi": "doi:{}", "arxiv": "arXiv:{}", "rfc": "RFC {}", "pep": "PEP {}"}
        return forms.get(self.registry, "{}").format(self.key)


_PACKAGE = r"[A-Za-z0-9][\w.-]{0,80}"
_RELEASE = r"\d+(?:\.\d+)*(?:(?:a|b|rc|\.post|\.dev)\d+)?"
_FORMS = {
    "doi": r"""(?<![\w.])(10\.\d{4,9}/[^\s"<>`?#]+)""",
    "arxiv": r"arxiv(?:: ?| |\.org/(?:abs|pdf)/)(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?!\d)",
    "rfc": r"(?:(?<![\w/.-])RFC[ -]?|(?:ietf|rfc-editor)\.org/\S*?rfc)0*([1-9]\d{0,5})(?![\w-])",
    "cve": r"\b(CVE-\d{4}-\d{1,9})\b",
    "pep": r"(?:(?<![\w/.-])PEP[ -]?|python\.org/\S*?pep-)0*([1-9]\d{0,4})\b",
    "pypi": rf"pypi\.org/project/({_PACKAGE})(?:/({_RELEASE}))?"
    rf"|(?<![\w.-])(?=[a-z])({_PACKAGE})(?:\[[\w,-]+\])?==(\d+\.{_RELEASE})(?![\w*]|\.[\w*])"
    rf"|(?<![\w.-])`?({_PACKAGE})`? v?(\d+\.{_RELEASE})"
    r"(?= (?:is |was )?(?:published |released )?(?:on|from) PyPI)",
}
_PATTERNS = {registry: re.compile(form, re.IGNORECASE) for registry, form in _FORMS.items()}
_HINT = re.compile(r"10\.\d{4}|arxiv|rfc|cve-|pep|pypi|==", re.IGNORECASE)
_PACKAGING = re.compile(r"\b(?:pip|pypi|install\w*|pin(?:s|ned)?|depend\w*|require\w*|package)\b", re.I)
"""Without such a word, ``x==1.0`` is a comparison."""
_PAGE_OF_A_PAPER = re.compile(r"(?:(?<=\d)v\d+|[/.](?:full(?:text|-text)?|abstract|meta|e?pdf|html?)|/)+$")
AUTHOR_YEAR = re.compile(
    r"\b([A-Z][^\W\d_]+)(?: et al\.?,? \(?|(?: (?:and|&) [A-Z][^\W\d_]+)? \(|(?: (?:and|&) [A-Z][^\W\d_]+)?, "
    r"(?=\d{4}[a-z]?\)))((?:19|20)\d\d)[a-z]?\b(?![-–/])"
)
"""``Smith et al. (2020)`` or ``(Smith and Jones, 2020)``: the first author and the year."""


def references(text: str, addresses: Iterable[str] = ()) -> list[Reference]:
    """Those that a sentence names or links to, each once."""
    whole = " ".join([text.replace("\xa0", " "), *map(unquote, addresses)])
    if not _HINT.search(whole):
        return []
    found = (
        Reference(registry, _key(registry, match))
        for registry, pattern in _PATTERNS.items()
        for match in pattern.finditer(whole)
        if registry != "pypi" or _PACKAGING.search(whole)
    )
    return list(dict.fromkeys(found))


def is_publishers(address: str) -> bool:
    """In such an address, nothing marks where a DOI ends and the site's own path goes on."""
    return bool(re.search(r"https?://(?!(?:dx\.|www\.)?doi\.org/)", address))


def _key(registry: str, match: re.Match[str]) -> str:
    if registry == "pypi":
        name, *release = filter(None, match.groups())
        return "==".join([re.sub(r"[-_.]+", "-", name.rstrip(".")).lower(), *release])
    key = match[1]
    if registry == "doi":
        # Brackets are common inside a DOI, and also around one.
        while key[-1] in ".,;:'”’" or any(
            key[-1] == b and key.count(b) > key.count(a) for a, b in ("()", "[]")
        ):
            key = key[:-1]
        address = match.string[: match.start()].rpartition(" ")[2]
        return (_PAGE_OF_A_PAPER.sub("", key) if is_publishers(address) else key).lower()
    return key.upper() if registry == "cve" else key


def impossibility(reference: Reference, today: date) -> str:
    """Why no registry could hold the reference, where its form alone shows that."""
    if reference.registry == "cve":
        _, year, serial = reference.key.split("-")
        if not 1999 <= int(year) <= today.year + 1:
            return f"no CVE id has the year {year}"
        return "a CVE id ends in at least four digits" if len(serial) < 4 else ""
    if reference.registry == "arxiv" and "/" not in reference.key:
        stamp, _, serial = reference.key.partition(".")
        if not 1 <= int(stamp[2:]) <= 12:
            return f"an arXiv id starts with a year and a month, and there is no month {stamp[2:]}"
        if not "0704" <= stamp <= f"{today:%y%m}":
            return f"arXiv has given out no such ids for 20{stamp[:2]}-{stamp[2:]}"
        if len(serial) != (digits := 4 if stamp < "1501" else 5):
            return f"an arXiv id of 20{stamp[:2]} has {digits} digits after the dot"
    return ""
