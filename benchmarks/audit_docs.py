"""What the audit's default findings are worth on other projects' documentation.

    python benchmarks/audit_docs.py FOLDER [--draw]

FOLDER holds a checkout of each project in `audit_docs.json`, named `owner+name`, at the commit given there.
The script counts the findings on all pages and on reference pages, and sums up the labelled sample in
`audit_labels.csv`: as it was drawn, and the part that is still reported. Only the first is a held-out
figure, since a rule that changes after the labelling has seen the sample. `--draw` prints a new sample.

The labels are model-labelled. A finding is "worth" an author's attention if a careful author would add a
source or a date, or reword the sentence. It is "noise" if the figure is the page's own setting, arithmetic
or example, if its origin stands beside it, or if the wording was misread. A finding that would lead to no
edit is noise too: common knowledge, a passing aside, or a manual's notice that its own feature is in beta.
"""

from __future__ import annotations

import argparse
import csv
import json
import random
from collections import Counter
from datetime import date
from pathlib import Path
from typing import NamedTuple

from audit_claims import share

from sphinx_evidence.core.config import Config
from sphinx_evidence.features.audit.offline import offline_report
from sphinx_evidence.features.audit.pages import find_pages
from sphinx_evidence.features.audit.scan import scan_files

HERE = Path(__file__).parent
DAY = date(2026, 12, 25)
SAMPLE, MOST_FROM_ONE = 100, 20


class Found(NamedTuple):
    project: str
    commit: str
    file: str
    line: str
    column: str
    rule: str
    text: str


def audited(folder: Path, project: dict[str, str], key: str) -> tuple[int, int, list[Found]]:
    """The pages, statements and default findings under one of a project's lists of paths."""
    root = (folder / project["name"].replace("/", "+")).resolve()
    config = Config(root)
    files = find_pages([root / path for path in project.get(key, ())], config)
    report = offline_report(scan_files(files, None, DAY, (), None), config, DAY)
    found = []
    for statement, flag in report.flagged():
        place = statement.place
        where = Path(place.file).relative_to(root).as_posix(), str(place.line), str(place.column)
        if not flag.advice:
            found.append(Found(project["name"], project["commit"], *where, flag.rule, statement.text))
    return len(report.files), len(report.statements), found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--draw", action="store_true")
    options = parser.parse_args()
    pool: list[Found] = []
    reported = set()
    print("| Project | Pages | Statements | Findings | Reference pages | Their statements | Their findings |")
    print("|---" * 7 + "|")
    for project in json.loads((HERE / "audit_docs.json").read_text())["test"]:
        pages, statements, found = audited(options.folder, project, "pages")
        *reference, in_reference = audited(options.folder, project, "reference")
        cells = (project["name"], pages, statements, len(found), *reference, len(in_reference))
        print(f"| {' | '.join(map(str, cells))} |")
        reported |= {item[:-1] for item in found}
        # No one project may fill the sample.
        pool += random.Random(6).sample(found, min(len(found), MOST_FROM_ONE))
    sample = sorted(random.Random(6).sample(pool, min(len(pool), SAMPLE)))
    if options.draw:
        print("\n".join(json.dumps(item, ensure_ascii=False) for item in sample))
        return
    with (HERE / "audit_labels.csv").open(newline="") as stream:
        _, *rows = csv.reader(stream)
    for name, part in (
        ("As drawn", rows),
        ("Still reported", [r for r in rows if tuple(r[:-1]) in reported]),
    ):
        worth = sum(row[-1] == "worth" for row in part)
        print(f"\n{name}, worth attention (model-labelled): {share(worth, len(part))}")
        for (rule, label), count in sorted(Counter((row[-2], row[-1]) for row in part).items()):
            print(f"  {rule}: {count} {label}")


if __name__ == "__main__":
    main()
