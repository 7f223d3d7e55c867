"""The units of each type of reference, and the targets that name them."""

import json

import pytest

from tests.obligations.support import SPEC, side

MARKDOWN = side("markdown")


def test_a_document_has_its_file_and_four_levels_of_heading(repo):
    text = "# A\n## B\n### C\n#### D\n##### E\n\nF\n-\n\n```\n## No\n```\n> ## No\n\n<!--\n## No\n-->\n"
    repo.write("docs/a.md", "---\ntitle: No\n---\n" + text)
    kinds = {"docs/a.md": "file", "a": "h1", "b": "h2", "c": "h3", "d": "h4", "f": "h2"}
    result = repo.refer(MARKDOWN)
    assert result.kinds() == kinds and result.units()["docs/a.md#f"]["line"] == 10


@pytest.mark.parametrize(
    ("heading", "anchor", "others"),
    [
        ("## Retry policy {#retry}", "retry", ["retry-policy-retry"]),
        ("## What's  new -- in_v2.0?", "whats-new-in_v20", ["what-s-new-in-v2-0"]),
        ("## The `Order` *type* & [its](http://x.example/y) use", "the-order-type-its-use", []),
        ("## Größe ändern", "größe-ändern", ["grosze-andern", "gr%C3%B6%C3%9Fe-%C3%A4ndern"]),
        ("## Cafe\u0301", "café", ["cafe\u0301", "cafe"]),
        ("## 再試行 の 方針", "再試行-の-方針", ["id1"]),
        ("## 2. Use {term}`queues` ##", "2-use-queues", ["use-queues"]),
        ("(My_Label)=\n\n(other)=\n## Title", "title", ["My_Label", "my-label", "other"]),
        ("{#block}\n## Title", "title", ["block"]),
        ("Two\nlines\n---", "two-lines", []),
    ],
)
def test_a_markdown_heading_has_the_anchors_that_readers_see(repo, heading, anchor, others):
    repo.write("docs/a.md", f"{heading}\n")
    for name in (anchor, *others):
        result = repo.refer(side("markdown", symbol="h2"), f"docs/a.md#{name}")
        assert (result.findings, list(result.states())) == ([], [f"docs/a.md#{anchor}"]), name


def test_an_explicit_anchor_wins(repo):
    repo.write("docs/a.md", "## Retry policy {#retry}\n")
    assert "unknown-target" in repo.refer(MARKDOWN, "docs/a.md#retry-policy").rules


def test_rst_has_levels_by_order_labels_and_published_ids(repo):
    repo.write(
        "docs/a.rst",
        """\
        =====
         Top
        =====

        .. _the label:

        2. The ``Order`` :term:`type <x>`
        =================================

        .. include:: /etc/hostname

        .. unknown:: x

        Größe
        -----

        ::

           No
           --

        Next
        ====
        """,
    )
    result = repo.refer(side("rst"), "docs/a.rst#the-label", "docs/a.rst#grosze", "docs/a.rst#next")
    kinds = {"docs/a.rst": "file", "top": "h1", "2-the-order-type": "h2", "größe": "h3", "next": "h2"}
    assert result.kinds() == kinds
    assert result.findings == [("docs/a.rst", 1, "unanswered-unit"), ("docs/a.rst", 2, "unanswered-unit")]


def test_two_selected_headings_with_one_anchor_are_ambiguous(repo):
    """@evidence docs/rules/obligations.md#ambiguous-target
    No `-1` is added; a label or the selection decides.
    """
    repo.write("docs/a.md", "## Notes\n\n(second)=\n## Notes\n\n### Notes\n")
    result = repo.refer(
        side("markdown", symbol="h2"), "docs/a.md#notes", "docs/a.md#notes-1", "docs/a.md#second"
    )
    assert result.rules == ["unanswered-unit", "ambiguous-target", "unknown-target"]
    assert "docs/a.md:1, docs/a.md:4" in result.text
    assert repo.refer(side("markdown", symbol="h3"), "docs/a.md#notes").findings == []


@pytest.mark.parametrize("path", ["adr/a.md", "./adr/a.md", "adr\\a.md"])
def test_a_path_is_from_the_references_root(repo, path):
    repo.write("docs/adr/a.md", SPEC)
    assert repo.refer(side("markdown", root="docs", files=["**/*.md"]), path).findings == []


