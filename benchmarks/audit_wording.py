"""What the wording rules and `--top 10` give on design documents.

    python benchmarks/audit_wording.py FOLDER

FOLDER holds a checkout of each project in `audit_wording.json`, named `owner+name`, at the commit given
there. The script prints every warning. It then counts the claims under "marked", each known by a few of its
words, that are in their page's top 10. A model marked them before the ranking was run on those pages.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from audit_claims import share
from audit_docs import DAY, HERE, audited

from sphinx_evidence.core.config import Config
from sphinx_evidence.features.audit.offline import offline_report
from sphinx_evidence.features.audit.ranking import most_in_need
from sphinx_evidence.features.audit.scan import scan_files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder.resolve()
    listed = json.loads((HERE / "audit_wording.json").read_text())
    for project in listed["test"]:
        pages, _, found = audited(folder, project, "pages")
        print(f"{project['name']}: {pages} pages, {len(found)} warnings")
        for item in found:
            print(f"  {item.file}:{item.line} [{item.rule}] {item.text}")
    hits = []
    for page, marked in listed["marked"].items():
        report = offline_report(scan_files([folder / page], None, DAY, (), None), Config(folder), DAY)
        top = [statement.text for statement, _ in most_in_need(report.statements)[:10]]
        own = [any(words in text for text in top) for words in marked]
        print(f"{page}: {sum(own)} of {len(own)} among {len(top)}")
        hits += own
    print(f"in the top 10: {share(sum(hits), len(hits))}")


if __name__ == "__main__":
    main()
