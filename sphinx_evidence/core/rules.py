"""The rule registry. A rule is declared beside its check; ``explain`` and the manual are made from this."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from sphinx_evidence.core.features import features


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"
    OFF = "off"


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    severity: Severity
    summary: str
    """When the rule fires, as one sentence. Backticks mark code."""
    fix: str
    """What to do about it, as one sentence. A finding may carry a more exact one."""
    in_contract: bool = False
    """It decides whether a map is valid. Such rules can be lowered only all together."""


_SUBJECTS = {
    "Settings": ("core.config_file",),
    "Map contract": (
        "maps.read",
        "maps.validate",
        "maps.rules.header",
        "maps.rules.nodes",
        "maps.rules.sources",
        "maps.rules.verification",
        "maps.rules.edges",
        "maps.rules.reasoning",
    ),
    "Map advice": ("maps.advice",),
    "Claims and pages": ("claims.rules",),
    "Sources": ("evidence.findings", "evidence.problems", "evidence.kinds", "sources.rules"),
}
"""The modules that declare rules, under the headings of the rule reference. Features add theirs."""

_by_id: dict[str, Rule] = {}
_by_module: dict[str, list[Rule]] = {}


def declare(module: str, *rules: Rule, in_contract: bool = False) -> None:
    _by_module[module] = [replace(rule, in_contract=in_contract) for rule in rules]
    _by_id.update((rule.id, rule) for rule in _by_module[module])


def rules_by_subject() -> dict[str, list[Rule]]:
    subjects = {
        title: [rule for module in modules for rule in _rules_of(f"sphinx_evidence.{module}")]
        for title, modules in _SUBJECTS.items()
    }
    return subjects | {each.title: _rules_of(f"{each.package}.{each.rules}") for each in features()}


def _rules_of(module: str) -> list[Rule]:
    """Those that a module declares or, for a package, all its modules."""
    path = getattr(importlib.import_module(module), "__path__", [])
    inner = [f"{module}.{each.name}" for each in pkgutil.iter_modules(path)]
    return [*_by_module.get(module, ()), *(rule for name in inner for rule in _rules_of(name))]


class _AllRules(Mapping[str, Rule]):
    """Imports every subject only to list the rules, or for an id that no imported module has declared."""

    def __getitem__(self, name: str) -> Rule:
        if name not in _by_id:
            rules_by_subject()
        return _by_id[name]

    def __iter__(self) -> Iterator[str]:
        return (rule.id for rules in rules_by_subject().values() for rule in rules)

    def __len__(self) -> int:
        return sum(map(len, rules_by_subject().values()))


RULES: Mapping[str, Rule] = _AllRules()
