"""Claims at random places, each command that edits them, and a comparison of all the other text."""

import os
import random
import re
import subprocess
import sys
from textwrap import indent

import pytest

from tests.command import run
from tests.history.support import with_map
from tests.site import CONF

SEEDS = range(int(os.environ.get("EVIDENCE_SEEDS", "4")))
FILLER = ["Plain words.", "More *stressed* words.", "日本語 here.", "Café au lait."]


def width(text):
    return len(text) + sum(char > "\u2e80" for char in text)


def padded(text, columns):
    return text + " " * (columns - width(text))


def grid(chance, text):
    cells = [text.split("\n"), [chance.choice(FILLER)]]
    chance.shuffle(cells)
    sizes = [max(map(width, cell)) + chance.randrange(3) for cell in cells]
    border = "+" + "".join("-" * (size + 2) + "+" for size in sizes)
    rows = [
        "|"
        + "".join(
            f" {padded(''.join(cell[at : at + 1]), size)} |" for cell, size in zip(cells, sizes, strict=True)
        )
        for at in range(max(map(len, cells)))
    ]
    return "\n".join([border, *rows, border])


def simple(chance, line):
    cells = [line, *chance.sample(FILLER, 2)]
    chance.shuffle(cells)
    sizes = [width(cell) + chance.randrange(3) for cell in cells]
    border = "  ".join("=" * size for size in sizes)
    rows = ["  ".join(map(padded, row, sizes)).rstrip() for row in (["a", "b", "c"], cells)]
    return "\n".join([border, rows[0], border, rows[1], border])


def in_rst(chance, text, *, headings=True):
    places = [
        lambda: text,
        lambda: "- " + indent(text, "  ").lstrip(),
        lambda: ".. note::\n\n" + indent(text, "   "),
        lambda: ".. list-table::\n\n   * - " + indent(text, "       ").lstrip(),
        lambda: grid(chance, text),
    ]
    if "\n" not in text:
        places += [lambda: simple(chance, text)] * 2
        places += [lambda: f"{text}\n{'-' * width(text)}"] * headings
    return chance.choice(places)()


def in_myst(chance, text):
    places = [
        lambda: text,
        lambda: "1. " + indent(text, "   ").lstrip(),
        lambda: indent(text, "> "),
        lambda: f"````{{note}}\n{text}\n````",
        lambda: f"~~~{{tip}}\n{text}\n~~~",
    ]
    if "\n" not in text:
        places += [lambda: f"## {text}", lambda: f"| a | b |\n|---|---|\n| {text} | c |"]
    return chance.choice(places)()


def write_site(repo, chance, module):
    """Six claims of each form, on two pages and in a docstring. `N{n}` is worth `10{n}`."""
    rst, myst, docstring = ["T\n=", f".. autofunction:: {module}.f"], ["# T"], []
    for n in range(6):
        role = f"Up to :evidence:`10{n} <a.py#N{n}>` calls a day"
        mark = chance.choice([f"{{evidence}}`10{n} <a.py#N{n}>`", f'[10{n}](a.py#N{n} "evidence")'])
        options = f":id: c{n}\n:source: a.py#N{n}=10{n}\n:review-by: 2020-01-01"
        (rst if n % 3 else docstring).append(in_rst(chance, role, headings=bool(n % 3)))
        myst.append(in_myst(chance, f"Up to {mark} calls a day"))
        if n % 2:
            text = f".. claim:: Statement {chr(65 + n)}.\n{indent(options, '   ')}"
            chance.choice([rst, docstring]).append(in_rst(chance, text))
        else:
            myst.append(in_myst(chance, f"```{{claim}} Statement {chr(65 + n)}.\n{options}\n```"))
        rst.append(in_rst(chance, f"``MAX_SIZE_{n}`` defaults to ``{n + 2}``.", headings=False))
        myst.append(in_myst(chance, f"`MAX_SIZE_{n}` defaults to {n + 2}.").replace("## ", ""))
    texts = {
        "one.rst": "\n\n".join(rst) + "\n",
        "two.md": "\n\n".join(myst) + "\n",
        f"{module}.py": 'def f():\n    """Words.\n\n'
        + indent("\n\n".join(docstring), "    ")
        + '\n    """\n',
    }
    for name, text in texts.items():
        repo.write(name, text.replace("\n", chance.choice(["\n", "\r\n"])).encode())
    repo.write("a.py", "".join(f"N{n} = 10{n}\n" for n in range(6)))
    repo.write("settings.py", "".join(f"MAX_SIZE_{n} = {n + 2}\n" for n in range(6)))
    path = f"import sys\nsys.dont_write_bytecode = True\nsys.path.insert(0, {str(repo.source)!r})\n"
    repo.write("conf.py", f"{CONF}extensions.append('sphinx.ext.autodoc')\n{path}")
    return list(texts)


