"""Reading one component's file. Whatever is wrong with it becomes a problem of that file alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from sphinx_evidence.core.dates import parse_date
from sphinx_evidence.core.files import UnreadableFile, read_text
from sphinx_evidence.core.positioned import DataPath, Lines, ParseError, Tree
from sphinx_evidence.core.positioned.from_yaml import parse_yaml
from sphinx_evidence.core.suggest import did_you_mean
from sphinx_evidence.features.knowledge.model import CitedSource, Component, Link, Problem
from sphinx_evidence.features.knowledge.taxonomy import CONFIDENCES, STATUSES, TYPES, canonical, type_named
from sphinx_evidence.features.knowledge.text import Row, body_rows, clean, front_matter, plain, references

MAX_BYTES, MAX_DEPTH = 4 * 2**20, 50
_ITEM = re.compile(
    r"(\s*)(?:[-*+]\s+|(?=\*\*))(?:\*\*([^*\[]{1,80})\*\*:?|([^\W\d][^:\[\]*]{0,60}):(?!//))?\s*"
)
_DASH = re.compile(r"\s(?:[—–]|--?)\s|(?<=\]):\s|—")


def load(base: Path, file: str) -> tuple[Component | None, str]:
    """The component and its text. None for a stray file, such as a report."""
    try:
        if (base / file).is_symlink() or not (base / file).is_file():
            raise UnreadableFile(file, "it is a symbolic link, or not a file")
        text = read_text(base / file, MAX_BYTES).text
    except UnreadableFile as error:
        return _broken(file, "", error.line or 1, error.reason, error.fix), ""
    return parse(file, text), text


def code_in_name(file: str) -> str | None:
    return canonical("-".join(PurePosixPath(file).stem.split("-")[:2]))


def parse(file: str, text: str) -> Component | None:
    head = front_matter(text)
    if head is None:
        return _broken(file, text, 1, "it has no front matter") if code_in_name(file) else None
    if head[1] is None:
        return _broken(file, text, 1, "its front matter is never closed", "End it with a line of `---`.")
    lines = Lines(text[: head.end()])
    try:
        tree = parse_yaml(head[1], MAX_DEPTH)
    except ParseError as error:
        return _broken(file, text, lines.position(head.start(1) + error.offset)[0], str(error), error.fix)
    if not isinstance(tree.data, dict):
        return _broken(file, text, 2, "its front matter is not a list of `key: value` lines")
    fields = _Fields(tree, head[1], head.start(1), lines)
    code = canonical(fields.text("code")) or code_in_name(file)
    if code is None:
        is_component = fields.text("code") or type_named(fields.text("type"))
        return _broken(file, text, fields.line("code"), "it has no valid `code`") if is_component else None
    rows = body_rows(text)
    title = fields.text("title") or next((plain(r.text[2:]) for r in rows if r.text.startswith("# ")), code)
    fields.check(file, code)
    return Component(
        file,
        code,
        title,
        status=fields.choice("status", STATUSES) or "active",
        created=fields.date("created"),
        updated=fields.date("updated"),
        confidence=fields.choice("confidence", CONFIDENCES),
        summary=plain(" ".join(r.text for r in rows if r.section == "summary" and not r.is_heading)),
        tags=fields.tags(),
        sources=list(fields.sources()),
        links=[link for link in _links(rows) if link.code != code],
        problems=fields.problems,
    )


def _broken(file: str, text: str, line: int, reason: str, fix: str | None = None) -> Component:
    """Its code stays taken, and links to it stay whole."""
    written = re.search(r"""^code:\s*["']?([\w-]+)""", text[:4000], re.MULTILINE)
    code = (written and canonical(written[1])) or code_in_name(file) or ""
    problem = Problem("kb-broken-file", line, f"the component cannot be read: {reason}", fix)
    return Component(file, code, clean(PurePosixPath(file).name), broken=True, problems=[problem])


