"""The calls that are seen through to a value, and those that give a setting its default.

A claim trusts only the tables, which go by a function's resolved name. The audit also takes the
likely defaults, which go by how a call is spelt.
"""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

from sphinx_evidence.code.languages.python.syntax import chain_of, string_in


def _path(first: str, *more: str) -> str:
    return posixpath.join(first, *more)


def _text(data: object) -> str:
    if not isinstance(data, str | int | float):
        raise TypeError
    return str(data)


_BUILT_IN = (int, float, bool, tuple, list, set, frozenset, dict, min, max, len)
FIRST_WRAPPERS: dict[str, Callable[..., Any]] = {
    "datetime.timedelta": timedelta,
    **{f"builtins.{function.__name__}": function for function in _BUILT_IN},
}
"""Those that a pin of version 1 sees through. It covers a constant by its value, so these never change."""
WRAPPERS: dict[str, Callable[..., Any]] = FIRST_WRAPPERS | {
    **{f"pathlib.{kind}Path": _path for kind in ("", "Pure", "Posix", "PurePosix")},
    "decimal.Decimal": float,
    "builtins.str": _text,
    "types.MappingProxyType": dict,
}


class Declarer(NamedTuple):
    """A function whose argument ``default`` is the value until something gives another."""

    pattern: str
    position: int | None
    """Where that argument stands when it has no keyword."""

    def default_in(self, call: ast.Call) -> ast.expr | None:
        for keyword in call.keywords:
            if keyword.arg == "default":
                return keyword.value
        if self.position is not None and self.position < len(call.args):
            return call.args[self.position]
        return None


def made_by_factory(call: ast.Call) -> ast.expr | None:
    """What ``default_factory=list`` or ``factory=lambda: [1]`` gives."""
    for keyword in call.keywords:
        if keyword.arg in ("default_factory", "factory"):
            factory = keyword.value
            return factory.body if isinstance(factory, ast.Lambda) else ast.Call(factory, [], [])
    return None


_FIRST_DECLARERS = (
    Declarer(r"os\.environ\.get|os\.getenv", 1),
    Declarer(r"(?:pydantic|sqlmodel).*\.[Ff]ield", 0),
    Declarer(r"(?!builtins\.)(?:.*\.)?[Ff]ield", None),
)
_DECLARERS = (
    *_FIRST_DECLARERS,
    Declarer(r"attrs?\.(?:ib|attrib)|typer\.(?:Option|Argument)", 0),
    Declarer(r"environs?\.Env\(\)\.(?:str|int|float|bool|list|tuple|dict|path|url)", 1),
    Declarer(r"environs?\.Env\(\)|decouple\.config|starlette\.config\.Config\(\)", None),
)
_DECLARES_OPTION = ("add_argument", "add_option", "option", "argument")


def declarer_named(function: str, *, as_first: bool = False) -> Declarer | None:
    """The row for a function's full name, if it declares a default."""
    rows = _FIRST_DECLARERS if as_first else _DECLARERS
    return next((row for row in rows if re.fullmatch(row.pattern, function)), None)


def other_default(code: ast.AST, name: str) -> int:
    """The line on which argparse or click is told to replace an option's own default, or 0."""
    for call in (node for node in ast.walk(code) if isinstance(node, ast.Call)):
        keywords = {keyword.arg for keyword in call.keywords}
        if getattr(call.func, "attr", "") == "set_defaults" and keywords & {name, None}:
            return call.lineno
        texts = {string_in(node) for node in ast.walk(call)}
        if name in texts and ("default_map" in texts or "flag_value" in keywords):
            return call.lineno
    return 0


def option_default(call: ast.Call, name: str) -> ast.expr | None:
    """The default that a call of argparse or click gives the option which is stored under this name."""
    function = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    given = likely_default(call) if function in _DECLARES_OPTION else None
    texts = map(string_in, (*call.args, *(each.value for each in call.keywords if each.arg == "dest")))
    names = {text.partition("/")[0].lstrip("-").replace("-", "_") for text in texts if text}
    if given and name.lstrip("-").replace("-", "_") in names:
        return given.value if given.step else ast.copy_location(given.value, call)
    return None


OF_SETTINGS = re.compile(r"(?i)conf|setting|option|default")
_DECLARES = re.compile(r"(?i).*(?:opt|option|argument|ini|define|flag|param|parameter)")
_LOOKS_UP = re.compile(r"(?i)_*(?:get\w*|pop|setdefault|define|env|(?!set_|override)\w*(?:setting|conf)\w*)")
_FROM_ENVIRONMENT = re.compile(r"env (?:str|int|bool|float|list)|(?:\w+ )?(?!set)(?:\w*_)?env(?:_\w+)?")
_IS_INI = re.compile(r"(?i)conf|parser|cfg")
_DESCRIBES = re.compile(r"(?:[A-Z]\w*)?(?:Setting|Option|Opt|Param|Parameter)")
_HAS_MORE = re.compile(r"define|add_config_value")
_TAKES_IT_FIRST = re.compile(r"Option|Setting|C?(?:Int|Bool|Float|Unicode)|Integer|\w+Value|_\w+_marker")
_MADE: dict[str, Callable[[], ast.expr]] = {"list": lambda: ast.List([]), "dict": lambda: ast.Dict([], [])}


