"""Dockerfiles: what is in force at the end of the last stage, and of each stage that has a name."""

from __future__ import annotations

import io
import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dockerfile_parse import DockerfileParser
from dockerfile_parse.util import WordSplitter

from sphinx_evidence.code.data import DataModule, Noted, Table, looks_like_setting, running_on
from sphinx_evidence.code.definitions import Files, Name
from sphinx_evidence.code.model import Unparsed

_VARIABLE = re.compile(r"""\\.|(?<![\w"])'[^']*'|\$(?P<plain>\w+)|\$\{(?P<name>\w+)(?P<rest>[^}]*)\}""")
_HEREDOC = re.compile(r"""(?<![<\w])<<-?(["']?)([A-Za-z_]\w*)\1""")


class _Setting(NamedTuple):
    item: Noted
    first: int
    last: int


@dataclass
class _Stage:
    settings: dict[Name, _Setting] = field(default_factory=dict)
    has_own_command: bool = False

    def expanded(self, word: str) -> Noted:
        """A word less its quotation marks, with its variables filled in."""
        parts: list[Noted] = []

        def fill(found: re.Match[str]) -> str:
            if name := found["plain"] or found["name"]:
                parts.append(self._variable(name, found["rest"] or ""))
            return f"${{{len(parts) - 1}}}" if name else found[0]

        numbered = _VARIABLE.sub(fill, word)
        values = {str(index): part.data or "" for index, part in enumerate(parts)}
        text = WordSplitter(numbered, envs=values).dequote() if parts else WordSplitter(word).dequote()
        if doubt := next((part.doubt for part in parts if part.doubt), ""):
            return Noted(written=f"{word} {text}", doubt=doubt)
        return Noted(text, is_default=any(part.is_default for part in parts))

    def _variable(self, name: str, rest: str) -> Noted:
        known = self.settings.get(("ENV", name)) or self.settings.get(("ARG", name))
        if rest and not re.fullmatch(r":?-[^$]*", rest):
            return Noted(doubt=f"it uses `{name}` in a way that only Docker works out")
        if rest and (known is None or known.item.written == "" or (rest[0] == ":" and known.item.data == "")):
            return Noted(rest.partition("-")[2], is_default=True)
        return known.item if known else Noted(doubt=f"it uses `{name}`, which this stage does not set")

    def changes(self, verb: str, text: str, outer: _Stage) -> Iterator[tuple[Name, Noted]]:
        """What one instruction sets. ``outer`` has the arguments above the first stage."""
        words = list(WordSplitter(text).split(dequote=False))
        if verb == "ARG":
            for name, sign, default in (word.partition("=") for word in words):
                known = self.settings.get((verb, name)) or outer.settings.get((verb, name))
                item = self.expanded(default) if sign else known.item if known else _no_default(name)
                yield (verb, name), Noted(item.data, item.written, item.doubt, is_default=True)
        elif verb in ("ENV", "LABEL") and words and "=" not in words[0]:
            rest = text.removeprefix(words[0]).strip()
            runs_on = any(map(looks_like_setting, words[2:]))
            yield (verb, words[0]), running_on(rest) if runs_on else self.expanded(rest)
        elif verb in ("ENV", "LABEL"):
            for name, _sign, value in (word.partition("=") for word in words):
                yield (verb, WordSplitter(name).dequote()), self.expanded(value)
        elif verb in ("EXPOSE", "VOLUME"):
            listed = _as_json(text)
            yield (verb,), self._added(verb, [self.expanded(w) for w in listed or words])
        elif verb in ("USER", "STOPSIGNAL"):
            yield (verb,), self.expanded(text)
        elif verb == "WORKDIR":
            item, known = self.expanded(text), self.settings.get((verb,))
            if not (item.doubt or item.data.startswith("/")):
                above = known.item if known else Noted(None, "", "it starts from the base image's folder")
                item = Noted(
                    posixpath.normpath(f"{above.data}/{item.data}"), f"{above.pinned}/{text}", above.doubt
                )
            yield (verb,), item
        elif verb in ("CMD", "ENTRYPOINT", "SHELL", "HEALTHCHECK"):
            yield (verb,), Noted(_as_json(text) or " ".join(text.split()))

    def _added(self, verb: str, items: list[Noted]) -> Noted:
        """Ports and volumes add up. One alone is a single value."""
        known = self.settings.get((verb,))
        items = [known.item, *items] if known else items
        written = " ".join(item.pinned for item in items)
        texts = dict.fromkeys(word.removesuffix("/tcp") for word in written.split())
        data = [int(text) if text.isdecimal() and len(text) < 6 else text for text in texts]
        doubt = next((item.doubt for item in items if item.doubt), "")
        is_default = any(item.is_default for item in items)
        return Noted(data[0] if len(data) == 1 else data, written, doubt, is_default)


def _no_default(name: str) -> Noted:
    return Noted(written="", doubt=f"it depends on `ARG {name}`, which has no default")


def _as_json(text: str) -> list[str]:
    try:
        listed = json.loads(text)
    except ValueError:
        return []
    return listed if isinstance(listed, list) and all(isinstance(item, str) for item in listed) else []


def read(text: str, file: Path, files: Files) -> DataModule:
    outer = stage = _Stage()
    named: dict[str, _Stage] = {}
    for verb, rest, first, last in _instructions(text):
        if verb == "FROM":
            words = [word for word in rest.split() if not word.startswith("--")]
            if len(words) not in (1, 3):
                raise Unparsed("`FROM` needs an image, and perhaps `AS` and a name", first)
            image = outer.expanded(words[0])
            base = named.get(str(image.data).lower())
            stage = _Stage(dict(base.settings) if base else {(verb,): _Setting(image, first, last)})
            named |= {name.lower(): stage for name in words[2:]}
            continue
        if verb == "ENTRYPOINT" and not stage.has_own_command:
            stage.settings.pop(("CMD",), None)
        stage.has_own_command |= verb == "CMD"
        # Each variable of one `ENV` is filled in from what stood before it.
        for name, item in list(stage.changes(verb, rest, outer)):
            stage.settings[name] = _Setting(item, first, last)
    table = Table()
    for start, each in (((), stage), *(((name,), named[name]) for name in named)):
        for name, setting in (outer.settings | each.settings if not start else each.settings).items():
            table.add((*start, *name), *setting)
    return table.module(file)


def _instructions(text: str) -> Iterator[tuple[str, str, int, int]]:
    """Each verb with the rest of its instruction, and its lines."""
    # The parser ends an instruction at a blank line, and knows no here-documents. Docker differs in both.
    rows = [row if row.strip() else "#" for row in text.split("\n")]
    done = 0
    for found in DockerfileParser(fileobj=io.BytesIO("\n".join(rows).encode(errors="replace"))).structure:
        verb, first, last = found["instruction"], found["startline"] + 1, found["endline"] + 1
        if first > done and verb != "COMMENT":
            yield verb, found["value"].strip(), first, last
            done = last
            for _mark, ending in _HEREDOC.findall(found["value"]) if verb in ("RUN", "COPY", "ADD") else ():
                ends = (at + 1 for at in range(done, len(rows)) if rows[at].strip() == ending)
                done = next(ends, done)