class _Fields:
    def __init__(self, tree: Tree, yaml: str, offset: int, lines: Lines) -> None:
        self._tree, self._yaml, self._offset, self._lines = tree, yaml, offset, lines
        self.problems: list[Problem] = []

    def value(self, *path: str | int) -> Any:
        value = self._tree.data
        for step in self._spelt(path):
            value = value[step] if isinstance(step, int) else value.get(step)
        return value

    def _spelt(self, path: DataPath) -> DataPath:
        """``path`` with each key in the letter case that the file gives it."""
        value, spelt = self._tree.data, []
        for step in path:
            if isinstance(step, str) and step not in value:
                step = next((key for key in value if str(key).lower() == step), step)
            spelt.append(step)
            value = value[step] if isinstance(step, int) else value.get(step)
        return tuple(spelt)

    def position(self, *path: str | int) -> tuple[int, int]:
        return self._lines.position(self._offset + self._tree.find(self._spelt(path))[0][2])

    def line(self, *path: str | int) -> int:
        return self.position(*path)[0]

    def complain(self, path: DataPath, message: str, fix: str | None = None) -> None:
        self.problems.append(Problem("kb-field", self.line(*path), message, fix))

    def text(self, *path: str | int) -> str:
        """A number stays as it is written, and an unquoted ``#`` does not cut a quote or title short."""
        value = self.value(*path)
        if isinstance(value, dict | list):
            self.complain(path, f"`{path[-1]}` must be text", "Put it in double quotes.")
        if value is None or isinstance(value, dict | list):
            return ""
        _key, _key_end, start, end = self._tree.find(self._spelt(path))[0]
        comment = next((at for cut, at in self._tree.cut_short if cut == self._spelt(path)), None)
        if comment and (
            path[-1] == "excerpt" or (path[-1] == "title" and self._yaml[comment + 1 : comment + 2].strip())
        ):
            return clean(self._yaml[start:comment] + self._yaml[comment:].splitlines()[0])
        return clean(value if isinstance(value, str) else self._yaml[start:end])

    def choice(self, key: str, allowed: Sequence[str]) -> str:
        value = self.text(key).lower()
        if value and value not in allowed:
            fix = did_you_mean(value, allowed) or f"Use one of: {', '.join(allowed)}."
            self.complain((key,), f"`{key}` cannot be `{value}`", fix)
        return value

    def date(self, *path: str | int) -> str:
        value = self.text(*path)
        if value and parse_date(value[:10]) is None:
            self.complain(path, f"`{path[-1]}` is not a date: `{value}`", "Write it as YYYY-MM-DD.")
            return ""
        return value[:10]

    def check(self, file: str, code: str) -> None:
        for key in ("code", "title"):
            if self.value(key) in (None, ""):
                self.complain((key,), f"`{key}` is missing")
        if self.text("code") and (code_in_name(file) or code) != canonical(self.text("code")):
            self.complain(("code",), f"the code `{self.text('code')}` is not the one in the file's name")
        if self.text("type") and type_named(self.text("type")) != TYPES[code[:2]]:
            self.complain(("type",), f"`{code}` is a {TYPES[code[:2]].name}, not `{self.text('type')}`")

    def tags(self) -> list[str]:
        value = self.value("tags")
        given = (
            [self.text("tags", i) for i in range(len(value))]
            if isinstance(value, list)
            else self.text("tags").split(",")
        )
        return list(dict.fromkeys(filter(None, (tag.strip() for tag in given))))

    def sources(self) -> Iterator[CitedSource]:
        value = self.value("sources")
        paths: list[DataPath] = (
            [("sources", i) for i in range(len(value))] if isinstance(value, list) else [("sources",)]
        )
        for at in paths:
            if not isinstance(self.value(*at), dict):
                source = CitedSource(self.text(*at), line=self.line(*at))
            else:
                source = CitedSource(
                    self.text(*at, "url"),
                    self.text(*at, "title"),
                    self.date(*at, "accessed"),
                    self.text(*at, "locator"),
                    self.text(*at, "excerpt"),
                    self.date(*at, "published"),
                    self.text(*at, "publisher"),
                    self.line(*at, "excerpt"),
                    self.position(*at, "locator") if self.value(*at, "locator") else (),
                    self.position(*at, "url"),
                )
            if source.url.lower() not in ("", "none", "n/a", "tbd"):
                yield source
            elif source.title or source.excerpt:
                self.complain(at, "the source has no `url`, so it does not count as one")


def _links(rows: Sequence[Row]) -> Iterator[Link]:
    above = ""  # the label of a line that has its codes in a list beneath it
    for row in rows:
        evidence = row.section.startswith("evidence")
        item = _ITEM.match(row.text) if evidence or row.section.startswith("related") else None
        if item is None or row.is_code:
            above = "" if row.is_heading else above
            continue
        label = (item[2] or item[3] or "").strip(" :")
        rest = row.text[item.end() :]
        if canonical(label):
            label, rest = "", f"[{label}]: {rest}"
        if not item[1] and (label or not any(references(rest))):
            above = label
        label = label or above or ("Evidence" if evidence else "Related to")
        yield from _links_in(rest, label, row.number)


def _links_in(text: str, label: str, line: int) -> Iterator[Link]:
    dash, note = _DASH.search(text), ""
    if dash:
        note = plain(text[dash.end() :])
    elif text[:1].isalnum() and not canonical(text[:8]):
        note = plain(text)
    for reference in references(text):
        # After the dash comes the note. A code there is a link only if it goes on with the list.
        in_note = dash and reference.start >= dash.start()
        if not in_note or text[: reference.start].rstrip("[ *").endswith((",", ";")):
            yield Link(label, reference.code, note, line)
