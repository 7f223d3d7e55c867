"""How a knowledge base's commands grow with its size.

    python benchmarks/knowledge.py

Each base is made by ingesting and applying a generated document. Its words are drawn as in real text, where
a few are everywhere and most are rare, and the searches include the commonest.
"""

from __future__ import annotations

import os
import random
import shutil
import subprocess
import tempfile
from itertools import accumulate
from pathlib import Path

from timing import OURS, machine, side_by_side

MAP = Path(__file__).resolve().parent.parent / "example_site/decisions/queue.doubt.json"
SHAPES = (
    "The main problem is that {} {} delays the {} {} near {}.",
    "We propose a {} {} so that the {} {} reaches {}.",
    "In one year the {} {} carried 12 tonnes of {} {} to {}.",
    "The {} {} has a larger {} {} than {}.",
)
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
WORDS = ["".join(random.Random(n).choices(_SYLLABLES, k=3)) for n in range(20_000)]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def ingest(folder: Path, size: int, repeats: int) -> None:
    draw, base = random.Random(size), folder / f"substrate-{size}"
    lines = (SHAPES[n % 4].format(*draw.choices(WORDS, cum_weights=_WEIGHTS, k=5)) for n in range(size))
    (folder / f"{size}.txt").write_text("\n\n".join(lines))

    def start_afresh(which: int) -> None:
        if which == 0:
            shutil.rmtree(base, ignore_errors=True)
            subprocess.run([*OURS, "kb", "create", "--substrate", base], check=True, capture_output=True)

    propose = [*OURS, "kb", "ingest", f"{size}.txt", "--limit", "0", "--out", "p.json", "--force"]
    commands = [[*command, "--substrate", base] for command in (propose, [*OURS, "kb", "apply", "p.json"])]
    runs = side_by_side(
        [*commands, [*OURS, "kb", "query", "x", "--substrate", base]],
        repeats,
        folder=folder,
        before=start_afresh,
    )
    made, total = len(list(base.glob("components/*/??-*.md"))), sum(run.median for run in runs)
    print(f"| {made:,} | {' | '.join(map(str, runs))} | {1000 * total / made:.2f} ms |", flush=True)


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        print("| Components | `ingest` | `apply` | Indexing | For each |\n|---|---|---|---|---|")
        for size in (100, 1000, 3000, 10_000):
            ingest(folder, size, 3 if size < 10_000 else 1)
        words = f"{WORDS[0]} {WORDS[7]} {WORDS[150]}"
        searches = {
            "match": ["match", "--type", "SO", "--title", f"A way to fix {words}"],
            "query": ["query", words],
        }
        print(
            "\n| Command | 100 components | 10,000 | Ratio | `validate` | 100, beside `validate` |\n"
            "|---|---|---|---|---|---|"
        )
        for name, search in searches.items():
            commands = [[*OURS, "kb", *search, "--substrate", f"substrate-{size}"] for size in (100, 10_000)]
            small, large, validate = side_by_side([*commands, [*OURS, "validate", MAP]], 15, folder=folder)
            ratios = large.median / small.median, small.median / validate.median
            print(f"| `{name}` | {small} | {large} | {ratios[0]:.2f} | {validate} | {ratios[1]:.2f} |")


if __name__ == "__main__":
    main()