@pytest.mark.parametrize("target", ["docs/Spec.md#retries", "docs/spec.md#retrys", "spec.md#retries"])
def test_a_target_that_does_not_exist_gets_the_nearest(repo, target):
    """@evidence docs/rules/obligations.md#unknown-target
    A slip in case, path or anchor gets the nearest target.
    """
    repo.write("docs/spec.md", SPEC)
    result = repo.refer(MARKDOWN, "docs/spec.md", target)
    assert result.findings == [("t/t.py", 4, "unknown-target")]
    assert "did you mean `docs/spec.md#retries`?" in result.text


def test_a_path_with_a_space_is_a_finding(repo):
    """@evidence docs/rules/obligations.md#uncitable-path
    The file is reported, and so is a tag that tries to name it.
    """
    repo.write("docs/my spec.md", SPEC)
    result = repo.refer(MARKDOWN, "docs/my spec.md")
    assert result.findings == [("docs/my spec.md", 1, "uncitable-path"), ("t/t.py", 3, "unknown-target")]
    assert "ends at the first" in result.text


def test_a_reference_that_does_not_parse_is_one_finding(repo):
    repo.write("docs/a.md", "## A\n\n<!-- open\n")
    assert repo.refer(MARKDOWN, "docs/a.md#a").findings == [("docs/a.md", 3, "unparsed-file")]


API = {
    "/orders/{id}": {"parameters": [], "summary": "No", "get": {"summary": "Read"}, "post": {}, "x-a": {}},
    "/Orders/": {"delete": {"operationId": "purge"}, "additionalOperations": {"COPY": {}}},
    "x-note": {"get": {}},
}


@pytest.mark.parametrize("version", [{"swagger": "2.0"}, {"openapi": "3.1.0"}])
@pytest.mark.parametrize("suffix", ["json", "yaml"])
def test_every_operation_under_paths_is_a_unit(repo, version, suffix):
    import yaml

    document = {**version, "paths": API, "webhooks": {"x": {"post": {}}}}
    repo.write(f"api.{suffix}", (json.dumps if suffix == "json" else yaml.safe_dump)(document, indent=2))
    result = repo.refer({"type": "swagger", "file": f"api.{suffix}"}, "POST:/orders/{id}", "get:/orders/{id}")
    titles = {target: unit["title"] for target, unit in result.units().items()}
    assert titles.keys() == {"GET:/orders/{id}", "POST:/orders/{id}", "DELETE:/Orders/", "COPY:/Orders/"}
    assert (titles["GET:/orders/{id}"], titles["DELETE:/Orders/"]) == ("Read", "purge")
    assert result.rules == ["unanswered-unit"] * 3 + ["unknown-target"]
    line = result.units()["DELETE:/Orders/"]["line"]
    assert "delete" in repo.read(f"api.{suffix}").split("\n")[line - 1]


def test_a_path_item_may_be_in_another_file(repo):
    repo.write("api/a.yaml", "openapi: 3.0.0\npaths:\n  /a:\n    $ref: paths/a.yaml\n")
    repo.write("api/paths/a.yaml", "get: {}\n")
    assert repo.refer({"type": "swagger", "root": "api", "file": "a.yaml"}, "GET:/a").findings == []


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("openapi: 3.0.0\npaths:\n  /a: [\n", 4),
        ("paths: {}\n", 1),
        ("openapi: 3.0.0\npaths:\n  /a: 3\n", 3),
        ("openapi: 3.0.0\npaths:\n  /a:\n    get: {}\n  /a:\n    put: {}\n", 5),
        ("openapi: 3.0.0\npaths:\n  /a:\n    $ref: ../outside.yaml\n", 4),
        ("openapi: 3.0.0\npaths:\n  /a:\n    $ref: '#/paths/~1a'\n", 4),
        (None, 1),
    ],
)
def test_a_bad_api_description_is_one_finding(repo, text, line):
    (repo.root.parent / "outside.yaml").write_text("get: {}\n")
    if text:
        repo.write("a.yaml", text)
    assert repo.refer({"type": "swagger", "file": "a.yaml"}, "GET:/a").findings == [
        ("a.yaml", line, "unparsed-file")
    ]


