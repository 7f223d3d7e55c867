"""The flags that a Python file declares for a command line, with argparse, click, typer and their like."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages.python.expressions import expression_of
from sphinx_evidence.code.languages.python.names import Named, PythonFile
from sphinx_evidence.code.languages.python.syntax import Function, chain_of, parameters_of, string_in

_DECLARES = re.compile(r"(?i)\w*(?:option|argument)|(?:\w+_)?(?:opt|arg|flag)")
_FLAG = re.compile(r"(?<![\w-])--?\w[\w.-]*")
_PASSES_ON = re.compile(r"parse_known\w*args|REMAINDER|ignore_unknown_options|allow_interspersed_args")
_MAY_DECLARE = re.compile(r"""["']-|add_argument|typer|click""")


class Option(NamedTuple):
    flags: tuple[str, ...]
    file: Path
    line: int
    command: str
    """The subcommand that has it. Empty if several may."""
    choices: tuple[str, ...]
    """Empty if it takes any value, or if they are worked out at run time."""


@dataclass
class Parsers:
    """All the parsers of a file or of a project, taken together."""

    options: list[Option] = field(default_factory=list)
    programs: set[str] = field(default_factory=set)
    passes_on: bool = False
    """Some command accepts flags that it does not declare."""
    computes_flags: bool = False
    abbreviates: bool = False

    def update(self, other: Parsers) -> None:
        self.options += other.options
        self.programs |= other.programs
        self.passes_on |= other.passes_on
        self.computes_flags |= other.computes_flags
        self.abbreviates |= other.abbreviates


class TyperOption(NamedTuple):
    flags: tuple[str, ...]
    function: Function
    parameter: ast.arg
    default: ast.expr | None


def parsers_of(module: PythonFile, text: str) -> Parsers:
    parsers = Parsers(passes_on=bool(_PASSES_ON.search(text)))
    if not _MAY_DECLARE.search(text):
        return parsers
    for call, command in _calls(module.top.node, {}):
        function = _called(call)
        if function.endswith("Parser") and (program := string_in(_keyword(call, "prog"))):
            parsers.programs.add(program)
        if not _DECLARES.fullmatch(function):
            continue
        parsers.abbreviates |= function in ("add_argument", "add_option")
        if call.args and string_in(call.args[0]) is None and function.islower():
            parsers.computes_flags = True
        if flags := _flags(call):
            parsers.options.append(Option(flags, module.path, call.lineno, command, _choices(module, call)))
    for flags, function_node, parameter, _default in typer_options(module):
        choices = _choices_of_type(module, parameter.annotation)
        parsers.options = [each for each in parsers.options if not _is_part_of(each, flags, function_node)]
        parsers.options.append(Option(flags, module.path, parameter.lineno, _command(function_node), choices))
    return parsers


def _is_part_of(option: Option, flags: tuple[str, ...], function: Function) -> bool:
    return option.flags == flags and function.lineno <= option.line <= function.body[0].lineno


def _calls(node: ast.AST, subparsers: dict[str, str]) -> Iterator[tuple[ast.Call, str]]:
    """Each call in the file's order, with its subcommand. ``subparsers`` has those of variables so far."""
    if isinstance(node, Function):
        subparsers = {}
        yield from ((each, _command(node)) for each in node.decorator_list if isinstance(each, ast.Call))
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Call) and child not in getattr(node, "decorator_list", ()):
            yield child, subparsers.get(".".join(chain_of(child.func)[:-1]), "")
        yield from _calls(child, subparsers)
    match node:
        case ast.Assign(targets=[target], value=value) if name := ".".join(chain_of(target)):
            is_subparser = isinstance(value, ast.Call) and _called(value) == "add_parser"
            subparsers[name] = (is_subparser and _first_text(value)) or ""


def _command(function: Function) -> str:
    """The subcommand that a function of click or typer is, if it is one."""
    for decorator in function.decorator_list:
        if _called(decorator) == "command":
            return _first_text(decorator) or function.name.replace("_", "-")
    return ""


def _called(node: ast.expr) -> str:
    function = node.func if isinstance(node, ast.Call) else node
    return str(getattr(function, "attr", None) or getattr(function, "id", ""))


