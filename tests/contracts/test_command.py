import json
import os
from textwrap import indent

import pytest

from tests.command import run
from tests.contracts.samples import FIELDS, body, comment, fence


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1780000000")  # 2026-05-28

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write


def listed(*query):
    result = run("contracts", *(query or ("--source", "")))
    assert result.exit_code == 0
    return json.loads(result.stdout)


def problems(*flags):
    result = run("contracts", "--json", *flags)
    found = [(item["line"], item["rule"]) for item in json.loads(result.stdout)["findings"]]
    assert result.exit_code == bool(found)
    return found


CARRIERS = {
    **{f"a.{suffix}": comment() for suffix in ("py", "sh", "yaml", "YML", "toml")},
    **{f"a.{suffix}": comment("//") for suffix in ("js", "tsx", "go", "rs", "c")},
    "doc.rs": comment("///"),
    "a.sql": comment("--"),
    "indented.py": indent(comment(), "    "),
    "block.c": "/* external-contract:\n" + body(" *   ") + " */\n",
    "closed.c": "/* external-contract:\n" + body(" *   ").rstrip() + " */\nint x;\n",
    "bare.sql": "/* external-contract:\n" + body("     ") + "*/\n",
    "a.rst": ".. external-contract:\n" + body("   ") + "\nText.\n",
    "dots.rst": comment(".."),
    "code.rst": ".. code-block:: external-contract\n   :name: x\n\n" + body("   "),
    "a.md": fence().lstrip(),
    "tilde.md": fence().lstrip().replace("`", "~"),
    "case.py": comment().replace("external-contract", "External-Contract"),
}


@pytest.mark.parametrize("name", CARRIERS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_record_is_read_from_each_carrier(write, name, encoding, ending):
    write(name, ("\n\n" + CARRIERS[name]).replace("\n", ending).encode(encoding))
    assert listed() == [{"file": name, "line": 3, **FIELDS}]
    assert problems() == []


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.ts", "/**\n * external-contract:\n" + body(" *   ") + " */\n", 2),
        ("deploy", "#!/bin/bash\n" + comment(), 2),
        ("a.md", f"````{{note}}{fence()}````\n", 2),
        ("a.md", "- item\n" + indent(fence(), "  "), 3),
        ("a.py", 'x = \'"""\'\n' + comment(), 2),
        ("a.sh", "# don't\n" + comment(), 2),
        ("a.py", ("# caf\xe9\n" + comment()).encode("cp1252"), 2),
        ("a.py", "x = 1\n" * 20000 + comment(), 20001),
    ],
    ids=range(8),
)
def test_a_record_is_found_wherever_it_is_real(write, name, text, line):
    write(name, text)
    assert listed() == [{"file": name, "line": line, **FIELDS}]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"````markdown{fence()}````\n"),
        ("a.md", f"~~~{fence()}~~~\n"),
        ("a.md", f":::{{code-block}} md{fence()}:::\n"),
        ("a.md", f"```python\n{comment()}```\n"),
        ("a.md", indent(fence(), "    ")),
        ("a.py", f'x = """\n{comment()}"""\n'),
        ("a.js", f"const x = `\n{comment('//')}`;\n"),
        ("a.sh", f"cat <<EOF\n{comment()}EOF\n"),
        ("a.js", "external-contract:\n  for (;;) {}\n"),
        ("a.rst", "Like this::\n\n" + indent(CARRIERS["a.rst"], "   ")),
        ("a.rst", ".. code-block:: rst\n\n" + indent(CARRIERS["a.rst"], "   ")),
        ("a.py", b"\x7fELF\x00\x01\x00\x00\x03\n" + comment().encode()),
        ("a.png", comment()),
    ],
    ids=range(13),
)
def test_a_quoted_record_or_a_binary_file_is_passed_over(write, name, text):
    write(name, text)
    assert listed() == []


def test_ignored_files_are_not_searched(write):
    write(".git/info/exclude", "private.py\n")
    write(".gitignore", "build/\n*.gen.py\n!keep.gen.py\n\\\n")
    write("sub/.gitignore", "/local.py\n!b.gen.py\n")
    write("evidence.toml", 'skip-contracts = ["fixtures/"]\n')
    write("env/pyvenv.cfg", "")
    kept = ["keep.gen.py", "local.py", "sub/b.gen.py", "sub/deep/local.py"]
    for name in (*kept, "build/a.py", "a.gen.py", "sub/local.py", "private.py", "fixtures/a.py", "env/a.py"):
        write(name, comment())
    assert [record["file"] for record in listed()] == kept
    assert [record["file"] for record in listed("sub", "--source", "")] == ["b.gen.py", "deep/local.py"]


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"purpose": None}, 1),
        ({"source": "the vendor's site"}, 2),
        ({"version": ""}, 3),
        ({"evidence": "rumour"}, 4),
        ({"verified": "2026-02-30"}, 5),
        ({"verified": "2026-05-29"}, 5),
        ({"purpose": "x" * 201}, 6),
        ({"owner": "us"}, 7),
    ],
)
def test_a_bad_field_is_reported_at_its_line(write, changes, line):
    """@evidence docs/rules/contracts.md#contract-field Each kind of bad field."""
    write("a.py", comment(**changes))
    assert problems() == [(line, "contract-field")]


