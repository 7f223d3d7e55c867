"""Fetching many addresses at once, politely and within limits."""

from __future__ import annotations

import contextlib
import json
import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from itertools import chain, zip_longest
from queue import Empty, Full, Queue, SimpleQueue
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

import requests
import urllib3
from requests.cookies import RequestsCookieJar

from sphinx_evidence import __version__
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import cache_dir, size_limit
from sphinx_evidence.sources.address import (
    host_of,
    is_skipped,
    is_web,
    raw_address,
    without_credentials,
    without_fragment,
)
from sphinx_evidence.sources.fetch import failures, forges
from sphinx_evidence.sources.fetch.cache import Cache
from sphinx_evidence.sources.fetch.headers import configured_headers
from sphinx_evidence.sources.fetch.transport import Exchange, Folders, NameFailure, Transport, resolve
from sphinx_evidence.sources.formats import Content

_HEADERS = {
    "User-Agent": f"sphinx-evidence/{__version__}",
    "Accept": "text/html,application/pdf,text/*;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip, deflate",
}
_REDIRECTS = (301, 302, 303, 307, 308)
_DAY = 86_400
_FIRST_BACKOFF = 0.25
_CA_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")
_LOGIN_PATH = re.compile(
    r"/(?:log[-_]?in|sign[-_]?in|sso|authorize|servicelogin)(?:\.\w+)?(?:/|$)", re.IGNORECASE
)


class Fetched(NamedTuple):
    content: Content
    final_address: str
    doubt: str = ""
    """Why this may not be the page that was asked for."""


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes = b""


@dataclass
class _Host:
    slots: threading.Semaphore
    not_before: float = 0
    """When its last ``Retry-After`` ends."""


@dataclass
class _Visit:
    """The requests that one source takes."""

    deadline: float
    trail: list[str]
    cookies: RequestsCookieJar = field(default_factory=RequestsCookieJar)
    confidential: bool = False
    """A secret has been sent, so what comes back is neither cached nor recorded in full."""
    api_headers: Mapping[str, str] | None = None
    """Set for a call to an API, whose refusals have a body worth reading."""
    payload: bytes | None = None


