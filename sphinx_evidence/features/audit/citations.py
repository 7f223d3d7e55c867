"""Whether a reference is told as its registry has it: title, authors, year and standing."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from rapidfuzz import fuzz

from sphinx_evidence.english.figures import figures
from sphinx_evidence.english.references import AUTHOR_YEAR, Reference
from sphinx_evidence.english.words import any_of, masked
from sphinx_evidence.features.audit.model import Flag, Statement
from sphinx_evidence.features.audit.passages import OpenedSource
from sphinx_evidence.features.audit.registries import RegistryRecord

_ENTRY = re.compile(r"([A-Z][\w'-]+), (?:[A-Z]\.[ -]?)+.{0,200}?\(((?:19|20)\d\d)[a-z]?\)\. ([^.?!]{12,200})")
"""An entry of a bibliography: its first author, year and title."""
_ET_AL = re.compile(r"\b([A-Z][\w'-]+) et al\b")
_WRITTEN_BY = re.compile(r"\b(?:written|authored|proposed|edited) by (?:[A-Z][\w.'-]* )*([A-Z][\w'-]+)")
_QUOTED = re.compile(r'"([^"]{8,200})"')
_PUBLISHED = re.compile(r"(?:\b(?:published|issued) in (?:[A-Z][a-z]+ )?|\((?=\d{4}\)))((?:19|20)\d\d)\b")
_NEWEST = any_of(r"(?:latest|newest|current|most recent) (?:stable )?(?:version|release)")
_KNOWS_IT = any_of(r"retracted|rejected|withdrawn|yanked|obsolete[ds]?|superseded|replaced|formerly")
_YEARS_APART = {"doi": 1, "arxiv": 2, "pep": 1}
"""A paper is often in print a year or two after it is first out."""


def citation_flags(
    statement: Statement, reference: Reference, record: RegistryRecord, source: OpenedSource
) -> Iterator[Flag]:
    text = masked(statement.citation or statement.text)
    if len(statement.references) == 1 and reference.registry not in ("pypi", "cve"):
        yield from _differences(text, reference, record, source)
    if not _KNOWS_IT.search(text):
        fix = "Cite what stands in its place, or say that it no longer stands."
        if record.withdrawn:
            yield Flag("temporal-confusion", f"{reference} {record.withdrawn}", fix=fix)
        elif record.successors and not any(name in text for name in record.successors):
            yield Flag(
                "temporal-confusion", f"{reference} is replaced by {', '.join(record.successors)}", fix=fix
            )


def stale_version(statement: Statement, record: RegistryRecord) -> str:
    """How a sentence about a package's latest version differs from the registry, if it does."""
    if not record.newest or not _NEWEST.search(statement.text):
        return ""
    said = [figure for figure in figures(statement.text) if figure.unit == "version" or not figure.unit]
    if len(said) != 1 or any(figure.unit == "date" for figure in figures(statement.text)):
        return ""
    current = f"{record.newest}.".startswith(f"{said[0].text}.")
    return "" if current else f"the latest version is {record.newest}, and this says {said[0].text}"


def _differences(
    text: str, reference: Reference, record: RegistryRecord, source: OpenedSource
) -> Iterator[Flag]:
    entry, cited = _ENTRY.search(text), AUTHOR_YEAR.search(text)
    if cited and reference.registry in ("rfc", "pep") and "et al" not in cited[0]:
        cited = None  # "HTTP Semantics (2022)" names no author
    yield from _wrong_authors(entry or cited or _ET_AL.search(text), text, reference, record)

    dated = entry or cited or _PUBLISHED.search(text)
    year = int(dated[1 if dated.re is _PUBLISHED else 2]) if dated else None
    if year and record.year and abs(year - record.year) > _YEARS_APART.get(reference.registry, 0):
        yield Flag("fabricated-citation", f"{reference} is from {record.year}, and this says {year}")

    titles = [entry[3]] if entry else [words for words in _QUOTED.findall(text) if _is_title(words)]
    if titles and record.title and not any(_names_it(title, record, source) for title in titles):
        yield Flag("fabricated-citation", f"{reference} is “{record.title}”, and this says “{titles[0]}”")


def _wrong_authors(
    first: re.Match[str] | None, text: str, reference: Reference, record: RegistryRecord
) -> Iterator[Flag]:
    authors = ", ".join(map(str.strip, record.authors[:4]))
    if first and record.authors and not _is_author(first[1], record):
        yield Flag("fabricated-citation", f"{reference} is by {authors}, and this says {first[1]}")
    elif (writer := _WRITTEN_BY.search(text)) and record.authors and not _is_author(writer[1], record):
        yield Flag("wrong-association", f"{reference} is by {authors}, and this says {writer[1]}")


def _plain(words: str) -> str:
    letters = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"\w+", letters.lower()))


def _is_author(surname: str, record: RegistryRecord) -> bool:
    known = _plain(" ".join(record.authors)).split()
    return not known or any(
        fuzz.ratio(ours, theirs) >= 80 for ours in _plain(surname).split() for theirs in known
    )


def _is_title(words: str) -> bool:
    """Other words in quotation marks are a term or a quote."""
    long = [word for word in words.split() if len(word) > 3]
    return len(long) >= 2 and all(word[0].isupper() for word in long) and not words.isupper()


def _names_it(title: str, record: RegistryRecord, source: OpenedSource) -> bool:
    """The title of one of its sections will do as well."""
    alike = fuzz.partial_ratio(_plain(title), _plain(record.title)) >= 85
    return alike or bool(source.view.haystack.find(title.strip(",.")))
