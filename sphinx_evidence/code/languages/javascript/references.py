"""What a script imports, and where it uses that."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx_evidence.code.definitions import Files, Name, Reference
from sphinx_evidence.code.languages.javascript.paths import SCRIPT, ImportPaths
from sphinx_evidence.code.languages.javascript.scopes import Link, Scope
from sphinx_evidence.code.languages.javascript.syntax import unquoted
from sphinx_evidence.code.syntax.tree import chain, field, first_line, inside, text

if TYPE_CHECKING:
    from tree_sitter import Node

_OWN = "."
"""Starts the name of a file of the project."""


def references(root: Node, scope: Scope, files: Files) -> Iterator[Reference]:
    """A file of the project is given with and without each of the folders that it is in."""
    for found in _references(root, scope, files):
        is_own = found.name[0] == _OWN
        for start in range(1, len(found.name)) if is_own else [0]:
            yield found._replace(name=found.name[start:])


def _references(root: Node, scope: Scope, files: Files) -> Iterator[Reference]:
    """A package goes by its name, and a file of the project by its path: ``src.shop.billing.pay``."""
    paths = ImportPaths(files.root, partial(files.text, by=scope.file), partial(files.listing, by=scope.file))
    module_name = cache(partial(_module_name, scope.file.parent, paths))

    def full_name(link: Link) -> Name:
        # A default import is used as the module itself is: `import _ from "lodash"`, then `_.merge`.
        path = link.path[1:] if link.path[:1] == ("default",) else link.path
        return (*module_name(link.module or ""), *path)

    for link in (*scope.imports.values(), *scope.exports.values()):
        if link.module:
            yield Reference(full_name(link), link.line, is_import=True)
    pending = [root]
    while pending:
        node = pending.pop()
        if source := _source_of(node):
            yield Reference(module_name(unquoted(source)), first_line(node), is_import=True)
        elif node.type == "member_expression" and (source := _source_of(node.children[0])):
            yield Reference((*module_name(unquoted(source)), text(field(node, "property"))), first_line(node))
            pending.append(node.children[0])
        elif steps := chain(node):
            imported = scope.imports.get(steps[0])
            if imported and imported.module and node.type != "property_identifier":
                yield Reference(full_name(imported.extended(steps[1:])), first_line(node))
        else:
            declared = field(node, "name") if node.type == "variable_declarator" else None
            pending += (child for child in node.named_children if child != declared)


def _source_of(node: Node) -> Node | None:
    """The string in an ``import``, an ``export … from``, ``require(…)`` or ``import(…)``."""
    if node.type in ("import_statement", "export_statement", "import_require_clause"):
        return field(node, "source")
    if node.type == "call_expression" and text(field(node, "function")) in ("require", "import"):
        return next((item for item in inside(field(node, "arguments"))[:1] if item.type == "string"), None)
    return None


def _module_name(folder: Path, paths: ImportPaths, specifier: str) -> Name:
    file = paths.file(folder, specifier)
    if file is None and specifier.startswith("."):
        file = Path(os.path.normpath(folder / specifier))
    if file is None or not file.is_relative_to(paths.root):
        return tuple(re.sub(r"^(?:node:|[@~]/)", "", specifier).split("/"))
    steps = tuple(SCRIPT.sub("", file.relative_to(paths.root).as_posix()).split("/"))
    return (_OWN, *(steps[:-1] if steps[-1] == "index" and steps[:-1] else steps))
