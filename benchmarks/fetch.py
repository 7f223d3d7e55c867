"""How long `verify` takes over many slow hosts, and over one long PDF that is cited many times."""

from __future__ import annotations

import argparse
import contextlib
import os
import random
import statistics
import sys
import tempfile
from pathlib import Path
from unittest import mock

from fetch_support import add_peer_argument, serve, tools, verified, verify

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Place
from sphinx_evidence.sources.formats import pdf as pdf_reader
from sphinx_evidence.sources.model import WrittenSource
from sphinx_evidence.sources.readings import Reader

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.sources.builders import lines, pdf

HOSTS, SOURCES, LATENCY = 20, 200, 0.1
PAGES, CITATIONS = 500, 100
WORDS = ["queue", "message", "broker", "retry", "limit", "region", "order", "delay", "batch", "offset"]


def sentence(chance: random.Random) -> str:
    return f"The {' '.join(chance.choices(WORDS, k=10))} is {chance.randrange(10**6)}."


def many_hosts(commands: dict[str, list[str]], repeats: int) -> None:
    chance = random.Random(1)
    quotes = []
    with contextlib.ExitStack() as servers:
        for host in range(1, HOSTS + 1):
            pages: dict[str, tuple[str, bytes]] = {}
            try:
                base, _ = servers.enter_context(serve(pages, f"127.0.0.{host}", LATENCY))
            except OSError:
                print(f"This part needs the loopback addresses 127.0.0.1 to 127.0.0.{HOSTS}.")
                return
            for number in range(SOURCES // HOSTS):
                sentences = [sentence(chance) for _ in range(200)]
                body = "<h1>Limits</h1>" + "".join(f"<p>{text}</p>" for text in sentences)
                pages[f"/{number}"] = "text/html", body.encode()
                quotes.append((f"{base}/{number}", "Section: Limits", chance.choice(sentences)))
        print(f"{SOURCES} pages on {HOSTS} hosts, {LATENCY * 1000:.0f} ms each; median of {repeats}")
        medians = []
        for tool, command in commands.items():
            verify(command, quotes[:1])  # to warm the disk's cache
            runs = [verify(command, quotes) for _ in range(repeats)]
            medians.append(statistics.median(seconds for _, seconds in runs))
            print(f"  {tool:16} {medians[-1]:6.2f} s, {verified(runs[-1][0])} verified")
        if len(medians) == 2:
            print(f"  {medians[1] / medians[0]:.1f} times as fast")


def long_pdf(commands: dict[str, list[str]]) -> None:
    chance = random.Random(2)
    pages = [[sentence(chance) for _ in range(40)] for _ in range(PAGES)]
    data = pdf([lines(*page) for page in pages])
    print(f"One PDF of {PAGES} pages, cited {CITATIONS} times")
    with serve({"/manual.pdf": ("application/pdf", data)}, latency=LATENCY) as (base, requests):
        cited = chance.sample(range(PAGES), CITATIONS)
        quotes = [(f"{base}/manual.pdf", f"p. {page + 1}", chance.choice(pages[page])) for page in cited]
        for tool, command in commands.items():
            requests.clear()
            results, seconds = verify(command, quotes)
            print(f"  {tool:16} {seconds:6.2f} s, {verified(results)} verified, requests: {requests.total()}")
        print(f"  times that sphinx-evidence parses it: {count_parses(quotes)}")


def count_parses(quotes: list[tuple[str, str, str]]) -> int:
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, XDG_CACHE_HOME=cache, no_proxy="*"),
        mock.patch.object(pdf_reader, "read", wraps=pdf_reader.read) as read,
    ):
        list(Reader(Config(Path()), allow_private=True).read(WrittenSource(*q, Place("")) for q in quotes))
    return read.call_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_peer_argument(parser)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    commands = tools(arguments.peer)
    many_hosts(commands, arguments.repeats)
    long_pdf(commands)


if __name__ == "__main__":
    main()
