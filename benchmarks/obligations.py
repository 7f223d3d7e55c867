"""What checking obligations costs, as a ratio to only parsing the same files in the same run.

    python benchmarks/obligations.py [--repeats 3]

Half the source files are Python and half TypeScript. Each has a class of three methods and two functions.
The units are the sections of Markdown documents; every one is cited once, and every tenth is reviewed.
The baseline reads each file and calls `ast.parse`, tree-sitter or markdown-it, and keeps nothing.
"""

from __future__ import annotations

import argparse
import ast
import gc
import os
import platform
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import tree_sitter_typescript
from markdown_it import MarkdownIt
from tree_sitter import Language, Parser

from sphinx_evidence.core.config_file import load_config
from sphinx_evidence.features.obligations.model import digest
from sphinx_evidence.features.obligations.settings import read_entries
from sphinx_evidence.features.obligations.trace import trace_obligations

SECTIONS = 25
ENTRY = """\
[[obligations]]
type = "{0}"
files = ["src/**/*.{1}"]
reference = {{ type = "markdown", files = ["docs/{1}/*.md"], symbol = ["h2"] }}
"""
PROSE = "An order is stored before it is answered, and is\nsent again until the receiver confirms it."
PYTHON = '''\
def {name}({first}order, limit=10):
    """Handles one order.

    {tags}
    """
    lines = [line for line in order.lines if line.count > 0]
    if len(lines) > limit:
        raise ValueError(f"too many lines in {{order.id}}")
    return {{"id": order.id, "total": sum(line.price * line.count for line in lines)}}
'''
TYPESCRIPT = """\
/**
 * Handles one order.
 * {tags}
 */
{first}{name}(order: Order, limit = 10): Result {{
  const lines = order.lines.filter((line) => line.count > 0);
  if (lines.length > limit) throw new Error(`too many lines in ${{order.id}}`);
  return {{ id: order.id, total: lines.reduce((sum, line) => sum + line.price * line.count, 0) }};
}}
"""


def _tags(suffix: str, unit: int | None, joint: str) -> str:
    if unit is None:
        return "It answers nothing."
    target = f"docs/{suffix}/d{unit // SECTIONS}.md#rule-{unit}"
    fingerprint = digest(["\nh2", "Rule", str(unit), *PROSE.split()])
    review = f"{joint}@evidenceReview {target} #{fingerprint} Read." if unit % 10 == 0 else ""
    return f"@evidence {target} Keeps the rule for each order.{review}"


def _source(suffix: str, units: list[int | None]) -> str:
    if suffix == "py":
        parts = [
            PYTHON.format(name=f"f{n}", first="self, " * (n < 3), tags=_tags(suffix, unit, "\n    "))
            for n, unit in enumerate(units)
        ]
        return (
            "class Orders:\n"
            + "".join(f"    {line}\n" for line in "".join(parts[:3]).split("\n"))
            + "".join(parts[3:])
        )
    parts = [
        TYPESCRIPT.format(
            name=f"f{n}", first="export function " * (n >= 3), tags=_tags(suffix, unit, "\n * ")
        )
        for n, unit in enumerate(units)
    ]
    return (
        'import type { Order, Result } from "shop";\nexport class Orders {\n'
        + "".join(parts[:3])
        + "}\n"
        + "".join(parts[3:])
    )


def write_project(root: Path, files: int, units: int) -> None:
    def write(name: str, text: str) -> None:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)

    write("evidence.toml", ENTRY.format("python", "py") + ENTRY.format("typescript", "ts"))
    for suffix in ("py", "ts"):
        for first in range(0, units // 2, SECTIONS):
            sections = (f"## Rule {n}\n\n{PROSE}\n\n" for n in range(first, first + SECTIONS))
            write(f"docs/{suffix}/d{first // SECTIONS}.md", "# Rules\n\n" + "".join(sections))
        for file in range(files // 2):
            cited = [n if (n := file + slot * files // 2) < units // 2 else None for slot in range(5)]
            write(f"src/p{file // 50}/m{file}.{suffix}", _source(suffix, cited))


def parse_only(root: Path) -> None:
    markdown = MarkdownIt()
    parsers: dict[str, Callable[[bytes], object]] = {
        ".py": ast.parse,
        ".ts": Parser(Language(tree_sitter_typescript.language_typescript())).parse,
        ".md": lambda data: markdown.parse(data.decode()),
    }
    for folder, _folders, names in os.walk(root):
        for name in names:
            if parse := parsers.get(name[-3:]):
                parse(Path(folder, name).read_bytes())


def check(root: Path, units: int) -> None:
    config = load_config(root)[0]
    trace = trace_obligations(config, read_entries(config)[0])
    rows = [row for obligation in trace.obligations for row in obligation.rows]
    assert not trace.findings and [row.state for row in rows] == ["answered"] * units
    assert sum(row.answers[0].review_state == "current" for row in rows) == units // 10


def seconds(work: Callable[..., None], *arguments: object) -> float:
    gc.collect()
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def main() -> None:
    options = argparse.ArgumentParser()
    options.add_argument("--repeats", type=int, default=3)
    repeats = options.parse_args().repeats
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores; CPU time\n")
    print("| Source files | Units | Checking | Only parsing | Ratio | For each file |\n" + "|---" * 6 + "|")
    for files, units in ((2_000, 5_000), (20_000, 50_000)):
        with tempfile.TemporaryDirectory() as temporary:
            root = Path(temporary).resolve()
            write_project(root, files, units)
            runs = [(seconds(check, root, units), seconds(parse_only, root)) for _ in range(repeats)]
            ours, base = map(min, zip(*runs, strict=True))
            times = f"{ours:.2f} s | {base:.2f} s | {ours / base:.1f} | {1000 * ours / files:.2f} ms"
            print(f"| {files:,} | {units:,} | {times} |", flush=True)


if __name__ == "__main__":
    main()
