"""What the `verify` benchmarks share: loopback servers, maps of many sources, and running each tool."""

from __future__ import annotations

import argparse
import atexit
import contextlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

OURS = [sys.executable, "-m", "sphinx_evidence"]
_BYTECODE = tempfile.TemporaryDirectory()
atexit.register(_BYTECODE.cleanup)


def add_peer_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--peer", type=shlex.split, help='Doubt\'s command, such as "node DIR/bin/doubt.js"')


def tools(peer: list[str] | None) -> dict[str, list[str]]:
    if not peer:
        print("No --peer command was given, so only sphinx-evidence is measured.")
    elif not shutil.which(peer[0]) or subprocess.run([*peer, "--help"], capture_output=True).returncode:
        print(f"The peer's command does not run ({shlex.join(peer)}), so only sphinx-evidence is measured.")
    else:
        return {"sphinx-evidence": OURS, "Doubt": peer}
    return {"sphinx-evidence": OURS}


@contextlib.contextmanager
def serve(
    pages: Mapping[str, tuple[str, bytes]], host: str = "127.0.0.1", latency: float = 0
) -> Iterator[tuple[str, Counter[str]]]:
    """Serve each path's content type and body. Gives the base address, and the requests for each path."""
    requests: Counter[str] = Counter()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            requests[self.path] += 1
            time.sleep(latency)
            content_type, body = pages[self.path]
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def handle(self) -> None:
            with contextlib.suppress(ConnectionError):  # a tool may hang up on a type that it cannot read
                super().handle()

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer((host, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}", requests
        finally:
            server.shutdown()


def map_of(quotes: Sequence[tuple[str, str, str]]) -> dict[str, Any]:
    """A valid map with a source for each address, locator and excerpt."""
    day = "2024-01-01"
    nodes = [{"id": "position", "type": "position", "label": "Position", "text": "The quotes hold."}]
    edges, sources = [], []
    for number, (url, locator, excerpt) in enumerate(quotes):
        name = f"s{number}"
        nodes.append({"id": name, "type": "evidence", "label": name, "text": name, "sourceId": name})
        edges.append({"from": name, "to": "position", "relation": "supports", "note": "It is quoted."})
        about = {"id": name, "title": name, "publisher": "Benchmark", "date": day, "retrievedAt": day}
        sources.append(about | {"url": url, "locator": locator, "excerpt": excerpt})
    texts = dict.fromkeys(("title", "question", "verdict"), "Benchmark")
    return texts | {"updatedAt": day, "nodes": nodes, "edges": edges, "sources": sources}


def verify(command: list[str], quotes: Sequence[tuple[str, str, str]]) -> tuple[list[dict[str, Any]], float]:
    """A tool's result for each quote, and the seconds that its whole process took with an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        file, output = Path(folder, "benchmark.doubt.json"), Path(folder, "output.json")
        file.write_text(json.dumps(map_of(quotes)), "utf-8")
        environment = os.environ | {"XDG_CACHE_HOME": folder, "no_proxy": "*", "NO_PROXY": "*"}
        # An installed package has its bytecode, which a checkout may lack: the first run writes it.
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": _BYTECODE.name}
        started = time.perf_counter()
        with output.open("wb") as stream:
            subprocess.run(
                [*command, "verify", file, "--allow-private", "--json"], stdout=stream, env=environment
            )
        seconds = time.perf_counter() - started
        results = json.loads(output.read_text("utf-8") or "{}").get("results")
    if not results:
        sys.exit(f"{shlex.join(command)} gave no results")
    return results, seconds


def verified(results: Sequence[Mapping[str, Any]]) -> int:
    return sum(result["status"] == "verified" for result in results)
