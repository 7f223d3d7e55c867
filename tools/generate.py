"""Writes what is made from the source: the settings' schema, the message template and the rules.

Run it with ``nox -s generate``. A test fails while any is out of date.
"""

from __future__ import annotations

import io
import json
from pathlib import Path

from babel.messages import Catalog, extract, pofile

from sphinx_evidence.claims.examples import labelled
from sphinx_evidence.core.config_file import known_settings
from sphinx_evidence.core.rules import rules_by_subject

PACKAGE = Path(__file__).parent.parent / "sphinx_evidence"
RULE_PAGE = PACKAGE.parent / "docs/rules.md"
RULE_PAGE_HEAD = """\
% Written by tools/generate.py from the rules that the code declares.

# Rules

`sphinx-evidence explain RULE` prints the same text. [What a build does](builds.md#findings) explains the
severities. Under each rule are the tests that answer for it: an [obligation](obligations.md) fails this
manual's build when a rule has none."""


def rule_page() -> str:
    """A file with a heading for each rule, so that a test can cite it."""
    parts = [RULE_PAGE_HEAD]
    for title, rules in rules_by_subject().items():
        parts.append(f"## {title}")
        for rule in rules:
            parts += (f"### {rule.id}", f"**{rule.severity.capitalize()}.** {rule.summary} {rule.fix}")
            parts += (f"{lead}\n\n````{kind}\n{text}\n````" for lead, kind, text in labelled(rule.id))
    return "\n\n".join(parts) + "\n"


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
    RULE_PAGE.write_text(rule_page(), "utf-8")
    (PACKAGE / "schemas/config.schema.json").write_text(settings_schema(), "utf-8")
    (PACKAGE / "locale/sphinx_evidence.pot").write_text(message_template(), "utf-8")