class Given(NamedTuple):
    name: str
    """Empty where the call leaves the name to whatever it is assigned to."""
    value: ast.expr
    step: str
    """The argument, as an address spells it. Empty where the default is implied."""
    kind: str = "call"
    """Or ``switch``, ``parameter`` for a keyword that the function around it accepts, or ``fallback`` for a
    look-up in something that may not hold settings."""


def likely_default(call: ast.Call) -> Given | None:
    """The default that a call such as ``add_argument`` or ``getattr(settings, ...)`` seems to give."""
    function = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if made := _MADE.get(getattr(keywords.get("default_factory"), "id", "")):
        return Given("", ast.copy_location(made(), call), "")
    step = next((key for key in ("default", "default_value", "fallback") if key in keywords), "")
    arguments = call.args[1:] if function == "getattr" else call.args
    if not step:
        return _by_position(call, function, arguments)
    if "name" in keywords and not arguments:
        arguments, function = [keywords["name"]], "define"
    return _by_keyword(call, function, arguments, Given("", keywords[step], step))


def _by_keyword(call: ast.Call, function: str, arguments: list[ast.expr], given: Given) -> Given | None:
    if function[:1].isupper() and not _DECLARES.fullmatch(function):  # `size = Number(default=3)`
        return given
    texts = [string_in(argument) for argument in arguments]
    if function.startswith("get") and function != "getattr" and len(texts) == 2 and texts[1] is not None:
        return given._replace(name=texts[1], kind="fallback")  # after the section of an INI file
    if not texts or texts[0] is None:
        return None if call.args else given
    if _DECLARES.fullmatch(function):
        return given._replace(name=_option_name(texts))
    return _looked_up(call, function, arguments, given._replace(name=texts[0]))


def _by_position(call: ast.Call, function: str, arguments: list[ast.expr]) -> Given | None:
    if _TAKES_IT_FIRST.fullmatch(function) and len(arguments) == 1:
        return Given("", arguments[0], "0")
    texts = [string_in(argument) for argument in arguments]
    if function.startswith("get") and function != "getattr" and len(texts) == 3 and texts[1] is not None:
        has_other_section = texts[0] not in (None, texts[1])
        if not has_other_section or _IS_INI.search(ast.unparse(call.func)):
            return Given(texts[1], arguments[2], "2", "fallback")
    if not texts or texts[0] is None:
        return None
    name = texts[0]
    if _DECLARES.fullmatch(function) and name.startswith("-"):
        return _switch(_option_name(texts), call)
    if len(arguments) == 1:
        return _optional_setting(call, function, name)
    if _DESCRIBES.fullmatch(function):  # the second argument may as well be the help
        return Given(name, arguments[1], "1", "fallback")
    given = Given(name, arguments[1], str(call.args.index(arguments[1])))
    return _looked_up(call, function, arguments, given)


def _option_name(texts: list[str | None]) -> str:
    """The long one of an option's spellings, and the first of click's ``--on/--off``."""
    spellings = [text for text in texts if text is not None]
    name = next((text for text in spellings if text.startswith("--")), spellings[0])
    return name.partition("/")[0]


def _switch(name: str, call: ast.Call) -> Given | None:
    given = {keyword.arg: getattr(keyword.value, "value", "") for keyword in call.keywords}
    is_switch = (given.get("action") == "store_true" and "dest" not in given) or given.get("is_flag") is True
    return Given(name, ast.Constant(False, lineno=call.lineno), "", "switch") if is_switch else None


def _holder(call: ast.Call, function: str) -> str:
    """The last two names of what is asked, such as ``config get``."""
    return " ".join(chain_of(call.args[0] if function == "getattr" else call.func)[-2:])


def _optional_setting(call: ast.Call, function: str, name: str) -> Given | None:
    is_of_settings = function == "get" and name.isupper() and OF_SETTINGS.search(_holder(call, function))
    if (function in ("setting", "getenv") or is_of_settings) and not call.keywords:
        return Given(name, ast.Constant(None, lineno=call.lineno), "")
    return None


def _looked_up(call: ast.Call, function: str, arguments: list[ast.expr], given: Given) -> Given | None:
    holder = _holder(call, function)
    if not (_LOOKS_UP.fullmatch(function) or _FROM_ENVIRONMENT.fullmatch(holder)):
        return None
    if len(arguments) > 2 and not _HAS_MORE.fullmatch(function):
        return None
    if chain_of(given.value)[-1:] == [given.name]:  # it only hands on a default that is given elsewhere
        return None
    if re.match(r"kw(?:args?|s)? ", holder):
        return given._replace(kind="parameter")
    both = f"{given.name} {getattr(given.value, 'value', '')!r}"
    if re.search(r"(?i)(?:config|parser|cfg) get", holder) and re.fullmatch(r"[a-z_]+ '[a-z_]+'", both):
        return None  # a section and a key of an INI file
    is_setting = OF_SETTINGS.search(holder.removesuffix("setdefault")) or given.name.isupper()
    return given if is_setting else given._replace(kind="fallback")
