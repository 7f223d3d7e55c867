"""What the extension adds to a build, as a ratio to plain Sphinx on the same text in the same run.

    python benchmarks/build.py

The plain project has a note wherever ours has a claim. Each claim quotes a file and depends on the last.
"""

from __future__ import annotations

import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLAIMS_ON_A_PAGE = 10


def write_project(folder: Path, pages: int, *, ours: bool) -> None:
    folder.mkdir()
    (folder / "conf.py").write_text(f"extensions = {['myst_parser', *['sphinx_evidence'] * ours]}\n")
    (folder / "index.md").write_text("# Home\n\n```{toctree}\n:glob:\n\np*\n```\n")
    for page in range(pages):
        numbers = range(page * CLAIMS_ON_A_PAGE, (page + 1) * CLAIMS_ON_A_PAGE)
        facts = [f"Generated fact number {n} holds in this project." for n in numbers]
        (folder / f"facts{page}.txt").write_text("\n".join(facts))
        text = f"# Page {page}\n"
        for line, (n, fact) in enumerate(zip(numbers, facts, strict=True), 1):
            options = f":id: c{n}\n:source: facts{page}.txt\n:locator: L{line}\n:excerpt: {fact}\n"
            options += f":depends-on: c{n - 1}\n" if n else ""
            text += (
                f"\n```{{claim}} Fact {n}.\n{options}```\n"
                if ours
                else f"\n```{{note}}\nFact {n}.\n\n{fact}\n```\n"
            )
        (folder / f"p{page:04}.md").write_text(text)


def build(folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "sphinx", "-q", "-W", str(folder), f"{folder}-out"], check=True)
    return time.perf_counter() - started


def main() -> None:
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| Project | Build | Ours | Plain Sphinx | Ratio |\n|---|---|---|---|---|")
    for pages in (50, 500):
        with tempfile.TemporaryDirectory() as temporary:
            folders = (Path(temporary, "ours"), Path(temporary, "plain"))
            for folder in folders:
                write_project(folder, pages, ours=folder.name == "ours")
            for kind in ("clean", "one page edited"):
                ours, plain = map(build, folders)
                size = f"{pages} pages, {pages * CLAIMS_ON_A_PAGE:,} claims"
                print(f"| {size} | {kind} | {ours:.1f} s | {plain:.1f} s | {ours / plain:.1f} |", flush=True)
                for page in (folder / "p0001.md" for folder in folders):
                    page.write_text(page.read_text().replace("Fact 15.", "Fact 15, reworded."))


if __name__ == "__main__":
    main()
