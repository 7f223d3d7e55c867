"""Replays the manual's terminal sessions, and writes their real output into its pages.

Run it with ``python -m tools.replay [PAGE...]``. A test fails while a page shows other output.

Each page starts in a new git repository with a copy of ``docs/sample``; the tutorial's is empty. Then:

- A ``code-block`` with a caption is written to that file or, if it is a ``diff``, applied to it.
- In a ``console`` block, each line after ``$`` is run. In the output that is shown, ``…`` matches any text.
"""

from __future__ import annotations

import contextlib
import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock

from click.testing import CliRunner
from markdown_it import MarkdownIt
from markdown_it.token import Token

from sphinx_evidence.cli import main

DOCS = Path(__file__).parent.parent / "docs"
SHOWN_HOST = "localhost:8000"
"""What pages call the server of the sample's ``web`` folder. The real one takes a free loopback port."""
_NOT_REPLAYED = ("audit", "benchmarks")
_NOON = "1798200000"  # on 2026-12-25
_ENVIRONMENT = {
    "SOURCE_DATE_EPOCH": _NOON,
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "NO_COLOR": "1",
    "COLUMNS": "100",
    "no_proxy": "127.0.0.1",
    **{
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", "Docs team"), ("EMAIL", "docs@example.org"), ("DATE", f"{_NOON} +0000"))
    },
}


def fences(page: Path) -> list[Token]:
    return [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]


def commands(block: str) -> list[tuple[str, str]]:
    """Each command of a console block, with the output that is shown for it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)


def pages() -> list[Path]:
    found = [page for page in sorted(DOCS.glob("*.md")) if not page.name.startswith(_NOT_REPLAYED)]
    return [page for page in found if any(token.info == "console" for token in fences(page))]


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass

    def send_header(self, keyword: str, value: str) -> None:
        if keyword != "Last-Modified":  # it cannot tell two edits in one second apart
            super().send_header(keyword, value)


class Terminal:
    """Runs commands in the working folder."""

    def __init__(self, host: str) -> None:
        self.host = host
        self.status = 0

    def run(self, command: str) -> str:
        if re.search(rf"--(online|judge|semantic|ask-model)\b|://(?!{SHOWN_HOST}/)", command):
            raise RuntimeError(f"`{command}` may use the network; show it in an `sh` block")
        command = command.replace(SHOWN_HOST, self.host)
        program, *arguments = shlex.split(command)
        if program == "sphinx-evidence":  # in this process, which saves a second each time
            result = CliRunner().invoke(main, arguments, prog_name=program, catch_exceptions=False)
            self.status, output = result.exit_code, result.output
        else:
            line = command.replace("sphinx-build", f"{shlex.quote(sys.executable)} -m sphinx", 1)
            done = subprocess.run(
                f"(exit {self.status}); {line}",  # for `echo $?`
                shell=True,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                check=False,
            )
            self.status, output = done.returncode, done.stdout
        if self.status > (1 if program.startswith("sphinx-") else 0):
            raise RuntimeError(f"`{command}` could not run:\n{output}")
        output = output.replace(self.host, SHOWN_HOST).replace(f"{Path.cwd()}/", "")
        return "".join(f"{line.rstrip()}\n" for line in output.rstrip().splitlines())

    def write(self, file: Path, text: str, *, is_diff: bool) -> None:
        text = text.replace(SHOWN_HOST, self.host)
        if is_diff:
            rows = text.splitlines()
            old, new = ("".join(f"{row[1:]}\n" for row in rows if row[:1] != other) for other in "+-")
            before = file.read_text("utf-8")
            if before.count(old) != 1:
                raise RuntimeError(f"{file} does not have this exactly once:\n{old}")
            text = before.replace(old, new)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")

    def replay(self, block: str) -> str:
        """The block with the real output wherever the output shown does not match it."""
        parts = []
        for command, shown in commands(block):
            output = self.run(command)
            matches = re.fullmatch(re.escape(shown).replace("…", ".*"), output, re.DOTALL)
            parts.append(f"$ {command}\n{shown if matches else output}")
        return "".join(parts)


@contextlib.contextmanager
def _terminal(folder: Path) -> Iterator[Terminal]:
    handler = functools.partial(_Quiet, directory=str(folder / "web"))
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, _ENVIRONMENT, XDG_CACHE_HOME=cache),
        contextlib.chdir(folder),
    ):
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Terminal(f"127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()


def replay(page: Path, folder: Path, until: str | None = None) -> str:
    """Follow a page in a new ``folder``, as far as the text ``until``. Gives the page as it should be."""
    if page.name == "getting-started.md":
        folder.mkdir()
    else:
        shutil.copytree(DOCS / "sample", folder, ignore=shutil.ignore_patterns("__pycache__"))
    text = page.read_text("utf-8")
    lines = text.splitlines(keepends=True)
    last = text[: text.index(until)].count("\n") if until else len(lines)
    outputs = []
    with _terminal(folder) as terminal:
        terminal.run("git init -q -b main && git add . && git commit -q --allow-empty -m Start")
        for token in fences(page):
            assert token.map
            start, end = token.map
            if start >= last:
                break
            if caption := re.match(r":caption: (.*)\n\n", token.content):
                content = token.content[caption.end() :]
                terminal.write(Path(caption[1]), content, is_diff=token.info.endswith(" diff"))
            elif token.info == "console":
                outputs.append((slice(start + 1, end - 1), terminal.replay(token.content)))
    for rows, output in reversed(outputs):
        lines[rows] = [output]
    return "".join(lines)


if __name__ == "__main__":
    for each in [Path(name).resolve() for name in sys.argv[1:]] or pages():
        with tempfile.TemporaryDirectory() as temporary:
            each.write_text(replay(each, Path(temporary, "importer")), "utf-8")
