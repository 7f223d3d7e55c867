"""Finding, reading and checking a project's configuration."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import Field, dataclass, fields
from datetime import date
from pathlib import Path
from typing import Any

import tomli

from sphinx_evidence.core.config import Config
from sphinx_evidence.core.features import features
from sphinx_evidence.core.files import NotText, decode
from sphinx_evidence.core.findings import Finding, Place, finding
from sphinx_evidence.core.rules import RULES, Rule, Severity, declare
from sphinx_evidence.core.schema import problems
from sphinx_evidence.core.settings import read_table
from sphinx_evidence.core.suggest import did_you_mean

# fmt: off
declare(
    __name__,
    Rule("invalid-config", Severity.ERROR,
         "A setting is unknown, has a value of the wrong kind, or its file does not parse.",
         "Correct the setting; the manual's configuration page lists them all."),
)
# fmt: on

_OUR_TABLE = re.compile(r"""^\s*\[\s*tool\.["']?sphinx[-_]evidence""", re.MULTILINE)


@dataclass(frozen=True)
class _Origin:
    """Settings as one file gives them."""

    path: Path
    text: str
    values: Mapping[str, Any]
    prefix: str = ""

    def place(self, key: str) -> Place:
        table = _OUR_TABLE.search(self.text)
        start = self.text.count("\n", 0, table.start()) if table else 0
        rows = rows_with_key(self.text.split("\n"), key, start)
        return Place(str(self.path), rows[0] + 1 if rows else 1)

    def spelling(self, name: str) -> str:
        return self.prefix + name if self.prefix else name.replace("_", "-")


def _feature_kinds() -> list[type]:
    return [feature.settings for feature in features() if feature.settings]


@functools.cache
def known_settings() -> dict[str, Field[Any]]:
    """Each setting's declaration, by its name in ``conf.py`` less ``evidence_``. TOML has hyphens."""
    return {each.name: each for kind in (Config, *_feature_kinds()) for each in fields(kind) if each.metadata}


def read_settings_text(path: Path) -> str:
    return decode(path.read_bytes()).text.replace("\r\n", "\n").replace("\r", "\n")


def rows_with_key(lines: Sequence[str], key: str, start: int) -> list[int]:
    """The indexes of the lines that set ``key``. Neither tomli nor ``conf.py`` gives positions."""
    pattern = re.compile(rf"""[^#]*?(?<![\w-]){re.escape(key)}["']?\s*[=:\].]""")
    return [row for row in range(start, len(lines)) if pattern.match(lines[row])]


def load_config(
    start: Path, overrides: Mapping[str, Any] | None = None, conf_py: Path | None = None
) -> tuple[Config, list[Finding]]:
    """The configuration that applies to the folder ``start``, and what is wrong with it.

    ``overrides`` are the ``evidence_*`` values of ``conf_py``. A bad setting keeps its default.
    """
    start = start.resolve()
    findings: list[Finding] = []
    origins = []
    root = git_root(start) or start
    for path in _candidates(start):
        if origin := _read(path, findings):
            origins.append(origin)
            root = path.parent
            break
    if overrides:
        conf_py = conf_py or start / "conf.py"
        text = conf_py.read_text("utf-8", "replace") if conf_py.is_file() else ""
        origins.append(_Origin(conf_py, text, overrides, "evidence_"))

    values: dict[str, Any] = {}
    places: dict[str, Place] = {}
    for origin in origins:
        for key, given in origin.values.items():
            name = key.removeprefix(origin.prefix).replace("-", "_")
            value: Any = list(given) if isinstance(given, tuple) else given
            if isinstance(value, dict):  # TOML reads a day with no quotation marks as a date
                value = {key: str(item) if type(item) is date else item for key, item in value.items()}
            wrong = list(_problems(origin, key, name, value))
            findings += wrong
            if not wrong:
                values[name] = values.get(name, {}) | value if isinstance(value, dict) else value
                places[name] = origin.place(key)
    given_kinds = (kind for kind in _feature_kinds() if any(each.name in values for each in fields(kind)))
    of_features: tuple[object, ...] = tuple(read_table(kind, values) for kind in given_kinds)
    return read_table(Config, values, root=root, features=of_features, places=places), findings


def git_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def _candidates(start: Path) -> Iterator[Path]:
    """Configuration files from ``start`` upward, as far as the top of its repository."""
    for folder in (start, *start.parents):
        yield from (p for name in ("evidence.toml", "pyproject.toml") if (p := folder / name).is_file())
        if (folder / ".git").exists():
            return


def _read(path: Path, findings: list[Finding]) -> _Origin | None:
    """The file's settings, or None for a ``pyproject.toml`` that has no table of ours."""
    shared = path.name == "pyproject.toml"
    text = ""
    try:
        text = read_settings_text(path)
        values = tomli.loads(text)
    except (OSError, NotText, tomli.TOMLDecodeError, RecursionError) as error:
        if shared and not _OUR_TABLE.search(text):
            return None
        at = re.search(r"at line (\d+)", str(error))
        place = Place(str(path), int(at[1]) if at else getattr(error, "line", 1))
        fix = "Save the file as TOML in UTF-8."
        findings.append(finding("invalid-config", place, f"cannot read the settings: {error}", fix=fix))
        return _Origin(path, text, {})
    tool = values.get("tool")
    table = tool.get("sphinx-evidence", tool.get("sphinx_evidence")) if isinstance(tool, dict) else None
    if isinstance(table, dict):
        return _Origin(path, text, table)
    return None if shared else _Origin(path, text, values)


def _problems(origin: _Origin, key: str, name: str, value: Any) -> Iterator[Finding]:
    if name not in known_settings():
        fix = did_you_mean(key, [origin.spelling(known) for known in known_settings()])
        yield finding("invalid-config", origin.place(key), f"unknown setting `{key}`", fix=fix)
        return

    if isinstance(value, float) and not math.isfinite(value):
        yield finding("invalid-config", origin.place(key), f"`{key}`: {value} is not a finite number")
        return

    schema = known_settings()[name].metadata["schema"]
    for at, problem, _keyword in problems(value, schema):
        inner = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in at)
        fix = f"The setting means: {schema['description']}"
        yield finding("invalid-config", origin.place(key), f"`{key}{inner}`: {problem}", fix=fix)
    if name == "severity" and isinstance(value, dict):
        for rule, level in value.items():
            place = origin.place(str(rule))
            if rule not in RULES:
                fix = did_you_mean(str(rule), RULES) or "`sphinx-evidence explain` lists the rules."
                yield finding("invalid-config", place, f"`{key}` names an unknown rule `{rule}`", fix=fix)
            elif RULES[rule].in_contract and level != "error":
                message = f"`{rule}` is part of the map contract and cannot be lowered alone"
                fix = f"Set `{origin.spelling('preview')}` to lower the whole contract while you edit."
                yield finding("invalid-config", place, message, fix=fix)
