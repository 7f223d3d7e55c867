"""The value that a Python name has once its file has run, where nothing in that file leaves it in doubt."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sphinx_evidence.code.definitions import AT_RUN_TIME, Unknown, Value
from sphinx_evidence.code.languages.python.names import LOOP, Named, PythonFile, is_enum_member, items_of
from sphinx_evidence.code.languages.python.scopes import Binding, Scope
from sphinx_evidence.code.languages.python.syntax import chain_of, names_a_metaclass, string_in
from sphinx_evidence.code.languages.python.values import Evaluator

_CONSTRUCTORS = ("__init__", "__post_init__", "__attrs_post_init__", "model_post_init")
_PIN_IT = "Pin it instead: `sphinx-evidence cite` prints the address."


def value_of(named: Named, *, as_first: bool = False) -> Value:
    """With ``as_first``, as a pin of version 1 takes it: fewer kinds of value are read."""
    key = named, as_first
    if key not in named.file.values:
        named.file.values[key] = Unknown(LOOP)
        try:
            named.file.values[key] = _evaluate(named, as_first)
        except Unknown as error:
            named.file.values[key] = Unknown(str(error), error.fix or _PIN_IT)
        except RecursionError:
            named.file.values[key] = Unknown("its value is nested too deeply to work out")
    found = named.file.values[key]
    if isinstance(found, Unknown):
        raise Unknown(str(found), found.fix)
    return found


def _evaluate(named: Named, as_first: bool) -> Value:
    binding = named.bindings[0]
    _require_one_meaning(named)
    if binding.imported:
        raise Unknown(
            f"it comes from `{binding.imported.module or '.'}`, where it cannot be found in the project"
        )
    if named.expression is None:
        raise Unknown(
            "it has no default" if isinstance(binding.node, ast.arg | ast.AnnAssign) else AT_RUN_TIME
        )

    def lookup(steps: list[str]) -> Value:
        found = named.file.lookup(binding.scope, steps)
        if found == named and named.scope.outer:  # `size = size` in a class means the outer one
            found = named.file.lookup(named.scope.outer, steps)
        if not as_first and isinstance(found, Named) and is_enum_member(found):
            return _member_value(found)
        if not isinstance(found, Named) or found.declaration or _is_not_constant(found, binding):
            raise Unknown(AT_RUN_TIME)
        try:
            return value_of(found, as_first=as_first)
        except Unknown as error:
            is_told = str(error).startswith("it uses")
            raise Unknown(str(error) if is_told else f"it uses `{'.'.join(steps)}`, and {error}") from None

    value = Evaluator(lookup, partial(named.file.origin, binding.scope), as_first).value(named.expression)
    if named.item or not value.is_single:
        for change in named.file.top.changes.get(f"{named.name}[]", []):
            if not (value.is_single and _sets_another_key(change, named)):
                raise Unknown(f"it is changed on line {vars(change)['lineno']}")
    if not as_first and named.scope.outer and len(_class_bindings(named.scope, named.scope.outer)) > 1:
        raise Unknown("its class is defined twice")
    if not as_first and (overwriting := _overwriting(named)):
        raise Unknown(f"it is overwritten on line {vars(overwriting[0])['lineno']}")
    if not as_first and not (value.is_single or value.is_default or named.is_argument):
        _require_as_written(named, value)
    has_setter = named.name in named.scope.fields and isinstance(named.scope.node, ast.ClassDef)
    is_default = has_setter and binding.scope is named.scope
    return value._replace(is_default=True) if is_default or named.is_argument else value


def _require_as_written(named: Named, value: Value) -> None:
    if is_enum_member(named) and isinstance(value.data, tuple):
        raise Unknown("its enumeration may take its value apart")
    if value.data in ([], {}, set()) and not named.item:
        nodes = ast.walk(named.file.top.node)
        if sum(named.name in (getattr(node, "id", ""), getattr(node, "attr", "")) for node in nodes) > 1:
            raise Unknown("it starts empty, and its file may fill it")


def _overwriting(named: Named) -> list[ast.AST]:
    """What replaces an argument on the object made from it, or a class's attribute on instances."""
    if named.item:
        keys = [key for key, item in items_of(named.bindings[0].expression).items() if item is named.item]
        return [node for key in keys for node in named.file.top.changes.get(f"{named.name}.{key}", ())]
    if not isinstance(named.scope.node, ast.ClassDef) or named.bindings[0].scope is not named.scope:
        return []
    remakers = (node for maker in _remakers(named.file, named.scope) for node in ast.walk(maker))
    return [node for node in remakers if string_in(node) == named.name] or [
        field.node
        for scope in _with_bases(named.file, named.scope)
        for field in scope.fields.get(named.name, ())
        if field.scope.name[-1] in _CONSTRUCTORS
        and field.node in field.scope.node.body
        and not _reads_attribute(field.expression, named.name)
    ]


