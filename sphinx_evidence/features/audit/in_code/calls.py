"""Calls that give a setting its default, such as ``add_argument`` and ``getattr(settings, ...)``."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from typing import NamedTuple

from sphinx_evidence.code.languages.python.scopes import chain_of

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


def default_given(call: ast.Call) -> Given | None:
    function = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    named = next((key for key in ("default", "default_value", "fallback") if key in keywords), "")
    if made := _MADE.get(getattr(keywords.get("default_factory"), "id", "")):
        return Given("", ast.copy_location(made(), call), "")
    if _TAKES_IT_FIRST.fullmatch(function) and not named and len(call.args) == 1:
        return Given("", call.args[0], "0")
    arguments = call.args[function == "getattr" :]
    if named and "name" in keywords and not arguments:
        arguments, function = [keywords["name"]], "define"
    if named and function[:1].isupper() and not _DECLARES.fullmatch(function):  # `size = Number(default=3)`
        return Given("", keywords[named], named)
    texts = [a.value for a in arguments if isinstance(a, ast.Constant) and isinstance(a.value, str)]
    if function.startswith("get") and len(arguments) == 3 - bool(named) and function != "getattr":
        key = getattr(arguments[1], "value", None)  # after the section of an INI file
        if isinstance(key, str) and (named or texts[0] == key or _IS_INI.search(ast.unparse(call.func))):
            return Given(key, keywords[named] if named else arguments[2], named or "2", "fallback")
    if not texts or getattr(arguments[0], "value", None) != texts[0]:
        return Given("", keywords[named], named) if named and not call.args else None
    if _DECLARES.fullmatch(function) and (named or texts[0].startswith("-")):
        name = next((text for text in texts if text.startswith("--")), texts[0]).partition("/")[0]
        return Given(name, keywords[named], named) if named else _switch(name, call)
    if _DESCRIBES.fullmatch(function) and len(arguments) > 1 and not named:  # it may as well be the help
        return Given(texts[0], arguments[1], "1", "fallback")
    holder = " ".join(chain_of(call.args[0] if function == "getattr" else call.func)[-2:])
    looks_up = _LOOKS_UP.fullmatch(function) or _FROM_ENVIRONMENT.fullmatch(holder)
    if not looks_up or (len(arguments) > 2 and not _HAS_MORE.fullmatch(function)):
        return None
    if named:
        return _looked_up(Given(texts[0], keywords[named], named), holder)
    if len(arguments) > 1:
        return _looked_up(Given(texts[0], arguments[1], str(call.args.index(arguments[1]))), holder)
    is_of_settings = function == "get" and texts[0].isupper() and OF_SETTINGS.search(holder)
    is_optional = (function in ("setting", "getenv") or is_of_settings) and not keywords
    return Given(texts[0], ast.Constant(None, lineno=call.lineno), "") if is_optional else None


def _switch(name: str, call: ast.Call) -> Given | None:
    given = {keyword.arg: getattr(keyword.value, "value", "") for keyword in call.keywords}
    is_switch = (given.get("action") == "store_true" and "dest" not in given) or given.get("is_flag") is True
    return Given(name, ast.Constant(False, lineno=call.lineno), "", "switch") if is_switch else None


def _looked_up(given: Given, holder: str) -> Given | None:
    if chain_of(given.value)[-1:] == [given.name]:  # it only hands on a default that is given elsewhere
        return None
    if re.match(r"kw(?:args?|s)? ", holder):
        return given._replace(kind="parameter")
    both = f"{given.name} {getattr(given.value, 'value', '')!r}"
    if re.search(r"(?i)(?:config|parser|cfg) get", holder) and re.fullmatch(r"[a-z_]+ '[a-z_]+'", both):
        return None  # a section and a key of an INI file
    is_setting = OF_SETTINGS.search(holder.removesuffix("setdefault")) or given.name.isupper()
    return given if is_setting else given._replace(kind="fallback")
