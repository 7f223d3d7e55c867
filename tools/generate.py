"""Writes the files that are made from the source: the settings' schema and the message template.

Run it with ``nox -s generate``. A test fails while either is out of date.
"""

from __future__ import annotations

import io
import json
from pathlib import Path

from babel.messages import Catalog, extract, pofile

from sphinx_evidence.core.config import SETTINGS

PACKAGE = Path(__file__).parent.parent / "sphinx_evidence"


def settings_schema() -> str:
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "evidence.toml",
        "type": "object",
        "additionalProperties": False,
        "properties": {name.replace("_", "-"): schema for name, schema in SETTINGS.items()},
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
    (PACKAGE / "schemas/config.schema.json").write_text(settings_schema(), "utf-8")
    (PACKAGE / "locale/sphinx_evidence.pot").write_text(message_template(), "utf-8")
