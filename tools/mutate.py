"""Mutation testing: plant one fault at a time in the code that decides ratings, and see whether a test fails.

    python -m tools.mutate [PART_OF_A_PATH ...] [--only EARLIER_OUTPUT] [--tests PATH ...]

The tests run once, to learn in which of them each condition is true or false. Then each fault is put into its
function in a forked process, which runs the tests that it could affect until one fails. This needs a system
that can fork. To try new tests on the survivors of a run, give its output to `--only` and them to `--tests`.
mutmut is not used because it passes over decorated classes, and each kind of evidence is a dataclass.
"""

from __future__ import annotations

import argparse
import ast
import builtins
import gc
import importlib
import os
import pickle
import re
import signal
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).parent.parent.resolve()
SOURCES = ("evidence/**/*.py", "english/*.py", "claims/rating.py", "claims/risk.py")
TESTS = [
    *(f"tests/{part}" for part in ("evidence", "english", "claims", "code", "sources")),
    *(f"tests/cli/test_{part}.py" for part in ("fix", "review")),
    *(f"tests/audit/test_{part}.py" for part in ("extract", "patterns", "compare")),
    *("tests/maps/test_one_graph.py", "--ignore=tests/sources/test_real_edits.py"),
]
SECONDS_FOR_A_FAULT = 1.5
"""A fault survives when the tests that it could affect have passed for this long."""
SECONDS_FOR_A_TEST = 4
"""A slower test is not used, so a fault that takes several times as long has made an endless loop."""
OPPOSITES = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn, ast.Lt: ast.LtE, ast.Gt: ast.GtE}
OPPOSITES |= {other: sign for sign, other in OPPOSITES.items()}


Outcome = tuple[Path, int, bool]
"""A file, the index of an expression in it, and whether that came out true."""


class Fault(NamedTuple):
    file: Path
    index: int
    """Of the node, in the order of ``ast.walk``."""
    line: int
    old: str
    new: ast.expr
    telling: list[Outcome]
    """The fault can change what a test does only if the test has one of these."""

    @property
    def name(self) -> str:
        return f"{self.file.relative_to(ROOT)}:{self.line}: {self.old} -> {ast.unparse(self.new)}"


def replacements(node: ast.expr, is_guard: bool) -> Iterator[tuple[ast.expr, ast.expr, tuple[bool, ...]]]:
    """Each wrong form of an expression, with a part of it and the outcomes of that for which it differs."""
    either = (True, False)
    match node:
        case ast.Compare(ops=[sign]) if type(sign) in OPPOSITES:
            yield ast.Compare(node.left, [OPPOSITES[type(sign)]()], node.comparators), node, either
        case ast.BoolOp(values=values):  # one condition is forgotten
            for part in values:
                rest = [other for other in values if other is not part]
                gives_value = part is values[-1] and not is_guard
                outcomes = either if gives_value else (isinstance(node.op, ast.Or),)
                yield ast.BoolOp(node.op, rest) if len(rest) > 1 else rest[0], part, outcomes
        case ast.UnaryOp(op=ast.Not()):
            yield node.operand, node, either
        case ast.IfExp():
            yield from ((node.body, node.test, (False,)), (node.orelse, node.test, (True,)))
        case ast.Call(func=ast.Name(id="any" | "all" as name)):
            yield (
                ast.Call(ast.Name("all" if name == "any" else "any", ast.Load()), node.args, []),
                node,
                either,
            )
    if is_guard:
        yield ast.Constant(False), node, (True,)


def faults_in(file: Path) -> Iterator[Fault]:
    nodes = {node: index for index, node in enumerate(ast.walk(ast.parse(file.read_text("utf-8"))))}
    in_functions = {inner for node in nodes if isinstance(node, ast.FunctionDef) for inner in ast.walk(node)}
    guards = {node.test for node in nodes if isinstance(node, ast.If)}
    for node, index in nodes.items():
        if node in in_functions and isinstance(node, ast.expr):
            for new, part, outcomes in replacements(node, node in guards):
                telling = [(file, nodes[part], outcome) for outcome in outcomes]
                yield Fault(file, index, node.lineno, ast.unparse(node), new, telling)


