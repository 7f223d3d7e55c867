"""The manual's examples run, and its references are complete."""

import json
import re
import shutil
import subprocess
import sys

import click
import pytest
from selectolax.lexbor import LexborHTMLParser

from docs._ext import evidence_reference as reference
from docs._ext.examples import DIVIDER, split
from sphinx_evidence.sphinxext.directives import directive_class
from sphinx_evidence.sphinxext.domain import EvidenceDomain
from tests.command import run
from tests.site import EXAMPLE, LIMIT, REPOSITORY, Site, directive
from tools import replay
from tools.replay import fences

DOCS = REPOSITORY / "docs"
PAGES = sorted([*DOCS.glob("*.md"), REPOSITORY / "README.md"])


def examples(wanted):
    return [
        pytest.param(t.info, t.content, id=f"{file.name}:{t.map[0] + 1}")
        for file in PAGES
        for t in fences(file)
        if wanted(t)
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    examples(
        lambda t: (
            t.info in ("markdown", "rst") and re.search("claim|evidence-|decision-|external-", t.content)
        )
    ),
)
def test_a_documented_example_is_well_formed(site, markup, text):
    site.write(
        "a.md" if markup == "markdown" else "a.rst",
        ("# T\n\n" if markup == "markdown" else "T\n=\n\n") + text,
    )
    built = site.build("dummy")
    # An example may name files and claims that only the reader has.
    absent = {
        "missing-map",
        "unknown-id",
        "unknown-page",
        "quote-changed",
        "name-missing",
        "value-unknown",
        "at-risk",
        "ledger-unreadable",
        "audit-unreadable",
    }
    assert set(built.rules) <= absent
    assert len(built.log.splitlines()) == len(built.rules) + built.status


@pytest.mark.parametrize(
    ("markup", "text"), examples(lambda t: t.info == "toml" and "esbonio" not in t.content)
)
def test_documented_settings_are_valid(site, markup, text):
    site.write("evidence.toml", text)
    assert "invalid-config" not in site.build("dummy").rules


def test_each_documented_command_has_its_flags():
    known = {context.command_path: context.command for context in reference.commands()}
    texts = (file.read_text("utf-8") for file in (*PAGES, *(DOCS / "recipes").iterdir()))
    lines = [
        line
        for text in texts
        for line in re.findall(r"(?:\$ |`|^|run: )(sphinx-evidence [a-z][^`\n|]*)", text, re.M)
    ]
    checked = 0
    for words in map(str.split, lines):
        if command := known.get(" ".join(words[:3])) or known.get(" ".join(words[:2])):
            default = (
                command.get_command(click.Context(command), "check")
                if isinstance(command, click.Group)
                else None
            )
            flags = {
                flag
                for each in (command, default)
                if each
                for p in each.params
                for flag in (*p.opts, *p.secondary_opts)
            }
            assert set(re.findall(r"(?<![\w-])--[a-z][\w-]*", " ".join(words))) <= flags, words
            checked += 1
    assert checked > 40


def test_each_option_is_explained_on_its_page():
    for name in EvidenceDomain.directives:
        entry = directive_class(name)
        page = (DOCS / f"{entry.manual_page}.md").read_text("utf-8")
        assert [option for option in entry.known if not re.search(f"[`:]{option}[`:]", page)] == [], name


@pytest.mark.parametrize("page", replay.pages(), ids=lambda page: page.name)
def test_a_page_shows_the_real_output_of_its_commands(page, tmp_path):
    """After a change to a message, run `python -m tools.replay`, and read the difference."""
    assert replay.replay(page, tmp_path / "importer") == page.read_text("utf-8")


def test_each_command_shows_its_output_on_the_page_that_the_reference_names():
    for context in reference.commands():
        page = DOCS / f"{reference.SHOWN_IN[context.command_path.split()[1]]}.md"
        assert page in replay.pages()
        shown = [each for t in fences(page) if t.info == "console" for each in replay.commands(t.content)]
        outputs = [output for line, output in shown if f"{line} ".startswith(f"{context.command_path} ")]
        assert any(output.strip("…\n") for output in outputs), context.command_path


@pytest.mark.parametrize("page", [REPOSITORY / "README.md", DOCS / "index.md"], ids=["README", "index"])
def test_the_first_screen_shows_the_real_warning(site, page):
    outline, warning = [token.content for token in fences(page) if token.info != "sh"][:2]
    site.write("index.md", "# T\n\n" + outline.partition(DIVIDER)[0].replace("sample/", ""))
    site.write("src/limits.py", "LIMIT = 60\n")
    assert warning.strip() in site.build("dummy").log


