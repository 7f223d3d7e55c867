import random
import subprocess
import sys

import pytest
from docutils.parsers.rst import Directive, directives, roles

from sphinx_evidence.markup import read_markup

MARKDOWN = """\
---
status: draft
---
(top)=
# Title <!-- beside -->

% One
% two

- Item `<!-- code -->`

  > ::::{note}
  > :::{Evidence:Claim} Nested.
  > :id: nested
  > :excerpt: Some
  >   words.
  >
  > Body <!-- deep
  > down --> text.
  > :::
  > ::::

````markdown
```{claim} An example.
```
<!-- an example -->
````

| a | b <!-- cell --> |
|---|---|

```{eval-rst}
.. A comment

.. claim:: Embedded.
   :id: embedded
```

Second
------
"""
RST = """\
.. _top:

=====
Title
=====

.. One
   two

- Item::

     .. claim:: An example.

  .. note::

     .. evidence:claim:: Nested.
        :id: nested

        .. deep

+---+---------------------+
| a | .. claim:: In cell. |
|   |    :id: cell        |
+---+---------------------+
| b | .. cell             |
+---+---------------------+

.. code-block:: rst

   .. claim:: An example.

Second
------

>>> 1
1
"""


def spans(elements):
    return [(element.first, element.last) for element in elements]


@pytest.mark.parametrize(
    ("text", "headings", "claims", "comments", "literals"),
    [
        (MARKDOWN, [(5, 5), (39, 40)], [(13, 20), (35, 36)], [5, 7, 18, 29, 33], [(23, 27)]),
        (RST, [(3, 5), (32, 33)], [(16, 19), (22, 23)], [7, 19, 25], [(12, 12), (35, 36)]),
    ],
    ids=["md", "rst"],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_are_true_at_any_depth(text, headings, claims, comments, literals, newline):
    markup = read_markup(text.replace("\n", newline), markdown=text is MARKDOWN)
    assert spans(markup.walk("heading")) == headings
    assert [(h.level, list(h.labels)) for h in markup.walk("heading")] == [(1, ["top"]), (2, [])]
    assert spans(markup.directives("claim")) == claims
    assert [comment.first for comment in markup.walk("comment")] == comments
    assert spans(markup.walk("literal")) == literals


def test_comments_are_cut_by_the_character():
    lines = read_markup(MARKDOWN, markdown=True).without_comments()
    changed = {new for old, new in zip(MARKDOWN.split("\n"), lines, strict=True) if old != new}
    assert changed == {"# Title ", "", "  > Body ", " text.", "| a | b  |"}


@pytest.mark.parametrize(
    "text",
    [
        "```{claim} Said.\n:id: a\n:excerpt: Some\n  words.\n\nBody.\n```\n",
        ":::{claim} Said.\n---\nid: a\nexcerpt: Some\n  words.\n---\n\nBody.\n:::\n",
        ".. claim:: Said.\n   :id: a\n   :excerpt: Some\n      words.\n\n   Body.\n",
    ],
)
def test_a_directives_parts(text):
    (claim,) = read_markup(text, markdown=text[0] != ".").directives("claim")
    assert (claim.argument, claim.body) == ("Said.", ["", "Body."])
    assert claim.options == {"id": "a", "excerpt": "Some words."}


@pytest.mark.parametrize("text", [MARKDOWN, RST], ids=["md", "rst"])
def test_a_caller_chooses_the_directives_to_enter(text):
    markup = read_markup(
        text, markdown=text is MARKDOWN, enter=lambda directive: directive.name == "eval-rst"
    )
    assert len(list(markup.directives("claim"))) == 1


def test_registered_directives_are_neither_run_nor_displaced(monkeypatch):
    class Refuses(Directive):
        def run(self):
            raise SystemExit

    monkeypatch.setitem(directives._directives, "note", Refuses)
    before = directives.directive, roles.role

    def enter(directive):
        assert (directives.directive, roles.role) == before
        return True

    markup = read_markup(".. note::\n\n   .. x\n\n.. |a\n   b| note::\n", markdown=False, enter=enter)
    assert len(list(markup.directives("note"))) == 2


def test_what_docutils_cannot_read_is_a_problem():
    deep = "".join(f"{' ' * level}x\n\n" for level in range(400))
    markup = read_markup(f'.. end of inclusion from "a"\n\n.. claim:: First.\n\n{deep}', markdown=False)
    assert spans(markup.directives("claim")) == [(3, 3)]
    assert markup.problems[-1].message == "It is nested too deeply"


@pytest.mark.parametrize("text", [MARKDOWN, RST], ids=["md", "rst"])
def test_any_damaged_text_gives_lines_inside_it(text):
    chance = random.Random(1)
    for _ in range(100):
        rows = text.split("\n")
        for at in chance.sample(range(len(rows)), 4):
            rows[at] = chance.choice(["", rows[at][:5], rows[at][2:], "\0\f", chance.choice(rows)])
        markup = read_markup("\n".join(rows), markdown=text is MARKDOWN)
        assert all(1 <= e.first <= e.last <= len(rows) for e in markup.walk())
        assert len(markup.without_comments()) == len(rows)


def test_no_parser_is_loaded_before_it_is_needed():
    code = "import sys, sphinx_evidence.markup; print({'docutils', 'markdown_it'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
