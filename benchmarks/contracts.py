"""Scanning 20,000 files for external contracts, beside `git grep` over the same files.

    python benchmarks/contracts.py

The files are modules of Python's own library under five suffixes, and one in a hundred holds a record.
"""

from __future__ import annotations

import json
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from timing import OURS, machine, side_by_side

FILES, EVERY = 20_000, 100
FIELDS = (
    "source: https://example.org/a",
    "version: 1",
    "evidence: documentation",
    "verified: 2026-01-05",
    "purpose: Paging.",
)
MARKERS = {".py": "#", ".yaml": "#", ".ts": "//", ".sql": "--", ".md": ""}


def record(marker: str) -> str:
    lines = [f"{marker} external-contract:", *(f"{marker}   {field}" for field in FIELDS)]
    return "\n".join(lines if marker else ["```external-contract", *FIELDS, "```"]) + "\n\n"


def write_repository(folder: Path, size: int) -> None:
    texts = [
        path.read_text("utf-8")[:size] for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    ]
    for n in range(FILES):
        suffix, marker = list(MARKERS.items())[(n + n // EVERY) % len(MARKERS)]
        path = folder / f"part{n // 1000}/unit{n // 20}/file{n}{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(("" if n % EVERY else record(marker)) + texts[n % len(texts)], "utf-8")
    (folder / ".gitignore").write_text("build/\ndist/\n*.log\n*.py[co]\n.env\n")
    for command in (["init", "-q"], ["-c", "core.compression=0", "add", "."]):
        subprocess.run(["git", *command], cwd=folder, check=True)


def main() -> None:
    print(machine())
    print("| Files | `contracts` | `git grep` | Ratio |\n|---|---|---|---|")
    for size in (500, 8000):
        with tempfile.TemporaryDirectory() as temporary:
            write_repository(Path(temporary), size)
            found = json.loads(subprocess.check_output([*OURS, "contracts", temporary, "--source", ""]))
            assert len(found) == FILES // EVERY
            commands = ([*OURS, "contracts"], ["git", "grep", "-n", "external-contract"])
            ours, git = side_by_side(commands, 7, folder=Path(temporary))
            print(f"| {FILES:,} of up to {size:,} bytes | {ours} | {git} | {ours.median / git.median:.1f} |")


if __name__ == "__main__":
    main()