def _with_bases(file: PythonFile, scope: Scope) -> list[Scope]:
    """A class, and those of its bases that its file has."""
    scopes = [scope]
    for each in scopes:
        names = (chain_of(base) for base in getattr(each.node, "bases", ()))
        bindings = (binding for name in names if name for binding in file.top.bindings.get(name[0], ()))
        bases = (file.top.of(binding.node) for binding in bindings if isinstance(binding.node, ast.ClassDef))
        scopes += [base for base in bases if base not in scopes]
    return scopes


def _require_one_meaning(named: Named) -> None:
    first = named.bindings[0]
    if named.is_argument:
        return  # its default stays the default, whatever the function does with it
    others = [*(binding.node for binding in named.bindings[1:]), *named.file.reassignments(named)]
    if others:
        lines = sorted((first.node.lineno, vars(others[0])["lineno"]))
        raise Unknown(f"it is assigned twice, on lines {lines[0]} and {lines[1]}")
    if _has_metaclass(named.file, named.scope, set()):
        raise Unknown("its class has a metaclass, which may change it")
    if first.is_conditional and not first.imported:
        raise Unknown("it is assigned only under a condition")
    for star, line in named.scope.stars:
        other = named.file.open(star) if line > first.node.lineno else named.file
        if other is None or (other is not named.file and other.member(named.name)):
            raise Unknown(f"the `import *` on line {line} may replace it")


def _reads_attribute(expression: ast.expr | None, name: str) -> bool:
    return expression is not None and any(getattr(node, "attr", "") == name for node in ast.walk(expression))


def _member_value(named: Named) -> Value:
    with suppress(Unknown):
        if isinstance(data := value_of(named).data, str | int | float):
            return Value(data, member=named.name)
    return Value(named.name, member=named.name)


def _sets_another_key(change: ast.AST, named: Named) -> bool:
    """``TABLE["a"] = 1`` leaves the rest of the table as it was."""
    table = named.bindings[0].expression
    match getattr(change, "targets", None) or [getattr(change, "target", None)]:
        case [ast.Subscript(value=ast.Name(), slice=ast.Constant(value=str(key)))]:
            items = items_of(table) if isinstance(table, ast.Dict) else {}
            return any(item is named.item for other, item in items.items() if other != key)
    return False


def _is_not_constant(found: Named, user: Binding) -> bool:
    """A parameter holds whatever is passed, and a member of an enumeration is more than its value."""
    holder = found.scope.node
    is_member = isinstance(holder, ast.ClassDef) and bool(holder.bases) and found.scope is not user.scope
    return is_member or isinstance(found.bindings[0].node, ast.arg)


def _remakers(file: PythonFile, scope: Scope) -> Iterator[ast.AST]:
    """The classes that make a base of this class anew, as in ``Base = Meta("Base", (Base,), {})``."""
    bases = (step for base in getattr(scope.node, "bases", ()) for step in chain_of(base)[:1])
    for binding in (each for base in bases for each in file.top.bindings.get(base, ())[1:]):
        maker = chain_of(binding.expression.func) if isinstance(binding.expression, ast.Call) else []
        yield from (each.node for step in maker[:1] for each in file.top.bindings.get(step, ()))


def _has_metaclass(file: PythonFile, scope: Scope, seen: set[Scope]) -> bool:
    node = scope.node
    if not isinstance(node, ast.ClassDef) or scope in seen or scope.outer is None:
        return False
    seen.add(scope)
    if names_a_metaclass(node):
        return True
    bases = (file.lookup(scope.outer, steps) for steps in map(chain_of, node.bases) if steps)
    return any(
        _has_metaclass(base.file, base.scope.of(base.declaration), seen)
        for base in bases
        if isinstance(base, Named) and base.declaration
    )


def _class_bindings(scope: Scope, outer: Scope) -> list[Binding]:
    return [each for each in outer.bindings.get(scope.name[-1], ()) if isinstance(each.node, ast.ClassDef)]
