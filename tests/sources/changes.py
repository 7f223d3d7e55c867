"""Running a claim against a file before and after an edit, without the cost of a Sphinx build."""

from datetime import date

from sphinx_evidence.claims.model import ClaimEntry
from sphinx_evidence.claims.page import Page
from sphinx_evidence.claims.project import analyse
from sphinx_evidence.claims.read import CLAIM_OPTIONS, read_claim
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup.directive import Line, split_block


def project_with(root, statement="It is so.", config=None, **options):
    """A project of one claim, on a page in ``root``."""
    page = str(root / "index.md")
    rows = [statement, *(f":{name.rstrip('_')}: {value}" for name, value in options.items() if value)]
    lines = [Line(row, Place(page, number)) for number, row in enumerate(rows, 1)]
    block = split_block(lines, CLAIM_OPTIONS, markdown=True, wraps=True)
    entry = ClaimEntry(read_claim(block, statement), statement, statement)
    pages = {"index": Page("index", page, entries={0: entry}, findings=block.findings)}
    return analyse(pages, config or Config(root), date(2026, 12, 25), holds=bool, is_external=bool)


def warnings(project):
    return [item for item in project.findings if item.severity in ("warning", "error")]


def verdict(root, name, text, statement="It is so.", **options):
    """``fails`` with a warning; else ``holds`` if verified, and ``weak`` if not."""
    (root / name).write_text(text, "utf-8")
    project = project_with(root, statement, **{"source": f"./{name}", **options})
    is_verified = project.index.claims[0].rating == "verified"
    assert not (is_verified and warnings(project))
    return "fails" if warnings(project) else "holds" if is_verified else "weak"
