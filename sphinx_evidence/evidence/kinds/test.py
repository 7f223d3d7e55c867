"""A test, `:test:`: it exists, is not skipped, and passed."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sphinx_evidence.code.address import is_test_address, split_test_address
from sphinx_evidence.code.codebase import Missing
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.core.errors import Unreadable
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.i18n import _
from sphinx_evidence.core.rules import Rule, Severity, declare
from sphinx_evidence.evidence.kinds.declared import explained, seen_at
from sphinx_evidence.evidence.model import Case, Evidence, Statement, Unsure
from sphinx_evidence.evidence.problems import CannotWorkOut, NameMissing, NotChecked, Problem
from sphinx_evidence.evidence.verdict import Seen, Verdict
from sphinx_evidence.sources.model import Status, Weakness, WrittenSource

if TYPE_CHECKING:
    from sphinx_evidence.code.tests.model import FoundTest
    from sphinx_evidence.evidence.files import ProjectFiles
    from sphinx_evidence.evidence.reports import Reports
    from sphinx_evidence.sources.tests import junit
    from sphinx_evidence.sources.tests.matching import Run

# fmt: off
declare(
    __name__,
    Rule("test-failed", Severity.WARNING,
         "A test that a claim cites has failed, in at least one of its cases.",
         "Correct the code or the claim, and run the tests again."),
    Rule("test-skipped", Severity.WARNING,
         "A test that a claim cites, or one of its cases, is skipped or is in none of the reports.",
         "Run that test before the build, or cite one that runs."),
    Rule("test-no-result", Severity.INFO,
         "A cited test exists, but no report that is as new as the code gives its result.",
         "Run the tests first, and name a JUnit report that gives each test's file in `test-results`."),
    Rule("test-report-unreadable", Severity.WARNING,
         "A file in `test-results` is cut short, too large, unsafe to read or not a JUnit report.",
         "Run the tests again, or correct `test-results`."),
)
# fmt: on


class Failed(Problem):
    rule = "test-failed"


class Skipped(Problem):
    rule = "test-skipped"


class NoResult(Problem):
    rule = "test-no-result"


class ReportUnreadable(Problem):
    rule = "test-report-unreadable"


@dataclass(frozen=True)
class Test(Evidence):
    test_file: str
    name: str
    """Its name or title, as written, perhaps with ``as "NAME"`` for its name in reports."""

    option = "test"

    @classmethod
    def parse(cls, written: WrittenSource) -> Self | None:
        if written.option == cls.option or (written.option == "mark" and is_test_address(written.address)):
            return cls(written, *split_test_address(written.address))
        return None

    @property
    def path(self) -> str:
        return self.test_file

    @property
    def excerpt(self) -> str:
        return ""

    def check(self, statement: Statement, files: ProjectFiles) -> Verdict:
        from sphinx_evidence.evidence.reports import reports_of

        try:
            path = files.locate(self.path, self.written.place.file)
        except Unreadable as error:
            return Verdict(
                Status.UNCHECKED, NotChecked(str(error), "Name a test in the project, as `FILE::TEST`.")
            )
        seen = Seen("test", self.name, shown_path(path, files.root))
        try:
            if not self.name:
                raise Missing("the address names no test", "Write it as `FILE::TEST`.")
            test, name, given = self._found(path, files)
            seen = replace(seen_at("test", test.definition, files), name=name)
            if test.is_skipped:
                return Verdict.failed(
                    Skipped(f"`{name}` is skipped, or expected to fail ({seen.where})"), seen
                )
            reports = files.once(reports_of)
            if isinstance(reports, Unknown):
                return Verdict.failed(ReportUnreadable(str(reports)), seen)
            if reports is None:
                has_setting = files.config.test_results
                return _no_result(
                    seen, "no file matches `test-results`" if has_setting else "`test-results` is not set"
                )
            return _judged(seen, test, given, reports, files.root)
        except Unknown as error:
            kind = NameMissing if isinstance(error, Missing) else CannotWorkOut
            lead = f"cannot find the test `{self.name}` in `{seen.file}`"
            return Verdict.failed(kind(*explained(lead, error, error.fix, files)), seen)

    def _found(self, path: Path, files: ProjectFiles) -> tuple[FoundTest, str, str]:
        """The test, its name in the source, and the name that the author gives it in reports, if any."""
        from sphinx_evidence.code.tests import find_test

        try:
            return find_test(files.code, path, self.name), self.name, ""
        except Missing:  # asked second, since a title may itself end in such words
            found = re.fullmatch(r'(.+?) as "(.+)"', self.name)
            if not found:
                raise
            return find_test(files.code, path, found[1]), found[1], found[2]

    def repair(self, case: Case) -> WrittenSource:
        from sphinx_evidence.code.languages.javascript import Script
        from sphinx_evidence.code.tests import find_test
        from sphinx_evidence.evidence.moves import cited_test_now, path_like, refuse_old_names

        path = self.file(case.now)
        if path is None or not isinstance(case.verdict.problem, NameMissing):
            return self.written
        old, written, given = self._found(path, case.then())
        other, name = cited_test_now(old.definition, case)
        refuse_old_names(case, (path, old.definition.name), (other, name))
        mark = "#" if self.address.strip().startswith(f"{self.path}#") else "::"
        if name != old.definition.name:
            is_title = isinstance(case.then().code.module(path), Script)
            written = (" > " if is_title else "::" if mark == "::" else ".").join(name) + old.case
        address = f"{path_like(self, other, case.now)}{mark}{written}"
        # A test that became a helper is no longer run, though nothing in it changed.
        if is_test_address(self.address) and not is_test_address(address):
            raise Unsure(f"`{address}` is not named as a test")
        if case.statement.marked and re.search("[<>`]", written):
            raise Unsure(f"`{address}` cannot be written in running text")
        find_test(case.now.code, other, written)
        return replace(self.written, address=f'{address} as "{given}"' if given else address)


def _judged(seen: Seen, test: FoundTest, given: str, reports: Reports, root: Path) -> Verdict:
    """The verdict of the reports that are as new as the code."""
    every = list(reports.matcher.runs(test, given))
    runs = [run for run in every if run.case.report not in reports.outdated]
    own = [run.case for run in runs if not run.tie.value]
    missing = max(test.listed, 1) - _count([run.case for run in runs])
    if problem := _not_passed(seen, runs, root):
        return Verdict.failed(problem, seen)
    old = [run.case.report for run in every if run.case.report in reports.outdated]
    if missing > 0 and (old or reports.are_all_outdated):
        report = min(old or reports.outdated)
        changed = shown_path(reports.outdated[report], root)
        return _no_result(seen, f"`{shown_path(report, root)}` is older than the last change to `{changed}`")
    if not runs:
        fix = 'Run it before the build. If reports have another name for it, add ` as "NAME"` to the address.'
        return Verdict.failed(Skipped(f"no test report has `{seen.name}` ({seen.where})", fix), seen)
    if missing > 0:
        message = f"the reports lack {missing} of the cases that `{seen.name}` lists ({seen.where})"
        return Verdict.failed(Skipped(message), seen)
    sure = {case.name for case in own}
    if doubtful := next((run for run in runs if run.case.name not in sure), None):
        return _no_result(seen, f"{_report(doubtful.case, root)} {doubtful.tie.value}")
    if day := min(case.day for case in own):
        return Verdict(
            Status.MATCHED, seen=seen, summary=_("`{name}` passed on {date}", name=seen.name, date=day)
        )
    return Verdict(
        Status.MATCHED, seen=seen, summary=_("`{name}` passed, in a report with no date", name=seen.name)
    )


def _count(cases: list[junit.Case]) -> int:
    """How many different cases there are. Those of one report may share a name."""
    by_name: Counter[tuple[tuple[str, ...], str]] = Counter()
    for report in {case.report for case in cases}:
        by_name |= Counter((case.suites[1:], case.name) for case in cases if case.report == report)
    return by_name.total()


def _report(case: junit.Case, root: Path) -> str:
    return f"`{shown_path(case.report, root)}`" + (f" of {case.day}" if case.day else "")


def _not_passed(seen: Seen, runs: list[Run], root: Path) -> Problem | None:
    names = list(dict.fromkeys(run.case.name for run in runs))

    def says(case: junit.Case, outcome: str) -> str:
        """A case's name in the report holds its arguments, which may be secrets."""
        number = f"case {names.index(case.name) + 1} of {len(names)} of " if len(names) > 1 else ""
        return f"{number}`{seen.name}` {outcome} ({seen.where}), says {_report(case, root)}"

    for case, tie in sorted(runs, key=lambda run: bool(run.tie.value)):
        if case.outcome == "failed" and tie.value:
            return Failed(
                f"`{seen.name}` may have failed: {_report(case, root)} has a failure, and {tie.value}"
            )
        if case.outcome == "failed":
            return Failed(says(case, "failed"))
    # What one report skips, as on another platform, another may pass.
    cases = [run.case for run in runs]
    own = [run.case for run in runs if not run.tie.value]
    skips = {(case.report, case.name) for case in cases if case.outcome == "skipped"}
    passed = {case.name for case in own or cases if (case.report, case.name) not in skips}
    skipped = next((case for case in cases if case.outcome == "skipped" and case.name not in passed), None)
    return Skipped(says(skipped, "was skipped")) if skipped else None


def _no_result(seen: Seen, why: str) -> Verdict:
    problem = NoResult(f"`{seen.name}` exists, but has no result: {why}")
    return Verdict(
        Status.MATCHED, problem, seen, _("`{name}` exists", name=seen.name), weakness=Weakness.NO_RESULT
    )
