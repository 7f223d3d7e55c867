"""The marks of claims in running text, as they are written: the role, and the link titled "evidence"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

MAY_HAVE_ONE = r"""evidence[}:]`|`:evidence:|["'(]evidence["')]"""
_ROLE = r"(?i:(?:evidence:)?evidence)"
_IN_RST_ROLE = r"(?:\\.|[^`\\])+"
_IN_LINK = r"(?:\\.|`[^`]*`|\[[^\[\]]*\]|[^\[\]\\`])*+"
_MARK = re.compile(
    rf"""(?<![`\\])(?:
        \{{(?P<myst_role>{_ROLE})\}}(?P<ticks>`+)(?P<myst>.+?)(?P=ticks)(?!`)
      | :(?P<rst_role>{_ROLE}):`(?P<rst>{_IN_RST_ROLE})`
      | `(?P<rst_first>{_IN_RST_ROLE})`:(?P<role_last>{_ROLE}):
      | (?<!!)\[(?P<words>{_IN_LINK})\]
        (?:\(\s*(?P<link><[^<>]*>|\S+)\s+["'(](?i:evidence)["')]\s*\)|\[(?P<label>[^\[\]]*)\]|(?!\())
    ) | (?P<code>`+)(?!`).+?(?P=code)""",
    re.VERBOSE | re.DOTALL,
)
_DEFINITION = re.compile(r"""^[ >]*\[([^\[\]]+)\]:\s*(<[^<>]*>|\S+)\s+["'(]evidence["')]""", re.I | re.M)
_RST_JOINT = "\\ "
"""Lets a role touch the letters beside it, and shows as nothing."""


class Mark(NamedTuple):
    start: int
    end: int
    words: str
    """As they would be written with no mark. Empty when it prints a value."""
    address: str
    role: str
    """With its braces or colons. Empty for a link."""


@dataclass(frozen=True)
class Marks:
    """Finds the marks in the text of one page."""

    links: Mapping[str, str] = field(default_factory=dict)
    """The address of each link definition that has the title, by its label."""
    has_short_role: bool = True
    """False when the project has another role called ``evidence``."""

    def find(self, text: str) -> Iterator[Mark]:
        done = 0
        while found := _MARK.search(text, done):
            mark = None if found["code"] else self._mark(found)
            if mark:
                yield mark
            # Brackets that are no mark may hold one.
            done = found.start() + 1 if mark is None and found["words"] is not None else found.end()

    def replace(self, text: str, new: Callable[[Mark], str]) -> str:
        pieces, done = list[str](), 0
        for mark in self.find(text):
            pieces += (text[done : mark.start], new(mark))
            done = mark.end
        return "".join([*pieces, text[done:]])

    def reduce(self, text: str) -> str:
        """The text with each mark's words in its place, and so with no address."""
        for mark in reversed(list(self.find(text))):
            before, words, after = text[: mark.start], mark.words or self.placeholder(mark), text[mark.end :]
            if mark.role.startswith(":"):
                before = before if words[0] in "`:" else before.removesuffix(_RST_JOINT)
                after = after if words[-1] == "`" else after.removeprefix(_RST_JOINT)
            text = before + words + after
        return text

    def placeholder(self, mark: Mark) -> str:
        """What stands for a mark that has no words."""
        role = mark.role or ("{evidence}" if self.has_short_role else "{evidence:evidence}")
        return f"{role}`{last_step(mark.address)}`"

    def _mark(self, found: re.Match[str]) -> Mark | None:
        if found["words"] is not None:
            address = found["link"] or self.links.get(_label(found["label"] or found["words"]))
            return Mark(*found.span(), found["words"], unquote(address.strip("<>")), "") if address else None
        name = found["myst_role"] or found["rst_role"] or found["role_last"]
        if ":" not in name and not self.has_short_role:
            return None
        if found["myst"]:
            return Mark(*found.span(), *split_role(found["myst"]), f"{{{name}}}")
        words, address = split_role(found["rst"] or found["rst_first"])
        return Mark(*found.span(), re.sub(r"(?:\\`)+", "``", words), address.replace("\\`", "`"), f":{name}:")


def defined_links(page_text: str) -> dict[str, str]:
    """For ``Marks.links``."""
    return {_label(label): address for label, address in reversed(_DEFINITION.findall(page_text))}


def split_role(content: str) -> tuple[str, str]:
    """The words, which may be none, and the address."""
    content = content.strip()
    found = re.fullmatch(r"(.*\S)\s+<(\S.*)>", content, re.DOTALL)
    words, address = found.groups() if found else ("", content.removeprefix("<").removesuffix(">"))
    return words, " ".join(address.split())


def last_step(address: str) -> str:
    """The end of the name in an address, which stays when its file or its class moves."""
    name = re.split(r"[=@]", address.partition("#")[2])[0] or address
    return re.split(r"[./]|::", name.strip("./"))[-1] or "value"


def _label(text: str) -> str:
    return " ".join(text.split()).casefold()
