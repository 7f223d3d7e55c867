"""Time and peak memory of ``validate``, beside Doubt's on the same files in the same run.

    python benchmarks/validate.py --peer "node /path/to/doubt/bin/doubt.js"

Each figure is of whole processes, start-up included, with the two tools taking turns. Doubt's command takes
one map, so for many it is its library, ``src/map.js``, in one process. It needs a Unix, for ``os.wait4``.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from timing import OURS, machine, ratio, side_by_side

EXAMPLE = Path(__file__).parent.parent / "example_site"
MANY = 500
LIBRARY = """
const [library, ...files] = process.argv.slice(1);
const { loadMap } = await import(library);
for (const file of files) console.log((await loadMap(file)).validation.receipt);
"""


def make_map(shape: str, size: int) -> dict[str, Any]:
    """A tree in which half the nodes are evidence, or a chain of claims."""
    nodes, edges, sources = [], [], []
    for n in range(size):
        kind = "position" if n == 0 else "claim" if shape == "chain" or n < size // 2 else "evidence"
        nodes.append({"id": f"n{n}", "type": kind, "label": f"Step {n}", "text": f"Generated step {n}."})
        if n:
            parent = f"n{n - 1 if shape == 'chain' else (n - 1) // 4}"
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


def copies(real: Sequence[Path], folder: Path) -> list[Path]:
    """The real maps in turn, each copy with a title of its own."""
    files = [folder / f"{n}.doubt.json" for n in range(MANY)]
    for n, file in enumerate(files):
        data = json.loads(real[n % len(real)].read_bytes())
        file.write_text(json.dumps(data | {"title": f"{data['title']} {n}"}, indent=2), encoding="utf-8")
    return files


def receipts(command: Sequence[str | Path]) -> list[str] | None:
    """None when the tool fails. This run also warms the caches."""
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    return None if done.returncode else re.findall(r"\b[0-9a-f]{64}\b", done.stdout)


def compare(work: str, files: Sequence[Path], peer: Sequence[str | Path] | None, repeats: int) -> None:
    commands: list[Sequence[str | Path]] = [[*OURS, "validate", "--json", *files]]
    expected, theirs = receipts(commands[0]), receipts(peer) if peer else None
    if peer and theirs is not None:
        if theirs != expected:
            sys.exit(f"the tools disagree on: {work}")
        commands.append(peer)
    ours, *other = side_by_side(commands, repeats)
    cells = [f"{runs}, {runs.memory}" for runs in (ours, *other)]
    cells += [ratio(ours.seconds, other[0].seconds)] if other else ["fails" if peer else "not run", ""]
    print(f"| {work} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer", help="the command that runs Doubt: Node, then its bin/doubt.js")
    parser.add_argument("--maps", type=Path, default=EXAMPLE, help="a folder of real maps")
    parser.add_argument("--repeats", type=int, default=9)
    args = parser.parse_args()
    real = sorted(args.maps.rglob("*.doubt.json"), key=lambda file: -file.stat().st_size)
    if not real:
        parser.error(f"there is no *.doubt.json in {args.maps}")
    peer = shlex.split(args.peer or "")
    if not peer:
        print("The peer is absent (no --peer), so there are no ratios.")
    else:
        try:
            subprocess.run([*peer, "--version"], check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError) as error:
            parser.error(f"the peer does not run: {error}")

    def one(work: str, file: Path, repeats: int) -> None:
        compare(work, [file], [*peer, "validate", file, "--json"] if peer else None, repeats)

    print(machine())
    print("| Work | Ours | Doubt | Time ratio |\n|---|---|---|---|")
    one(f"One real map, {real[0].stat().st_size / 1000:.0f} KB", real[0], args.repeats)
    with tempfile.TemporaryDirectory() as folder:
        files, library = copies(real, Path(folder)), None
        if peer:
            module = Path(peer[-1]).resolve().parent.parent / "src" / "map.js"
            library = [peer[0], "--input-type=module", "-e", LIBRARY, module.as_uri(), *files]
        compare(f"{MANY} real maps", files, library, args.repeats)
        file = Path(folder, "map.doubt.json")
        for shape, size in (("tree", 1_000), ("tree", 10_000), ("chain", 10_000), ("tree", 50_000)):
            # A child's peak memory starts at its parent's, so this process must never hold a large map.
            writer = multiprocessing.Process(target=write_map, args=(file, shape, size))
            writer.start()
            writer.join()
            one(f"A {shape} of {size:,} nodes", file, args.repeats if size < 50_000 else 1)


if __name__ == "__main__":
    main()
