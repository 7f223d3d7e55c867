"""Time and peak memory of ``validate``, beside Doubt's on the same files in the same run.

    python benchmarks/validate.py --peer "node /path/to/doubt/bin/doubt.js"

Each figure is the median over whole processes, start-up included, with the two tools taking turns.
It needs a Unix, for ``os.wait4``.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import platform
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Any, NamedTuple

CASES = (
    ("tree", 12),
    ("tree", 1_000),
    ("tree", 10_000),
    ("tree", 50_000),
    ("chain", 2_000),
    ("chain", 50_000),
    ("broken", 50_000),
)


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    answer: object
    """The receipt, "invalid", or None when the tool crashed or ran out of time."""


def make_map(shape: str, size: int) -> dict[str, Any]:
    """A tree in which half the nodes are evidence, a chain of claims, or a tree with every edge wrong."""
    nodes, edges, sources = [], [], []
    for n in range(size):
        kind = "position" if n == 0 else "claim" if shape == "chain" or n < size // 2 else "evidence"
        nodes.append({"id": f"n{n}", "type": kind, "label": f"Step {n}", "text": f"Generated step {n}."})
        if n:
            parent = {"chain": f"n{n - 1}", "tree": f"n{(n - 1) // 4}", "broken": f"m{n}"}[shape]
            edges.append({"from": f"n{n}", "to": parent, "relation": "supports", "note": "It follows."})
        if kind == "evidence":
            nodes[-1]["sourceId"] = f"s{n}"
            sources.append(
                {
                    "id": f"s{n}",
                    "title": f"Generated source {n}",
                    "publisher": "Benchmark",
                    "date": "2026-01-05",
                    "retrievedAt": "2026-02-01",
                    "url": f"./sources/{n}.md",
                    "locator": "L1-L3",
                    "excerpt": f"This generated sentence stands in for quote number {n} of the benchmark.",
                }
            )
    header = {"title": shape, "question": "How fast?", "verdict": "Measure.", "updatedAt": "2026-03-01"}
    return {**header, "nodes": nodes, "edges": edges, "sources": sources}


def write_map(file: Path, shape: str, size: int) -> None:
    file.write_text(json.dumps(make_map(shape, size), indent=2), encoding="utf-8")


def run(command: list[str], file: Path, timeout: float) -> Run:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen([*command, "validate", str(file), "--json"], stdout=output, stderr=output)
        timer = threading.Timer(timeout, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        timer.cancel()
        output.seek(0)
        head = output.read(4096).decode(errors="replace")
    answer = None
    if process.returncode == 0:
        answer = json.loads(head)["receipt"]
    elif process.returncode == 1 and "$.edges[0].to" in head:
        answer = "invalid"
    return Run(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), answer)


def measure(commands: list[list[str]], file: Path, repeats: int, timeout: float) -> list[Run]:
    runs: list[list[Run]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, done in zip(commands, runs, strict=True):
            if not done or done[-1].answer:
                done.append(run(command, file, timeout))
    median = statistics.median
    return [Run(median(r.seconds for r in d), median(r.mebibytes for r in d), d[-1].answer) for d in runs]


def cells(ours: Run, peer: Run | None, timeout: float) -> list[str]:
    def figures(result: Run) -> str:
        if result.answer:
            return f"{result.seconds:.2f} s, {result.mebibytes:.0f} MiB"
        return f"over {timeout:g} s" if result.seconds >= timeout else "crashes"

    if not (peer and peer.answer and ours.answer):
        return [figures(ours), figures(peer) if peer else "not run", "", ""]
    if ours.answer != peer.answer:
        sys.exit(f"the tools disagree: {ours.answer} and {peer.answer}")
    ratios = (ours.seconds / peer.seconds, ours.mebibytes / peer.mebibytes)
    return [figures(ours), figures(peer), *(f"{ratio:.2f}" for ratio in ratios)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer", help="the command that runs Doubt")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--timeout", type=float, default=60, help="seconds allowed for one run")
    args = parser.parse_args()
    commands = [[sys.executable, "-m", "sphinx_evidence"]]
    if args.peer:
        commands.append(shlex.split(args.peer))
        try:
            subprocess.run([*commands[1], "--version"], check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError) as error:
            parser.error(f"the peer does not run: {error}")
    else:
        print("The peer is absent (no --peer), so there are no ratios.")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Map | Size | Ours | Doubt | Time ratio | Memory ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "map.doubt.json")
        for shape, size in CASES:
            # A child's peak memory starts at its parent's, so this process must never hold a map.
            writer = multiprocessing.Process(target=write_map, args=(file, shape, size))
            writer.start()
            writer.join()
            ours, *peer = measure(commands, file, args.repeats, args.timeout)
            row = [f"{shape}, {size:,} nodes", f"{file.stat().st_size / 1e6:.2f} MB"]
            row += cells(ours, peer[0] if peer else None, args.timeout)
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
