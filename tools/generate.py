"""Writes what is made from the source: the settings' schema, the message template and the rules.

Run it with ``nox -s generate``. A test fails while any is out of date.
"""

from __future__ import annotations

import io
import json
from pathlib import Path

from babel.messages import Catalog, extract, pofile

from sphinx_evidence.claims.examples import FILES, cited_files, labelled
from sphinx_evidence.core.config_file import known_settings
from sphinx_evidence.core.rules import rules_by_subject

PACKAGE = Path(__file__).parent.parent / "sphinx_evidence"
DOCS = PACKAGE.parent / "docs"
WRITTEN = "% Written by tools/generate.py from the rules that the code declares."
RULE_INDEX = """\
# Rules

Every finding ends with the id of its rule, such as `[evidence.value-changed]`. To read about a rule, search
this manual for its id, or run `sphinx-evidence explain value-changed`. Common rules have a bad and a good
example. [What a build does](builds.md#findings) explains the severities.

Each rule also lists its tests. An [obligation](obligations.md) fails this manual's build when a rule has
none."""
SUBJECTS = {
    "Claims and pages": ("claims", "Directives, links between claims, ratings and risk"),
    "Sources": ("sources", "Values, pins, tests and quotes, and the lock file"),
    "Map contract": ("map-contract", "What makes an evidence map invalid"),
    "Map advice": ("map-advice", "Weak spots in a valid map"),
    "Prose audit": ("audit", "What `audit` finds in pages that have no claims"),
    "Obligations": ("obligations", "Requirements that no code or test answers, and faulty tags"),
    "Ledgers": ("ledgers", "Faults in a ledger, and drafts that disagree with it"),
    "External contracts": ("contracts", "Records that are malformed or old"),
    "Knowledge base": ("knowledge-base", "Components, their links and their indexes"),
    "Settings": ("settings", "Mistakes in `evidence.toml`"),
}
"""The file name and the summary of each subject's page, in the order of the index."""


def rule_pages() -> dict[Path, str]:
    """The index, and a page for each subject. Each rule has a heading, so that a test can cite it."""
    pages = {}
    for title, rules in rules_by_subject().items():
        name, summary = SUBJECTS[title]
        parts = [WRITTEN, f"# {title}", f"These rules are about {summary[0].lower()}{summary[1:]}."]
        if cited := sorted({file for rule in rules for file in cited_files(rule.id)}):
            parts.append("Their examples cite these files:")
            parts += (f"```{{code-block}} {FILES[f][0]}\n:caption: {f}\n\n{FILES[f][1]}```" for f in cited)
        for rule in rules:
            parts += (f"## {rule.id}", f"**{rule.severity.capitalize()}.** {rule.summary} {rule.fix}")
            bad_and_good = labelled(rule.id)[-2:]
            parts += (f"{lead}\n\n````{kind}\n{text}\n````" for lead, kind, text in bad_and_good)
        pages[DOCS / f"rules/{name}.md"] = "\n\n".join(parts) + "\n"
    rows = (f"| [{title}](rules/{name}.md) | {summary} |" for title, (name, summary) in SUBJECTS.items())
    table = "\n".join(["| Subject | Its rules are about |", "|---|---|", *rows])
    entries = (f"rules/{name}" for name, _summary in SUBJECTS.values())
    toctree = "\n".join(["```{toctree}", ":hidden:", "", *entries, "```"])
    return pages | {DOCS / "rules.md": "\n\n".join([WRITTEN, RULE_INDEX, table, toctree]) + "\n"}


def settings_schema() -> str:
    settings = {
        name: it.metadata["schema"] | it.metadata["published"] for name, it in known_settings().items()
    }
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "evidence.toml",
        "type": "object",
        "additionalProperties": False,
        "properties": {name.replace("_", "-"): schema for name, schema in settings.items()},
    }
    return json.dumps(schema, indent=2) + "\n"


def messages() -> Catalog:
    catalog = Catalog()
    methods = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
    for _file, _line, message, *_rest in extract.extract_from_dir(PACKAGE, methods):
        catalog.add(message)
    return catalog


def message_template() -> str:
    stream = io.BytesIO()
    pofile.write_po(stream, messages(), width=0, omit_header=True, sort_output=True)
    return 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n' + stream.getvalue().decode()


if __name__ == "__main__":
    for file, text in rule_pages().items():
        file.write_text(text, "utf-8")
    (PACKAGE / "schemas/config.schema.json").write_text(settings_schema(), "utf-8")
    (PACKAGE / "locale/sphinx_evidence.pot").write_text(message_template(), "utf-8")