def test_prisma_files_form_one_schema(repo):
    repo.write(
        "db/a.prisma",
        """\
        generator client { provider = "prisma-client-js" }
        datasource db {
          url = env("URL") // "
        }
        model Order {
          total   Decimal @default(0) @db.Decimal(10, 2)
          state   State?
          area    Unsupported("polygon")?
          buyer   Buyer @relation(
            fields: [total], references: [id]
          )
          /// @ignore
          secret  String
          @@index([total(sort: Desc)])
        }
        enum State {
          OPEN
        }
        """,
    )
    repo.write(
        "db/b.prisma", "model Buyer {\n orders Order[]\n}\nview Sum {\n}\ntype Photo {\n url String\n}\n"
    )
    assert list(repo.refer(side("prisma")).kinds()) == ["prisma:Order", "prisma:Buyer", "prisma:Sum"]
    result = repo.refer(side("prisma", symbol=["column", "relation"]), "prisma:Order", "prisma:Buyer.orders")
    assert result.findings == [] and result.kinds() == {
        "prisma:Order.total": "column",
        "prisma:Order.state": "column",
        "prisma:Order.area": "column",
        "prisma:Order.buyer": "relation",
        "prisma:Buyer.orders": "relation",
    }


PYTHON = '''\
import os
from typing import overload
LIMIT: int = 3
a, (b, _c) = 1, (2, 3)
@overload
def f(x: int): ...
def f(x):
    def inner(): ...
try:
    async def g(): ...
except ImportError:
    g = None
def _private(): ...
class Order:
    total: int
    def __init__(self):
        self.lines, self._cache = [], {}
    def pay(self): ...
    @property
    def paid(self): ...
    @paid.setter
    def paid(self, value): ...
    class Meta: ...
class Old:
    """@internal"""
    def m(self): ...
if __name__ == "__main__":
    args = 1
'''


def test_pythons_public_names_are_units(repo):
    repo.write("src/shop/__init__.py", "")
    repo.write("src/shop/m.py", PYTHON)
    assert list(repo.refer(side("python")).kinds()) == [
        "shop.m.f",
        "shop.m.g",
        "shop.m.Order",
        "shop.m.Order.Meta",
    ]
    result = repo.refer(side("python", symbol=["method", "attribute"]), "shop.m")
    assert result.findings == [] and {k.removeprefix("shop.m."): v for k, v in result.kinds().items()} == {
        **dict.fromkeys(["LIMIT", "a", "b", "Order.total", "Order.lines", "Order.paid"], "attribute"),
        "Order.pay": "method",
    }


def test_all_decides_what_is_public_and_an_imported_name_is_the_same_unit(repo):
    repo.write(
        "src/shop/__init__.py", "from ._impl import Order as Sale\nfrom .more import *\nfrom . import loop"
    )
    repo.write(
        "src/shop/_impl.py", "__all__ = ['Order']\nclass Order:\n    def pay(self): ...\ndef helper(): ..."
    )
    repo.write("src/shop/more.py", "from shop import *\n__all__ = ['Sale']\ndef ship(): ...")
    result = repo.refer(
        side("python", symbol=["function", "method"]), "shop.Sale.pay", "shop.ship", "shop.nil"
    )
    assert result.states() == {"shop._impl.Order.pay": "answered", "shop.more.ship": "answered"}
    assert result.rules == ["unknown-target"]


@pytest.mark.parametrize("mark", ["@internal", "@hidden", "@ignore"])
@pytest.mark.parametrize(
    ("type", "file", "text", "target"),
    [
        ("python", "src/m.py", 'def ok(): ...\nclass A:\n    """MARK"""\n    def m(self): ...', "m.A.m"),
        (
            "typescript",
            "src/m.ts",
            "export type ok = 1\n/** MARK */\nexport class A { static m() {} }",
            "../src/m.ts#A.m",
        ),
        ("prisma", "db/m.prisma", "model ok {\n}\n/// MARK\nmodel A {\n m Int\n}", "prisma:A.m"),
    ],
)
def test_a_withdrawn_declaration_is_no_unit_and_citing_it_says_so(repo, type, file, text, target, mark):
    """@evidence docs/rules/obligations.md#withdrawn-target
    Each of the three marks takes the members with it.
    """
    repo.write(file, text.replace("MARK", mark))
    result = repo.refer(side(type), target)
    assert [name[-2:] for name in result.states()] == ["ok"]
    assert result.rules == ["unanswered-unit", "withdrawn-target"] and f"withdrawn by `{mark}`" in result.text
