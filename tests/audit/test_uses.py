"""Names, signatures, flags, settings and paths in pages and docstrings, against the code."""

import json
from textwrap import dedent

import pytest

CORE = """\
import other
__all__ = ["Kiln", "fire", "Lazy", "Foreign", "glaze", "cool"]
class Kiln:
    def __init__(self, size=3): ...
    def heat(self, degrees, *, ramp_rate=150): ...
    def open_damper(self): ...
class Lazy:
    def __getattr__(self, name): return load(name)
class Foreign(other.Base): ...
def fire(pots, cone=6): ...
def glaze(pot, **kwargs): ...
@other.wraps
def cool(pot, minutes=5): ...
DEFAULTS = {"hold_minutes": 20, "vent_open": True, "cool_rate": 80, "BUFFER_SIZE": 32768}
"""
DEMO = "if __name__ == '__main__':\n    from .bake import bake\n"
PARSERS = {
    "argparse": """\
        import argparse
        parser = argparse.ArgumentParser()
        parser.add_argument("--fuel-kind", choices=["gas", "wood"], default="gas")
        """,
    "click": """\
        import click
        @click.command()
        @click.option("--fuel-kind", type=click.Choice(["gas", "wood"]), default="gas")
        def main(fuel_kind): ...
        """,
    "typer": """\
        from typing import Literal
        import typer
        def main(fuel_kind: Literal["gas", "wood"] = "gas"): ...
        typer.run(main)
        """,
}
STYLES = {
    "sphinx": ":param {}: How hot. Defaults to {}.",
    "google": "Args:\n        {} (int): How hot. Defaults to {}.",
    "numpy": "Parameters\n    ----------\n    {} : int, default {}\n        How hot.",
}


@pytest.fixture
def kiln(project):
    project.write("src/kiln/__init__.py", "from kiln.core import *\n")
    project.write("src/kiln/core.py", CORE)
    project.write("src/kiln/extra.py", "def stack(): ...\nalias({'pile': stack})\n")
    project.write("src/kiln/cli.py", PARSERS["argparse"])
    project.write("pyproject.toml", '[project]\nname = "kiln"\n[project.scripts]\nkiln = "kiln.cli:main"\n')
    return project


def found(project, text, name="page.md", *more):
    project.write(name, text)
    result = project.run(name, "--code", "src", "--json", *more)
    assert result.exit_code < 2, result.output
    return json.loads(result.stdout)["findings"]


def python(text):
    return f"```python\n{text}\n```\n"


@pytest.mark.parametrize(
    ("suffix", "form", "right", "wrong", "meant"),
    [
        ("rst", "See :func:`kiln.{}`.", "fire", "fires", "kiln.fire"),
        ("md", "See {{meth}}`~kiln.Kiln.{}`.", "heat", "heats", "kiln.Kiln.heat"),
        ("md", "Call `kiln.core.{}()`.", "fire", "fyre", "kiln.core.fire"),
        ("rst", ".. autofunction:: kiln.{}\n", "extra.stack", "stack", "kiln.extra.stack"),
        ("rst", ".. currentmodule:: kiln\n\n.. autosummary::\n\n   {}\n", "fire", "fired", "kiln.fire"),
        ("md", python("from kiln import {}"), "Kiln", "Kilns", "kiln.Kiln"),
        ("md", python("import kiln\nk = kiln.Kiln()\nk.{}(9)"), "heat", "heats", "kiln.Kiln.heat"),
        ("rst", ">>> import kiln\n>>> kiln.{}([])\n", "fire", "fyre", "kiln.fire"),
        ("md", python("oven.{}()"), "open_damper", "open_dampre", "open_damper"),
        ("md", "Call `{}` first.", "open_damper", "open_dammper", "open_damper"),
    ],
)
def test_a_name_that_does_not_resolve(kiln, suffix, form, right, wrong, meant):
    assert found(kiln, form.format(right), f"page.{suffix}") == []
    (only,) = found(kiln, form.format(wrong), f"page.{suffix}")
    assert (only["rule"], only["fix"]) == ("name-gone", f"did you mean `{meant}`?")
    assert "(src/kiln/" in only["message"]


@pytest.mark.parametrize(
    ("suffix", "form", "right", "wrong", "rule"),
    [
        ("rst", ".. function:: kiln.fire(pots, {}=6)\n", "cone", "cones", "parameter-unknown"),
        ("rst", ".. function:: kiln.fire(pots, cone={})\n", "6", "4", "code-disagrees"),
        ("rst", ".. class:: kiln.Kiln()\n\n   :param {}: Room.\n", "size", "room", "parameter-unknown"),
        ("md", python("import kiln\nkiln.Kiln().heat(9, {}=1)"), "ramp_rate", "ramp", "parameter-unknown"),
        ("rst", ".. method:: Kiln.heat({})\n", "degrees", "angle", "parameter-unknown"),
        ("md", python("from kiln import Kiln\nKiln({}=1)"), "size", "room", "parameter-unknown"),
    ],
)
def test_a_signature_or_a_call(kiln, suffix, form, right, wrong, rule):
    """@evidence docs/rules/audit.md#parameter-unknown a signature, a field and a call"""
    assert found(kiln, form.format(right), f"page.{suffix}") == []
    (only,) = found(kiln, form.format(wrong), f"page.{suffix}")
    assert (only["rule"], "(src/kiln/core.py:" in only["message"]) == (rule, True)