class Fetcher:
    def __init__(self, config: Config, *, allow_private: bool = False) -> None:
        self._config = config
        self._allow_private = allow_private
        self._cache = Cache(cache_dir() / "sources")
        self._transport = Transport(config.connections, config.connections_per_host)
        self._hosts: dict[str, _Host] = {}

    def fetch_all(self, addresses: Collection[str]) -> Iterator[tuple[str, Fetched | Unreadable]]:
        """Each address with its outcome, as they finish. The threads never delay an exit."""
        by_host = defaultdict(list)
        for address in addresses:
            by_host[host_of(address)].append(address)
        waiting: SimpleQueue[str] = SimpleQueue()
        for address in filter(None, chain.from_iterable(zip_longest(*by_host.values()))):
            waiting.put(address)  # hosts take turns, so that a slow one cannot hold up the rest
        done: Queue[tuple[str, Fetched | Exception]] = Queue(self._config.connections)
        stopped = threading.Event()

        def work() -> None:
            with contextlib.suppress(Empty):
                while not stopped.is_set():
                    address = waiting.get_nowait()
                    outcome: Fetched | Exception
                    try:
                        outcome = self.fetch(address)
                    except Exception as error:  # handed over, or the caller would wait for ever
                        outcome = error
                    while not stopped.is_set():
                        with contextlib.suppress(Full):
                            done.put((address, outcome), timeout=0.2)
                            break

        for _ in range(min(self._config.connections, len(addresses))):
            threading.Thread(target=work, daemon=True).start()
        try:
            for _ in addresses:
                address, outcome = done.get()
                if not isinstance(outcome, Fetched | Unreadable):
                    raise outcome
                yield address, outcome
        finally:
            stopped.set()
            self._transport.close()
        self._cache.drop_unused()

    def fetch(self, address: str) -> Fetched:
        """Follow one address to its content, or raise `Unreadable`."""
        raw = raw_address(address)
        visit = _Visit(self._deadline(), [raw or without_fragment(address)])
        answer = self._from_gitlab_api(visit) or self._visit(visit, follows_refresh=not raw)
        if large_file := forges.github_large_file(visit.trail[-1], answer.body):
            answer = self._visit(_Visit(visit.deadline, [large_file]))
        if answer.status not in (200, 203):
            raise failures.from_status(answer.status, answer.headers)
        first, last = (unquote(urlsplit(url).path) for url in (visit.trail[0], visit.trail[-1]))
        sent_to_login = _LOGIN_PATH.search(last) and not _LOGIN_PATH.search(first)
        name = last if "." in last.rpartition("/")[2] else first
        final = without_credentials(visit.trail[-1])
        if visit.confidential and len(visit.trail) > 1:
            final = final.partition("?")[0]  # it may be signed
        content = Content(answer.body, name, answer.headers.get("Content-Type", ""), bool(raw))
        return Fetched(content, final, "the page is behind a login" if sent_to_login else "")

    def _from_gitlab_api(self, visit: _Visit) -> Answer | None:
        """None leaves it to the raw address, which serves a public project whatever the token."""
        try:
            headers = configured_headers(self._config.headers, visit.trail)
            addresses = forges.gitlab_api_addresses(visit.trail[0], headers)
        except ValueError:  # the request itself says that the address is not valid
            return None
        for address in addresses:
            attempt = _Visit(visit.deadline, [address])
            answer = self._visit(attempt)
            visit.deadline = attempt.deadline
            if answer.status == 200 and not _LOGIN_PATH.search(urlsplit(attempt.trail[-1]).path):
                return answer
            if answer.status != 404:
                break
        return None

    def call(
        self,
        address: str,
        *,
        key: Mapping[str, str] | None = None,
        payload: object = None,
        accepts: Mapping[str, str] | None = None,
    ) -> Answer:
        """An API's last answer, whatever its status, or raise `Unreadable`.

        ``payload`` is posted as JSON. Neither it nor the headers in ``key`` follow a redirect.
        """
        headers = {"Accept": "application/json, application/atom+xml;q=0.9, */*;q=0.5"}
        headers |= {**(accepts or {}), **(key or {})}
        visit = _Visit(self._deadline(), [address], confidential=bool(key), api_headers=headers)
        if payload is not None:
            headers["Content-Type"] = "application/json"
            visit.payload, visit.confidential = json.dumps(payload).encode(), True
        return self._visit(visit, may_redirect=not visit.confidential)

    def _deadline(self) -> float:
        return time.monotonic() + min(self._config.timeout, _DAY)

    def _visit(self, visit: _Visit, *, may_redirect: bool = True, follows_refresh: bool = False) -> Answer:
        try:
            return self._follow(visit, follows_refresh) if may_redirect else self._ask(visit)
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            raise (
                self._timed_out() if time.monotonic() >= visit.deadline else failures.from_error(error)
            ) from None

    def _follow(self, visit: _Visit, follows_refresh: bool) -> Answer:
        while True:
            answer, here = self._ask(visit), visit.trail[-1]
            target = _redirect(answer, here) or (follows_refresh and _refresh(answer, here))
            if not target:
                return answer
            if len(visit.trail) > self._config.max_redirects:
                if target in visit.trail:
                    raise Unreadable("the redirects go round in a loop")
                raise Unreadable(
                    f"there are more than {self._config.max_redirects} redirects (`max-redirects`)"
                )
            visit.trail.append(target)

    def _ask(self, visit: _Visit) -> Answer:
        """Request the last address of the trail, again if the server says to come back."""
        url = visit.trail[-1]
        self._admit(url)
        host = self._hosts.setdefault(
            host_of(url), _Host(threading.Semaphore(self._config.connections_per_host))
        )
        tries = 0
        while True:
            queued = time.monotonic()
            with host.slots:
                wait = max(host.not_before - time.monotonic(), 0)
                if wait > self._config.timeout:
                    raise Unreadable(f"`{host_of(url)}` has asked for a longer wait than the timeout")
                time.sleep(wait)
                visit.deadline += time.monotonic() - queued  # waiting its turn is not the source's delay
                answer = self._exchange(visit)
                is_busy = answer.status == 429 or answer.status >= 500
                asked = _retry_after(answer.headers) if is_busy else None
                if asked:  # before the slot is free, and whether or not this request is tried again
                    host.not_before = max(host.not_before, time.monotonic() + asked)
            if tries == self._config.retries or not is_busy:
                return answer
            pause = _FIRST_BACKOFF * 2**tries if asked is None else asked
            if time.monotonic() + pause >= visit.deadline:
                failure = failures.from_status(answer.status, answer.headers)
                raise (
                    Unreadable(f"{failure}, and asks for a longer wait than the timeout")
                    if asked
                    else failure
                )
            time.sleep(pause)
            tries += 1

    def _admit(self, url: str) -> None:
        if not is_web(url):
            raise Unreadable("only http(s) addresses can be fetched")
        if is_skipped(url, self._config.skip_hosts):
            raise Unreadable(f"`{host_of(url)}` is in `skip-hosts`")
        if url != without_credentials(url) and not self._allow_private:
            raise Unreadable("the address holds credentials, which need `--allow-private`")

    def _exchange(self, visit: _Visit) -> Answer:
        url = visit.trail[-1]
        own = configured_headers(self._config.headers, visit.trail)
        visit.confidential |= bool(own) or url != without_credentials(url)
        cached = None if visit.confidential else self._cache.get(url)
        headers = {**_HEADERS, **(visit.api_headers or {}), **own, **(cached.conditions if cached else {})}
        method = "GET" if visit.payload is None else "POST"
        request = requests.Request(method, url, headers, data=visit.payload, cookies=visit.cookies).prepare()
        exchange = Exchange(visit.deadline, self._allow_private)
        with exchange.running(), self._send(request, exchange) as response:
            requests.cookies.extract_cookies_to_jar(visit.cookies, request, response.raw)  # type: ignore[no-untyped-call]
            wanted = response.status_code in (200, 203) or (visit.api_headers and response.status_code >= 400)
            body = self._body(response) if wanted else b""
        if exchange.remaining <= 0:  # a cut connection can look like the end of the body
            raise self._timed_out()
        if cached and response.status_code == 304 and len(cached.body) <= self._config.max_source_bytes:
            return Answer(200, {"Content-Type": cached.content_type}, cached.body)
        if cached and response.status_code == 304:
            raise size_limit(self._config.max_source_bytes)
        if response.status_code == 200 and not visit.confidential:
            self._cache.put(url, response.headers, body)
        return Answer(response.status_code, response.headers, body)

    def _send(self, request: requests.PreparedRequest, exchange: Exchange) -> requests.Response:
        url = request.url or ""
        proxies = requests.utils.get_environ_proxies(url)
        if requests.utils.select_proxy(url, proxies) and not self._allow_private:
            # The proxy makes the connection, so all that can be tested is what the name means here.
            with contextlib.suppress(NameFailure):
                resolve(urlsplit(url).hostname or "", 0, exchange, guarded=True)
        bundle = next((name for name in _CA_VARIABLES if os.environ.get(name)), None)
        verify: str | bool = os.environ[bundle] if bundle else True
        paths = [str(verify)]
        if bundle == "SSL_CERT_DIR":
            verify, paths = Folders(verify), str(verify).split(os.pathsep)
        if bundle and url.startswith("https") and not any(map(os.path.exists, paths)):
            raise Unreadable(f"`{bundle}` names a file that does not exist")
        timeout = max(exchange.remaining, 0.001)
        return self._transport.send(request, stream=True, timeout=timeout, verify=verify, proxies=proxies)

    def _body(self, response: requests.Response) -> bytes:
        limit = self._config.max_source_bytes
        if (response.raw.length_remaining or 0) > limit:
            raise size_limit(limit)
        body = bytearray()
        for chunk in response.raw.stream(2**16, decode_content=True):
            body += chunk
            if len(body) > limit:
                raise size_limit(limit)
        return bytes(body)

    def _timed_out(self) -> Unreadable:
        return Unreadable(f"timed out after {self._config.timeout:g} s")


def _redirect(answer: Answer, address: str) -> str:
    if answer.status not in _REDIRECTS:
        return ""
    if not answer.headers.get("Location"):
        raise Unreadable(f"the server's redirect (HTTP {answer.status}) names no address")
    location = answer.headers["Location"].encode("latin-1").decode("utf-8", "replace")
    return without_fragment(urljoin(address, location))


def _refresh(answer: Answer, address: str) -> str:
    """A static host cannot redirect, so a page that has moved leaves a meta refresh behind."""
    is_html = "html" in answer.headers.get("Content-Type", "").lower()
    if not is_html or not re.search(rb"(?i)http-equiv\s*=\W*refresh", answer.body):
        return ""
    from sphinx_evidence.sources.formats.html_page import refresh_target

    target = without_fragment(refresh_target(answer.body.decode("utf-8", "replace"), address))
    return target if is_web(target) and target != address else ""


def _retry_after(headers: Mapping[str, str]) -> float | None:
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(\.\d+)?", value, re.ASCII):
        return float(value)
    try:
        return max((parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return None
