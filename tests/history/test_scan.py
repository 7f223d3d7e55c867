"""The scanner for old pages must find what Sphinx finds."""

import random
from pathlib import Path

import pytest

from sphinx_evidence.history.scan import Scanner
from sphinx_evidence.history.versions import claim_version, map_version
from sphinx_evidence.sphinxext.commands.reader import read_project
from tests.site import EXAMPLE

MARKDOWN = """\
# Page

````markdown
```{claim} In a code block.
```
````

````{code-block} markdown
```{claim} In a code directive.
```
````

    ```{claim} In indented code.
    ```

<!--
```{claim} In a comment.
```
-->

- Item

  1. Deeper

     ```{claim} In a list.
     :id: listed
     ```

> ~~~{evidence:claim} In a quotation.
> ~~~

::::{note}
:::{claim}
:id: first-paragraph

The statement is
in the body.
:::
::::

````{claim} With nested sources.
---
id: nested
kind: secondary
---
```{claim-source} ./notes.txt
:locator: L3

Quoted #42
words.
```
````

```{eval-rst}
.. claim:: In rST in Markdown.
```
"""
RST = """\
Page
====

An example::

   .. claim:: In a literal block.

.. code-block:: rst

   .. claim:: In a code directive.

.. A comment

   .. claim:: In a comment.

..
   .. claim:: In another comment.

- .. claim:: In a list.
     :id: listed

.. note::

   .. claim:: A statement that
      wraps.
      :id: wraps
      :depends-on: listed

      .. claim-source:: ./notes.txt
         :locator: L3

         Quoted words.

.. evidence:claim:: The last.
\t:id: tabbed
"""


def essence(version):
    return version.name, version.wording, version.sources, version.links, version.facts


def assert_same_as_sphinx(source):
    project = read_project(source, cache=False)
    for page in project.pages.values():
        expected = [claim_version(subject.claim, page.name) for subject in project.written_on(page.name)]
        outlines = (shown.entry for shown in project.maps_on(page.name) if shown.entry.outline)
        expected += (
            map_version(entry.outline, entry.name, page.name, whole_file=False) for entry in outlines
        )
        expected.sort(key=lambda version: version.line)
        file = Path(page.file)
        found = Scanner(()).scan(page.name + file.suffix, file.read_bytes())
        assert list(map(essence, found)) == list(map(essence, expected))
    return len(project.index.claims)


@pytest.mark.parametrize(
    ("name", "page", "count"), [("a.md", MARKDOWN, 5), ("a.rst", RST, 3)], ids=["md", "rst"]
)
def test_examples_are_not_claims_and_nested_claims_are(site, name, page, count):
    site.write(name, page.encode())
    assert assert_same_as_sphinx(site.source) == count


def test_the_example_site():
    assert assert_same_as_sphinx(EXAMPLE) > 5


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", MARKDOWN),
        ("a.rst", RST),
        ("a.json", (EXAMPLE / "decisions/queue.doubt.json").read_text("utf-8")),
    ],
    ids=["md", "rst", "json"],
)
def test_any_damaged_version_can_be_scanned(name, text):
    chance = random.Random(1)
    for _ in range(200):
        rows = text.encode().split(b"\n")
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(rows))
            cut = chance.randint(0, len(rows[at]))
            rows[at] = chance.choice([b"", rows[at][:cut], rows[at][cut:], b"\xff\0", chance.choice(rows)])
        for version in Scanner(()).scan(name, b"\n".join(rows)):
            assert "\0" not in version.wording


def test_an_rst_page_read_in_blocks_keeps_its_lines_and_its_examples():
    text = ".. claim:: A.\n\nAs in:: \n\n\n.. claim:: An example.\n\nProse.\n\n.. claim:: B.\n\n   Body.\n"
    scanner = Scanner(())
    for above in (0, 2):
        found = scanner.scan("a.rst", ("Moved.\n\n"[: above * 4] + text).encode())
        assert [(each.wording, each.line - above) for each in found] == [("A.", 1), ("B.", 10)]