@pytest.mark.parametrize("style", STYLES)
def test_the_parameters_of_a_docstring(kiln, style):
    def rules(name, default):
        described = STYLES[style].format(name, default)
        kiln.write("src/kiln/bake.py", f'def bake(degrees=900):\n    """Bake.\n\n    {described}\n    """\n')
        return [(each["file"], each["rule"]) for each in found(kiln, "Text.")]

    assert rules("degrees", 900) == []
    assert rules("heat", 900) == [("src/kiln/bake.py", "parameter-unknown")]
    assert rules("degrees", 800) == [("src/kiln/bake.py", "code-disagrees")]


@pytest.mark.parametrize(
    ("definition", "docstring", "count"),
    [
        ("bake(degrees)", "bake(heat)\n\n    Bake.", 1),
        ("bake(pots, **kwargs)", ":param pot: Which.", 1),
        ("bake(pots, **kwargs)", ":param timeout: How long.", 0),
        (
            "bake(hook)",
            "Bake.\n\n    Args:\n        hook: It gets\n\n            Args:\n              pot: It.",
            0,
        ),
        ("bake(a)", "Bake.\n\n    It goes \\\non.\n\n    Args:\n        pot: Which.", 1),
        ("bake()", "See :func:`kiln.fyre`.", 1),
        ("bake()", "See :func:`kiln.fyre`. audit: ignore", 0),
    ],
)
def test_more_of_a_docstring(kiln, definition, docstring, count):
    kiln.write("src/kiln/bake.py", f'def {definition}:\n    """{docstring}\n    """\n{DEMO}')
    assert len(found(kiln, "Text.")) == count


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize(
    ("form", "right", "wrong", "rule"),
    [
        ("```console\n$ kiln --{} gas\n```\n", "fuel-kind", "fuel-type", "option-unknown"),
        ("Run `kiln --fuel-kind={}`.", "wood", "coal", "option-unknown"),
        ("`--fuel-kind` must be one of `gas` or `{}`.", "wood", "coal", "option-unknown"),
        ("`--fuel-kind` defaults to `{}`.", "gas", "wood", "code-disagrees"),
    ],
)
def test_a_flag_its_choices_and_its_default(kiln, parser, form, right, wrong, rule):
    """@evidence docs/rules/audit.md#option-unknown a flag and a choice, in each kind of parser"""
    kiln.write("src/kiln/cli.py", PARSERS[parser])
    assert found(kiln, form.format(right)) == []
    (only,) = found(kiln, form.format(wrong))
    assert (only["rule"], "(src/kiln/cli.py:" in only["message"]) == (rule, True)


def test_a_key_whose_neighbours_resolve(kiln):
    table = "| Key | Use |\n|---|---|\n| `hold_minutes` | A |\n| `vent_open` | B |\n| `cool_rate` | C |\n"
    table += "| `ramp_rate` | D |\n| `size` | E |\n| `cone` | F |\n| `soak_time` | G |\n"
    assert [each["line"] for each in found(kiln, table)] == [9]
    assert found(kiln, f"{table}| `soak_depth` | Another package may read both. |\n") == []


@pytest.mark.parametrize(
    ("right", "wrong", "fix"),
    [
        ("src/kiln/extra.py", "src/kiln/extras.py", "did you mean `src/kiln/extra.py`?"),
        ("src/kiln/core.py:10", "src/kiln/core.py:6", "did you mean line 10?"),
        ("src/kiln/core.py:10", "src/kiln/core.py:300", "did you mean line 10?"),
    ],
)
def test_a_path_or_a_line(kiln, right, wrong, fix):
    assert found(kiln, f"`fire` is in `{right}`.") == []
    assert [each["fix"] for each in found(kiln, f"`fire` is in `{wrong}`.")] == [fix]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("page.md", "Register it in the entry-point group `kiln.plugins`."),
        ("page.md", "Settings are in `kiln.toml`."),
        ("page.rst", "See :meth:`kiln.Foreign.close`."),
        ("page.rst", "See :attr:`kiln.Lazy.anything`."),
        ("page.md", "Implement `Kiln.on_cooled` in your subclass."),
        ("page.md", python("import kiln\nkiln.glaze(1, colour='red')")),
        ("page.md", python("import kiln\nkiln.cool(1, timeout=2)")),
        ("page.md", python("try:\n    from kiln import Old\nexcept ImportError: ...")),
        ("page.md", "`kiln.bake` was removed."),
        ("page.md", "```console\n$ kiln someplugin --colour red\n```\n"),
        ("page.rst", ".. class:: kiln.Hook\n\n   An interface.\n\nSee :class:`kiln.Hook`.\n"),
        ("page.md", "That makes the template variable `kiln.colour`."),
        ("page.rst", "See :func:`kiln.extra.pile`."),
        ("versionhistory.md", "See {func}`kiln.bake`."),
        ("upgrading.md", "See {func}`kiln.bake`."),
        ("release/one.md", "See {func}`kiln.bake`."),
    ],
)
def test_what_the_source_cannot_settle_is_left_and_listed(kiln, name, text):
    """@evidence docs/rules/audit.md#not-compared each looks wrong, and may be right"""
    assert found(kiln, text, name) == []
    assert "not-compared" in {each["rule"] for each in found(kiln, text, name, "--advice")}


