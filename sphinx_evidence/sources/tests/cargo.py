"""Which of a crate's binaries a file of Rust is part of, under the names that cargo-nextest gives them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from sphinx_evidence.code.codebase import Codebase, Missing
from sphinx_evidence.code.definitions import Name

_TARGETS = {  # a table of the manifest: the folder in which Cargo looks, and how the binary's name starts
    "bin": ("src/bin", "bin/"),
    "test": ("tests", ""),
    "bench": ("benches", "bench/"),
    "example": ("examples", "example/"),
}


def binaries_of(file: Path, manifest: Path, code: Codebase) -> Iterator[tuple[str, Name]]:
    """Each binary that may hold the file, and the file's module in it. Raises ``Unknown``."""

    def setting(*name: str) -> Any:
        try:
            return code.find(manifest, name).value().data
        except Missing:
            return None

    crate = code.find(manifest, ("package", "name")).value().data
    own = PurePosixPath(file.relative_to(manifest.parent).as_posix())
    roots = {PurePosixPath(str(setting("lib", "path") or "src/lib.rs")): str(crate)}
    roots[PurePosixPath("src/main.rs")] = f"{crate}::bin/{crate}"
    for kind, (folder, start) in _TARGETS.items():
        if own.is_relative_to(folder):
            first, *rest = own.relative_to(folder).parts
            root = PurePosixPath(folder, first, "main.rs") if rest else own
            roots[root] = f"{crate}::{start}{first.removesuffix('.rs')}"
        listed = setting(kind)
        for target in listed if isinstance(listed, list) else ():
            if isinstance(target, dict) and "path" in target:
                roots[PurePosixPath(str(target["path"]))] = f"{crate}::{start}{target.get('name')}"
    if own in roots:
        yield roots[own], ()
        return
    for root, binary in roots.items():
        if own.is_relative_to(root.parent):
            steps = own.relative_to(root.parent).with_suffix("").parts
            yield binary, steps[:-1] if steps[-1] == "mod" else steps
