"""Connections that refuse private addresses and cannot outlive their deadline.

Both need the socket itself. A name can resolve differently each time that it is looked up, so the
address that is tested must be the one connected to; and a timeout on each read never fires for a
server that sends a byte now and then.
"""

from __future__ import annotations

import contextlib
import ipaddress
import socket
import threading
import time
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool, PoolManager
from urllib3.connection import HTTPConnection, HTTPSConnection

from sphinx_evidence.core.errors import Gone, Unreadable

_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_IPV4_COMPATIBLE = ipaddress.ip_network("::/96")


@dataclass
class Exchange:
    """One request and its answer, which must be over by ``deadline`` on the monotonic clock."""

    deadline: float
    allow_private: bool
    _socket: socket.socket | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def remaining(self) -> float:
        return self.deadline - time.monotonic()

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        timer = threading.Timer(self.remaining, self._cut)
        timer.daemon = True
        token = _EXCHANGE.set(self)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            _EXCHANGE.reset(token)
            self.watch(None)

    def watch(self, sock: socket.socket | None) -> None:
        """Hold a duplicate of the socket, since TLS takes the original over."""
        with self._lock:
            if self._socket:
                self._socket.close()
            self._socket = sock and socket.fromfd(sock.fileno(), socket.AF_INET, socket.SOCK_STREAM)

    def _cut(self) -> None:
        with self._lock, contextlib.suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)


_EXCHANGE: ContextVar[Exchange] = ContextVar("exchange")


def is_private(address: str) -> bool:
    """Whether an IP address is anything but an ordinary one on the internet."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return True
        if ip in _NAT64 or ip in _IPV4_COMPATIBLE:
            ip = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)
        else:
            ip = ip.ipv4_mapped or ip.sixtofour or ip
    return not ip.is_global or ip.is_multicast


def resolve(host: str, port: int, exchange: Exchange, *, guarded: bool) -> list[Any]:
    """The host's addresses. The system's resolver takes no timeout, so it runs in a thread."""
    answer: SimpleQueue[list[Any] | Exception] = SimpleQueue()

    def look_up() -> None:
        try:
            answer.put(socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM))
        except (OSError, UnicodeError) as error:
            answer.put(error)

    threading.Thread(target=look_up, daemon=True).start()
    try:
        found = answer.get(timeout=max(exchange.remaining, 0))
    except Empty:
        raise TimeoutError from None
    if isinstance(found, Exception):
        if getattr(found, "errno", None) == socket.EAI_AGAIN:
            raise NameFailure(f"the name `{host}` cannot be looked up at present")
        raise UnknownName(f"the name `{host}` does not resolve")
    if guarded and any(is_private(entry[4][0]) for entry in found):
        raise Unreadable(f"`{host}` is a private address, which needs `--allow-private`")
    return found


class NameFailure(Unreadable):
    """A host's name gave no address."""


class UnknownName(NameFailure, Gone):
    """There is no such host."""


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        exchange = _EXCHANGE.get()
        # A proxy is the user's own choice, and is usually on a private address.
        guarded = not (exchange.allow_private or self.proxy)
        addresses = resolve(self.host, self.port, exchange, guarded=guarded)
        failure: OSError = TimeoutError()
        for tried, (family, kind, protocol, _, address) in enumerate(addresses):
            with contextlib.ExitStack() as unless_connected:
                try:
                    sock = unless_connected.enter_context(socket.socket(family, kind, protocol))
                    # An address that never answers must leave time for the next.
                    sock.settimeout(max(exchange.remaining / min(len(addresses) - tried, 3), 0.001))
                    sock.connect(address)
                except OSError as error:
                    failure = error
                    continue
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                sock.settimeout(max(exchange.remaining, 0.001))
                exchange.watch(sock)
                unless_connected.pop_all()
                return sock
        raise failure

    def request(self, *args: Any, **kwargs: Any) -> None:
        if self.sock:  # kept alive from an earlier exchange
            _EXCHANGE.get().watch(self.sock)
        super().request(*args, **kwargs)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


class Folders(str):
    """Folders of certificates, listed as in ``PATH``. OpenSSL reads such a list, and requests does not."""


class Transport(HTTPAdapter):
    """Sends requests inside `Exchange.running`. Threads share it, and its open connections."""

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, **kwargs)
        _use_our_pools(self.poolmanager)

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, pool = super().build_connection_pool_key_attributes(request, verify, cert)
        if isinstance(verify, Folders):
            return host, {**pool, "ca_certs": None, "ca_cert_dir": str(verify)}
        return host, pool

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        if not isinstance(verify, Folders):  # its pool was made with the folders, and requires a certificate
            super().cert_verify(conn, url, verify, cert)  # type: ignore[no-untyped-call]

    def proxy_manager_for(self, proxy: str, **proxy_kwargs: Any) -> Any:
        if proxy.lower().startswith("socks"):
            raise Unreadable("a SOCKS proxy is set, and only HTTP proxies are supported")
        return _use_our_pools(super().proxy_manager_for(proxy, **proxy_kwargs))


def _use_our_pools(manager: PoolManager) -> PoolManager:
    manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
    return manager
