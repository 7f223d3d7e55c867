"""Tracking: the comparison with the code in every build, and the record that it needs in place of git."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from sphinx_evidence.core.cache import Cache
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.files import UnreadableFile, read_text, shown_path, write_atomic
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.garbage import garbage_collector_paused
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.evidence.files import ProjectFiles
from sphinx_evidence.features.audit.config import RECORD_FILE, audit_table
from sphinx_evidence.features.audit.in_code.check import add_findings, inside_project
from sphinx_evidence.features.audit.in_code.compare import Comparison, compare
from sphinx_evidence.features.audit.in_code.in_pages import PageUses, uses_of
from sphinx_evidence.features.audit.in_code.index import CodeIndex
from sphinx_evidence.features.audit.in_code.kept import Kept
from sphinx_evidence.features.audit.in_code.listing import tracked_pages
from sphinx_evidence.features.audit.in_code.record import Record, read_record
from sphinx_evidence.features.audit.model import Report
from sphinx_evidence.features.audit.pages import read_page
from sphinx_evidence.features.audit.prose.page import Prose
from sphinx_evidence.features.audit.sentences import is_audited, sentences_of

_MERGES = f"{RECORD_FILE} merge=union"


def tracked_report(config: Config, tree: WorkTree, cache: Cache) -> Report:
    """What a build reports. All that it reads is noted in ``tree``."""
    report, kept = Report(""), Kept(config, tree, cache)
    try:
        tree.resolve(config.root / RECORD_FILE)
        record = read_record(config.root)
    except UnreadableFile as error:
        report.problems.append(error.as_finding("audit-unreadable", config.root, config.places["audit"]))
        record = Record(config.root)
    add_findings(report, tracked_comparison(config, kept, record, report.problems), config)
    kept.save()
    return report


def tracked_comparison(config: Config, kept: Kept, record: Record, problems: list[Finding]) -> Comparison:
    """Of what the settings name. What cannot be read is added to ``problems``."""
    table, pages = audit_table(config), list[PageUses]()
    paths: dict[str, list[Path]] = {"track": [], "code": []}
    for key, names in (("track", table.track), ("code", table.code)):
        for name in names:
            if kept.files.exists(config.root / name):
                paths[key].append(kept.files.real_path(str(config.root / name)))
            else:
                message = f"`{name}` in `audit.{key}` is not in the project"
                problems.append(finding("invalid-config", config.places["audit"], message))
    if not table.code:
        problems.append(finding("invalid-config", config.places["audit"], "`audit.track` needs `audit.code`"))
    if len(paths["code"]) < len(table.code) or not table.code:
        # With a part of the code missing, every name that it has would be reported as gone.
        return Comparison(CodeIndex(kept, ()), record)
    with garbage_collector_paused():
        for file, format in kept.tree.depend_on(tracked_pages, (tuple(paths["track"]), tuple(table.exclude))):
            found = kept(_uses_in, file, format)
            if isinstance(found, Finding):
                problems.append(found)
            else:
                pages.append(found)
        return compare(pages, CodeIndex(kept, paths["code"]), record)


def _uses_in(files: ProjectFiles, file: Path, format: str) -> PageUses | Finding:
    files.snapshot.resolve(file)
    name, prose = read_page(file, format)
    if not isinstance(prose, Prose):
        return finding("page-not-audited", Place(name), f"cannot read the page: {prose}")
    return uses_of(name, prose, [each for each in sentences_of(prose, name) if is_audited(each, prose)])


def earlier_record(config: Config, *, merging: bool) -> Record:
    """An empty one if the project has none."""
    return (
        read_record(config.root, merging=merging)
        if (config.root / RECORD_FILE).exists()
        else Record(config.root)
    )


def update_record(config: Config, *, write: bool) -> str:
    """For ``check --fix``. Return a line on what has changed, or nothing."""
    old, problems = earlier_record(config, merging=True), list[Finding]()
    comparison = tracked_comparison(
        config, Kept(config, WorkTree(config.root, config.max_source_bytes)), old, problems
    )
    new = comparison.next_record()
    if problems:  # a page that was not read may still use a name
        new.rows |= old.rows
    if not _put(config.root / RECORD_FILE, new.text(), write=write):
        return ""
    return f"{RECORD_FILE}: {len(new.rows - old.rows)} added, {len(old.rows - new.rows)} dropped"


def start_tracking(
    config: Config, paths: Sequence[Path], pages: Sequence[Path], comparison: Comparison
) -> Iterator[str]:
    """Write the set-up and the record, and yield a line on each step. No page is changed."""
    from sphinx_evidence.features.audit.in_code.enable import conf_for, with_extension, with_tracking

    conf, record = conf_for(pages, config), comparison.next_record()
    # All edits are worked out first, so that a refusal leaves the project as it was.
    documents = [with_tracking(config, inside_project(paths, config), comparison.code.folders)]
    documents += [with_extension(conf)] if conf else []
    attributes, texts = config.root / ".gitattributes", {config.root / RECORD_FILE: record.text()}
    old = _text_of(attributes)
    if not re.search(rf"(?m)^/?{re.escape(RECORD_FILE)}\s", old):
        texts[attributes] = f"{old.rstrip()}\n{_MERGES}\n".lstrip()
    for path in [path for path, text in texts.items() if _put(path, text, write=False)]:
        _put(path, texts[path])
        yield f"wrote {shown_path(path)}"
    for document in documents:
        if document.text != document.saved.text:
            if document.path.exists():
                document.save()
            else:
                _put(document.path, document.text)
            yield f"wrote {shown_path(document.path)}"
    if conf is None:
        yield "no conf.py builds these pages, so run `sphinx-evidence audit` on them in place of a build"


def _text_of(path: Path) -> str:
    return read_text(path, 100 * 2**20).text.replace("\r\n", "\n") if path.exists() else ""


def _put(path: Path, text: str, *, write: bool = True) -> bool:
    """Whether the file differs from the text. It keeps its line endings."""
    if path.is_symlink():
        raise EvidenceError(f"cannot write {shown_path(path)}: it is a symbolic link")
    if text == _text_of(path):
        return False
    if write:
        has_returns = path.exists() and b"\r\n" in path.read_bytes()
        write_atomic(path, (text.replace("\n", "\r\n") if has_returns else text).encode())
    return True
