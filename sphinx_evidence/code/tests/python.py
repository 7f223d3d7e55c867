"""Tests as pytest finds them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from sphinx_evidence.code.codebase import Codebase, Missing
from sphinx_evidence.code.definitions import Name, Unknown
from sphinx_evidence.code.languages.python.names import Named, PythonFile, descend
from sphinx_evidence.code.languages.python.syntax import Function, chain_of, parameters_of
from sphinx_evidence.code.tests.model import (
    NOT_A_TEST,
    FoundTest,
    MayBeInherited,
    NotOneTest,
    ReportedName,
    steps_of,
)


def find(code: Codebase, path: Path, written: str) -> FoundTest:
    plain, bracket, case = written.partition("[")
    name, module = steps_of(plain), code.module(path)
    if not isinstance(module, PythonFile):
        raise Missing("the file does not exist")
    try:
        definition = code.find(path, name)
    except Missing as error:
        if module.may_come_from_outside(name):
            raise MayBeInherited(str(error), error.fix) from None
        raise
    if definition.kind != "function":
        is_selector = definition.kind == "type" or module.may_come_from_outside(name)
        raise (NotOneTest if is_selector else Unknown)(*NOT_A_TEST)
    marks = list(_marks(module, name))
    # pytest-xdist adds `@GROUP` to a name, and pytest-subtests a space and the subtest.
    reported = ReportedName(re.escape(name[-1] + bracket + case) + r"(?:[\[ @].*)?")
    return FoundTest(
        path,
        name,
        definition,
        any(_is_skip(mark) for _owner, mark in marks),
        (reported,),
        listed=1 if bracket else _listed(code, module, name, marks),
        case=bracket + case,
    )


def _marks(module: PythonFile, name: Name) -> Iterator[tuple[Named, ast.expr]]:
    """The decorators of a test and of its classes, and each `pytestmark` around it, with their owners."""
    for size in range(len(name)):
        declared = descend(module, name[: size + 1])
        if isinstance(declared, Named) and declared.declaration:
            yield from _decorators(declared)
        variable = descend(module, (*name[:size], "pytestmark"))
        if isinstance(variable, Named) and variable.expression and not variable.bindings[0].is_conditional:
            marks = getattr(variable.expression, "elts", [variable.expression])
            yield from ((variable, mark) for mark in marks)


def _decorators(declared: Named) -> Iterator[tuple[Named, ast.expr]]:
    """With those of a class's bases. One that is only a name gives what that name holds."""
    owners = [declared]
    for owner in owners:  # the list grows by the bases of each
        for mark in getattr(owner.declaration, "decorator_list", ()):
            alias = _named(owner, mark)
            yield (alias, alias.expression) if alias and alias.expression else (owner, mark)
        bases = (_named(owner, base) for base in getattr(owner.declaration, "bases", ()))
        owners += (base for base in bases if base and base not in owners)


def _named(owner: Named, node: ast.expr) -> Named | None:
    found = owner.file.lookup(owner.scope, steps) if (steps := chain_of(node)) else None
    return found if isinstance(found, Named) else None


def _word(mark: ast.expr) -> str:
    return "".join(chain_of(mark.func if isinstance(mark, ast.Call) else mark)[-1:])


def _argument(mark: ast.expr, keyword: str, position: int) -> ast.expr | None:
    if not isinstance(mark, ast.Call):
        return None
    given = [*mark.args[position : position + 1], *(k.value for k in mark.keywords if k.arg == keyword)]
    return given[0] if given else None


def _is_skip(mark: ast.expr) -> bool:
    if _word(mark) == "xfail":
        return _argument(mark, "condition", 0) is None
    return _word(mark) in ("skip", "expectedFailure")


def _listed(code: Codebase, module: PythonFile, name: Name, marks: list[tuple[Named, ast.expr]]) -> int:
    """The product of the lengths of its lists of parameters, and of those of its fixtures."""
    count, given = 1, set()
    for owner, mark in marks:
        if _word(mark) == "parametrize":
            count *= _length(owner, _argument(mark, "argvalues", 1))
            given.update(re.findall(r"\w+", ast.unparse(_argument(mark, "argnames", 0) or mark)))
    test = descend(module, name)
    if isinstance(test, Named) and isinstance(test.declaration, Function):
        for parameter, default in parameters_of(test.declaration):
            if parameter.arg not in given and default is None:
                count *= _fixture_cases(code, module, name[:-1], parameter.arg)
    return count


def _fixture_cases(code: Codebase, module: PythonFile, classes: Name, fixture: str) -> int:
    places = [(module.path, (*classes, fixture)), (module.path, (fixture,))]
    places += [(f / "conftest.py", (fixture,)) for f in module.path.parents if f.is_relative_to(code.root)]
    for path, name in places:
        try:
            holder = code.imported(path, module.path)
            found = descend(holder, name) if isinstance(holder, PythonFile) else None
        except Unknown:
            return 1
        if isinstance(found, Named) and found.declaration:
            marks = (mark for mark in found.declaration.decorator_list if _word(mark) == "fixture")
            return max((_length(found, _argument(mark, "params", 1)) for mark in marks), default=1)
    return 1


def _length(owner: Named, cases: ast.expr | None) -> int:
    """How many items a list surely has, or 1 if the source does not show it."""
    if cases and (steps := chain_of(cases)):
        found = owner.file.lookup(owner.scope, steps)
        cases = found.expression if isinstance(found, Named) and len(found.bindings) == 1 else None
    match cases:
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return sum(not isinstance(item, ast.Starred) for item in items) or 1
        case ast.Call(func=ast.Name(id="range"), args=[ast.Constant(value=int(count))]):
            return count
    return 1
