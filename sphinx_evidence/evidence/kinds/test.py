"""A test, `:test:`: it exists, is not skipped, and passed."""

from __future__ import annotations

import re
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
    from sphinx_evidence.evidence.files import ProjectFiles
    from sphinx_evidence.sources.tests import junit

# fmt: off
declare(
    __name__,
    Rule("test-failed", Severity.WARNING,
         "A test that a claim cites has failed, in at least one of its cases.",
         "Correct the code or the claim, and run the tests again."),
    Rule("test-skipped", Severity.WARNING,
         "A test that a claim cites is skipped, or is in none of the reports.",
         "Run that test before the build, or cite one that runs."),
    Rule("test-no-result", Severity.INFO,
         "A test that a claim cites exists, but no report gives its result, so the claim is only plausible.",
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
    """Its name or title, as written."""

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
        from sphinx_evidence.code.tests import find_test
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
            test = find_test(files.code, path, self.name)
            seen = replace(seen_at("test", test.definition, files), name=self.name)
            if test.is_skipped:
                return Verdict.failed(
                    Skipped(f"`{self.name}` is skipped, or expected to fail ({seen.where})"), seen
                )
            matcher = files.once(reports_of)
            if isinstance(matcher, Unknown):
                return Verdict.failed(ReportUnreadable(str(matcher)), seen)
            if matcher is None:
                has_setting = files.config.test_results
                return _no_result(
                    seen, "no file matches `test-results`" if has_setting else "`test-results` is not set"
                )
            return _judged(seen, list(matcher.matches(test)), files.root)
        except Unknown as error:
            kind = NameMissing if isinstance(error, Missing) else CannotWorkOut
            lead = f"cannot find the test `{self.name}` in `{seen.file}`"
            return Verdict.failed(kind(*explained(lead, error, error.fix, files)), seen)

    def repair(self, case: Case) -> WrittenSource:
        from sphinx_evidence.code.languages.javascript import Script
        from sphinx_evidence.code.tests import find_test
        from sphinx_evidence.evidence.moves import cited_test_now, path_like, refuse_old_names

        path = self.file(case.now)
        if path is None or not isinstance(case.verdict.problem, NameMissing):
            return self.written
        old = find_test(case.then().code, path, self.name)
        other, name = cited_test_now(old.definition, case)
        refuse_old_names(case, (path, old.definition.name), (other, name))
        mark = "#" if self.address.strip().startswith(f"{self.path}#") else "::"
        written = self.name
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
        return replace(self.written, address=address)


def _judged(seen: Seen, matches: list[tuple[junit.Case, bool]], root: Path) -> Verdict:
    """``matches`` has each run of the test, and whether its report shows that it is from the test's file."""
    own = [case for case, is_sure in matches if is_sure]
    cases = [case for case, _is_sure in matches]

    def report(case: junit.Case) -> str:
        return f"`{shown_path(case.report, root)}`" + (f" of {case.day}" if case.day else "")

    def which(case: junit.Case) -> str:
        """A case's name in the report holds its arguments, which may be secrets."""
        names = list(dict.fromkeys(each.name for each in cases))
        number = f"case {names.index(case.name) + 1} of {len(names)} of " if len(names) > 1 else ""
        return f"{number}`{seen.name}`"

    if not cases:
        return Verdict.failed(Skipped(f"no test report has `{seen.name}` ({seen.where})"), seen)
    if failed := next((case for case in (*own, *cases) if case.outcome == "failed"), None):
        message = f"{which(failed)} failed ({seen.where}), says {report(failed)}"
        if not any(failed is case for case in own):
            message = f"a test named `{seen.name}` failed, and {report(failed)} does not say in which file"
        return Verdict.failed(Failed(message), seen)
    # What one report skips, as on another platform, another may pass.
    skips = {(case.report, case.name) for case in cases if case.outcome == "skipped"}
    passed = {case.name for case in own or cases if (case.report, case.name) not in skips}
    if skipped := next((case for case in cases if case.name not in passed), None):
        return Verdict.failed(
            Skipped(f"{which(skipped)} was skipped ({seen.where}), says {report(skipped)}"), seen
        )
    if not own:
        return _no_result(seen, f"{report(cases[0])} does not say which file its test of that name is in")
    if day := min(case.day for case in own):
        return Verdict(
            Status.MATCHED, seen=seen, summary=_("`{name}` passed on {date}", name=seen.name, date=day)
        )
    return Verdict(
        Status.MATCHED, seen=seen, summary=_("`{name}` passed, in a report with no date", name=seen.name)
    )


def _no_result(seen: Seen, why: str) -> Verdict:
    problem = NoResult(f"`{seen.name}` exists, but has no result: {why}")
    return Verdict(
        Status.MATCHED, problem, seen, _("`{name}` exists", name=seen.name), weakness=Weakness.NO_RESULT
    )
