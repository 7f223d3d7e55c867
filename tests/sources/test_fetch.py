import gzip
import shutil
import socket
import ssl
import subprocess
import threading
from pathlib import Path

import pytest

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import Gone, Unreadable
from sphinx_evidence.core.files import cache_dir
from sphinx_evidence.sources.address import raw_address
from sphinx_evidence.sources.fetch import client, forges, transport
from sphinx_evidence.sources.fetch.client import Fetcher
from sphinx_evidence.sources.fetch.headers import configured_headers
from tests.sources.support import reply, running


def fetcher(*, allow_private=True, **settings):
    return Fetcher(Config(Path(), **settings), allow_private=allow_private)


def failure(address, **settings) -> Unreadable:
    with pytest.raises(Unreadable) as caught:
        fetcher(**settings).fetch(address)
    return caught.value


def in_turn(*routes):
    queue = list(routes)
    return lambda handler: queue.pop(0)(handler)


def raw(data, *, drip=False):
    def route(handler):
        handler.close_connection = True
        handler.wfile.write(data)
        while drip and not handler.server.closing.wait(0.02):
            handler.wfile.write(b"a")

    return route


def resolve_as(monkeypatch, *addresses):
    """Make every name give these addresses, one for each look-up."""
    answers = list(addresses)

    def look_up(host, port, **_):
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (answers.pop(0), port))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return answers


def test_redirects_are_followed_with_their_cookies(server):
    server.add("/b/caf%C3%A9.md", reply(gzip.compress(b"words"), Content_Encoding="gzip"))
    start = server.add("/a", reply(status=302, Location="b/caf%C3%A9.md#top", Set_Cookie="seen=1"))
    content, final, _ = fetcher().fetch(start + "#part")
    assert (content.data, content.suffix, final) == (b"words", ".md", server.base + "/b/caf%C3%A9.md")
    assert server.requests[1][1]["Cookie"] == "seen=1"


