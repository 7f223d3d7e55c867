"""The weight of our styles and scripts, and what the example's pages would request from other hosts.

    python benchmarks/weight.py

Each file is compressed on its own, as a server would send it. The pages are only read: nothing is requested.
"""

from __future__ import annotations

import gzip
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

EXAMPLE = Path(__file__).parent.parent / "example_site"
OUTSIDE = re.compile(r"\s*(?:https?:)?//", re.I)
LOADED = {"src": "[src]", "href": "link[href], image[href], use[href]", "data": "object[data]"}
REQUEST_IN_CODE = re.compile(
    r"@import|url\(\s*['\"]?(?:https?:)?//|\b(?:fetch|import|sendBeacon)\(|XMLHttpRequest"
)


def outside_requests(page: Path) -> Iterator[str]:
    tree = LexborHTMLParser(page.read_bytes())
    for attribute, selector in LOADED.items():
        addresses = (node.attributes[attribute] or "" for node in tree.css(selector))
        yield from filter(OUTSIDE.match, addresses)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "sphinx", "-q", EXAMPLE, folder], check=True)
        pages, requests, total = sorted(Path(folder).rglob("*.html")), [], 0
        print("| File | Bytes | Gzipped |\n|---|---|---|")
        for file in sorted(Path(folder, "_static").glob("evidence*")):
            data = file.read_bytes()
            total += (size := len(gzip.compress(data, 6)))
            requests += REQUEST_IN_CODE.findall(data.decode())
            print(f"| `{file.name}` | {len(data):,} | {size:,} |")
        print(f"| All | | {total:,} |\n")
        requests += (address for page in pages for address in outside_requests(page))
        print(f"{len(requests)} outside requests in {len(pages)} pages and our files", *requests, sep="\n")


if __name__ == "__main__":
    main()
