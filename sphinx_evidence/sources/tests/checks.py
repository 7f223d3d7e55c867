"""Checking that a test exists, is not skipped, and passed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase, Missing
from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.tests import find_test
from sphinx_evidence.core.cache import digest
from sphinx_evidence.core.config import Config
from sphinx_evidence.core.files import shown_path
from sphinx_evidence.core.inputs import Inputs, Question
from sphinx_evidence.core.walk import project_files
from sphinx_evidence.sources.code_checks import described, failed, snippet_of
from sphinx_evidence.sources.local import read_file
from sphinx_evidence.sources.model import Check, CodeFact, Status, Unreadable, Weakness
from sphinx_evidence.sources.publishing import IS_IGNORED, Exposure
from sphinx_evidence.sources.tests.junit import Case, read_report
from sphinx_evidence.sources.tests.matching import Matcher


class Results:
    def __init__(self, config: Config, code: Codebase, read: Callable[[Path], str | None]) -> None:
        self._config, self._code, self._read = config, code, read

    def check(self, path: Path, name: str, exposure: Exposure = Exposure.CITED) -> Check:
        fact = CodeFact("test", name, shown_path(path, self._code.root))
        try:
            if not name:
                raise Missing("the address names no test", "Write it as `FILE::TEST`.")
            test = find_test(self._code, path, name)
            fact = replace(described(self._code, test.definition, "test"), name=name)
            if exposure is Exposure.CODE:
                fact = replace(fact, snippet=snippet_of(self._code, test.definition))
            if test.is_skipped:
                return failed(
                    fact, "test-skipped", f"`{name}` is skipped, or expected to fail ({fact.where})"
                )
            if isinstance(self._matcher, Unknown):
                return failed(fact, "test-report-unreadable", str(self._matcher))
            if self._matcher is None:
                why = (
                    "no file matches `test-results`"
                    if self._config.test_results
                    else "`test-results` is not set"
                )
                return _no_result(fact, why)
            return self._judge(fact, list(self._matcher.matches(test)))
        except Unknown as error:
            rule = "name-missing" if isinstance(error, Missing) else "value-unknown"
            lead = f"cannot find the test `{name}` in `{fact.file}`"
            if exposure is Exposure.TYPED:
                return failed(fact, rule, f"{lead}: the cause is not shown, since {IS_IGNORED}")
            return failed(fact, rule, f"{lead}: {error}", error.fix)

    @cached_property
    def _matcher(self) -> Matcher | Unknown | None:
        root, cases = self._code.root, []
        paths = _reports(root, tuple(self._config.test_results))
        if paths is None:
            return Unknown("`test-results` must hold paths or globs inside the project")
        for path in paths:
            try:
                if not path.resolve().is_relative_to(root):
                    raise Unknown("it is outside the project")
                cases += read_report(read_file(path, self._config.max_source_bytes).data, path)
            except (Unknown, Unreadable, OSError, RuntimeError) as error:
                return Unknown(f"cannot read the test report `{shown_path(path, root)}`: {error}")
        return Matcher(self._code, self._read, cases) if paths else None

    def questions(self, inputs: Inputs) -> list[Question]:
        """What a result rests on beside the code: the reports, and which files may be meant in them."""
        root = self._code.root
        listing = (_reports, root, tuple(self._config.test_results))
        reports = [str(path) for path in inputs.ask(listing) or ()]
        questions: list[Question] = [listing, *reports, *([(_file_names, root)] if reports else [])]
        for question in questions:
            inputs.ask(question)
        return questions

    def _judge(self, fact: CodeFact, matches: list[tuple[Case, bool]]) -> Check:
        own = [case for case, is_sure in matches if is_sure]
        cases = [case for case, _is_sure in matches]
        if not cases:
            return failed(fact, "test-skipped", f"no test report has `{fact.name}` ({fact.where})")
        if bad := [case for case in own if case.outcome == "failed"]:
            return failed(
                fact,
                "test-failed",
                f"{_which(fact, bad[0], cases)} failed ({fact.where}), says {self._source(bad[0])}",
            )
        # What one report skips, as on another platform, another may pass.
        skips = {(case.report, case.name) for case in cases if case.outcome == "skipped"}
        passed = {c.name for c in own or cases if c.outcome == "passed" and (c.report, c.name) not in skips}
        for case in cases:
            if case.outcome == "failed":
                message = (
                    f"a test named `{fact.name}` failed, and {self._source(case)} does not say in which file"
                )
                return failed(fact, "test-failed", message)
            if case.name not in passed:
                return failed(
                    fact,
                    "test-skipped",
                    f"{_which(fact, case, cases)} was skipped ({fact.where}), says {self._source(case)}",
                )
        if not own:
            return _no_result(
                fact, f"{self._source(cases[0])} does not say which file its test of that name is in"
            )
        return Check(Status.MATCHED, code=replace(fact, shown=min(case.day for case in own)))

    def _source(self, case: Case) -> str:
        return f"`{shown_path(case.report, self._code.root)}`" + (f" of {case.day}" if case.day else "")


def _which(fact: CodeFact, case: Case, cases: list[Case]) -> str:
    """Names a case by its number. Its name in the report holds its arguments, which may be secrets."""
    names = list(dict.fromkeys(each.name for each in cases))
    number = f"case {names.index(case.name) + 1} of {len(names)} of " if len(names) > 1 else ""
    return f"{number}`{fact.name}`"


def _reports(root: Path, globs: tuple[str, ...]) -> list[Path] | None:
    """None if a glob is not valid."""
    try:
        return sorted({p for glob in globs for p in root.glob(glob.removeprefix(f"{root}/").lstrip("/"))})
    except (ValueError, NotImplementedError, IndexError, OSError):
        return None


def _file_names(root: Path) -> str:
    return digest(repr(list(project_files(root))).encode())


def _no_result(fact: CodeFact, why: str) -> Check:
    reason = f"`{fact.name}` exists, but has no result: {why}"
    return Check(
        Status.MATCHED, reason, weakness=Weakness.NO_RESULT, code=replace(fact, rule="test-no-result")
    )
