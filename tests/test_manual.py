"""The manual's examples run, and its references are complete."""

import json
import re
import shlex
import subprocess
import sys

import click
import pytest
from markdown_it import MarkdownIt

from docs._ext import evidence_reference as reference
from sphinx_evidence.sphinxext.directives import directive_class
from sphinx_evidence.sphinxext.domain import EvidenceDomain
from tests.command import run
from tests.site import LIMIT, REPOSITORY, directive

DOCS = REPOSITORY / "docs"
PAGES = sorted([*DOCS.glob("*.md"), REPOSITORY / "README.md"])


def fences(file):
    return [token for token in MarkdownIt().parse(file.read_text("utf-8")) if token.type == "fence"]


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


def test_the_tutorial_goes_as_it_says(tmp_path):
    """A captioned block is a file. A command fails just when output is shown; `…` stands for anything."""
    failures = 0
    for token in fences(DOCS / "getting-started.md"):
        if caption := re.match(r":caption: (.*)\n\n", token.content):
            (tmp_path / caption[1]).parent.mkdir(exist_ok=True)
            (tmp_path / caption[1]).write_text(token.content[caption.end() :], "utf-8")
        elif token.info == "console":
            command, _, shown = token.content.partition("\n")
            arguments = [sys.executable, "-m", "sphinx", "--no-color", *shlex.split(command)[2:]]
            result = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, check=False)
            assert result.returncode == bool(shown)
            assert re.fullmatch(
                re.escape(shown).replace("…", ".*"), result.stderr.replace(f"{tmp_path}/", "")
            )
            failures += result.returncode
    assert failures == 1


def test_the_knowledge_base_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = [
        run(*shlex.split(line)[2:]) for line in fences(DOCS / "knowledge-base.md")[0].content.splitlines()
    ]
    assert [result.exit_code for result in results] == [0] * 6
    assert "Build a bus lane" in results[4].stdout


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
    assert {claim["rating"] for claim in json.loads((tmp_path / "evidence.json").read_bytes())["claims"]} == {
        "verified"
    }
