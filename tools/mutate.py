"""Mutation testing: plant one fault at a time in the code that decides ratings, and see whether a test fails.

    python -m tools.mutate [PART_OF_A_PATH ...]

The tests run once, to learn which reach each line. Then each fault is put into its function in a forked
process, which runs those tests until one fails. This needs a system that can fork.
mutmut is not used because it passes over decorated classes, and each kind of evidence is a dataclass.
"""

from __future__ import annotations

import ast
import gc
import importlib
import os
import pickle
import signal
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from types import CodeType, FrameType, FunctionType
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
SECONDS_FOR_A_FAULT = 5
"""A fault survives when the tests that reach it have passed for this long."""
OPPOSITES = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn, ast.Lt: ast.LtE, ast.Gt: ast.GtE}
OPPOSITES |= {other: sign for sign, other in OPPOSITES.items()}


class Fault(NamedTuple):
    file: Path
    index: int
    """Of the node, in the order of ``ast.walk``."""
    line: int
    old: str
    new: ast.expr


def replacements(node: ast.AST) -> Iterator[ast.expr]:
    """Each wrong form of an expression."""
    match node:
        case ast.Compare(ops=[sign]) if type(sign) in OPPOSITES:
            yield ast.Compare(node.left, [OPPOSITES[type(sign)]()], node.comparators)
        case ast.BoolOp(values=values):  # one condition is forgotten
            for index in range(len(values)):
                rest = values[:index] + values[index + 1 :]
                yield ast.BoolOp(node.op, rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(op=ast.Not()):
            yield node.operand
        case ast.IfExp():
            yield from (node.body, node.orelse)
        case ast.Call(func=ast.Name(id="any" | "all" as name)):
            yield ast.Call(ast.Name("all" if name == "any" else "any", ast.Load()), node.args, [])


def faults_in(file: Path) -> Iterator[Fault]:
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    in_functions = {inner for node in nodes if isinstance(node, ast.FunctionDef) for inner in ast.walk(node)}
    guards = {node.test for node in nodes if isinstance(node, ast.If)}
    for index, node in enumerate(nodes):
        if node in in_functions and isinstance(node, ast.expr):
            for new in (*replacements(node), *([ast.Constant(False)] if node in guards else [])):
                yield Fault(file, index, node.lineno, ast.unparse(node), new)


def plant(fault: Fault) -> None:
    """Give the functions of the fault's module their new code, in this process."""
    tree = ast.parse(fault.file.read_text("utf-8"))
    old = list(ast.walk(tree))[fault.index]

    class Planter(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return ast.copy_location(fault.new, old) if node is old else self.generic_visit(node)

    pending = [compile(ast.fix_missing_locations(Planter().visit(tree)), str(fault.file), "exec")]
    for code in pending:
        pending += (inner for inner in code.co_consts if isinstance(inner, CodeType))
    by_place = {(code.co_qualname, code.co_firstlineno): code for code in pending}
    for function in FUNCTIONS[str(fault.file)]:
        old_code = function.__code__
        function.__code__ = by_place.get((old_code.co_qualname, old_code.co_firstlineno), old_code)


_CACHED = type(cache(len))
FUNCTIONS: dict[str, list[FunctionType]] = defaultdict(list)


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


def passes(test: pytest.Item) -> bool:
    # With another test to follow, the fixtures of the session are kept.
    return not any(report.failed for report in runtestprotocol(test, log=False, nextitem=test.session))  # type: ignore[arg-type]


def reach(tests: list[pytest.Item], files: list[Path]) -> dict[tuple[str, int], list[tuple[float, int]]]:
    """For each line, the time and the index of each passing test that runs it."""
    names, lines, found = set(map(str, files)), set[tuple[str, int]](), defaultdict(list)

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename in names:
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return trace
        return None

    for index, test in enumerate(tests):
        lines.clear()
        start = time.process_time()
        sys.settrace(trace)
        is_passed = passes(test)
        sys.settrace(None)
        for line in lines if is_passed else ():
            found[line].append((time.process_time() - start, index))
    return dict(found)


def killer(fault: Fault, tests: list[pytest.Item], order: list[int]) -> int:
    """The index of the first of these tests that fails with the fault, or -1."""
    plant(fault)
    start = time.process_time()
    in_time = takewhile(lambda _index: time.process_time() - start < SECONDS_FOR_A_FAULT, order)
    return next((index for index in in_time if not passes(tests[index])), -1)


def likeliest_first(
    reaching: list[tuple[float, int]], tests: list[pytest.Item], file: Path, kills: Counter[int]
) -> list[int]:
    """Tests that have found a fault in the file, then those named after it, and the quickest of each."""

    def rank(timed: tuple[float, int]) -> tuple[bool, bool, float]:
        return not kills[timed[1]], file.stem not in tests[timed[1]].path.stem, timed[0]

    return [index for _seconds, index in sorted(reaching, key=rank)]


class Mutator:
    def __init__(self, files: list[Path]) -> None:
        self._files = files

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for file in self._files:
            importlib.import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
        for function in gc.get_objects():
            if type(function) is FunctionType:
                FUNCTIONS[function.__code__.co_filename].append(function)
        tests, counts = session.items, Counter[str]()
        reached = forked(lambda: reach(tests, self._files))
        self._warm_up(tests)
        kills: dict[Path, Counter[int]] = defaultdict(Counter)
        for fault in (fault for file in self._files for fault in faults_in(file)):
            reaching = reached.get((str(fault.file), fault.line), [])
            order = likeliest_first(reaching, tests, fault.file, kills[fault.file])
            index = forked(partial(killer, fault, tests, order), 60)
            kills[fault.file][index] += 1
            is_alive = index == -1
            outcome = "killed" if not is_alive else "survived" if reaching else "not reached"
            counts[outcome] += 1
            if is_alive:
                where = f"{fault.file.relative_to(ROOT)}:{fault.line}"
                print(f"{where}: {outcome}: {fault.old[:150]} -> {ast.unparse(fault.new)[:150]}", flush=True)
        print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
        return True

    def _warm_up(self, tests: list[pytest.Item]) -> None:
        """One build loads Sphinx for every copy of this process. Our own results must go."""
        passes(next(test for test in tests if "site" in test.fixturenames))  # type: ignore[attr-defined]
        for cached in gc.get_objects():
            if type(cached) is _CACHED and cached.__module__.startswith("sphinx_evidence.english"):
                cached.cache_clear()
        gc.freeze()


def main(*parts: str) -> int:
    files = sorted(file for pattern in SOURCES for file in (ROOT / "sphinx_evidence").glob(pattern))
    files = [file for file in files if not parts or any(part in file.as_posix() for part in parts)]
    return pytest.main(["-q", "-n0", *TESTS], plugins=[Mutator([f for f in files if f.stem != "__init__"])])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
