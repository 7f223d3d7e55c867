"""The file that an import names: by a relative path, by ``tsconfig.json``, or as a workspace's package."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from sphinx_evidence.code.definitions import Unknown
from sphinx_evidence.code.languages.javascript.syntax import JAVASCRIPT, grammar_of
from sphinx_evidence.code.languages.json import as_plain_json
from sphinx_evidence.core.positioned import ParseError
from sphinx_evidence.core.positioned.from_yaml import parse_yaml

SCRIPT = re.compile(r"(?:\.d)?\.([cm]?)[jt]sx?$")
_SUFFIXES = (".ts", ".tsx", ".d.ts", ".js", ".jsx")
_PINNED_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs")
_PACKAGE = re.compile(r"((?:@[^/]+/)?[^/]*)(.*)", re.DOTALL)


def pinned_files(importer: Path, specifier: str) -> list[Path]:
    """The files that a claim tries for an import, in order.

    A pin of version 1 covers the constants that these lead to, so trying any others would change it.
    """
    if not specifier.startswith("."):
        return []
    base = importer.parent / specifier
    if base.suffix in (*_PINNED_SUFFIXES, ".mts", ".cts"):  # TypeScript imports `a.ts` as `a.js`
        typed = base.with_suffix(base.suffix.replace("j", "t"))
        return [base, typed] if grammar_of(importer) == JAVASCRIPT else [typed, base]
    return [Path(f"{stem}{suffix}") for stem in (base, base / "index") for suffix in _PINNED_SUFFIXES]


class ImportPaths:
    """Finds files as the compiler does."""

    def __init__(
        self,
        root: Path,
        read: Callable[[Path], str | None],
        listing: Callable[[Path], Sequence[str]],
        expand: Callable[[Path, list[str]], list[str]] = lambda folder, globs: [],
    ) -> None:
        """``expand`` gives the paths that globs match in a folder. Without it, no workspace is searched."""
        self.root, self._read, self._expand = root, read, expand
        self.file = cache(self._file)
        self._names = cache(lambda folder: frozenset(listing(folder)))
        self._settings = cache(self._read_settings)
        self._options = cache(self._read_options)
        self._packages = cache(self._read_packages)

    def _file(self, folder: Path, specifier: str) -> Path | None:
        """The file that an import in this folder names. None for an installed package."""
        bases = map(os.path.normpath, self._bases(folder, specifier))
        return next(filter(self._is_file, (Path(file) for base in bases for file in _candidates(base))), None)

    def _is_file(self, path: Path) -> bool:
        return path.name in self._names(path.parent) and not self._names(path)

    def _bases(self, folder: Path, specifier: str) -> Iterator[Path]:
        if specifier.startswith("."):
            yield folder / specifier
            return
        above = [each for each in (folder, *folder.parents) if each.is_relative_to(self.root)]
        nearest = next(filter(self._is_file, (each / "tsconfig.json" for each in above)), None)
        options = self._options(nearest, 0) if nearest else {}
        for target in _mapped(options.get("paths", {}), specifier):
            yield Path(options.get("baseUrl") or options["pathsFrom"], target)
        if "baseUrl" in options:
            yield Path(options["baseUrl"], specifier)
        if own := next((each for each in above if self._settings(each / "package.json")), None):
            for target in _mapped(self._settings(own / "package.json").get("imports"), specifier):
                yield from self._sources(own, target)
        name, subpath = _PACKAGE.findall(specifier)[0]
        if package := next(filter(None, (self._packages(each).get(name) for each in above)), None):
            for target in _entries(self._settings(package / "package.json"), f".{subpath}"):
                yield from self._sources(package, target)

    def _sources(self, package: Path, target: str) -> Iterator[Path]:
        """A manifest names what is built, which may not exist yet. Tags are about what it is built from."""
        built, options = Path(os.path.normpath(package / target)), self._options(package / "tsconfig.json", 0)
        for key in ("declarationDir", "outDir"):
            if key in options and built.is_relative_to(options[key]):
                roots = [options["rootDir"]] if "rootDir" in options else [package / "src", package]
                yield from (root / built.relative_to(options[key]) for root in roots)
        yield built

    def _read_packages(self, folder: Path) -> dict[str, Path]:
        """By name, the package in this folder and those of the workspace that it declares."""
        listed = self._settings(folder / "package.json").get("workspaces")
        tables = (listed, self._settings(folder / "pnpm-workspace.yaml"))
        patterns = [
            f"{pattern}/package.json"
            for table in tables
            for pattern in _strings(table.get("packages") if isinstance(table, dict) else table)
        ]
        manifests = ["package.json", *self._expand(folder, patterns)]
        return {str(self._settings(folder / file).get("name")): (folder / file).parent for file in manifests}

    def _read_settings(self, file: Path) -> dict[str, Any]:
        try:
            text = self._read(Path(os.path.normpath(file))) or ""
            data = parse_yaml(text, 20).data if file.suffix == ".yaml" else json.loads(as_plain_json(text))
        except (Unknown, ParseError, ValueError, RecursionError):  # their own tools report these
            return {}
        return data if isinstance(data, dict) else {}

    def _read_options(self, file: Path, depth: int) -> dict[str, Any]:
        data, options = self._settings(file), dict[str, Any]()
        for parent in _strings(data.get("extends")):
            if parent.startswith(".") and depth < 5:
                options |= self._options(file.parent / f"{parent.removesuffix('.json')}.json", depth + 1)
        if not isinstance(own := data.get("compilerOptions"), dict):
            return options
        for key in ("baseUrl", "rootDir", "outDir", "declarationDir"):
            if isinstance(own.get(key), str):
                options[key] = Path(os.path.normpath(file.parent / own[key]))
        if isinstance(own.get("paths"), dict):
            options |= {"paths": own["paths"], "pathsFrom": file.parent}
        return options


def _strings(value: object) -> list[str]:
    """Those of a list of fallbacks or a table of conditions, at any depth."""
    if isinstance(value, dict | list):
        return [
            text for item in (value.values() if isinstance(value, dict) else value) for text in _strings(item)
        ]
    return [value] if isinstance(value, str) else []


def _mapped(table: object, name: str) -> list[str]:
    """The targets of the closest key, in which ``*`` stands for any text."""
    if isinstance(table, dict):
        for key in sorted(table, key=lambda key: ("*" in key, -len(key.partition("*")[0]))):
            if found := re.fullmatch(re.escape(key).replace(r"\*", "(.*)", 1), name):
                return [target.replace("*", "".join(found.groups())) for target in _strings(table[key])]
    return []


def _entries(manifest: Mapping[str, Any], subpath: str) -> list[str]:
    """A package with ``exports`` offers nothing else."""
    if (exports := manifest.get("exports")) is not None:
        by_path = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
        return _mapped(exports if by_path else {".": exports}, subpath)
    fields = [manifest.get(key) for key in ("types", "typings", "main", "module")] if subpath == "." else []
    return [*_strings(fields), subpath]


def _candidates(base: str) -> Iterator[str]:
    """An import names the compiled file, so ``./sale.js`` is ``sale.ts``."""
    if base.endswith((".ts", ".mts", ".cts")):
        yield base
    if script := SCRIPT.search(base):
        stem, flavour = base[: script.start()], script[1]
        yield from (f"{stem}.{flavour}ts", f"{stem}.tsx", f"{stem}.d.{flavour}ts")
    yield from (base + suffix for suffix in (*_SUFFIXES, ""))
    yield from (f"{base}{os.sep}index{suffix}" for suffix in _SUFFIXES)
