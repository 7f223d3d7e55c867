"""What `audit --code` finds in other projects, and how many of their stated defaults it pairs.

    python benchmarks/audit_code.py FOLDER [--set test] [--draw]

FOLDER holds a clone of each project in `audit_code.json`, named `owner+name`, at the commit given there and
with its history. The script prints every finding. `--draw` also prints a sample of the lines that have the
word "default" and something like a value, each with whether it was paired. That search shares nothing with
the audit, so it shows the forms that the audit cannot read. The labels for both are in
`audit_code_labels.csv`. They are model-labelled, and are for the held-out set, "test".
"""

from __future__ import annotations

import argparse
import csv
import json
import random
import re
from collections import Counter
from datetime import date
from pathlib import Path

from sphinx_evidence.code.definitions import dotted
from sphinx_evidence.core.config import Config
from sphinx_evidence.features.audit.in_code.check import check_against_code
from sphinx_evidence.features.audit.in_code.record import Record
from sphinx_evidence.features.audit.offline import offline_report
from sphinx_evidence.features.audit.pages import find_pages
from sphinx_evidence.features.audit.scan import scan_files

HERE = Path(__file__).parent
DAY = date(2026, 12, 25)
FROM_EACH = 6
LIKE_A_DEFAULT = re.compile(
    r"(?i)\bdefaults?\b(?: to| is| value is|\W*:)[\s*`'\"]*(?:\d|true|false|none|(?<=[`'\"])\S)"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draw", action="store_true")
    parser.add_argument("--set", default="test", choices=("test", "tune"))
    options = parser.parse_args()
    for name in json.loads((HERE / "audit_code.json").read_text())[options.set]:
        root = (options.folder / name.replace("/", "+")).resolve()
        config = Config(root)
        files = find_pages([folder for folder in (root / "docs", root / "doc") if folder.is_dir()], root)
        scans = list(scan_files(files, None, DAY, (), None, for_code=True))
        report = offline_report(scans, config, DAY)
        pages = [scan.uses for scan in scans if scan.uses]
        pairs = check_against_code(report, pages, [root], config, Record(root)).pairs
        print(f"{name}: {len(files)} pages; {report.layers['code'].note}")
        for statement, flag in report.flagged():
            if flag.rule in ("code-disagrees", "name-gone") and not flag.advice:
                print(
                    f"  {Path(statement.place.file).relative_to(root)}:{statement.place.line} {flag.message}"
                )
        paired = {(Path(p.stated.place.file), p.stated.place.line): p.default for p in pairs}
        rows = [
            (file, line, row.strip())
            for file in files
            for line, row in enumerate(file.read_text("utf-8", "replace").split("\n"), 1)
            if options.draw
            and LIKE_A_DEFAULT.search(row)
            and not re.search("(?i)change|news|release", file.name)
        ]
        for file, line, row in random.Random(18).sample(rows, min(len(rows), FROM_EACH)):
            default = paired.get((file, line))
            label = f"paired with {dotted(default.name)} in {default.file.name}" if default else "missed"
            print(f"    {label}: {file.relative_to(root)}:{line} {row}")
    with (HERE / "audit_code_labels.csv").open(newline="") as stream:
        labels = Counter((row["sample"], row["model_label"]) for row in csv.DictReader(stream))
    for (sample, label), count in sorted(labels.items()):
        print(f"labels of the test set, {sample}: {count} {label}")


if __name__ == "__main__":
    main()
