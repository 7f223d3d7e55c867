"""Each stated limit, tried with input just under it and just over it, in a process with capped memory.

    python benchmarks/limits.py [WORD ...] [--cap 2]

The last words of each source are quoted, so all of it must be read. A case stops the script if the input
under the limit fails, or if the one over it is not refused with a message. It needs a Unix.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from timing import OURS, machine
from validate import make_map

MIB = 2**20
QUOTE = "The very last words are these."
SENTENCE = "Request number {n} waits in the queue until a worker is free to take it."
STORED = Path(__file__).parent.parent / "tests/stored/1"
Arguments = list[str]


def fill(file: Path, size: float, line: str, head: str = "", tail: str = "") -> None:
    """Lines are written one by one: a child's peak memory starts from that of this process."""
    with file.open("w", encoding="utf-8") as stream:
        left = size * MIB - stream.write(head)
        for n in count():
            left -= stream.write(line.replace("{n}", str(n)).replace("{hex}", f"{n:064x}"))
            if left < 0:
                break
        stream.write(tail)


def site(folder: Path, body: str) -> Arguments:
    (folder / "conf.py").write_text("extensions = ['myst_parser', 'sphinx_evidence']\n")
    (folder / "evidence.toml").write_text('[severity]\nsource-unreachable = "warning"\n')
    (folder / "index.md").write_text(f"# Home\n\n{body}\n")
    return ["check", "."]


def source(suffix: str, line: str, quote: str, folder: Path, size: float) -> Arguments:
    (folder / ".data").mkdir()  # so that Sphinx does not read it as a page
    fill(folder / f".data/big.{suffix}", size, line, tail=f"\n{quote}\n")
    arguments = site(folder, f"```{{claim}} It ends.\n:source: .data/big.{suffix}\n:excerpt: {quote}\n```")
    with (folder / "conf.py").open("a") as conf:
        conf.write("exclude_patterns = ['.data']\n")
    return arguments


def named(suffix: str, line: str, folder: Path, size: float) -> Arguments:
    fill(folder / f"big.{suffix}", size, line)
    return site(folder, f"It is {{evidence}}`7 <big.{suffix}#LIMIT_7>`.")


def lock(folder: Path, size: float) -> Arguments:
    header, _, record = (STORED / "evidence.lock").read_text().splitlines()[:3]
    record = json.dumps(json.loads(record) | {"excerpt_sha256": "{hex}"})
    fill(folder / "evidence.lock", size, f"\n{record}\n", head=f"{header}\n")
    return site(folder, f"```{{claim}} It ends.\n:source: http://127.0.0.1/\n:excerpt: {QUOTE}\n```")


def large_map(folder: Path, nodes: float) -> Arguments:
    if not os.fork():
        (folder / "big.doubt.json").write_text(json.dumps(make_map("tree", int(nodes))))
        os._exit(0)
    os.wait()
    return ["validate", "big.doubt.json"]


def ledger(folder: Path, size: float) -> Arguments:
    stored = json.loads((STORED / "later.ledger.json").read_text())
    claim = stored["claims"][0]
    head, _, tail = json.dumps(stored | {"claims": [None, claim]}).partition("null,")
    fill(folder / "big.json", size, json.dumps(claim | {"id": "D{n}"}) + ",\n", head, tail)
    (folder / "later.md").write_text(claim["final_wording"])
    return ["ledger", "--ledger", "big.json", "--artifact", "later.md"]


def page(folder: Path, size: float) -> Arguments:
    fill(folder / "big.md", size, f"{SENTENCE}\n\n")
    return ["audit", "big.md"]


def component(folder: Path, size: float) -> Arguments:
    base = shutil.copytree(STORED / "substrate-kept", folder / "substrate-kept")
    file = next(base.glob("components/facts/FA-00001*"))
    fill(file, size, f"\n{SENTENCE}\n", head=file.read_text())
    return ["kb", "query", "requests", "--substrate", "substrate-kept"]


CASES: dict[str, tuple[Callable[[Path, float], Arguments], float, float]] = {
    "A source of 49 MiB: text": (partial(source, "txt", f"{SENTENCE}\n", QUOTE), 49, 51),
    "A source of 49 MiB: code": (partial(source, "py", "# A limit.\nLIMIT_{n} = {n}\n", "END = 1"), 49, 51),
    "A source of 49 MiB: Markdown": (partial(source, "md", f"{SENTENCE}\n\n", QUOTE), 49, 51),
    "A source of 49 MiB: rST": (partial(source, "rst", f"{SENTENCE}\n\n", QUOTE), 49, 51),
    "A source of 49 MiB: HTML": (partial(source, "html", f"<p>{SENTENCE}</p>\n", QUOTE), 49, 51),
    "A name in 4.9 MiB of Python": (partial(named, "py", "LIMIT_{n} = {n}\n"), 4.9, 5.1),
    "A name in 4.9 MiB of YAML": (partial(named, "yaml", "LIMIT_{n}: {n}\n"), 4.9, 5.1),
    "A name in 4.9 MiB of TypeScript": (partial(named, "ts", "const LIMIT_{n} = {n};\n"), 4.9, 5.1),
    "A map of 100,000 nodes": (large_map, 100_000, 100_001),
    "A lock of 99 MiB": (lock, 99, 101),
    "A ledger of 15.9 MiB": (ledger, 15.9, 16.1),
    "A page of 4.9 MiB to audit": (page, 4.9, 5.1),
    "A component of 3.9 MiB": (component, 3.9, 4.1),
}


def run(make: Callable[[Path, float], Arguments], size: float, cap: int) -> tuple[int, str, str]:
    """The exit status, the output, and the cost."""
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(
            [*OURS, *make(Path(folder), size)],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
        )
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    cost = f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1024:,.0f} MiB"
    return process.returncode, output, cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", help="run only the cases that have one of these")
    parser.add_argument("--cap", type=float, default=2, help="of the address space, in GiB")
    args = parser.parse_args()
    print(machine())
    print("| Input | Read in | Just over the limit, refused in |\n|---|---|---|")
    for name, (make, under, over) in CASES.items():
        if args.words and not any(word in name for word in args.words):
            continue
        status, output, read = run(make, under, int(args.cap * 2**30))
        _, refusal, refused = run(make, over, int(args.cap * 2**30))
        print(f"| {name} | {read} | {refused} |", flush=True)
        if status or "Traceback" in refusal or not re.search("MiB|100,000|cannot be read", refusal):
            sys.exit(f"Under the limit:\n{output[-600:]}\nOver it:\n{refusal[-600:]}")


if __name__ == "__main__":
    main()