def test_values_at_the_limits_pass(write):
    write("a.py", comment(purpose="x" * 200, verified="2026-05-28", version='"1.0"', capability="paging"))
    assert (problems(), listed()[0]["version"]) == ([], "1.0")


def test_bad_syntax_is_reported(write):
    """@evidence docs/rules/contracts.md#contract-syntax A repeat, a stray line and an open fence."""
    write("a.md", f"```external-contract\n{body()}version: 2\nwrapped words\n")
    assert problems() == [(line, "contract-syntax") for line in (1, 7, 8)]


def test_fields_with_one_space_get_a_hint(write):
    write("a.py", "# external-contract:\n" + body("# "))
    assert "two or more spaces" in run("contracts").stdout


TESTS = """\
from other import test_imported, Foreign
def test_a(): pass
class Base:
    async def test_b(self): pass
class TestC(Base): pass
class TestD(Foreign): pass
# def test_comment(): pass
test_v = 3
"""


@pytest.mark.parametrize(
    ("target", "exists"),
    [
        *(
            (f"t.py::{name}", True)
            for name in ("test_a", "test_a[1-x.y]", "TestC::test_b", "TestD::test_any")
        ),
        *((f"t.py::{name}", False) for name in ("test_b", "test_comment", "TestC::test_a", "test_a::more")),
        ("t.py::test_imported", True),
        ("t.py::TestC", True),
        ("t.py::test_v", False),
        ("probe.sh::anything", True),
        ("broken.py::test_a", False),
        ("missing.py", False),
        ("..", False),
        (".", False),
        (None, False),
    ],
)
def test_reverify_must_exist(write, target, exists):
    """@evidence docs/rules/contracts.md#contract-reverify
    Missing files and tests, and paths that leave the project.
    """
    write("t.py", TESTS)
    write("broken.py", "def test_a(:\n")
    write("probe.sh", "")
    write("a.py", comment(evidence="empirical", reverify=target))
    assert problems() == ([] if exists else [(7 if target else 1, "contract-reverify")])


def test_an_old_record_is_stale_but_fails_only_on_request(write):
    """@evidence docs/rules/contracts.md#contract-stale The age is the setting's."""
    write("a.py", comment())
    write("evidence.toml", "contract-max-age-days = 87\n")
    assert problems("--fail-on", "contract-stale") == []
    write("evidence.toml", "contract-max-age-days = 86\n")
    assert (problems(), problems("--fail-on", "contract-stale")) == ([], [(5, "contract-stale")])


def test_queries_filter_and_never_fail(write):
    write("a.py", comment(source="https://Vendor.example/x", verified="2026-01-01"))
    write("b.py", comment(verified="soon"))
    write("c.py", comment())
    files = lambda *query: [record["file"] for record in listed(*query)]  # noqa: E731
    assert files("--source", "vendor.EXAMPLE") == ["a.py"]
    assert files("--stale-before", "2026-03-02") == ["a.py", "b.py"]
    assert files("--stale-before", "2026-03-03", "--source", "example.org") == ["b.py", "c.py"]


@pytest.mark.parametrize("arguments", [["nowhere"], ["a.py"], ["--stale-before", "May"]])
def test_a_bad_root_or_date_exits_2(write, arguments):
    write("a.py", "")
    assert run("contracts", *arguments).exit_code == 2


def test_an_unreadable_file_is_named(write, site, monkeypatch):
    """@evidence docs/rules/contracts.md#contract-unreadable
    Exit 2 from the command, and an error in a build.
    """
    site.write("locked.py", comment())
    opener = os.open

    def refuse(path, *arguments, **options):
        if str(path).endswith("locked.py"):
            raise PermissionError(13, "Permission denied")
        return opener(path, *arguments, **options)

    monkeypatch.setattr(os, "open", refuse)
    result = run("contracts")
    assert (result.exit_code, result.stderr) == (2, "error: cannot read src/locked.py: permission denied\n")
    assert site.build().findings == [("locked.py", 1, "contract-unreadable")]
