"""Whether `:absent: import MODULE` finds the direct imports that import-linter's graph has, and no other.

    python benchmarks/absence.py django scrapy celery

It needs `grimp`, which builds that graph. Name packages that are installed; they are read, and not imported.
Each module is asked about every module of its package, and every outside package in the graph.
"""

import importlib.util
import sys
from collections import Counter
from datetime import date
from pathlib import Path

import grimp

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.evidence.kinds.absence import lines_holding


def compare(package):
    root = Path(importlib.util.find_spec(package).submodule_search_locations[0]).resolve().parent
    config = Config(root)
    tree = WorkTree(root, config.max_source_bytes)
    files = ProjectFiles(config, tree, date.today())
    graph = grimp.build_graph(package, include_external_packages=True, cache_dir=None)
    counts = Counter()
    for module in sorted(name for name in graph.modules if name.partition(".")[0] == package):
        base = root.joinpath(*module.split("."))
        file = base / "__init__.py" if base.is_dir() else base.with_name(f"{base.name}.py")
        imported = graph.find_modules_directly_imported_by(module)
        for target in sorted(graph.modules):
            # To import a module is also to import the packages that hold it.
            theirs = any(f"{name}.".startswith(f"{target}.") for name in imported)
            ours = any(lines_holding(f"import {target}", file, files))
            outcome = (
                ("both" if ours else "neither") if ours == theirs else "only we" if ours else "only they"
            )
            counts[outcome] += 1
            if ours != theirs:
                print(f"{outcome}: {module} -> {target}")
    print(package, dict(counts))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        compare(name)
