"""Checking a map's source as what its address names: a quote, a value, a pin or a test."""

from __future__ import annotations

from dataclasses import replace

from sphinx_evidence.code.address import is_test_address, parse_address, split_test_address
from sphinx_evidence.evidence.checker import Checker
from sphinx_evidence.evidence.kinds import parse_source
from sphinx_evidence.evidence.model import Evidence, Statement
from sphinx_evidence.evidence.problems import NameMissing
from sphinx_evidence.evidence.verdict import Verdict
from sphinx_evidence.sources.model import WrittenSource

_NO_STATEMENT = Statement()


def evidence_in(source: WrittenSource) -> list[Evidence]:
    """Return what is checked for a source. In a map file, a test can have a quote beside it."""
    if source.option == "mark" or not is_test_address(source.address):
        return [parse_source(source)]
    test = parse_source(replace(source, option="test", excerpt=""))
    if not source.excerpt:
        return [test]
    address = source.address if parse_address(source.address) else split_test_address(source.address)[0]
    return [test, parse_source(replace(source, address=address))]


def check_source(
    source: WrittenSource, checker: Checker, statement: Statement = _NO_STATEMENT
) -> tuple[Evidence, Verdict]:
    """Return the test if it fails beside a quote, and otherwise the source's main evidence."""
    *tests, main = ((each, checker.check(each, statement)) for each in evidence_in(source))
    for test, verdict in tests:
        # The quote may be from a helper that is only named like a test.
        if verdict.lost and not isinstance(verdict.problem, NameMissing):
            return test, verdict
    return main
