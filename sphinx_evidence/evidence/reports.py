"""The JUnit reports that the ``test-results`` setting names."""

from __future__ import annotations

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.core.cache import digest_of
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.snapshot import WorkTree
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.evidence.files import ProjectFiles

if TYPE_CHECKING:
    from sphinx_evidence.sources.tests.matching import Matcher


class Reports(NamedTuple):
    matcher: Matcher
    outdated: dict[Path, Path]
    """For each report that is older than the code, a file that has changed since."""
    are_all_outdated: bool


def reports_of(files: ProjectFiles) -> Reports | Unknown | None:
    """The cases of all the reports, why they cannot be read, or None if there is no report."""
    # These load the models of code, which most sites never need.
    from sphinx_evidence.sources.tests.junit import latest_start, read_report
    from sphinx_evidence.sources.tests.matching import Matcher

    snapshot = files.snapshot
    if not isinstance(snapshot, WorkTree):  # reports are not committed
        return None
    paths = snapshot.depend_on(_report_files, tuple(files.config.test_results))
    if paths is None:
        return Unknown("`test-results` must hold paths or globs inside the project")
    cases = {}
    for path in paths:
        try:
            if not snapshot.resolve(path)[0].is_relative_to(files.root):
                raise Unknown("it is outside the project")
            cases[path] = read_report(snapshot.read(path), path)
        except (Unknown, Unreadable) as error:
            return Unknown(f"cannot read the test report `{shown_path(path, files.root)}`: {error}")
    if not paths:
        return None
    snapshot.depend_on(_file_names)  # a new file of a test file's name can make a report ambiguous
    outdated = snapshot.depend_on(_outdated, tuple((path, latest_start(cases[path])) for path in paths))
    matcher = Matcher(files.code, files.text, list(chain.from_iterable(cases.values())))
    return Reports(matcher, outdated, len(outdated) == len(paths))


def _outdated(tree: WorkTree, starts: tuple[tuple[Path, float | None], ...]) -> dict[Path, Path]:
    from sphinx_evidence.sources.tests.age import CodeChanges

    changes = CodeChanges(tree.root)
    return {report: file for report, start in starts if (file := changes.since(report, start))}


def _report_files(tree: WorkTree, globs: tuple[str, ...]) -> list[Path] | None:
    """None if a glob is not valid."""
    try:
        return sorted(
            {
                path
                for glob in globs
                for path in tree.root.glob(glob.removeprefix(f"{tree.root}/").lstrip("/"))
            }
        )
    except (ValueError, NotImplementedError, IndexError, OSError):
        return None


def _file_names(tree: WorkTree, _subject: None) -> str:
    return digest_of(list(project_files(tree.root)))
