"""Whether the values that we read from Python code are those that Python gives on import.

It imports the packages that are named, so name only installed ones that you trust.
"""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import enum
import importlib
import inspect
import io
import pkgutil
import warnings
from collections import Counter
from collections.abc import Mapping
from datetime import timedelta
from decimal import Decimal
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

from sphinx_evidence.code.codebase import Codebase
from sphinx_evidence.code.definitions import Name, Unknown, dotted

PACKAGES = "falcon pymongo loguru structlog websockets apscheduler humanize markdown tqdm pika"
SINGLE = (type(None), bool, int, float, str, bytes, timedelta)
ABSENT = object()


def modules_of(package: ModuleType) -> list[ModuleType]:
    modules = [package]
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.", onerror=lambda name: None):
        if "__main__" not in found.name:
            with contextlib.suppress(Exception, SystemExit), contextlib.redirect_stdout(io.StringIO()):
                modules.append(importlib.import_module(found.name))
    return modules


def on_import(module: ModuleType, name: Name) -> Any:
    """A constant, a class's attribute, a key or a parameter's default. Others exist only while code runs."""
    found: Any = module
    for step in name:
        found = getattr(found, "__func__", found)
        if isinstance(found, dict):
            found = next((item for key, item in found.items() if str(key) == step), ABSENT)
        elif inspect.isfunction(found):
            parameter = inspect.signature(found).parameters.get(step)
            found = parameter.default if parameter and parameter.default is not parameter.empty else ABSENT
        elif dataclasses.is_dataclass(found) and step in found.__dataclass_fields__:
            found = found.__dataclass_fields__[step].default
        elif inspect.isclass(found) and step in vars(found).get("_field_defaults", ()):
            found = found._field_defaults[step]
        elif inspect.isclass(found) or inspect.ismodule(found):
            found = inspect.getattr_static(found, step, ABSENT)
        else:
            return ABSENT
    return found.default if type(found).__module__ == "typer.models" and hasattr(found, "default") else found


def is_plain(data: Any) -> bool:
    if type(data) is dict:
        return all(map(is_plain, [*data, *data.values()]))
    return all(map(is_plain, data)) if type(data) in (list, tuple, set, frozenset) else type(data) in SINGLE


def agrees(ours: Any, true: Any) -> bool:
    """We give an enumeration's member by its value or name, a path as text, and a decimal as a float."""
    if isinstance(true, enum.Enum):
        return ours == true.value or (isinstance(ours, str) and type(true).__members__.get(ours) is true)
    if isinstance(true, PurePath | Decimal):
        return type(true)(str(ours)) == true
    if isinstance(ours, list | tuple) and isinstance(true, type(ours)):
        return len(ours) == len(true) and all(map(agrees, ours, true))
    if isinstance(ours, set | frozenset) and isinstance(true, type(ours)):
        return len(ours) == len(true) and all(any(agrees(one, other) for other in true) for one in ours)
    if isinstance(ours, dict) and isinstance(true, Mapping):
        return agrees(list(ours.items()), list(true.items()))
    return ours == true and isinstance(true, type(ours))


def compare(package: ModuleType, count: Counter[str]) -> None:
    root = Path(package.__path__[0]).resolve().parent
    code = Codebase(root, lambda path: path.read_text("utf-8") if path.is_file() else None)
    for module in modules_of(package):
        path = Path(module.__file__ or "").resolve()
        for name in code.module(path).names() if path.suffix == ".py" else ():
            true = on_import(module, name)
            if true is ABSENT or true is dataclasses.MISSING or inspect.isdatadescriptor(true):
                continue
            kind = (
                "single"
                if type(true) in SINGLE or isinstance(true, enum.Enum)
                else "table"
                if is_plain(true)
                else "object"
            )
            try:
                ours = code.find(path, name).value().data
            except Unknown:
                count[f"{kind} declined"] += 1
                continue
            is_right = agrees(ours, true)
            count[f"{kind} {'right' if is_right else 'WRONG'}"] += 1
            if not is_right:
                print(f"{module.__name__}#{dotted(name)}: we say {ours!r:.60}, Python {true!r:.60}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="*", default=PACKAGES.split())
    count: Counter[str] = Counter()
    warnings.simplefilter("ignore")
    for name in parser.parse_args().packages:
        compare(importlib.import_module(name), count)
    del count["object declined"]  # functions, classes and the like have no value to give
    for label, number in sorted(count.items()):
        print(f"{label:16} {number}")


if __name__ == "__main__":
    main()