@pytest.mark.parametrize(
    "text",
    [
        python("kiln.fire(pots,\n    ..."),
        python("    else:\n  ) ="),
        "```console\n$ pip install --upgrade kiln\n```\n",
        "```{currentmodule} kiln\n```\n\n```{autoclass} requests.Response\n```\n",
        "```{function} kiln.fire(Union[List[Pot], Pot], cone=6)\n```\n",
        "`hold_minutes` defaults to 20.\n\n`BUFFER_SIZE` defaults to 32 kilobytes.",
        "Set `ramprate`, or `ramp-rate`.",
    ],
)
def test_fragments_and_other_projects_are_no_errors(kiln, text):
    assert found(kiln, text) == []


def test_a_file_that_does_not_parse_is_named_and_no_code_is_run(kiln):
    kiln.write("src/kiln/broken.py", "def (:\n")
    kiln.write("src/kiln/eager.py", "open('ran', 'w')\ndef go(): ...\n")
    kiln.write("page.rst", ":func:`kiln.broken.mend` and :func:`kiln.eager.go`.")
    result = kiln.run("page.rst", "--code", "src")
    assert (result.exit_code, (kiln.folder / "ran").exists()) == (0, False)
    assert "names: 1 checked, 0 wrong, 1 left" in result.stderr
    assert "cannot be read or parsed: src/kiln/broken.py" in result.stderr


@pytest.mark.parametrize("arguments", [(), ("--code", "src")])
def test_a_run_that_compared_nothing_says_so_first(kiln, arguments):
    kiln.write("page.md", "Welcome.")
    assert kiln.run("page.md", *arguments).stderr.startswith("nothing was compared with the code")


def test_a_draft_gets_its_statements_without_failing(project):
    text = "Studies show that 73.4% of outages are caused by a change.\n\nStart small.\n"
    project.write("docs/draft.md", text)
    result = project.run("docs/draft.md")
    assert (result.exit_code, result.stdout) == (
        0,
        dedent("""\
        docs/draft.md:1: needs a source: Studies show that 73.4% of outages are caused by a change.
            sign: “73.4%” has no source [unsourced-precision]
            sign: “Studies show” names no source that a reader can open [borrowed-authority]
            next: Link to where the figure comes from, or say how it was measured.
        """),
    )
    assert project.run("docs").stdout == ""
    project.write("docs/draft.md", f"<!-- audit: ignore -->\n{text}")
    assert project.run("docs/draft.md").stdout == ""


@pytest.mark.parametrize(
    ("name", "code", "text"),
    [
        ("page.md", "", python("from kiln import x")),
        ("page.rst", "def add(key): setattr(Kiln, key, 1)", "See :attr:`kiln.Kiln.csv`."),
        ("_news.rst", "", "See :func:`kiln.bake`."),
        ("page.rst", "", ".. function:: kiln.fire(lambda)\n"),
        ("page.rst", "class Gas(Kiln): ...", ".. class:: kiln.more.Gas(Kiln)\n"),
        ("page.rst", "", ".. function:: kiln.bake()\n\n   .. versionchanged:: 3.0 removed, use fire\n"),
        (
            "page.md",
            "def go(_kiln_soak_time): ...",
            "".join(f"- `{key}`: A.\n" for key in ("hold_minutes", "vent_open", "cool_rate", "soak_time")),
        ),
        (
            "page.md",
            "",
            "```\nusage: demo.py\n\n  --fuel-kind  A\n  --help  B\n  --version  C\n  --port  D\n```\n",
        ),
    ],
    ids=["any name", "setattr", "news", "keyword", "base class", "removed", "prefix", "another script"],
)
def test_a_way_of_writing_that_only_looks_wrong(kiln, name, code, text):
    kiln.write("src/kiln/more.py", f"from kiln import Kiln\n{code}\n")
    assert found(kiln, text, name) == []
    assert "not-compared" in {each["rule"] for each in found(kiln, text, name, "--advice")}


def test_a_module_that_git_ignores_is_generated_or_local(kiln):
    kiln.write(
        "docs/page.md", "See `src/kiln/local_settings.py`.\n\n" + python("from kiln.local_settings import X")
    )
    arguments = ("docs/page.md", "--code", "src")
    assert kiln.run(*arguments).stdout.count("[name-gone]") == 2
    kiln.write(".gitignore", "local_settings.py\n")
    assert "[name-gone]" not in kiln.run(*arguments).stdout
