"""The request headers that the configuration gives one host, and no other."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence

from urllib3.util import parse_url

from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.sources.address import host_of

_VARIABLE = re.compile(r"\$\{(\w+)\}")


def configured_headers(table: Mapping[str, Mapping[str, str]], trail: Sequence[str]) -> dict[str, str]:
    """The headers for the last address of a trail of redirects.

    A redirect cannot take them to another port of their host, or from HTTPS to plain HTTP.
    """
    url = parse_url(trail[-1])  # the parser that makes the connection, since others disagree with it
    if url.scheme == "http" and any(parse_url(earlier).scheme == "https" for earlier in trail):
        return {}
    names = [host_of(trail[-1])]
    if url.port is None or names[0] == host_of(trail[0]):
        names.append(url.host or "")
    by_host = {host.lower(): headers for host, headers in table.items()}
    given = next((by_host[name] for name in names if name in by_host), {})
    return {name: _expanded(name, value) for name, value in given.items()}


def _expanded(name: str, value: str) -> str:
    for variable in _VARIABLE.findall(value):
        if not os.environ.get(variable):
            raise Unreadable(
                f"the header `{name}` needs the environment variable `{variable}`, which is not set"
            )
    value = _VARIABLE.sub(lambda found: os.environ[found[1]], value).strip()
    if not re.fullmatch(r"[\w-]+", name, re.ASCII) or not re.fullmatch(r"[\t -~]*", value):
        raise Unreadable(f"the header `{name}` has a character that HTTP does not allow")
    return value
