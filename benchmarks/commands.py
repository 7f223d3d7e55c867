"""`check` and `impact` after an edit to code alone, beside plain Sphinx's build with no change."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from pathlib import Path

from build import write_project
from timing import OURS, machine, ratio, side_by_side


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=7)
    args = parser.parse_args()
    commands = {
        "plain Sphinx": [sys.executable, "-m", "sphinx", "-q", "plain", "out"],
        "check": [*OURS, "check", "values"],
        "impact": [*OURS, "impact", "values/facts1.py", "--source", "values"],
    }
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        for kind in ("plain", "values"):
            write_project(work / kind, kind, args.pages)

        def edit(_which: int) -> None:
            with (work / "values/facts1.py").open("a") as code:
                code.write("\n# edited\n")

        side_by_side(list(commands.values()), 1, folder=work)
        results = side_by_side(list(commands.values()), args.repeats, folder=work, before=edit)
    print(machine())
    print("| Command | Time | Processor time to plain |\n|---|---|---|")
    for name, runs in zip(commands, results, strict=True):
        print(f"| {name} | {runs} | {ratio(runs.processor, results[0].processor)} |")


if __name__ == "__main__":
    main()