def live_examples(page):
    """The MyST and the rST source of each."""
    contents = (token.content for token in fences(page) if token.info == "{example}")
    return [split(re.sub(r"\A(:(image|alt): .*\n)+", "", content)) for content in contents]


def test_each_directive_and_role_has_an_example_in_both_markups():
    for name in EvidenceDomain.directives:
        page = DOCS / f"{reference.EXAMPLE_IN.get(name, directive_class(name).manual_page)}.md"
        assert any(f"``{{{name}}}" in myst and f".. {name}::" in rst for myst, rst in live_examples(page)), (
            name
        )
    pairs = [pair for page in PAGES for pair in live_examples(page)]
    for name in EvidenceDomain.roles:
        role = f"(evidence:)?{name}"
        assert any(
            re.search(rf"{{{role}}}`", myst) and re.search(f":{role}:`", rst) for myst, rst in pairs
        ), name


def test_both_markups_of_each_example_give_the_same_result(tmp_path):
    examples_of = {page.stem: pairs for page in PAGES if (pairs := live_examples(page))}
    results = []
    for side, (suffix, title) in enumerate([("md", "# T"), ("rst", "T\n=")]):
        site = Site(tmp_path / suffix)
        site.source = site.source.rename(site.folder / "docs")
        shutil.copytree(DOCS / "sample", site.source / "sample")
        shutil.copy(DOCS / "sample-audit.json", site.source)
        shutil.copytree(EXAMPLE, site.folder / "example_site", ignore=shutil.ignore_patterns("_build"))
        shutil.copy(DOCS / "readthedocs.md", site.source / "sample")  # for its external contracts
        settings = (REPOSITORY / "evidence.toml").read_text("utf-8")
        (site.folder / "evidence.toml").write_text(settings[settings.index("# The live example") :], "utf-8")
        site.configure(
            exclude_patterns=["sample/draft.md", "sample/readthedocs.md"],
            evidence_skip_contracts=["example_site/"],
        )
        for name, pairs in examples_of.items():
            site.write(f"a-{name}.{suffix}", "\n\n".join([title, *(pair[side] for pair in pairs)]) + "\n")
        built = site.build(strict=True)
        assert built.log == ""
        results.append({name: built.dom(f"a-{name}").css_first("div.body").html for name in examples_of})
    assert results[0] == results[1]


def test_an_agent_can_follow_its_instructions(site, monkeypatch):
    monkeypatch.chdir(site.folder)
    site.source.rename("docs")
    site.source = site.folder / "docs"
    text = (DOCS / "recipes/agent-instructions.txt").read_text("utf-8")
    text = text.replace("ADDRESS some words of it", "docs/notes.txt 100 requests")
    site.write("limits.py", "LIMIT = 100\n")
    text = text.replace("FILE#NAME", "docs/limits.py#LIMIT")
    commands = [command.split() for command in re.findall(r"`sphinx-evidence ([^`]+)`", text)]
    assert [run(*command).exit_code for command in commands[:3]] == [0, 0, 0]
    init, cite, *checks = commands[3:]
    assert run(*init).exit_code == 0
    source, data = json.loads(run(*cite).stdout), json.loads((site.source / "NAME.doubt.json").read_text())
    data["sources"].append(source | {"date": "2026-01-05"})
    data["nodes"].append(
        {"id": "e", "type": "evidence", "label": "Limit", "text": LIMIT, "sourceId": source["id"]}
    )
    data["edges"].append({"from": "e", "to": "reason", "relation": "supports", "note": "It sets the pace."})
    site.write("NAME.doubt.json", data)
    site.page("a", directive("evidence-map", "NAME.doubt.json"))
    assert [run(*command).exit_code for command in checks] == [0, 0, 0]


def test_the_manual_builds_under_w_and_n(tmp_path):
    command = [sys.executable, "-m", "sphinx", "-W", "-n", "-q", str(DOCS), str(tmp_path)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    assert "quote-changed" in (tmp_path / "rules/sources.html").read_text("utf-8")
    assert "--min-score" in (tmp_path / "commands.html").read_text("utf-8")
    claims = json.loads((tmp_path / "evidence.json").read_bytes())["claims"]
    assert {claim["rating"] for claim in claims if claim["page"] in ("index", "code", "limits")} == {
        "verified"
    }
    assert (
        "500"
        in LexborHTMLParser((tmp_path / "code.html").read_bytes())
        .css_first(".example-result .evidence-inline")
        .text()
    )
