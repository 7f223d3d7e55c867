"""Rules about one source. A value that is not a string is reported once, by ``source-field``."""

from __future__ import annotations

from collections.abc import Iterator

from sphinx_evidence.core.rules import Rule, Severity, declare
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

# fmt: off
declare(
    __name__,
    Rule("source-field", Severity.ERROR,
         "One of a source's seven text fields is missing, empty or not a string.",
         "Give it `title`, `publisher`, `date`, `retrievedAt`, `url`, `locator` and `excerpt`."),
    Rule("source-date", Severity.ERROR,
         "A source's `date` is not a real date in the form YYYY-MM-DD.",
         "Write the day of publication, such as `2026-03-09`."),
    Rule("future-source-date", Severity.ERROR,
         "A source's `date` is after the map's `updatedAt`.",
         "Correct the date, or move `updatedAt` forward."),
    Rule("retrieval-date", Severity.ERROR,
         "`retrievedAt` is neither a date nor a UTC timestamp with at most three fraction digits.",
         "Write it like `2026-03-09` or `2026-03-09T14:30:00Z`."),
    Rule("future-retrieval", Severity.ERROR,
         "`retrievedAt` is after the map's `updatedAt`.",
         "Move `updatedAt` forward, or correct `retrievedAt`."),
    Rule("retrieval-before-source", Severity.ERROR,
         "`retrievedAt` is before the source's own `date`.",
         "Correct whichever is wrong: `date` is when it was published, `retrievedAt` when you read it."),
    Rule("source-url", Severity.ERROR,
         "A source's `url` is neither a web address nor a path that shows itself to be one.",
         "Start it with `https://`, `http://`, `file://`, `./`, `../`, `/` or a drive letter."),
    Rule("source-locator", Severity.ERROR,
         "A source's `locator` names no bounded part of the source.",
         "Write it like `p. 7`, `§ 2.1`, `L12-L18`, `04:10` or `Section: Limits`."),
    Rule("thin-excerpt", Severity.ERROR,
         "An excerpt has fewer than 40 characters, not counting white space at its ends.",
         "Quote the whole sentence, so that a reader can find and judge it."),
    Rule("oversized-excerpt", Severity.ERROR,
         "An excerpt has more than 500 characters, not counting white space at its ends.",
         "Keep the words that matter, or split the passage into two sources."),
    Rule("low-information-excerpt", Severity.ERROR,
         "An excerpt has fewer than six different letters or digits.",
         "Replace the filler with the source's own words."),
    Rule("unused-source", Severity.ERROR,
         "No evidence node cites a source.",
         "Name it in an evidence node's `sourceId`, or remove it."),
    in_contract=True,
)
# fmt: on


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
