"""Asking a SearXNG or Brave service for pages. Its snippets are never read: only a page is a source."""

from __future__ import annotations

import re
import time
from urllib.parse import urlencode

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.english.figures import without_figures
from sphinx_evidence.english.words import content_words, names
from sphinx_evidence.features.audit import phrases
from sphinx_evidence.features.audit.config import SearchTable, audit_table
from sphinx_evidence.features.audit.service import WRONG_SHAPE, client_for, key_from, parsed
from sphinx_evidence.sources.address import host_of, is_skipped, is_web

_OFFICIAL = re.compile(
    r"(?:^|\.)(?:gov|mil|int|gov\.\w\w|europa\.eu|ietf\.org|rfc-editor\.org|w3\.org|iso\.org|arxiv\.org)$"
)
_MOST_WORDS, _MOST_CHARACTERS = 40, 380
"""Brave refuses a query of more than 50 words or 400 characters."""
_ACCEPTS = {
    "brave": {"Accept": "application/json"},
    "searxng": {"Accept": "application/json, text/html;q=0.5", "Accept-Language": "en"},
}
"""Brave refuses a list of types. SearXNG's limiter refuses a request without HTML or a language."""


def queries(statement: str) -> list[str]:
    """The statement itself, then its key words without the figures, which may be just what is wrong."""
    whole = " ".join(
        re.sub(r"(?<!\S)[!:]+|[`\"]", "", statement).split()[:_MOST_WORDS]
    )  # `!` and `:` are orders
    words = content_words(without_figures(statement))
    key = {*names(statement), *sorted(words, key=len, reverse=True)[:5]}
    short = " ".join(dict.fromkeys(word for word in words if word in key))
    return [query[:_MOST_CHARACTERS] for query in dict.fromkeys((whole, short)) if query]


def kind_of(address: str, statement: str, config: Config, *, cited: bool) -> str:
    """A page that a search found is primary only if it belongs to what the statement is about."""
    host = host_of(address).partition(":")[0]
    if is_skipped(address, audit_table(config).primary_hosts):
        return "primary"
    if phrases.SECONDARY_HOST.search(host):
        return "secondary"
    owner = host.split(".")[-2:-1]
    named = {word.lower() for word in [*names(statement), *statement.split()[:1]]}
    return "primary" if cited or _OFFICIAL.search(host) or named.intersection(owner) else "secondary"


class EnginesDown(Unreadable):
    """Nothing was found, and not every engine answered. Another query may fare better."""


class Search:
    def __init__(self, table: SearchTable, config: Config) -> None:
        self.service = table.service
        self.left = table.max_queries
        self._url = table.url
        self._interval = table.interval
        self._client = client_for(config)
        self._not_before = 0.0
        self._key = None
        if self.service == "brave":
            self._key = {"X-Subscription-Token": key_from(table.key_variable or "BRAVE_API_KEY", "search")}
        elif table.key_variable:
            self._key = {"Authorization": f"Bearer {key_from(table.key_variable, 'search')}"}

    def pages(self, query: str) -> list[str]:
        """The addresses found, best first. Raises `Unreadable`."""
        time.sleep(max(self._not_before - time.monotonic(), 0))
        self.left -= 1
        brave = self.service == "brave"
        base, _, given = self._url.partition("?")
        address = base if brave else f"{base.rstrip('/').removesuffix('/search')}/search"
        asked = urlencode({"q": query, **({"count": "10"} if brave else {"format": "json"})})
        whole = f"{address}?{'&'.join(filter(None, (given, asked)))}"
        answer = self._client.call(whole, key=self._key, accepts=_ACCEPTS[self.service])
        self._not_before = time.monotonic() + self._interval
        if brave and answer.status in (401, 403, 422):
            raise Unreadable(f"Brave refused the key or the query (HTTP {answer.status})")
        if answer.status == 429 and not brave:
            raise Unreadable(
                "SearXNG answered HTTP 429: its limiter allows few JSON queries, so exempt this machine"
            )
        if answer.status == 403:
            raise Unreadable("SearXNG answered HTTP 403: add `json` to `search.formats` in its settings")
        try:
            data = parsed(answer)
            results = data.get("web", {"results": []})["results"] if brave else data["results"]
            if not results and data.get("unresponsive_engines"):
                raise EnginesDown("some of SearXNG's engines did not answer, and the rest found nothing")
            return [result["url"] for result in results if is_web(result.get("url") or "")]
        except WRONG_SHAPE:
            raise Unreadable("the answer is not in the service's documented form") from None