def without_layout(text):
    """Each line with its own ending, less the lengths of its padding, rules and fences."""
    text = re.sub(r"(?<=\S) +", " ", text)
    return re.sub(r"([-=])\1+", r"\1", re.sub(r"[`~]{3,}", "~", text))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_command_changes_only_its_own_field(repo, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.chdir(repo.source)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = write_site(repo, chance, f"documented_{seed}")  # Python and Sphinx both keep modules
    repo.commit()

    def text():
        return "".join((repo.source / name).read_bytes().decode() for name in names)

    def step(arguments, expected):
        before, result = text(), run(*arguments)
        assert without_layout(text()) == without_layout(expected(before)), result.output

    new = chance.choice(["b.py", "a_much_longer_name_for_the_module.py"])
    repo.git("mv", repo.source / "a.py", repo.source / new)
    step(["check", "--fix"], lambda old: old.replace("a.py#", f"{new}#"))
    for n in chance.sample(range(6), 3):
        review, code = ["review", "--item", f"c{n}"], "``" if n % 2 else "`"
        repo.replace(new, f"N{n} = 10{n}", f"N{n} = 10{n}000")
        step([*review, "--confirm"], lambda old, n=n: old.replace(f"N{n}=10{n}", f"N{n}=10{n}000"))
        statement = f"A longer statement, with {code}code{code}."
        step(
            [*review, "--statement", statement],
            lambda old, n=n, s=statement: old.replace(f"Statement {chr(65 + n)}.", s),
        )
        repo.replace(new, f"N{n} = 10{n}000", f"N{n} = 10{n}")
        step([*review, "--confirm"], lambda old, n=n: old.replace(f"N{n}=10{n}000", f"N{n}=10{n}"))
        step(
            [*review, "--review-by", "2999-01-01"],
            lambda old, n=n: re.sub(rf"(?s)(:id: c{n}.*?)2020", r"\g<1>2999", old, count=1),
        )

    before = text()
    assert "values linked: 12" in run("audit", "one.rst", "two.md", "--code", "settings.py", "--link").stderr
    unlinked = re.sub(r":evidence:`\\`(\d)\\` <[^>]*settings[^>]*>`", r"``\1``", text())
    unlinked = re.sub(r'\[(\d)\]\(settings[^)]* "evidence"\)', r"\1", unlinked)
    assert without_layout(unlinked) == without_layout(before)
    built = repo.build(strict=True)
    assert (built.log, [claim["rating"] for claim in built.data["claims"]]) == ("", ["verified"] * 30)


SLOW_DISK = (
    "import os, time\nos.fsync = lambda _: time.sleep(0.5)\nfrom sphinx_evidence.cli import main\nmain()"
)


def at_once(folder, *commands):
    running = [
        subprocess.Popen([sys.executable, "-c", SLOW_DISK, *command], cwd=folder) for command in commands
    ]
    assert [process.wait() for process in running] == [0] * len(commands)


def test_two_commands_at_once_lose_nothing(repo):
    with_map(repo)
    repo.write(
        "n.txt",
        "The first broker was down for 41 minutes in all.\n\nThe second broker was up for the whole of it.\n",
    )
    at_once(
        repo.source, *(["cite", "n.txt", words, "--into", "queue.json"] for words in ("was down", "was up"))
    )
    text = (repo.source / "queue.json").read_text()
    assert ("first broker" in text, "second broker" in text) == (True, True)


@pytest.fixture
def records(repo):
    repo.write("index.md", "# T\n\n```{toctree}\nadr/0001-one\n```\n")
    repo.write(
        "adr/0001-one.md", "# 1. One\n\n## Status\n\nAccepted\n\n## Context\n\nx\n\n## Decision\n\ny\n"
    )
    repo.commit()
    return repo


def test_two_new_records_at_once_get_two_numbers(records):
    at_once(records.source, *(["decision", "new", title, "--dir", "adr"] for title in ("A", "B")))
    assert sorted(path.name[:4] for path in (records.source / "adr").iterdir()) == ["0001", "0002", "0003"]
    assert (records.source / "index.md").read_text().count("adr/") == 3


@pytest.mark.parametrize("unwritten", [[], ["index.md"], ["index.md", "adr/0001-one.md"]])
def test_a_new_record_that_was_interrupted_is_finished_and_not_repeated(records, unwritten):
    command = ("decision", "new", "Two", "--supersedes", "1", "--dir", records.source / "adr")

    def files():
        return {path: path.read_text() for path in records.source.rglob("*.md")}

    run(*command)
    finished = files()
    for name in unwritten:
        records.git("checkout", "--", records.source / name)
    assert (run(*command).exit_code, files()) == (0, finished)
