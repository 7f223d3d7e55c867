"""The time of the offline audit, beside the time that Sphinx takes to read the same pages.

    python benchmarks/audit_speed.py [--pages 1000] [--like FOLDER] [--code FOLDER]

The pages are copies of this manual's, or of the Markdown or rST pages in FOLDER. The audit is timed as a
whole command, start-up included. For Sphinx only the reading phase counts, serially and with no extension
but MyST. The audit uses several processors, so both clock time and processor time are given.
"""

from __future__ import annotations

import argparse
import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CONF = """\
import os, time
extensions = ["myst_parser"]
myst_enable_extensions = ["colon_fence"]
def setup(app):
    start = []
    def stop(*_):
        print("READ", time.monotonic() - start[0], time.process_time() - start[1], flush=True)
        os._exit(0)
    app.connect("env-before-read-docs", lambda *_: start.extend([time.monotonic(), time.process_time()]))
    app.connect("env-updated", stop)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--like", type=Path, default=Path(__file__).parent.parent / "docs")
    parser.add_argument(
        "--code", type=Path, help="compare with 2,000 copies of the Python files in this folder"
    )
    options = parser.parse_args()
    models = sorted(path for path in options.like.rglob("*") if path.suffix in (".md", ".rst"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "source")
        folder.mkdir()
        (folder / "conf.py").write_text(CONF)
        (folder / "index.rst").write_text("Home\n====\n")
        for number, model in zip(range(options.pages), itertools.cycle(models)):
            (folder / f"p{number}{model.suffix}").write_bytes(model.read_bytes())
        size = sum(page.stat().st_size for page in folder.iterdir()) / 2**20
        command = [sys.executable, "-m", "sphinx_evidence", "audit", str(folder)]
        if options.code:
            command += ["--code", name]
            Path(name, "evidence.toml").touch()
            for number, model in zip(range(2000), itertools.cycle(sorted(options.code.rglob("*.py")))):
                Path(name, f"m{number}_{model.name}").write_bytes(model.read_bytes())

        before = os.times()
        audit = subprocess.run(command, capture_output=True)
        after = os.times()
        ours = after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])
        if audit.returncode > 1:
            raise SystemExit(audit.stderr.decode())
        build = [sys.executable, "-m", "sphinx", "-Q", "-b", "dummy", folder, Path(name, "out")]
        theirs = map(float, re.findall(r"READ (\S+) (\S+)", subprocess.check_output(build, text=True))[0])
    print(f"{options.pages} pages, {size:.1f} MiB: {audit.stderr.decode().splitlines()[0]}")
    for kind, mine, other in zip(("clock", "processor"), ours, theirs, strict=True):
        print(f"{kind}: audit {mine:.1f} s, Sphinx reading {other:.1f} s, ratio {mine / other:.2f}")


if __name__ == "__main__":
    main()
