"""Which files are compared. Every build lists them again, so this loads none of the comparison."""

from __future__ import annotations

import re
from pathlib import Path

from sphinx_evidence.code.languages import language_module
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.features.audit.pages import find_pages, format_of

NOT_THE_PRODUCT = re.compile(
    r"(?:^|/)(?:t|test[\w-]*|\w+_tests?|__tests__|e2e|(?:example|sample|demo)\w*(?:-\w+)?|sandbox|\w*_template"
    r"|docs?|bench\w*|fixtures|scripts|_?vendor|\.[^/]+)/"
    r"|(?:^|/)(?:tests?_[^/]*|tests\.py|conftest\.py|[^/]*[._](?:test|spec|min)\.\w+|[^/]*\.pyi)$|(?:^|/)migrations/"
    r"|[._-](?:example|sample|testing)\.\w+$"
)
_ALSO_HAS_NAMES = re.compile(
    r".*\.(?:html|jinja2?|j2|tmpl|in|pyx|pxd|pxi|sh|lua|sql|proto|rb|kt|cs|php|swift|vue)"
)


def tracked_pages(tree: WorkTree, given: tuple[tuple[Path, ...], tuple[str, ...]]) -> list[tuple[Path, str]]:
    """Each with its format, which a ``conf.py`` may decide."""
    paths, exclude = given
    files = find_pages([path for path in paths if path.exists()], tree.root, exclude)
    return [(file, format_of(file)) for file in files if file not in tree.ignored]


def code_files(tree: WorkTree, folders: tuple[Path, ...]) -> dict[Path, bool]:
    """Each file that may have names, and whether it is the product's own and no test or example."""
    found = {folder: True for folder in folders if folder.is_file()}
    for folder in folders:
        is_package = (folder / "__init__.py").is_file()
        for file in map(Path, project_files(folder, _has_names, ignore=(".*/",))):
            inner = file.relative_to(folder).as_posix()
            # Tests inside a package can be imported, and may be there for its users.
            if is_package or not NOT_THE_PRODUCT.fullmatch(f"{inner.partition('/')[0]}/"):
                found[file] = found.get(file, False) or not NOT_THE_PRODUCT.search(inner)
    return {file: is_own for file, is_own in found.items() if file not in tree.ignored}


def _has_names(file: str) -> bool:
    return file.endswith(".py") or bool(_ALSO_HAS_NAMES.fullmatch(file) or language_module(Path(file)))
