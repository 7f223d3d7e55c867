"""Globs with ``*``, ``**``, ``?`` and ``!``. They apply in order and are case-sensitive on every system."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache

_NOT_SOURCES = ("node_modules", "__pycache__")


def _segments(pattern: str) -> tuple[str, ...]:
    parts = pattern.removeprefix("!").replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", "."))


def escapes(pattern: str) -> bool:
    return bool(re.match(r"!?(?:[/\\]|[A-Za-z]:)", pattern)) or ".." in _segments(pattern)


@cache
def _regex(segments: tuple[str, ...]) -> re.Pattern[str]:
    """For a path with a ``/`` after each of its segments."""

    def one(segment: str) -> str:
        first, *rest = (re.escape(piece).replace(r"\?", "[^/]") for piece in re.split(r"\*+", segment))
        # Atomic groups keep a pattern of many stars from backtracking without end.
        middle = "".join(f"(?>[^/]*?{piece})" for piece in rest[:-1])
        return first + middle + (f"[^/]*{rest[-1]}/" if rest else "/")

    parts = ["(?:[^/]+/)*" if segment == "**" else one(segment) for segment in segments]
    return re.compile("".join(parts) + ("[^/]+/" if segments[-1:] == ("**",) else ""))


def matches(path: str, patterns: Sequence[str]) -> bool:
    for pattern in reversed(patterns):
        if _regex(_segments(pattern)).fullmatch(path + "/"):
            return not pattern.startswith("!")
    return False


class Folders:
    """Finds files, listing each folder once."""

    def __init__(self) -> None:
        self._listings: dict[str, dict[str, os.DirEntry[str]]] = {}

    def select(self, root: str, patterns: Sequence[str]) -> list[str]:
        """Sorted paths from ``root``, with ``/``."""
        wanted = [pattern for pattern in patterns if not pattern.startswith("!")]
        found = {path for pattern in wanted for path in self._expand(root, "", _segments(pattern))}
        return sorted(found if len(wanted) == len(patterns) else (p for p in found if matches(p, patterns)))

    def _list(self, folder: str) -> dict[str, os.DirEntry[str]]:
        if folder not in self._listings:
            try:
                with os.scandir(folder) as entries:
                    self._listings[folder] = {entry.name: entry for entry in entries}
            except (FileNotFoundError, NotADirectoryError):
                self._listings[folder] = {}
        return self._listings[folder]

    def _expand(self, folder: str, prefix: str, segments: tuple[str, ...]) -> Iterator[str]:
        if not segments:
            return
        first, rest = segments[0], segments[1:]
        entries = self._list(folder)
        if first == "**":
            yield from self._expand(folder, prefix, rest or ("*",))
            for name, entry in entries.items():
                if entry.is_dir(follow_symlinks=False) and self._holds_sources(entry):
                    yield from self._expand(entry.path, f"{prefix}{name}/", segments)
            return
        fits = _regex((first,)).fullmatch
        wild = "*" in first or "?" in first
        for name in [n for n in entries if fits(n + "/")] if wild else entries.keys() & {first}:
            if not entries[name].is_dir():
                if not rest:
                    yield prefix + name
            elif rest:
                yield from self._expand(entries[name].path, f"{prefix}{name}/", rest)

    def _holds_sources(self, folder: os.DirEntry[str]) -> bool:
        """``**`` stays out of hidden folders and of what was installed. Naming one enters it."""
        if folder.name.startswith(".") or folder.name in _NOT_SOURCES:
            return False
        return "pyvenv.cfg" not in self._list(folder.path)
