"""What the wording rules and `--top 10` give on design documents.

    python benchmarks/audit_wording.py FOLDER

FOLDER holds checkouts of the projects in `audit_wording.json`, named `owner+name`, at the commits given
there. The script prints every warning. It then counts the claims under "marked", each known by a few of its
words, that are in their page's top 10. A model marked them before the ranking was run on those pages.
"""

from __future__ import annotations

import argparse
import json
from datetime import date
from pathlib import Path

from audit_claims import share

from sphinx_evidence.core.config import Config
from sphinx_evidence.features.audit.model import Report
from sphinx_evidence.features.audit.offline import offline_report
from sphinx_evidence.features.audit.pages import find_pages
from sphinx_evidence.features.audit.ranking import most_in_need
from sphinx_evidence.features.audit.scan import scan_files

DAY = date(2026, 12, 25)


def audited(root: Path, paths: list[str]) -> Report:
    config = Config(root)
    files = find_pages([root / path for path in paths], root)
    return offline_report(scan_files(files, None, DAY, (), None), config, DAY)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    listed = json.loads(Path(__file__).with_suffix(".json").read_text())
    for project in listed["test"]:
        root = folder / project["name"].replace("/", "+")
        if not root.is_dir():
            print(f"{project['name']}: no checkout")
            continue
        report = audited(root, project["pages"])
        found = [(statement, flag) for statement, flag in report.flagged() if not flag.advice]
        print(f"{project['name']}: {len(report.files)} pages, {len(found)} warnings")
        for statement, flag in found:
            print(f"  {statement.place.file}:{statement.place.line} [{flag.rule}] {statement.text}")
    hits = []
    for page, marked in listed["marked"].items():
        top = [statement.text for statement, _ in most_in_need(audited(folder, [page]).statements)[:10]]
        own = [any(words in text for text in top) for words in marked]
        print(f"{page}: {sum(own)} of {len(own)} among {len(top)}")
        hits += own
    print(f"in the top 10: {share(sum(hits), len(hits))}")


if __name__ == "__main__":
    main()