def _keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def _first_text(node: ast.expr) -> str | None:
    if not isinstance(node, ast.Call):
        return None
    return string_in(node.args[0] if node.args else _keyword(node, "name"))


def _flags(call: ast.Call) -> tuple[str, ...]:
    """Also both of click's ``--on/--off``, and the negation that argparse may add."""
    items = (item for argument in call.args for item in getattr(argument, "elts", [argument]))
    texts = (text.strip() for text in map(string_in, items) if text)
    flags = [flag for text in texts if text.startswith(("-", "/-")) for flag in _FLAG.findall(text)]
    if (action := _keyword(call, "action")) and _called(action) == "BooleanOptionalAction":
        flags += [f"--no-{flag[2:]}" for flag in flags if flag.startswith("--")]
    return tuple(flags)


def _choices(module: PythonFile, call: ast.Call) -> tuple[str, ...]:
    given, kind = _keyword(call, "choices"), _keyword(call, "type")
    if isinstance(kind, ast.Call) and _called(kind) == "Choice" and kind.args:
        given = kind.args[0]
    elif kind and _called(kind) not in ("str", "int", "lower", "upper"):
        return ()  # it is what the type makes of the text that must be among them
    value = expression_of(module, given).value if given else None
    if value is None or value.is_single or not all(isinstance(item, str | int) for item in value.data):
        return ()
    return tuple(sorted(map(str, value.data)))


def _choices_of_type(module: PythonFile, annotation: ast.expr | None) -> tuple[str, ...]:
    """The values of a ``Literal`` or an enumeration, also inside ``Optional`` or ``Annotated``."""
    match annotation:
        case ast.Subscript(value=outer, slice=inner):
            items = getattr(inner, "elts", [inner])
            if _called(outer) == "Literal":
                return _texts(items)
            return _choices_of_type(module, items[0]) if _called(outer) in ("Annotated", "Optional") else ()
        case ast.BinOp(left=left, right=ast.Constant(value=None)):
            return _choices_of_type(module, left)
        case ast.Name(id=name):
            with contextlib.suppress(Unknown):
                found = module.lookup(module.top, [name])
                enum = found.declaration if isinstance(found, Named) else None
                if isinstance(enum, ast.ClassDef) and any("Enum" in _called(base) for base in enum.bases):
                    return _texts([each.value for each in enum.body if isinstance(each, ast.Assign)])
    return ()


def _texts(nodes: list[ast.expr]) -> tuple[str, ...]:
    """None at all, unless each is a string."""
    texts = [text for text in map(string_in, nodes) if text is not None]
    return tuple(sorted(texts)) if len(texts) == len(nodes) else ()


def typer_options(module: PythonFile) -> Iterator[TyperOption]:
    """Typer makes a flag of each parameter of a command that has a default or an ``Option``."""
    imports = (binding.imported for bindings in module.top.bindings.values() for binding in bindings)
    if not any(imported and imported.module == "typer" for imported in imports):
        return
    nodes = list(ast.walk(module.top.node))
    runs = (node for node in nodes if isinstance(node, ast.Call) and _called(node.func) in ("run", "command"))
    passed = {step for call in runs for argument in call.args for step in chain_of(argument)}
    for function in (node for node in nodes if isinstance(node, Function)):
        decorators = {_called(decorator) for decorator in function.decorator_list}
        is_command = function.name in passed or bool(decorators & {"command", "callback"})
        for parameter, default in parameters_of(function):
            parts = (part for node in (default, parameter.annotation) if node for part in ast.walk(node))
            calls = {_called(part): part for part in parts if isinstance(part, ast.Call)}
            option = calls.get("Option")
            if option or (is_command and default and "Argument" not in calls):
                if option is not None and option is default:
                    default = option.args[0] if option.args else _keyword(option, "default")
                name = parameter.arg.replace("_", "-")
                is_switch = "bool" in ast.dump(parameter.annotation or parameter)
                implied = (f"--{name}", f"--no-{name}") if is_switch else (f"--{name}",)
                yield TyperOption((option and _flags(option)) or implied, function, parameter, default)