@pytest.mark.parametrize(
    ("route", "reason"),
    [
        (reply(status=401), "behind a login (HTTP 401"),
        (reply(status=403), "refused access"),
        (reply(status=403, cf_mitigated="challenge"), "bot challenge"),
        (reply(status=204), "HTTP 204"),
        (reply(status=304), "HTTP 304"),
        (reply(status=302), "names no address"),
        (reply(status=302, Location="/a"), "round in a loop"),
        (reply(status=302, Location="file:///a.txt"), "only http(s)"),
        (reply(status=302, Location="http://[bad"), "not valid"),
        (reply(status=429, Retry_After="3600"), "longer wait"),
        (reply(b"not gzip", Content_Encoding="gzip"), "compression is broken"),
        (reply(gzip.compress(bytes(2**23)), Content_Encoding="gzip"), "larger than 1 MiB"),
        (reply(Content_Length=str(2**40)), "larger than 1 MiB"),
        (raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort"), "cut short"),
        (raw(b"nonsense\r\n\r\n"), "not valid HTTP"),
        (raw(b""), "without an answer"),
    ],
)
def test_each_failure_has_its_own_reason(server, route, reason):
    error = failure(server.add("/a", route), max_source_bytes=2**20)
    assert reason in str(error)
    assert not isinstance(error, Gone)


@pytest.mark.parametrize(
    "route",
    [
        lambda handler: handler.server.closing.wait(),
        raw(b"HTTP/1.1 200 OK\r\nX-Slow: ", drip=True),
        raw(b"HTTP/1.1 200 OK\r\n\r\n", drip=True),
    ],
    ids=["silent", "drips headers", "drips body"],
)
@pytest.mark.parametrize("kept_alive", [False, True])
def test_the_deadline_is_for_the_whole_source(server, route, kept_alive):
    slow = server.add("/slow", route)
    address = server.add("/a", reply(status=302, Location=slow)) if kept_alive else slow
    assert str(failure(address, timeout=0.2)) == "timed out after 0.2 s"


def test_a_slow_resolver_is_within_the_deadline(server, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **kwargs: server.closing.wait())
    assert str(failure("http://slow.test/", timeout=0.1)) == "timed out after 0.1 s"


def test_what_counts_as_gone(server):
    with running() as closed:
        pass
    errors = [failure(address) for address in (server.base + "/none", closed.base, "http://nowhere.test/")]
    assert all(isinstance(error, Gone) for error in errors)
    assert list(map(str, errors)) == [
        "the server answered HTTP 404 Not Found",
        "the connection was refused",
        "the name `nowhere.test` does not resolve",
    ]


@pytest.mark.parametrize(
    "address", ["http://", "http://a b/", "http://127.0.0.1:99999/", "http://[::/", "http://.a/"]
)
def test_a_malformed_address_has_a_reason(server, address):
    assert str(failure(address))


def test_the_redirect_limit(server):
    for step in range(6):
        server.add(f"/{step}", reply(status=301, Location=f"/{step + 1}"))
    server.add("/6", "end")
    assert fetcher().fetch(server.base + "/1").content.data == b"end"
    assert "more than 5 redirects" in str(failure(server.base + "/0"))


def test_retries_honour_retry_after_and_are_bounded(server, monkeypatch):
    pauses = []
    monkeypatch.setattr(client.time, "sleep", pauses.append)
    address = server.add("/a", in_turn(reply(status=429, Retry_After="7"), reply(status=503), reply("ok")))
    assert fetcher().fetch(address).content.data == b"ok"
    assert 7 in pauses
    assert "HTTP 500" in str(failure(server.add("/b", reply(status=500))))
    assert server.paths == ["/a"] * 3 + ["/b"] * 3


@pytest.mark.parametrize(
    ("given", "asked"),
    [
        ({"ETag": '"v1"'}, "If-None-Match"),
        ({"Last_Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}, "If-Modified-Since"),
    ],
)
def test_a_second_run_asks_whether_the_source_changed(server, given, asked):
    address = server.add("/a", in_turn(reply("words", Content_Type="text/x", **given), reply(status=304)))
    assert fetcher().fetch(address) == fetcher().fetch(address)
    assert [headers[asked] for _, headers in server.requests] == [None, *given.values()]


def test_a_damaged_or_unwritable_cache_is_ignored(server, monkeypatch):
    address = server.add("/a", reply("words", ETag="1"))
    fetcher().fetch(address)
    (entry,) = (cache_dir() / "sources").iterdir()
    entry.write_bytes(entry.read_bytes()[:-1])
    assert fetcher().fetch(address).content.data == b"words"
    monkeypatch.setenv("XDG_CACHE_HOME", str(entry))
    assert fetcher().fetch(address).content.data == b"words"
    assert not any(headers["If-None-Match"] for _, headers in server.requests)


def test_requests_run_together_up_to_the_limit_for_a_host(server):
    three_at_once, open_now, most = threading.Barrier(3, timeout=10), [], []

    def route(handler):
        open_now.append(1)
        most.append(len(open_now))
        three_at_once.wait()
        open_now.pop()
        reply("ok")(handler)

    addresses = [server.add(f"/{number}", route) for number in range(12)]
    outcomes = dict(fetcher(connections_per_host=3).fetch_all(addresses))
    assert [outcomes[address].content.data for address in addresses] == [b"ok"] * 12
    assert max(most) == 3


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "::1",
     "224.0.0.1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::a00:1",
     "2002:a00:1::"],
)  # fmt: skip
def test_private_addresses(address):
    assert transport.is_private(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"])
def test_public_addresses(address):
    assert not transport.is_private(address)


def test_a_private_host_is_refused_by_number_or_by_name(server, monkeypatch):
    assert "--allow-private" in str(failure(server.add("/a", "x"), allow_private=False))
    resolve_as(monkeypatch, "127.0.0.1")
    assert "--allow-private" in str(failure(f"http://docs.test:{server.server_port}/a", allow_private=False))
    assert server.requests == []


def test_the_address_that_was_tested_is_the_one_connected_to_at_every_redirect(server, monkeypatch):
    monkeypatch.setattr(transport, "is_private", lambda address: address != "127.0.0.1")
    server.add("/a", reply(status=302, Location="http://inner.test/"))
    unused = resolve_as(monkeypatch, "127.0.0.1", "127.0.0.2")
    error = failure(f"http://outer.test:{server.server_port}/a", allow_private=False)
    assert (str(error), unused) == ("`inner.test` is a private address, which needs `--allow-private`", [])


def test_credentials_need_the_flag_and_are_not_repeated(server):
    address = server.add("/a", "x").replace("//", "//ana:hunter2@")
    assert (
        str(failure(address, allow_private=False))
        == "the address holds credentials, which need `--allow-private`"
    )
    assert fetcher().fetch(address).final_address == server.base + "/a"
    assert server.requests[0][1]["Authorization"].startswith("Basic ")


def test_a_secret_goes_to_its_host_alone_and_is_not_kept(server, monkeypatch):
    monkeypatch.setenv("DOCS_TOKEN", "s3cret")
    with running() as other:
        target = other.add("/b?token=s3cret", reply("words", ETag="1"))
        address = server.add("/a", reply(status=302, Location=target))
        fetched = fetcher(headers={"127.0.0.1": {"X-Key": "Bearer ${DOCS_TOKEN}"}}).fetch(address)
    assert [each.requests[0][1]["X-Key"] for each in (server, other)] == ["Bearer s3cret", None]
    assert fetched.final_address == other.base + "/b"
    assert not cache_dir().exists()


@pytest.mark.parametrize(
    ("trail", "sent"),
    [
        (["http://a.test/", "https://A.test/"], True),
        (["https://a.test/", "http://a.test/"], False),
        (["https://a.test/", "https://sub.a.test/"], False),
        (["https://a.test@b.test/"], False),
        (["https://b.test\\@a.test/"], False),
    ],
)
def test_where_headers_go(trail, sent):
    assert bool(configured_headers({"a.test": {"X-Key": "1"}}, trail)) is sent


@pytest.mark.parametrize(
    ("value", "reason"), [("", "`DOCS_TOKEN`, which is not set"), ("s3\ncret", "does not allow")]
)
def test_a_bad_secret_is_named_and_not_shown(server, monkeypatch, value, reason):
    monkeypatch.setenv("DOCS_TOKEN", value)
    error = failure(server.base, headers={"127.0.0.1": {"X-Key": "${DOCS_TOKEN}"}})
    assert reason in str(error)
    assert "cret" not in str(error)


def test_a_proxy_may_be_private_and_its_target_may_not(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.base)
    server.add("http://docs.test/a", "by proxy")
    assert fetcher(allow_private=False).fetch("http://docs.test/a").content.data == b"by proxy"
    assert "--allow-private" in str(failure(server.base + "/a", allow_private=False))


def test_a_skipped_host_is_not_reached_by_a_redirect(server):
    address = server.add("/a", reply(status=302, Location="http://www.shy.test/"))
    assert "skip-hosts" in str(failure(address, skip_hosts=["*.SHY.test"]))


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_tls_trusts_the_bundle_in_the_environment(server, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(
        [*request.split(), *names, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with running(context) as secure:
        address = secure.add("/a", "words")
        assert "certificate is not trusted" in str(failure(address))
        monkeypatch.delenv("SSL_CERT_FILE", raising=False)
        (tmp_path / "empty").mkdir()
        monkeypatch.setenv("SSL_CERT_DIR", f"{tmp_path}/absent:{tmp_path}/empty")
        assert "certificate is not trusted" in str(failure(address))
        name = subprocess.check_output(["openssl", "x509", "-hash", "-noout", "-in", certificate], text=True)
        shutil.copyfile(certificate, tmp_path / f"{name.strip()}.0")
        monkeypatch.setenv("SSL_CERT_DIR", f"{tmp_path}/absent:{tmp_path}/empty:{tmp_path}")
        assert fetcher().fetch(address).content.data == b"words"
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert fetcher().fetch(address).content.data == b"words"
        assert "--allow-private" in str(failure(address, allow_private=False))
        slow = secure.add("/slow", raw(b"HTTP/1.1 200 OK\r\n\r\n", drip=True))
        assert "timed out" in str(failure(slow, timeout=0.3))


@pytest.mark.parametrize(
    ("address", "file"),
    [
        (
            "https://github.com/o/r/blob/v1/a/b.md?plain=1#L3",
            "https://raw.githubusercontent.com/o/r/v1/a/b.md",
        ),
        ("https://git.example/g/s/r/-/blob/main/b.py#L3-5", "https://git.example/g/s/r/-/raw/main/b.py"),
        ("https://github.com/o/r/issues/1", None),
        ("https://example.org/o/r/blob/v1/b.md", None),
    ],
)
def test_a_blob_is_read_raw(address, file):
    assert raw_address(address) == file


@pytest.mark.parametrize("retries", [0, 2])
def test_a_long_retry_after_stops_the_requests_to_its_host(server, retries):
    addresses = [server.add(f"/{n}", reply(status=429, Retry_After="3600")) for n in range(20)]
    outcomes = dict(fetcher(connections_per_host=2, retries=retries).fetch_all(addresses))
    assert all(isinstance(outcome, Unreadable) for outcome in outcomes.values())
    assert len(server.requests) <= 2


@pytest.mark.parametrize(
    ("head", "ends_at"),
    [
        ('<meta http-equiv="Refresh" content="0; URL=new#part">', "/new"),
        ("<meta content=\"5,'/new'\" http-equiv=refresh>", "/new"),
        ('<meta http-equiv="refresh" content="1800; url=/new">', "/old"),
        ('<meta http-equiv="refresh" content="5">', "/old"),
        ('<meta http-equiv="refresh" content="5; url=/old">', "/old"),
        ('<noscript><meta http-equiv="refresh" content="0; url=/new"></noscript>', "/old"),
        ('<!-- <meta http-equiv="refresh" content="0; url=/new"> -->', "/old"),
    ],
)
def test_a_prompt_meta_refresh_is_a_redirect(server, head, ends_at):
    server.add("/new", "New words.")
    assert fetcher().fetch(server.add("/old", f"{head}<p>Old words.")).final_address == server.base + ends_at


def test_a_gitlab_token_goes_to_the_api(server):
    server.add("/api/v4/projects/g%2Fr/repository/files/a%2Fb.md/raw?ref=fix%2Fx&lfs=true", "Private.")
    server.add("/g/r/-/raw/main/c.md", "Public.")
    ours = fetcher(headers={"127.0.0.1": {"PRIVATE-TOKEN": "token"}})
    content, final, _ = ours.fetch(f"{server.base}/g/r/-/blob/fix/x/a/b.md#L3")
    assert (content.data, content.suffix) == (b"Private.", ".md")
    assert final == f"{server.base}/g/r/-/raw/fix/x/a/b.md"
    assert ours.fetch(f"{server.base}/g/r/-/blob/main/c.md").content.data == b"Public."


def test_a_large_file_on_github_comes_from_the_media_host(server, monkeypatch):
    monkeypatch.setattr(forges, "_GITHUB_RAW", f"{server.base}/raw/")
    monkeypatch.setattr(forges, "_GITHUB_MEDIA", f"{server.base}/media/")
    server.add("/media/o/r/main/a.txt", "Words.")
    address = server.add("/raw/o/r/main/a.txt", "version https://git-lfs.github.com/spec/v1\nsize 6\n")
    assert fetcher().fetch(address).content.data == b"Words."
