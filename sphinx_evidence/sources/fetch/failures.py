"""A reason of its own for each way in which a request fails.

A library's message is never passed on: it may repeat a header's secret or an address's password.
"""

from __future__ import annotations

import http.client
import ssl
from collections.abc import Iterator, Mapping

import requests
import urllib3

from sphinx_evidence.core.errors import Gone, Unreadable

_REASONS: tuple[tuple[type[BaseException], str], ...] = (
    (requests.exceptions.ProxyError, "the proxy could not be reached, or refused the request"),
    (ssl.SSLCertVerificationError, "the server's TLS certificate is not trusted"),
    (ssl.SSLError, "the TLS connection failed"),
    (urllib3.exceptions.DecodeError, "the answer's compression is broken"),
    (http.client.IncompleteRead, "the answer was cut short"),
    (http.client.RemoteDisconnected, "the server closed the connection without an answer"),
    (ConnectionRefusedError, "the connection was refused"),
    (ConnectionError, "the connection was lost"),
    (TimeoutError, "the connection timed out"),
    (http.client.HTTPException, "the server's answer is not valid HTTP"),
    (urllib3.exceptions.ProtocolError, "the connection failed"),
    (ValueError, "the address is not valid"),
)


def from_error(error: BaseException) -> Unreadable:
    causes = list(_causes(error))
    kind, reason = next(
        (entry for entry in _REASONS if any(isinstance(cause, entry[0]) for cause in causes)),
        (OSError, "the connection failed"),
    )
    return Gone(reason) if kind is ConnectionRefusedError else Unreadable(reason)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def from_status(status: int, headers: Mapping[str, str]) -> Unreadable:
    answer = f"HTTP {status} {http.client.responses.get(status, '')}".strip()
    if headers.get("cf-mitigated") or headers.get("x-amzn-waf-action"):
        return Unreadable(f"the site answered with a bot challenge ({answer})")
    if status in (404, 410):
        return Gone(f"the server answered {answer}")
    if status == 401:
        return Unreadable(f"the page is behind a login ({answer})")
    if status == 403:
        return Unreadable(f"the site refused access, as to a bot or without a login ({answer})")
    return Unreadable(f"the server answered {answer}")
