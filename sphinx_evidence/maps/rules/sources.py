"""Rules about one source. A value that is not a string is reported once, by ``source-field``."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.maps.fields import (
    MIN_SYMBOLS,
    SOURCE_TEXTS,
    day,
    is_address,
    is_bounded,
    timestamp_day,
)
from sphinx_evidence.maps.hints import address_fix, date_fix, locator_fix, shown
from sphinx_evidence.maps.javascript import identity, length, trim, truthy
from sphinx_evidence.maps.rules.view import MapView, Problem, is_text
from sphinx_evidence.sources.model import MAX_EXCERPT, MIN_EXCERPT


def fields(view: MapView) -> Iterator[Problem]:
    for index, source in view.sources:
        for key in SOURCE_TEXTS:
            if not is_text(source.get(key)):
                yield view.not_text("source-field", ("sources", index, key), source)
        url, locator = source.get("url"), source.get("locator")
        if isinstance(url, str) and not is_address(url):
            message = f"{shown(url)} is neither a web address nor an explicit path"
            yield Problem("source-url", ("sources", index, "url"), message, address_fix(url))
        if isinstance(locator, str) and not is_bounded(locator):
            message = f"{shown(locator)} names no page, section, line or time"
            yield Problem("source-locator", ("sources", index, "locator"), message, locator_fix(locator))


def dates(view: MapView) -> Iterator[Problem]:
    """A source is published, then retrieved, and then the map is updated."""
    updated = view.updated
    for index, source in view.sources:
        path, text = ("sources", index, "date"), source.get("date")
        published = day(text)
        if isinstance(text, str) and not published:
            message = f"{shown(text)} is not a real date in the form YYYY-MM-DD"
            yield Problem("source-date", path, message, date_fix(text))
        elif published and updated and published > updated:
            message = f"the source is dated {published}, after the map's `updatedAt`, {updated}"
            yield Problem("future-source-date", path, message)

        path, text = ("sources", index, "retrievedAt"), source.get("retrievedAt")
        retrieved = day(text) or timestamp_day(text)
        if isinstance(text, str) and not retrieved:
            message = f"{shown(text)} is neither a real date nor a UTC timestamp"
            yield Problem("retrieval-date", path, message, date_fix(text))
        elif retrieved and updated and retrieved > updated:
            message = f"the source was retrieved on {retrieved}, after the map's `updatedAt`, {updated}"
            yield Problem("future-retrieval", path, message)
        elif retrieved and published and retrieved < published:
            message = f"the source was retrieved on {retrieved}, before its own `date`, {published}"
            yield Problem("retrieval-before-source", path, message)


def excerpts(view: MapView) -> Iterator[Problem]:
    for index, source in view.sources:
        path, excerpt = ("sources", index, "excerpt"), source.get("excerpt")
        if not isinstance(excerpt, str):
            continue
        size = length(trim(excerpt))
        if size < MIN_EXCERPT:
            message = f"the excerpt has only {size} of the {MIN_EXCERPT} characters that it needs"
            yield Problem("thin-excerpt", path, message)
        elif size > MAX_EXCERPT:
            message = f"the excerpt has {size:,} characters, and may have {MAX_EXCERPT}"
            yield Problem("oversized-excerpt", path, message)
        elif not (_is_varied(excerpt.lower()[:16]) or _is_varied(excerpt.lower())):  # its start usually tells
            message = f"the excerpt has fewer than {MIN_SYMBOLS} different letters or digits"
            yield Problem("low-information-excerpt", path, message)


def _is_varied(text: str) -> bool:
    return sum(map(str.isalnum, set(text))) >= MIN_SYMBOLS


def all_cited(view: MapView) -> Iterator[Problem]:
    cited = {identity(node.get("sourceId")) for _, node in view.nodes if node.get("type") == "evidence"}
    for index, source in view.sources:
        name = source.get("id")
        if truthy(name) and identity(name) not in cited:
            yield Problem("unused-source", ("sources", index), f"no evidence cites the source {shown(name)}")
