"""Loopback servers, and short ways to look for a quote."""

from __future__ import annotations

import contextlib
import os
import socket
import ssl
import threading
from collections.abc import Callable, Iterator
from datetime import datetime
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest
from click.testing import CliRunner
from click.testing import Result as CliResult

from sphinx_evidence.cli import main
from sphinx_evidence.core.findings import Place
from sphinx_evidence.sources.examine import Result, examine
from sphinx_evidence.sources.formats import Content, extract
from sphinx_evidence.sources.model import WrittenSource

LIMIT = 50 * 2**20
Route = Callable[[BaseHTTPRequestHandler], None]


def quote(
    address: str, excerpt: str, locator: str = "", *, file: Path | str = "/page.md", archive: str = ""
) -> WrittenSource:
    return WrittenSource(address, locator, excerpt, Place(str(file), 3), archive=archive)


def look(
    data: str | bytes,
    name: str,
    excerpt: str,
    locator: str = "",
    *,
    earlier: Result | None = None,
    **hints: Any,
) -> Result:
    """Look for a quote in a source called ``name``, which may end in a fragment."""
    content = Content(data.encode() if isinstance(data, str) else data, name.partition("#")[0], **hints)
    return examine(extract(content, LIMIT), quote(name, excerpt, locator), earlier)


def reply(body: str | bytes = b"", status: int = 200, **headers: str) -> Route:
    """Headers are keywords, with ``_`` for ``-``."""
    data = body.encode() if isinstance(body, str) else body

    def route(handler: BaseHTTPRequestHandler) -> None:
        handler.send_response(status)
        for name, value in (
            {"Content_Type": "text/html", "Content_Length": str(len(data))} | headers
        ).items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(data)

    return route


class Server(ThreadingHTTPServer):
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.base = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.routes: dict[str, Route] = {}
        self.requests: list[tuple[str, Message]] = []
        self.closing = threading.Event()

    def add(self, path: str, route: Route | str | bytes) -> str:
        self.routes[path] = route if callable(route) else reply(route)
        return self.base + path

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in self.requests]

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Clients hang up on purpose here."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        self.server.requests.append((self.path, self.headers))
        self.server.routes.get(self.path, reply(status=404))(self)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextlib.contextmanager
def running(tls: ssl.SSLContext | None = None) -> Iterator[Server]:
    with Server(tls) as instance:
        threading.Thread(target=instance.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield instance
        finally:
            instance.closing.set()
            instance.shutdown()


@pytest.fixture
def server(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Iterator[Server]:
    """A server on loopback, in a process that has an empty cache, no proxy, and no way to any other host."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    for name in [name for name in os.environ if name.lower().endswith(("_proxy", "_ca_bundle"))]:
        monkeypatch.delenv(name)
    look_up, connect = socket.getaddrinfo, socket.socket.connect

    def only_loopback_names(host: str, *args: Any, **kwargs: Any) -> Any:
        if host != "127.0.0.1":
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        return look_up(host, *args, **kwargs)

    def only_loopback(sock: socket.socket, address: Any) -> None:
        assert address[0] == "127.0.0.1", f"a test tried to connect to {address}"
        connect(sock, address)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback_names)
    monkeypatch.setattr(socket.socket, "connect", only_loopback)
    with running() as instance:
        yield instance


def run(*arguments: object, day: str = "2026-02-01") -> CliResult:
    """Run a command on the given day."""
    epoch = int(datetime.fromisoformat(f"{day}T12:00:00Z").timestamp())
    words = [str(argument) for argument in arguments]
    return CliRunner().invoke(main, words, env={"SOURCE_DATE_EPOCH": str(epoch)}, catch_exceptions=False)