def rewrite(file: Path, edits: dict[int, Callable[[Any], ast.expr]]) -> None:
    """Edit the nodes with these indexes, and give the module's functions their new code, in this process."""
    tree = ast.parse(file.read_text("utf-8"))
    by_node = {node: edits[index] for index, node in enumerate(ast.walk(tree)) if index in edits}

    class Editor(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            self.generic_visit(node)
            return ast.copy_location(by_node[node](node), node) if node in by_node else node

    pending = [compile(ast.fix_missing_locations(Editor().visit(tree)), str(file), "exec")]
    for code in pending:
        pending += (inner for inner in code.co_consts if isinstance(inner, CodeType))
    by_place = {(code.co_qualname, code.co_firstlineno): code for code in pending}
    for function in FUNCTIONS[str(file)]:
        old_code = function.__code__
        function.__code__ = by_place.get((old_code.co_qualname, old_code.co_firstlineno), old_code)


_CACHED = type(cache(len))
FUNCTIONS: dict[str, list[FunctionType]] = defaultdict(list)
CACHES: list[Any] = []


def forked(work: Callable[[], Any], seconds: int = 0) -> Any:
    """What ``work`` returns in a copy of this process. None if it raises, or takes too long."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)  # processor time: a busy machine kills no fault
            with os.fdopen(writing, "wb") as stream:
                pickle.dump(work(), stream)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as stream:
        data = stream.read()
    os.waitpid(child, 0)
    return pickle.loads(data) if data else None


def processor_time() -> float:
    """Of this process, and of the programs that it has run, such as git."""
    return time.process_time() + sum(os.times()[2:4])


def passes(test: pytest.Item) -> bool:
    for cached in CACHES:
        cached.cache_clear()
    # With another test to follow, the fixtures of the session are kept.
    return not any(report.failed for report in runtestprotocol(test, log=False, nextitem=test.session))  # type: ignore[arg-type]


def reach(tests: list[pytest.Item], faults: list[Fault]) -> dict[Outcome, list[tuple[float, int]]]:
    """For each outcome, the time and the index of each passing test that has it."""
    watched = list({outcome[:2] for fault in faults for outcome in fault.telling})
    seen, found = set[tuple[int, bool]](), defaultdict(list)

    def note(number: int, value: object) -> object:
        seen.add((number, bool(value)))
        return value

    def noting(number: int, node: ast.expr) -> ast.expr:
        return ast.Call(ast.Name("_note_outcome", ast.Load()), [ast.Constant(number), node], [])

    vars(builtins)["_note_outcome"] = note
    for file in {file for file, _index in watched}:
        rewrite(
            file, {at: partial(noting, number) for number, (its, at) in enumerate(watched) if its == file}
        )
    for index, test in enumerate(tests):
        seen.clear()
        start = processor_time()
        if not passes(test):
            print(f"{test.nodeid} fails with no fault, and is not used", flush=True)
        elif (seconds := processor_time() - start) < SECONDS_FOR_A_TEST:
            for number, outcome in seen:
                found[(*watched[number], outcome)].append((seconds, index))
    return dict(found)


def killer(fault: Fault, tests: list[pytest.Item], order: list[int]) -> int:
    """The index of the first of these tests that fails with the fault, or -1."""
    # The old expression stays as dead code, since a function must keep the variables that it closes over.
    rewrite(fault.file, {fault.index: lambda old: ast.IfExp(ast.Constant(True), fault.new, old)})
    start = processor_time()
    in_time = takewhile(lambda _index: processor_time() - start < SECONDS_FOR_A_FAULT, order)
    return next((index for index in in_time if not passes(tests[index])), -1)


def likeliest_first(
    reaching: set[tuple[float, int]], tests: list[pytest.Item], kills: Counter[int]
) -> list[int]:
    """The quickest first, but a test's many cases wait, and one that has found a fault nearby moves up."""
    cases, ranks = Counter[str](), {}
    for seconds, index in sorted(reaching):
        function = tests[index].nodeid.partition("[")[0]
        cases[function] += 1
        ranks[index] = seconds * cases[function] ** 0.5 / (1 + 10 * kills[index])
    return sorted(ranks, key=ranks.__getitem__)


class Mutator:
    def __init__(self, faults: list[Fault]) -> None:
        self._faults = faults

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        tests, counts = session.items, defaultdict[str, Counter[str]](Counter)
        self._find_functions()
        reached, modules = forked(lambda: (reach(tests, self._faults), list(sys.modules)))
        self._warm_up(tests, modules)
        kills: dict[Path, Counter[int]] = defaultdict(Counter)
        for fault in self._faults:
            reaching = {timed for outcome in fault.telling for timed in reached.get(outcome, ())}
            order = likeliest_first(reaching, tests, kills[fault.file])
            index = forked(partial(killer, fault, tests, order), 3 * SECONDS_FOR_A_TEST) if order else -1
            kills[fault.file][index] += 1
            result = "killed" if index != -1 else "survived" if order else "not reached"
            counts[area_of(fault.file)][result] += 1
            if index == -1:
                print(f"{result}: {fault.name}", flush=True)
        for area, results in counts.items():
            print(
                f"{area}: {results.total()} faults,", ", ".join(f"{n} {each}" for each, n in results.items())
            )
        return True

    def _find_functions(self) -> None:
        files = {fault.file for fault in self._faults}
        modules = {".".join(file.relative_to(ROOT).with_suffix("").parts) for file in files}
        for module in modules:
            importlib.import_module(module)
        for function in gc.get_objects():
            if type(function) is FunctionType:
                FUNCTIONS[function.__code__.co_filename].append(function)
            elif type(function) is _CACHED and function.__module__ in modules:
                CACHES.append(function)

    def _warm_up(self, tests: list[pytest.Item], modules: list[str]) -> None:
        """Load once what every copy of this process would."""
        for module in modules:
            if (
                module.startswith(("sphinx_evidence.", "tree_sitter", "rapidfuzz"))
                and "__main__" not in module
            ):
                importlib.import_module(module)
        for fixture in ("tmp_path", "site"):
            for test in [test for test in tests if fixture in test.fixturenames][:1]:  # type: ignore[attr-defined]
                passes(test)
        gc.freeze()


def area_of(file: Path) -> str:
    folder = file.relative_to(ROOT).parts[1]
    return file.stem if folder == "claims" else folder


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=[""])
    parser.add_argument("--only", type=Path)
    parser.add_argument("--tests", nargs="+", default=TESTS)
    options = parser.parse_args()
    files = sorted(file for pattern in SOURCES for file in (ROOT / "sphinx_evidence").glob(pattern))
    files = [
        file for file in files if any(part in file.relative_to(ROOT).as_posix() for part in options.parts)
    ]
    faults = [fault for file in files if file.stem != "__init__" for fault in faults_in(file)]
    if options.only:  # lines may have moved since
        without_line = partial(re.compile(r"^(?:survived: |not reached: )?(\S+):\d+").sub, r"\1")
        listed = set(map(without_line, options.only.read_text("utf-8").splitlines()))
        faults = [fault for fault in faults if without_line(fault.name) in listed]
    # pytest lists every earlier folder to number the next, so few are kept.
    quick = ["--tb=native", "-o", "tmp_path_retention_policy=failed"]
    return pytest.main(["-q", "-n0", *quick, *options.tests], plugins=[Mutator(faults)])


if __name__ == "__main__":
    sys.exit(main())
