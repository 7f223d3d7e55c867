"""The one writer: what it widens, what it refuses, and that it changes nothing else."""

import json
from pathlib import Path

import pytest

from sphinx_evidence.code.docstrings import Docstrings
from sphinx_evidence.core.errors import EvidenceError
from sphinx_evidence.core.findings import Place
from sphinx_evidence.markup.writer import fields
from sphinx_evidence.markup.writer.data import with_data
from sphinx_evidence.markup.writer.document import Document
from sphinx_evidence.markup.writer.edit import Edit, Refused, Splice
from sphinx_evidence.markup.writer.syntaxes import Data, Markdown, Notebook, Rst

ROLE = ":evidence:`1 <a.py#N>`"


def place_of(text, words):
    before = text[: text.index(words)]
    return Place("", before.count("\n") + 1, len(before) - before.rfind("\n"))


def readdressed(text, syntax, new, start=":evidence:"):
    document = Document.of(text, syntax)
    document.apply(fields.set_address(document, place_of(text, start), "a.py#N", new))
    return document.text


def test_a_grid_is_widened_through_spans_and_wide_letters():
    before = f"""\
+------------------------+------+
| {ROLE} | 日本 |
+========================+======+
| across both of the columns, x |
+------------------------+------+
| a                      | b    |
|                        +------+
|                        | c    |
+------------------------+------+
"""
    after = """\
+--------------------------+------+
| :evidence:`1 <abc.py#N>` | 日本 |
+==========================+======+
| across both of the columns, x   |
+--------------------------+------+
| a                        | b    |
|                          +------+
|                          | c    |
+--------------------------+------+
"""
    assert readdressed(before, Rst(), "abc.py#N") == after


def test_a_simple_table_is_widened_through_spans():
    before = f"""\
======================  ===  ===
A title over two of the cells  x
---------------------------  ---
{ROLE}  b    c

more                    e
======================  ===  ===
""".replace("cells  x", "cel  x")
    after = """\
========================  ===  ===
A title over two of the cel    x
-----------------------------  ---
:evidence:`1 <abc.py#N>`  b    c

more                      e
========================  ===  ===
"""
    assert readdressed(before, Rst(), "abc.py#N") == after


def test_a_heading_keeps_its_overline_and_underline():
    rule = "=" * len(ROLE)
    after = readdressed(f"{rule}\r\n{ROLE}\r\n{rule}\r\n", Rst(), "abc.py#N")
    assert after == f"{rule}==\r\n:evidence:`1 <abc.py#N>`\r\n{rule}==\r\n"


def test_a_backtick_in_a_statement_changes_its_fence_and_those_around_it():
    document = Document.of("~~~{note}\n```{claim} Old.\n:id: a\n```\n~~~\n", Markdown())
    document.apply(fields.set_statement(document, 2, 4, "Old.", "`N` is new."))
    assert document.text == "~~~~{note}\n~~~{claim} `N` is new.\n:id: a\n~~~\n~~~~\n"


@pytest.mark.parametrize(
    ("text", "syntax", "start", "new"),
    [
        (ROLE, Rst(), ":evidence:", "a` b.py#N"),
        ("| a |\n|---|\n| {evidence}`1 <a.py#N>` |\n", Markdown(), "{evidence}", "a|b.py#N"),
        (f'def f():\n    """{ROLE}"""\n', Docstrings(), ":evidence:", "a\\nb.py#N"),
        (f'def f():\n    "{ROLE}"\n', Docstrings(), ":evidence:", 'a.py#"x.y"'),
        (f".. csv-table::\n\n   {ROLE}, b\n", Rst(), ":evidence:", "a,b.py#N"),
        ("a: &x a.py#N\nb: *x\n".replace("&x a", "&x  a"), Data(is_yaml=True), "a.py", "b.py#N"),
    ],
)
def test_an_address_that_the_markup_cannot_hold_is_refused(text, syntax, start, new):
    with pytest.raises(Refused):
        readdressed(text, syntax, new, start)


@pytest.mark.parametrize(
    ("text", "syntax", "new"),
    [
        ("```{claim} Old.\nThe body.\n```\n", Markdown(), "No full stop"),
        (".. claim:: Old.\n   :id: a\n", Rst(), "An *open emphasis."),
    ],
)
def test_a_statement_that_would_be_misread_is_refused(text, syntax, new):
    document = Document.of(text, syntax)
    with pytest.raises(Refused):
        document.apply(fields.set_statement(document, 1, 2, "Old.", new))


def test_a_link_s_words_are_not_taken_for_its_address_and_a_space_is_encoded():
    text = '[`a.py#N`](a.py#N "evidence")'
    assert readdressed(text, Markdown(), "my app/b.py#N", "[") == '[`a.py#N`](my%20app/b.py#N "evidence")'


def test_an_option_is_added_in_a_notebook():
    cell = {"cell_type": "markdown", "source": ["```{claim} So.\n", ":id: a\n", "```"]}
    text = json.dumps({"cells": [cell]}, indent=1)
    document = Document.of(text, Notebook())
    document.apply(fields.add_option(document, place_of(text, "a\\n"), "owner", 'The "team"'))
    assert json.loads(document.text)["cells"][0]["source"][1:3] == [':owner: The "team"\n', ":id: a\n"]


def test_of_many_edits_only_the_unsafe_one_is_left_out():
    document = Document.of("a b c d", Markdown())
    new = {"a": "x", "b": "`", "c": "y", "d": "`"}
    edits = {old: [Edit(Splice(2 * at, 2 * at + 1, new[old]), old, new[old])] for at, old in enumerate(new)}
    assert (list(document.apply_each(edits)), document.text) == (["d"], "x ` y d")


def test_data_keeps_its_comments_and_quotes():
    text = "a: 'x'  # one\nlist:\n- k: 1\n# two\nempty: []  # three\nflow: [a]\n"
    wanted = {"a": "it's", "list": [{"k": 1}, {"k": "no"}], "empty": ["e"], "flow": ["a", "b"], "new": "n"}
    assert with_data(text, wanted, is_yaml=True) == (
        "a: 'it''s'  # one\nlist:\n- k: 1\n- k: \"no\"\n# two\n"
        'empty:  # three\n  - e\nflow: [a, b]\nnew: "n"\n'
    )


def test_a_file_that_was_edited_meanwhile_is_left_alone(tmp_path):
    page = Path(tmp_path / "a.md")
    page.write_text("Old.\n")
    document = Document.open(page, Markdown())
    document.apply(fields.set_markup(document, (0, 3), "New"))
    page.write_text("Mine.\n")
    with pytest.raises(EvidenceError, match="edited meanwhile"):
        document.save()
    assert (page.read_text(), list(tmp_path.iterdir())) == ("Mine.\n", [page])
