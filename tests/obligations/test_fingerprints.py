"""Fingerprints are stored in users' files. A golden value here must never change."""

import hashlib
import json
import re

import pytest
import yaml

from sphinx_evidence.features.obligations.model import digest
from tests.obligations.support import side

MARKDOWN = """\
# Spec

## Retries

Try *twelve* times,
then stop. 再試行する。

> A quoted
> remark.

| a | b |
|---|---|

```text
x  = 1
```

### Backoff

Wait longer.

## Limits
"""
RST = """\
Spec
====

Retries
-------

Try twelve times,
then stop::

   x  = 1

.. code-block:: text

   y  = 2

Backoff
~~~~~~~

Wait longer.

Limits
------
"""
PYTHON = '''\
class Order:
    """An order."""

    @cached
    def pay(self, card, amount=(1,)):
        if card:
            log(f"{card} #paid", 'a  b')
        return card.charge(amount) + 1

other = 1
'''
TYPESCRIPT = """\
/** An order. */
export class Order {
  state: "open" | "paid";
  pay(card: { id: 1 }, amount: number) {
    log(`a  ${card}`, /\\/\\/ x/, "// b");
    return card.id + 1;
  }
}
export const other = 1;
"""
PRISMA = """\
model Order {
  id    Int    @id
  /// The sum.
  total Int    @default(0)
  @@index([id, total])
}
model Other {
}
"""
API = """\
openapi: 3.0.0
paths:
  /orders:
    parameters: [{name: tenant, in: header}]
    post:
      description: Places an order.
      responses: {200: {$ref: '#/components/Order'}}
    get: {summary: Other}
components:
  Order: {maximum: 1, next: {$ref: '#/components/Order'}, line: {$ref: 'line.yaml#/Line'}}
  Unused: {type: string}
"""
CASES = {
    "markdown": ("docs/a.md", MARKDOWN, "docs/a.md#retries", "8b017b886a5c"),
    "rst": ("docs/a.rst", RST, "docs/a.rst#retries", "62bceffed580"),
    "python": ("src/a.py", PYTHON, "a.Order", "03a3c6fc015e"),
    "typescript": ("src/a.ts", TYPESCRIPT, "../src/a.ts#Order", "d62573f70e7e"),
    "prisma": ("db/a.prisma", PRISMA, "prisma:Order", "ece2d5570146"),
    "swagger": ("a.yaml", API, "POST:/orders", "09d8d4499825"),
}


def fingerprint(repo, type, old="", new="", line="Line: {type: integer}", file=None):
    name, text, target, _golden = CASES[type]
    assert old in text
    repo.write(file or name, text.replace(old, new).encode())
    repo.write("line.yaml", line)
    reference = side(type, require_review=True, **({"file": file or name} if type == "swagger" else {}))
    return re.search(r" #([0-9a-f]{12}) <what", repo.refer(reference, target).text)[1]


def test_the_digest_is_sha256_of_the_words_as_json():
    assert digest(["a", "e\u0301"]) == hashlib.sha256(b'["a","\\u00e9"]').hexdigest()[:12]


@pytest.mark.parametrize("type", CASES)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "  \n"])
def test_the_recipe_is_fixed_whatever_ends_a_line(repo, type, newline):
    assert fingerprint(repo, type, "\n", newline) == CASES[type][3]


@pytest.mark.parametrize(
    ("type", "old", "new"),
    [
        ("markdown", "times,\nthen stop. 再試行", "times, then\nstop. 再試\n行"),
        ("markdown", "quoted\n> remark", "quoted remark"),
        ("markdown", "| a | b |\n|---|---|", "|a    |b|\n| ----- | --- |"),
        ("markdown", "## Retries\n", "Retries\n-------\n<!-- @evidence a b\nc -->\n% d\n"),
        ("markdown", "Wait longer.", "Wait <!-- x --> longer."),
        ("markdown", "## Limits", "(label)=\n## Other limits"),
        ("markdown", "# Spec", "# Specification\n\nText."),
        ("rst", "times,\nthen", "times, then"),
        ("rst", "-------\n", "----------\n\n.. @evidence a b\n   c\n"),
        ("rst", "Limits\n------", ".. _label:\n\nOthers\n------"),
        ("python", '"""An order."""', "'''Other.\n\n    @evidence a b\n    '''  # c"),
        ("python", "        if card:", '        """New."""\n\n        if card:'),
        ("python", "(self, card, amount=(1,))", "(\n  self,\n  card,\n  amount=(1,),\n    )"),
        ("python", "card.charge(amount) + 1", "(\n            card.charge(\n amount,\n)\n + 1\n        )"),
        ("python", ") + 1", ") \\\n + 1"),
        ("python", "    ", "\t"),
        ("python", "other = 1", "other = 2"),
        ("typescript", "An order.", "@evidence a b"),
        ("typescript", "  pay(", "  /** @evidence a b */\n  pay( // c\n"),
        ("typescript", "{ id: 1 }, amount: number", "{\n id: 1;\n },\n amount: number,\n"),
        ("typescript", ' "open" | "paid"', '\n | "open"\n | "paid"'),
        ("typescript", "card.id + 1", "(\n card.id +\n 1\n )"),
        ("typescript", "other = 1", "other = 2"),
        ("prisma", "The sum.", "@evidence a b"),
        (
            "prisma",
            "  id    Int    @id\n  /// The sum.\n  total Int    @default(0)",
            "total Int @default(0)\nid Int @id",
        ),
        ("prisma", "[id, total]", "[\n id,\n total,\n]"),
        ("prisma", "Other", "Another"),
        ("swagger", "name: tenant, in: header", "in: header, name: tenant"),
        ("swagger", "Places an order.", "|\n        Places an\n        order."),
        ("swagger", "maximum: 1", "maximum: 1.0"),
        ("swagger", "Other", "Another"),
        ("swagger", "string", "number"),
    ],
)
def test_layout_comments_and_edits_elsewhere_change_nothing(repo, type, old, new):
    assert fingerprint(repo, type, old, new) == CASES[type][3]


@pytest.mark.parametrize(
    ("type", "old", "new"),
    [
        ("markdown", "twelve", "ten"),
        ("markdown", "longer", "less"),
        ("markdown", "x  = 1", "x = 1"),
        ("markdown", "x  = 1", "x  = 1\n<!-- shown -->"),
        ("markdown", "### Backoff", "#### Backoff"),
        ("rst", "longer", "less"),
        ("rst", "x  = 1", "x = 1"),
        ("rst", "y  = 2", "y = 2"),
        ("python", "@cached", "@other"),
        ("python", "(1,)", "(1)"),
        ("python", "#paid", "#owed"),
        ("python", "a  b", "a b"),
        ("python", "        return", "            return"),
        ("typescript", "number", "string"),
        ("typescript", "a  $", "a $"),
        ("typescript", "// b", "// c"),
        ("typescript", "/ x/", "/ y/"),
        ("prisma", "(0)", "(1)"),
        ("prisma", "[id, total]", "[total, id]"),
        ("swagger", "tenant", "user"),
        ("swagger", "maximum: 1", "maximum: 2"),
    ],
)
def test_a_change_of_meaning_changes_it(repo, type, old, new):
    assert fingerprint(repo, type, old, new) != CASES[type][3]


def test_an_operation_includes_schemas_in_other_files_and_is_the_same_in_json(repo):
    assert fingerprint(repo, "swagger", line="Line: {type: number}") != CASES["swagger"][3]
    as_json = json.dumps(yaml.safe_load(API))
    assert fingerprint(repo, "swagger", API, as_json, file="a.json") == CASES["swagger"][3]
