"""``explain``: describe a rule, or list them all."""

from __future__ import annotations

import textwrap

import click

from sphinx_evidence.claims.examples import labelled
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.reporters import one_line
from sphinx_evidence.core.rules import RULES, Rule, Severity, rules_by_subject
from sphinx_evidence.core.suggest import did_you_mean

_EFFECTS = {
    Severity.ERROR: "It fails the build, with or without -W.",
    Severity.WARNING: "It fails the build under -W.",
    Severity.INFO: "It does not fail the build.",
    Severity.OFF: "It is not reported unless you ask for it.",
}


@click.command("explain")
@click.argument("rule", required=False)
def command(rule: str | None) -> None:
    """Describe a rule and its fix, or list every rule."""
    click.echo(_listing() if rule is None else _description(_look_up(rule)))


def _look_up(written: str) -> Rule:
    """Accept an id as it is pasted from a build's log, such as ``[evidence.unknown-node]``."""
    name = written.strip("[]` ").lower().removeprefix("evidence.").replace("_", "-")
    if name not in RULES:
        hint = did_you_mean(name, RULES) or "`sphinx-evidence explain` lists them all"
        raise EvidenceError(f"there is no rule `{one_line(written)}`; {hint}")
    return RULES[name]


def _description(rule: Rule) -> str:
    if rule.in_contract:
        setting = "It is part of the map contract, which only `preview = true` lowers, all together."
    else:
        setting = f'To change that, set `{rule.id} = "LEVEL"` under `[severity]` in evidence.toml.'
    example = (f"{lead}\n\n{textwrap.indent(text, '    ')}\n" for lead, _language, text in labelled(rule.id))
    lines = (rule.summary, "", f"Fix: {rule.fix}", "", *example, _EFFECTS[rule.severity], setting)
    return "\n".join((f"{click.style(rule.id, bold=True)} ({rule.severity})", "", *lines))


def _listing() -> str:
    width = max(map(len, RULES))
    sections = []
    for title, rules in rules_by_subject().items():
        rows = (f"  {rule.id:{width}}  {rule.severity:7}  {rule.summary}" for rule in rules)
        sections.append("\n".join((click.style(title, bold=True), *rows)))
    return "\n\n".join(sections)
